package sheet

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/timevalue"
	"github.com/autolang/autolang/internal/value"
)

const convertYourself = "; declare it a String, and convert it yourself"

// convert returns a cell as its column's type, or else Unset and what to do.
func (d *decoder) convert(c *column, text string) (v value.Value, advice string) {
	class := c.want.Class
	switch {
	case class == nil:
	case class.Shape == value.Enum:
		return d.enumEntry(class, text)
	case !class.Standard:
	case c.isNumeric():
		return d.number(c, text)
	case class.Name == "Boolean":
		return boolean(text), "; write true or false, yes or no, 1 or 0"
	case class.Name == "Char" && value.OfString(text).Length() == 1:
		return value.OfChar([]rune(text)[0]), ""
	default:
		return d.moment(timevalue.Kind(class.Name), text)
	}
	return v, convertYourself
}

func (c *column) isNumeric() bool {
	return c.want.Class != nil && slices.Contains([]string{"Int", "Long", "Double", "BigDecimal", "BigInteger"}, c.want.Class.Name)
}

// meansMissing reports whether text is how a database or a statistics program writes that it has no value.
func meansMissing(text string) bool {
	return slices.ContainsFunc([]string{"NA", "N/A", "#N/A", "NaN", "null", "None"}, func(word string) bool { return strings.EqualFold(text, word) })
}

func boolean(text string) value.Value {
	for i, word := range [...]string{"false", "true", "no", "yes", "n", "y", "0", "1"} {
		if strings.EqualFold(text, word) {
			return value.OfBool(i%2 == 1)
		}
	}
	return value.Value{}
}

func (d *decoder) enumEntry(enum *value.Class, text string) (v value.Value, advice string) {
	entries := d.run.Call(enum.Entries).List().Items
	for _, entry := range entries {
		d.run.Work(2)
		if entry.Field(value.EnumName).Str() == text {
			return entry, ""
		}
	}
	key := d.key(text)
	for _, entry := range entries {
		if d.key(entry.Field(value.EnumName).Str()) == key {
			return entry, ""
		}
	}
	return v, "; it has no such entry"
}

func (d *decoder) moment(kind timevalue.Kind, text string) (v value.Value, advice string) {
	const longest = 100
	format, isTime := timevalue.ISOFormatter(kind)
	if !isTime || len(text) > longest {
		return v, convertYourself
	}
	d.run.Alloc(128)
	m, problem := format.Parse(d.run, kind, strings.Replace(text, " ", "T", 1))
	if problem != "" {
		return v, "; only ISO 8601 is read, so declare it a String, and parse it with a DateTimeFormatter"
	}
	return value.OfNative(m), ""
}

func (d *decoder) number(c *column, text string) (v value.Value, advice string) {
	const longest = 1000
	if len(text) > longest {
		return v, ""
	}
	d.run.Work(4 + len(text))
	class := c.want.Class.Name
	isWhole := class != "Double" && class != "BigDecimal"
	mark, isAmbiguous := decimalMarkOf(text)
	if isAmbiguous {
		mark = c.decimalMark
	}
	isGuess := isAmbiguous && mark == 0
	switch {
	case !isGuess:
	case strings.Contains(text, ".") || isWhole:
		mark = '.'
	default:
		return v, "; its comma could divide thousands or start the decimals, and no other number says which" + convertYourself
	}
	plain, ok := plainNumber(text, mark)
	if !ok {
		return v, convertYourself
	}
	if whole, decimals, _ := strings.Cut(plain, "."); isWhole && strings.Trim(decimals, "0") == "" && (!isGuess || decimals == "") {
		plain = whole // 3.0 is 3, but 3.000 may be 3000
	}
	return d.parsePlain(class, plain), ""
}

func (d *decoder) parsePlain(class, plain string) value.Value {
	switch class {
	case "Int", "Long":
		if n, err := strconv.ParseInt(plain, 10, 64); err == nil {
			return value.OfInt(n)
		}
	case "Double":
		f, err := strconv.ParseFloat(plain, 64)
		if err != nil || math.Abs(f) < 1e-300 && f != 0 || len(plain) > 19 {
			const slowParseCost = 2000 // these take strconv's exact path
			d.run.Work(slowParseCost * len(plain) / 20)
		}
		if err == nil {
			return value.OfFloat(f)
		}
	default:
		n, _ := decimalvalue.Parse(d.run, plain)
		if n != nil && class == "BigDecimal" {
			return value.OfNative(n)
		}
		if n != nil && n.Scale() == 0 {
			return value.OfNative(decimalvalue.NewInteger(d.run, n.Unscaled()))
		}
	}
	return value.Value{}
}

// findDecimalMarks gives each column of numbers the mark of its first cell that shows one, or else that of another column.
func (d *decoder) findDecimalMarks() {
	var anyMark byte
	for i := range d.columns {
		c := &d.columns[i]
		for row, isNumeric := 0, c.isNumeric(); isNumeric && c.decimalMark == 0 && row < len(d.rows); row++ {
			text := cellOf(d.rows[row], c.index).Str()
			d.run.Work(4 + len(text)>>1)
			c.decimalMark, _ = decimalMarkOf(strings.TrimSpace(text))
		}
		anyMark = cmp.Or(anyMark, c.decimalMark)
	}
	for i := range d.columns {
		d.columns[i].decimalMark = cmp.Or(d.columns[i].decimalMark, anyMark)
	}
}

// decimalMarkOf returns the point or comma that a number is written with, or 0. It is ambiguous for 1,234 and 1.234.
func decimalMarkOf(text string) (mark byte, isAmbiguous bool) {
	first, last := strings.IndexAny(text, ".,"), strings.LastIndexAny(text, ".,")
	switch {
	case first < 0:
		return 0, false
	case first < last && text[first] == text[last]:
		return otherMark(text[last]), false
	}
	whole, decimals := strings.TrimLeft(text[:last], "+-"), text[last+1:]
	if len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' && len(decimals) == 3 && isDigits(whole) && isDigits(decimals) {
		return 0, true
	}
	return text[last], false
}

func otherMark(mark byte) byte {
	if mark == ',' {
		return '.'
	}
	return ','
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// plainNumber rewrites a number with a point, and with nothing between its thousands.
func plainNumber(text string, mark byte) (plain string, ok bool) {
	whole, decimals := text, ""
	if at := strings.IndexByte(text, mark); mark != 0 && at >= 0 {
		whole, decimals = text[:at], text[at+1:]
	}
	if strings.ContainsFunc(whole, dividesThousands) {
		groups := strings.FieldsFunc(whole, dividesThousands)
		for i, group := range groups {
			if i > 0 && len(group) != 3 || i == 0 && len(strings.TrimLeft(group, "+-")) > 3 {
				return "", false
			}
		}
		whole = strings.Join(groups, "")
	}
	plain = text
	if len(whole)+1+len(decimals) < len(text) || mark == ',' || decimals == "" {
		plain = strings.TrimSuffix(whole+"."+decimals, ".")
	}
	return plain, strings.Trim(plain, "0123456789+-.eE") == "" // strconv would take NaN and hex too
}

func dividesThousands(c rune) bool {
	return c == '.' || c == ',' || c == ' ' || c == '\'' || c == '\u00a0' || c == '\u202f'
}
