package jsonvalue

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/timevalue"
	"github.com/autolang/autolang/internal/value"
)

type encoder struct {
	run           *builtin.Run
	text          []byte
	indent, depth int
	forTool       bool
}

// Encode returns any script value as JSON text, on one line unless indent is positive. An object
// gives its visible fields, an enum its name, and a date or other native value the text that it prints.
func Encode(r *builtin.Run, v value.Value, indent int64) value.Value {
	const widest = 16
	e := encoder{run: r, text: r.Text.Buffer(), indent: int(min(max(indent, 0), widest))}
	e.value(v)
	return r.Text.Finish(e.text)
}

// AppendString adds text as a JSON string.
func AppendString(r *builtin.Run, b []byte, text string) []byte {
	e := encoder{run: r, text: b}
	e.string(text)
	return e.text
}

func (e *encoder) write(text string) { e.text = e.run.Text.Append(e.text, text) }

func (e *encoder) value(v value.Value) {
	switch v.Kind() {
	case value.Unset, value.Unit:
		e.write("null")
	case value.String, value.Char:
		e.string(builtin.ToString(e.run, v).Str())
	case value.List, value.Set:
		e.array(v)
	case value.Map:
		e.table(v.Table())
	case value.Object:
		e.object(v)
	case value.Native:
		e.native(v)
	case value.Func:
		e.run.Throw(Exception, "a function cannot be written as JSON")
	default:
		if v.Kind() == value.Float && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)) {
			e.run.Throw(Exception, "%s cannot be written as JSON", builtin.ToString(e.run, v).Str())
		}
		if whole, changed := v.Unrounded(); changed && e.forTool {
			v = value.OfInt(whole)
		}
		e.text = builtin.AppendValue(e.run, e.text, v)
	}
}

func (e *encoder) native(v value.Value) {
	switch data := v.Native().(type) {
	case *JSON:
		e.part(data.part(e.run))
	case numeral:
		e.write(string(data))
	case *decimalvalue.Number:
		e.write(data.Plain(e.run))
	case timevalue.Duration:
		data.Kotlin = false
		e.string(string(data.AppendTo(e.run, nil)))
	case builtin.Printer:
		e.string(builtin.ToString(e.run, v).Str())
	default:
		e.run.Throw(Exception, "a %s cannot be written as JSON", v.TypeName())
	}
}

func (e *encoder) part(p part) {
	switch {
	case !p.isText():
		e.value(p.tree)
	case p.kind() == value.List:
		e.nest("[]", func(next func()) {
			for _, item := range p.node.Items {
				next()
				e.node(item)
			}
		})
	default:
		e.nest("{}", func(next func()) {
			for key, member := range p.node.Members {
				next()
				e.key(key.Text(e.run))
				e.node(member)
			}
		})
	}
}

// node writes a value of a document, and allocates nothing for a scalar.
func (e *encoder) node(n Node) {
	e.run.Work(2)
	switch n.Kind() {
	case value.String:
		e.string(n.Text(e.run))
	case value.Native:
		e.write(n.Numeral())
	default:
		e.part(partAt(e.run, n))
	}
}

func (e *encoder) string(s string) {
	e.run.Work(2 + len(s)>>3)
	e.write(`"`)
	start := 0
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			e.run.Work(6)
			e.write(s[start:i])
			if at := strings.IndexByte("\"\\\n\r\t\b\f", c); at >= 0 {
				e.write(`\"\\\n\r\t\b\f`[2*at : 2*at+2])
			} else {
				e.text = fmt.Appendf(e.run.Text.Reserve(e.text, 6), `\u%04x`, c)
			}
			start = i + 1
		}
	}
	e.write(s[start:])
	e.write(`"`)
}

// nest writes brackets around items, which must call next before each of them.
func (e *encoder) nest(brackets string, items func(next func())) {
	e.run.Descend()
	e.write(brackets[:1])
	e.depth++
	empty := true
	items(func() {
		if !empty {
			e.write(",")
		}
		empty = false
		e.newLine()
	})
	e.depth--
	if !empty {
		e.newLine()
	}
	e.write(brackets[1:])
	e.run.Ascend()
}

func (e *encoder) newLine() {
	if e.indent > 0 {
		e.write("\n")
		e.write(strings.Repeat(" ", e.indent*e.depth))
	}
}

func (e *encoder) array(iterable value.Value) {
	e.nest("[]", func(next func()) {
		builtin.Each(e.run, iterable, func(item value.Value) bool {
			next()
			e.value(item)
			return true
		})
	})
}

func (e *encoder) key(key string) {
	e.string(key)
	e.write(":")
	if e.indent > 0 {
		e.write(" ")
	}
}

func (e *encoder) member(key string, v value.Value) {
	e.key(key)
	e.value(v)
}

func (e *encoder) table(t *value.Table) {
	e.nest("{}", func(next func()) {
		for key, item := range t.All {
			next()
			e.member(builtin.ToString(e.run, key).Str(), item)
		}
	})
}

func (e *encoder) object(v value.Value) {
	switch class := v.Class(); {
	case class.Shape == value.Enum:
		e.value(v.Field(value.EnumName))
	case class.Record != nil && e.forTool:
		e.record(v)
	case e.run.Class("Iterable").Has(v):
		e.array(v)
	case e.run.Class("Map").Has(v): // it extends a map, which it holds in a hidden field
		e.table(v.Field(slices.IndexFunc(class.Fields, func(f value.Field) bool { return f.Name == value.CollectionField })).Table())
	default:
		e.nest("{}", func(next func()) {
			for slot := range builtin.EncodedSlots(e.run, class) {
				e.run.Work(1)
				if field := &class.Fields[slot]; (!field.Hidden || field.Repeated && e.run.AsFirstRelease) && !v.OmitsField(slot) {
					next()
					e.member(field.Name, builtin.ReadField(e.run, v, slot))
				}
			}
		})
	}
}
