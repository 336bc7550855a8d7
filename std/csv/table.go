package csv

import (
	"fmt"
	"slices"
	"strings"
)

// maxNotes is how many rows of titles and notes may come before the header, apart from comments at the very top.
const maxNotes = 30

// table is rows of one length, without the notes above them.
type table struct {
	records  []record
	hasNotes bool
	// isSetApart says that the notes are comments, or have a blank row after them.
	isSetApart bool
}

// readTable finds the table among up to most records.
func readTable(text string, separator rune, most int) (t table, err error) {
	body := blankComments(text, separator)
	t.records, err = readLoosely(body, separator, most)
	if err != nil || len(t.records) == 0 {
		return table{}, err
	}
	t.hasNotes, t.isSetApart = body != text, body != text
	if at := findHeader(t.records, separator); at > 0 {
		t.records, t.hasNotes, t.isSetApart = t.records[at:], true, t.records[at].afterBlank
	}
	header, rows := &t.records[0], t.records[1:]
	dropTrailingBlanks(header, rows)
	for _, r := range rows {
		if len(r.cells) != len(header.cells) {
			return table{}, fmt.Errorf("line %d has %d cells, but the first row has %d (line %d, divided by %q); drop any title or note, and quote cells that hold the separator",
				r.line, len(r.cells), len(header.cells), header.line, separator)
		}
	}
	return t, nil
}

// blankComments empties the lines at the top that start with #, whose quotes need not pair.
// The last stays if it may be the header, as #,name or #id,name is.
func blankComments(text string, separator rune) string {
	rest, count := text, 0
	for strings.HasPrefix(strings.TrimLeft(rest[:min(len(rest), 2)], "\r\n"), "#") {
		line, after, _ := strings.Cut(rest, "\n")
		next, _, _ := strings.Cut(after, "\n")
		separators := strings.Count(line, string(separator))
		if !strings.HasPrefix(next, "#") && !strings.HasPrefix(line, "# ") && separators > 0 && strings.Count(next, string(separator)) >= separators {
			break
		}
		rest, count = after, count+1
	}
	if count == 0 {
		return text
	}
	return strings.Repeat("\n", count) + rest
}

// findHeader returns the position of the header. That is 0 unless all that comes before it is surely notes.
func findHeader(records []record, separator rune) int {
	width := len(records[len(records)/2].cells)
	for at, r := range records[:min(len(records), maxNotes+1)] {
		if countFilled(r.cells) < 2 || isSentence(r.cells) && len(r.cells) > width {
			continue
		}
		if len(r.cells) < width-1 || len(r.cells) < width && at+1 < len(records) && !isBlank(last(records[at+1].cells)) {
			continue // it is too short to be the header, even of rows that end with a separator
		}
		if at > 0 && areNotes(records[:at], r, separator) {
			return at
		}
		break
	}
	return 0
}

// areNotes reports whether the records above a header cannot be a part of the table that has lost or gained a cell.
func areNotes(above []record, header record, separator rune) bool {
	for _, other := range knownSeparators {
		has := func(r record) bool { return strings.ContainsRune(r.cells[0], other) }
		if other != separator && other != ',' && has(header) && has(last(above)) {
			return false // both are rows of a table with the other separator
		}
	}
	if header.afterBlank || strings.HasPrefix(last(above).cells[0], "#") {
		return true
	}
	// A sentence could also be a header with spaces after its commas, over a first row of data.
	mayBeData := slices.ContainsFunc(header.cells, isNumber)
	return !isNumber(header.cells[0]) && !isSentence(header.cells) &&
		!slices.ContainsFunc(above, func(r record) bool { return countFilled(r.cells) > 1 && (mayBeData || !isSentence(r.cells)) })
}

// hasClearTitle reports whether the table has notes that are set apart, or else names over numbers.
func (t table) hasClearTitle() bool {
	return t.hasNotes && len(t.records) > 1 && len(t.records[0].cells) > 1 &&
		(t.isSetApart || !slices.ContainsFunc(t.records[0].cells, isNumber) && slices.ContainsFunc(t.records[1].cells, isNumber))
}

// dropTrailingBlanks makes up for a separator at the end of only the header, or of every row but the header.
// Where only some rows have one, those may hold an unquoted separator, so they are left to be reported.
func dropTrailingBlanks(header *record, rows []record) {
	if len(rows) == 0 || !isEven(rows) {
		return
	}
	width := min(len(header.cells), len(rows[0].cells))
	hasMore := func(r record) bool { return countFilled(r.cells[width:]) > 0 }
	if hasMore(*header) || slices.ContainsFunc(rows, hasMore) {
		return
	}
	header.cells = header.cells[:width]
	for i := range rows {
		rows[i].cells = rows[i].cells[:width]
	}
}

// isSentence reports whether cells are prose that was cut at its commas, as in "Exported May 5, 2024".
func isSentence(cells []string) bool {
	return len(cells) > 1 && !slices.ContainsFunc(cells[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") })
}

func isNumber(cell string) bool { return !isBlank(cell) && strings.Trim(cell, "0123456789+-., ") == "" }

func last[T any](items []T) T { return items[len(items)-1] }
