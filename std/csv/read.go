package csv

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	maxCells = 1_000_000
	allRows  = maxCells + 1
	// knownSeparators are tried when a script gives none.
	knownSeparators = ",;\t|"
	// sampleRows is how many rows choose the separator.
	sampleRows = 100
)

// record is a row that is not blank.
type record struct {
	cells      []string
	line       int
	afterBlank bool // a blank row comes between it and the record before
}

// parse returns the rows of the table in text. A well-formed file is read as it stands, and only otherwise searched for a table.
func parse(text string, given *string) ([][]string, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	text, declared := cutSeparatorLine(withoutFence(strings.TrimPrefix(text, "\uFEFF")))
	if given == nil {
		given = declared
	}
	if given == nil {
		return parseGuessing(text)
	}
	separator, err := separatorOf(*given)
	if err != nil {
		return nil, err
	}
	if records, err := readRecords(text, separator, strict, allRows); err == nil && isEven(records) {
		return cellsOf(records), nil
	}
	t, err := readTable(text, separator, allRows)
	return cellsOf(t.records), err
}

// withoutFence blanks the lines of a Markdown fence, in which a model or a chat passes a table on.
func withoutFence(text string) string {
	body, isClosed := strings.CutSuffix(strings.TrimRight(text, " \r\n"), "\n```")
	if end := strings.IndexByte(body, '\n'); isClosed && end >= 0 && strings.HasPrefix(body, "```") {
		return body[end:]
	}
	return text
}

// cutSeparatorLine blanks the line sep=; that Excel understands, so that the other lines keep their numbers.
func cutSeparatorLine(text string) (rest string, separator *string) {
	line, _, _ := strings.Cut(text, "\n")
	declared := strings.Trim(line, "\"\r")
	if len(declared) != len("sep=;") || !strings.EqualFold(declared[:len("sep=")], "sep=") {
		return text, nil
	}
	declared = declared[len("sep="):]
	return text[len(line):], &declared
}

func parseGuessing(text string) ([][]string, error) {
	records, err := readRecords(text, ',', strict, allRows)
	isClean := err == nil && isEven(records)
	if isClean && (len(records) == 0 || len(records[0].cells) > 1) {
		return cellsOf(records), nil
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	isColumn := isClean && (strings.Contains(firstLine, ",") || !strings.ContainsAny(firstLine, knownSeparators))
	separator, sample, err := guessSeparator(text)
	// One column of values such as red;blue could also be a title over a table, which must then be plain to see.
	if isColumn && (err != nil || !sample.hasClearTitle()) {
		return cellsOf(records), nil
	}
	if err != nil {
		return nil, err
	}
	t, err := readTable(text, separator, allRows)
	return cellsOf(t.records), err
}

// guessSeparator returns the separator that makes a table of the first rows with the fewest notes above it.
// If none does, it returns the commonest, whose error will say the most.
func guessSeparator(text string) (best rune, sample table, _ error) {
	var rival rune
	for _, separator := range knownSeparators {
		if !strings.ContainsRune(text, separator) {
			continue
		}
		switch t, err := readTable(text, separator, sampleRows); {
		case err != nil || len(t.records) == 0 || len(t.records[0].cells) < 2:
		case best == 0 || t.records[0].line < sample.records[0].line:
			best, sample, rival = separator, t, 0
		case t.records[0].line == sample.records[0].line && best != ',' && best != '\t':
			rival = separator
		case t.records[0].line == sample.records[0].line && separator == '\t':
			best, sample = separator, t // cells often hold commas, but hardly ever tabs
		}
	}
	if rival != 0 {
		return 0, sample, fmt.Errorf("both %q and %q divide every row evenly, so pass the one that is meant as separator", best, rival)
	}
	if best == 0 {
		head := text[:min(len(text), 4096)]
		best = slices.MaxFunc([]rune(knownSeparators), func(a, b rune) int { return strings.Count(head, string(a)) - strings.Count(head, string(b)) })
	}
	return best, sample, nil
}

// quoting is how far quotes may stray from RFC 4180.
type quoting int

const (
	strict      quoting = iota
	afterSpaces         // as in a, "b"
	insideCells         // also as in 27" black
)

// readLoosely reads up to most records with the strictest quoting that fits. A quoted cell that is never closed stays an error.
func readLoosely(text string, separator rune, most int) (records []record, err error) {
	for _, q := range [...]quoting{strict, afterSpaces, insideCells} {
		records, err = readRecords(text, separator, q, most)
		if !errors.Is(err, csv.ErrBareQuote) {
			break
		}
	}
	if wrong := new(csv.ParseError); errors.As(err, &wrong) {
		err = fmt.Errorf("line %d has a quoted cell that is not closed, or has text after its closing quote; a quote inside such a cell must be doubled", wrong.StartLine)
	}
	return records, err
}

// readRecords reads up to most records. It goes on past a quote inside a cell, so that any worse mistake is the one reported.
func readRecords(text string, separator rune, q quoting, most int) (records []record, bareQuote error) {
	lineEnds := strings.Count(text, "\n")
	if strings.Count(text, string(separator))+lineEnds > maxCells {
		return nil, fmt.Errorf("the CSV passes the limit of %d cells", maxCells)
	}
	records = make([]record, 0, min(lineEnds+1, most))
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, q == insideCells
	reader.TrimLeadingSpace = q != strict && separator != '\t' && separator != ' '
	for nextLine := 0; len(records) < most; {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return records, bareQuote
		case errors.Is(err, csv.ErrBareQuote) && q == afterSpaces:
			bareQuote = err
		case err != nil:
			return nil, err
		case countFilled(cells) > 0:
			line, _ := reader.FieldPos(0)
			records = append(records, record{cells, line, len(records) > 0 && line > nextLine})
			lastLine, _ := reader.FieldPos(len(cells) - 1)
			nextLine = lastLine + strings.Count(cells[len(cells)-1], "\n") + 1
		}
	}
	return records, bareQuote
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func countFilled(cells []string) (filled int) {
	for _, cell := range cells {
		if !isBlank(cell) {
			filled++
		}
	}
	return filled
}

func isEven(records []record) bool {
	return !slices.ContainsFunc(records, func(r record) bool { return len(r.cells) != len(records[0].cells) })
}

func cellsOf(records []record) [][]string {
	rows := make([][]string, len(records))
	for i, r := range records {
		rows[i] = r.cells
	}
	return rows
}
