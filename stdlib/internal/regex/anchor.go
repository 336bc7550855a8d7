package regex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isAt reports whether a position is the place that an opAnchor names.
func (b *backtracker) isAt(place byte, at int) bool {
	before, after := b.text[:at], b.text[at:]
	unixLines := place < 'a'
	switch place {
	case atTextStart:
		return at == 0
	case atTextEnd:
		return after == ""
	case atSearchStart:
		return at == b.searchStart
	}
	switch place | ' ' {
	case atLineStart:
		last, size := utf8.DecodeLastRuneInString(before)
		return after != "" && (size == 0 || lineBreakLength(b.text[at-size:], unixLines) == size && (last != '\r' || after[0] != '\n'))
	case atLineEnd, atLastLineEnd:
		length := lineBreakLength(after, unixLines)
		if length > 0 && !unixLines && after[0] == '\n' && strings.HasSuffix(before, "\r") {
			return false
		}
		return length == len(after) || length > 0 && place|' ' == atLineEnd
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	anyScript := place|' ' == atAnyWordEdge
	return isWordChar(last, anyScript) != isWordChar(next, anyScript) == (place >= 'a')
}

// lineBreakLength returns the length of the line break that text starts with, or 0.
func lineBreakLength(text string, unixLines bool) int {
	c, size := utf8.DecodeRuneInString(text)
	switch {
	case c == '\n':
		return 1
	case unixLines:
		return 0
	case strings.HasPrefix(text, "\r\n"):
		return 2
	case c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029:
		return size
	}
	return 0
}

func isWordChar(c rune, anyScript bool) bool {
	if c < utf8.RuneSelf {
		return c == '_' || c >= '0' && c <= '9' || c|' ' >= 'a' && c|' ' <= 'z'
	}
	return anyScript && unicode.In(c, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc)
}
