package run

import (
	"fmt"
	"strings"
)

// MaxMessage is the most bytes of a message that an error keeps.
const MaxMessage = 2000

// Clip cuts a message down to MaxMessage, and makes it valid UTF-8.
func Clip(message string) string {
	if len(message) > MaxMessage {
		return strings.ToValidUTF8(message[:MaxMessage], "") + "…"
	}
	return strings.ToValidUTF8(message, "\uFFFD")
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
