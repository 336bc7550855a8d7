// Package csv is the library "std/csv", which turns CSV text into rows and back.
package csv

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/autolang/autolang/bindings"
)

const declaration = `
/** CSV text. The separator is a comma unless one is given. */
object Csv {
    /** Every row that is not blank, the header too. All must be equally long. */
    @native("parse") fun parse(text: String, separator: String? = null): List<List<String>>

    /** The rows after the header, each keyed by the header's names, with spaces trimmed. */
    fun records(text: String, separator: String? = null): List<Map<String, String>> {
        val rows = parse(text, separator)
        val header = rows.firstOrNull()?.map { it.trim() } ?: return emptyList()
        val used = header.indices.filter { i -> rows.any { it[i].isNotBlank() } }
        require(used.map { header[it] }.toSet().size == used.size) { "the first row repeats a name or is a title, so use Csv.parse: $header" }
        return rows.drop(1).map { row -> used.associate { header[it] to row[it].trim() } }
    }

    /** Cells are text, numbers, Booleans or null. Text that a spreadsheet would run as a formula gets a ' before it. */
    @native("format") fun format(rows: List<List<Any?>>, separator: String = ","): String
}`

const (
	maxCells = 1_000_000
	// usualSeparators are those that a spreadsheet may split by, whichever was meant.
	usualSeparators = ",;\t"
)

var library = sync.OnceValue(func() *bindings.Library {
	return bindings.MustLibrary("std/csv", declaration, bindings.Natives{"parse": parse, "format": format})
})

// Library returns "std/csv". It reaches no file itself.
func Library() *bindings.Library { return library() }

func separatorOf(text string) (rune, error) {
	c, size := utf8.DecodeRuneInString(text)
	if size != len(text) || c == utf8.RuneError || strings.ContainsRune("\x00\"\r\n", c) {
		return 0, fmt.Errorf("the separator %.20q must be one character, and not a quote or a line end", text)
	}
	return c, nil
}

func parse(text string, separator *string) (rows [][]string, err error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\uFEFF")))
	reader.FieldsPerRecord = -1
	if separator != nil {
		reader.Comma, err = separatorOf(*separator)
		if err != nil {
			return nil, err
		}
	}
	if strings.Count(text, string(reader.Comma))+strings.Count(text, "\n") > maxCells {
		return nil, fmt.Errorf("the CSV passes the limit of %d cells", maxCells)
	}
	if header, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); separator == nil && !strings.Contains(header, ",") {
		if at := strings.IndexAny(header, ";\t|"); at >= 0 {
			return nil, fmt.Errorf("the first row has no comma but has %[1]q; if that divides its cells, pass separator = %[1]q", header[at:at+1])
		}
	}
	return readRows(reader)
}

func readRows(reader *csv.Reader) (rows [][]string, _ error) {
	for {
		row, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, err
		case !slices.ContainsFunc(row, func(cell string) bool { return strings.TrimSpace(cell) != "" }):
			continue
		case len(rows) > 0 && len(row) != len(rows[0]):
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("line %d has %d cells, but the first row has %d; drop any title or note, and quote cells that hold the separator", line, len(row), len(rows[0]))
		}
		rows = append(rows, row)
	}
}

func format(rows [][]any, separator string) (_ string, err error) {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma, err = separatorOf(separator)
	if err != nil {
		return "", err
	}
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, cell := range row {
			switch cell := cell.(type) {
			case nil:
			case string:
				cells[j] = escapeFormulas(cell, writer.Comma)
			case float64:
				cells[j] = strconv.FormatFloat(cell, 'f', -1, 64)
			case int64, bool:
				cells[j] = fmt.Sprint(cell)
			default:
				return "", fmt.Errorf("cell %d of row %d is a collection or an object; turn it into text first", j+1, i+1)
			}
		}
		if err := writer.Write(cells); err != nil {
			return "", err
		}
	}
	writer.Flush()
	return text.String(), writer.Error()
}

// escapeFormulas marks each place where a formula could start: the start of the cell,
// and wherever a spreadsheet that expects another separator would start one.
func escapeFormulas(cell string, separator rune) string {
	var safe strings.Builder
	for {
		end := strings.IndexFunc(cell, func(c rune) bool { return c != separator && strings.ContainsRune(usualSeparators+"\r\n", c) })
		if end < 0 {
			end = len(cell)
		}
		if isFormula(cell[:end], end == len(cell)) {
			safe.WriteByte('\'')
		}
		if end == len(cell) {
			return safe.String() + cell
		}
		safe.WriteString(cell[:end+1])
		cell = cell[end+1:]
	}
}

// isFormula lets a negative number pass only if nothing follows it in the cell.
func isFormula(text string, last bool) bool {
	text = strings.TrimLeftFunc(text, func(c rune) bool { return c == '"' || unicode.IsSpace(c) || !unicode.IsGraphic(c) })
	first, size := utf8.DecodeRuneInString(text)
	isNumber := last && first == '-' && len(text) > size && strings.Trim(text[size:], "0123456789.") == ""
	return strings.ContainsRune("=+-@＝＋－＠", first) && !isNumber
}
