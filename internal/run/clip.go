package run

import "strings"

// MaxMessage is the most bytes of a message that an error keeps.
const MaxMessage = 2000

// Clip cuts a message down to MaxMessage, and makes it valid UTF-8.
func Clip(message string) string {
	if len(message) > MaxMessage {
		return strings.ToValidUTF8(message[:MaxMessage], "") + "…"
	}
	return strings.ToValidUTF8(message, "\uFFFD")
}
