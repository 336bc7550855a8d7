// Package sheet turns rows of text under a header into objects.
package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// maxTitles is how many rows may come before the header.
const maxTitles = 30

// column is where one parameter's values come from.
type column struct {
	param *value.Field
	want  *value.Type
	index int // in a row, or -1 if the header lacks it
	name  string
	// decimalMark is the point or comma that the column's numbers are seen to use, or 0.
	decimalMark byte
}

type decoder struct {
	run     *builtin.Run
	class   *value.Class
	rows    []value.Value // those after the header
	columns []column
}

// Decode returns an object of type t for each row after the header, or throws with the row and column of what does not fit.
func Decode(r *builtin.Run, rows value.Value, t *value.Type) value.Value {
	if t.Class == nil || t.Class.Internal || t.Class.External || len(t.Class.Params) == 0 {
		r.Throw(builtin.IllegalArgument, "rows cannot be decoded as %s; declare a top-level class with a parameter for each column that is wanted", t)
	}
	unread := builtin.NewList(r, 0) // a copy, since a constructor may change the original
	r.Keep(value.OfList(unread))
	builtin.Each(r, rows, func(row value.Value) bool {
		builtin.AddItem(r, unread, row)
		return true
	})
	objects := builtin.NewList(r, len(unread.Items))
	r.Keep(value.OfList(objects))
	if len(unread.Items) == 0 {
		return value.OfList(objects)
	}
	d := decoder{run: r, class: t.Class}
	d.findHeader(unread.Items, t)
	d.findDecimalMarks()
	args := make([]value.Value, len(d.columns))
	for row := range d.rows {
		r.SetTemporaries(0) // all that was made so far is kept, so a heap walk finds it
		for i := range d.columns {
			args[i] = d.argument(&d.columns[i], row)
		}
		builtin.AddItem(r, objects, r.Construct(t.Class, args...))
		d.rows[row] = value.NullValue()
	}
	return value.OfList(objects)
}

// findHeader takes the first of the rows that name the most parameters.
func (d *decoder) findHeader(rows []value.Value, t *value.Type) {
	keys := make([]string, len(d.class.Params))
	for i, param := range d.class.Params {
		keys[i] = d.key(param.Name)
	}
	var header, headerKeys []string
	most := -1
	for at, row := range rows[:min(len(rows), maxTitles+1)] {
		var names, nameKeys []string
		for i := range row.List().Items {
			names, nameKeys = append(names, strings.TrimSpace(cellOf(row, i).Str())), append(nameKeys, d.key(cellOf(row, i).Str()))
		}
		d.run.Work(len(keys) * len(names))
		named := len(slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !slices.Contains(nameKeys, key) }))
		if named > most {
			header, headerKeys, most, d.rows = names, nameKeys, named, rows[at+1:]
		}
		if named == len(keys) {
			break
		}
	}
	for i := range d.class.Params {
		c := column{param: &d.class.Params[i], want: d.class.Params[i].Type.In(t), index: d.columnOf(d.class.Params[i].Name, keys[i], header, headerKeys)}
		if c.index >= 0 {
			c.name = header[c.index]
		} else if most == 0 || !c.param.Optional && !c.want.Nullable {
			d.run.Throw(builtin.IllegalArgument, "%s needs a column %q, but the header has %.400s", d.class.Name, c.param.Name, fmt.Sprintf("%.40q", header[:min(len(header), 50)]))
		}
		d.columns = append(d.columns, c)
	}
}

// columnOf returns the one column with a parameter's exact name, or else with its key, or -1.
func (d *decoder) columnOf(name, key string, header, headerKeys []string) int {
	at := slices.Index(header, name)
	if at >= 0 {
		headerKeys, key = header, name
	}
	at = slices.Index(headerKeys, key)
	if other := slices.Index(headerKeys[at+1:], key); at >= 0 && other >= 0 {
		d.run.Throw(builtin.IllegalArgument, "columns %d (%.40q) and %d (%.40q) both fit %s.%s", at+1, header[at], at+other+2, header[at+other+1], d.class.Name, name)
	}
	return at
}

// key returns the letters and digits of a name, in lower case.
func (d *decoder) key(name string) string {
	d.run.Pay(builtin.Cost{Ops: int64(2 * len(name)), Bytes: int64(2*value.SlotSize + len(name))})
	return strings.Map(func(c rune) rune {
		if !unicode.IsLetter(c) && !unicode.IsDigit(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

// cellOf returns a cell, which is empty past the end of its row: spreadsheets leave those out.
func cellOf(row value.Value, index int) value.Value {
	if cells := row.List().Items; index >= 0 && index < len(cells) {
		return cells[index]
	}
	return value.OfString("")
}

// argument returns Unset where the parameter is to take its default.
func (d *decoder) argument(c *column, row int) value.Value {
	cell := cellOf(d.rows[row], c.index)
	d.run.Work(4 + len(cell.Str())>>3)
	text := strings.TrimSpace(cell.Str())
	switch {
	case text == "" && c.param.Optional:
		return value.Value{}
	case text == "" && c.want.Nullable:
		return value.NullValue()
	case c.want.Has(cell):
		return d.run.Text.Substring(cell, text)
	}
	v, advice := d.convert(c, text)
	if !v.IsSet() && c.want.Nullable && meansMissing(text) {
		return value.NullValue()
	}
	if text == "" {
		advice = "; make it nullable, or give it a default"
	}
	if !v.IsSet() {
		d.run.Throw(builtin.IllegalArgument, "row %d after the header, column %.40q: %.60q does not fit %s.%s, which is %s%s", row+1, c.name, text, d.class.Name, c.param.Name, c.want, advice)
	}
	return v
}
