// Package message has what the errors of every stage share.
package message

import (
	"fmt"
	"strings"
)

// MaxSize is the most bytes of a message that an error keeps.
const MaxSize = 2000

// Clip cuts a message down to MaxSize, and makes it valid UTF-8.
func Clip(text string) string {
	if len(text) > MaxSize {
		return strings.ToValidUTF8(text[:MaxSize], "") + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// ByteCount returns a limit as a message shows it.
func ByteCount(n int64) string {
	switch {
	case n%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", n>>20)
	case n%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", n>>10)
	}
	return fmt.Sprintf("%d bytes", n)
}
