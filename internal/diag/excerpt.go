package diag

import (
	"strings"
	"unicode"
)

// Excerpt returns a line of the source, and under it carets for width columns. A long line is cut
// around them, and what a terminal could take for a command becomes a space.
func (s *Source) Excerpt(line, column, width int) string {
	const most, lead = 120, 50
	text := []rune(s.LineText(line))
	for i, c := range text {
		if !unicode.IsGraphic(c) {
			text[i] = ' '
		}
	}
	start, at := 0, min(column-1, len(text))
	for start < at && text[start] == ' ' {
		start++
	}
	if len(text)-start > most && at-start > lead {
		start = at - lead
		text[start] = '…'
	}
	if len(text)-start > most {
		text = append(text[:start+most], '…')
	}
	carets := strings.Repeat("^", max(min(width, len(text)-at), 1))
	return "  " + string(text[start:]) + "\n  " + strings.Repeat(" ", at-start) + carets + "\n"
}
