package builtin

import (
	"bytes"
	"math"
	"strconv"

	"github.com/autolang/autolang/internal/value"
)

// Printer is native data that has a text of its own. It pays for what it appends.
type Printer interface {
	AppendTo(r *Run, b []byte) []byte
}

// ToString returns v as Kotlin prints it.
func (r *Run) ToString(v value.Value) value.Value {
	if v.Kind() == value.String {
		return v
	}
	return r.Finish(r.AppendValue(r.Buffer(), v))
}

// AppendValue adds v to b as Kotlin prints it, and pays as it goes.
func (r *Run) AppendValue(b []byte, v value.Value) []byte {
	const numberSize, floatCost = 26, 8
	switch v.Kind() {
	case value.String:
		return r.Append(b, v.Str())
	case value.Int:
		return strconv.AppendInt(r.Reserve(b, numberSize), v.Int(), 10)
	case value.Float:
		r.Work(floatCost)
		return AppendFloat(r.Reserve(b, numberSize), v.Float())
	case value.Bool:
		return r.Append(b, strconv.FormatBool(v.Bool()))
	case value.Char:
		return r.AppendChar(b, v.Char())
	case value.Null, value.Unset:
		return r.Append(b, "null")
	case value.Unit:
		return r.Append(b, "kotlin.Unit")
	case value.Func:
		return r.Append(b, "(function)")
	}
	r.Descend()
	b = r.appendNested(b, v)
	r.Ascend()
	return b
}

func (r *Run) appendNested(b []byte, v value.Value) []byte {
	switch v.Kind() {
	case value.List:
		return append(r.Reserve(r.appendItems(r.Append(b, "["), v, v.List().Items), 1), ']')
	case value.Set, value.Map:
		return r.appendTable(b, v)
	case value.Object:
		if override := v.Class().ToString; override.IsSet() {
			return r.Append(b, r.Call(override, v).Str())
		}
		return r.AppendObject(b, v)
	}
	if p, ok := v.Native().(Printer); ok {
		return p.AppendTo(r, b)
	}
	return r.Append(b, v.TypeName())
}

func (r *Run) appendItems(b []byte, owner value.Value, items []value.Value) []byte {
	for i, item := range items {
		if i > 0 {
			b = r.Append(b, ", ")
		}
		b = r.appendPart(b, owner, item)
	}
	return b
}

func (r *Run) appendPart(b []byte, owner, part value.Value) []byte {
	switch {
	case part != owner || owner.IsObject():
		return r.AppendValue(b, part)
	case owner.Kind() == value.Map:
		return r.Append(b, "(this Map)")
	}
	return r.Append(b, "(this Collection)")
}

func (r *Run) appendTable(b []byte, v value.Value) []byte {
	isMap := v.Kind() == value.Map
	opening, separator, closing := "[", "", "]"
	if isMap {
		opening, closing = "{", "}"
	}
	b = r.Append(b, opening)
	for key, item := range v.Table().All {
		b = r.appendPart(r.Append(b, separator), v, key)
		if isMap {
			b = r.appendPart(r.Append(b, "="), v, item)
		}
		separator = ", "
	}
	return r.Append(b, closing)
}

// AppendObject adds the text that an object has when its class does not override toString.
func (r *Run) AppendObject(b []byte, v value.Value) []byte {
	class, fields := v.Class(), v.Fields()
	shape := class.Shape
	if class.PrintsAsData && len(class.Params) > 0 {
		shape = value.Data
	}
	switch shape {
	case value.Enum:
		return r.AppendValue(b, fields[value.EnumName])
	case value.Singleton:
		return r.Append(b, class.Name)
	case value.Tuple:
		return r.Append(r.appendItems(r.Append(b, "("), v, fields), ")")
	case value.MapEntry:
		return r.AppendValue(r.Append(r.AppendValue(b, fields[0]), "="), fields[1])
	case value.Throwable:
		b = r.Append(r.Append(b, class.JavaName), class.Name)
		if message := r.Message(v); message.Kind() == value.String {
			b = r.Append(r.Append(b, ": "), message.Str())
		}
		return b
	case value.Data:
		b = r.Append(r.Append(b, class.Name), "(")
		for i, p := range class.Params {
			if i > 0 {
				b = r.Append(b, ", ")
			}
			b = r.AppendValue(r.Append(r.Append(b, p.Name), "="), fields[p.Slot])
		}
		return r.Append(b, ")")
	}
	b = r.Append(r.Append(b, class.Name), "@")
	return strconv.AppendUint(r.Reserve(b, 8), uint64(r.Identity(v)), 16)
}

// Message returns an exception's message, which its class may override.
func (r *Run) Message(exception value.Value) value.Value {
	r.Work(5)
	return r.CallMethod(exception, value.SelectorOf("get message"))
}

// AppendFloat adds f as Kotlin prints a Double. It is not metered, and adds at most 26 bytes.
func AppendFloat(b []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(b, "NaN"...)
	case math.IsInf(f, 1):
		return append(b, "Infinity"...)
	case math.IsInf(f, -1):
		return append(b, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		start := len(b)
		if b = strconv.AppendFloat(b, f, 'f', -1, 64); bytes.IndexByte(b[start:], '.') < 0 {
			b = append(b, ".0"...)
		}
		return b
	}
	var room [32]byte
	text := strconv.AppendFloat(room[:0], f, 'e', -1, 64)
	if bytes.IndexByte(text, '.') < 0 {
		text = strconv.AppendFloat(room[:0], f, 'e', 1, 64) // Java always shows two digits, the closest
	}
	digits, exponent, _ := bytes.Cut(text, []byte("e"))
	b = append(append(b, digits...), 'E')
	if exponent[0] == '-' {
		b = append(b, '-')
	}
	return append(b, bytes.TrimLeft(exponent[1:], "0")...)
}

// Exporter is native data that is more than its text in a run's result.
type Exporter interface {
	// Export pays for and returns JSON-shaped Go data.
	Export(r *Run) any
}
