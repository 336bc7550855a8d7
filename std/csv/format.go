package csv

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// usualSeparators are those that a spreadsheet may split by, whichever was meant.
const usualSeparators = ",;\t"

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
