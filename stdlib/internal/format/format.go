// Package format is Java's String.format and DecimalFormat. It pays as it goes.
package format

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/value"
)

// Sprintf fills in a template.
func Sprintf(r *builtin.Run, symbols Symbols, template string, args []value.Value) value.Value {
	const specCost = 25
	r.Work(len(template) >> 5)
	b, next, last := r.Text.Buffer(), 0, absent
	for {
		at := strings.IndexByte(template, '%')
		if at < 0 {
			return r.Text.Finish(r.Text.Append(b, template))
		}
		r.Work(specCost)
		b = r.Text.Append(b, template[:at])
		s := parseSpec(r, template[at:])
		template = template[at+len(s.source):]
		switch {
		case s.verb == '%':
			b = s.justify(r, b, "%")
			continue
		case s.verb == 'n':
			b = r.Text.Append(b, "\n")
			continue
		case s.has('<'):
		case s.index != absent:
			last = s.index - 1
		default:
			last, next = next, next+1
		}
		if last < 0 || last >= len(args) {
			r.Throw("MissingFormatArgumentException", "Format specifier '%.100s'", s.source)
		}
		b = s.justify(r, b, s.convert(r, symbols, args[last]))
	}
}

func (s *spec) justify(r *builtin.Run, b []byte, text string) []byte {
	if s.upper {
		r.Pay(builtin.Cost{Ops: int64(len(text)), Bytes: int64(2 * len(text))})
		text = strings.ToUpper(text)
	}
	if s.width == absent {
		return r.Text.Append(b, text)
	}
	r.Work(len(text) >> 2)
	padding := repeat(r, " ", s.width-utf8.RuneCountInString(text))
	if s.has('-') {
		return r.Text.Append(r.Text.Append(b, text), padding)
	}
	return r.Text.Append(r.Text.Append(b, padding), text)
}

func repeat(r *builtin.Run, text string, count int) string {
	r.Pay(builtin.Bytes(count))
	return strings.Repeat(text, max(count, 0))
}

func (s *spec) convert(r *builtin.Run, symbols Symbols, v value.Value) string {
	switch {
	case s.verb == 'b':
		v = value.OfBool(!v.IsNull() && (v.Kind() != value.Bool || v.Bool()))
	case s.verb == 's' || v.IsNull():
	case s.verb == 'c':
		return s.character(r, v)
	case s.verb == 'x' || s.verb == 'o':
		return s.inRadix(r, v)
	default:
		return s.decimal(r, symbols, v)
	}
	text := builtin.ToString(r, v)
	if s.precision != absent && s.precision < text.Length() {
		return text.Str()[:r.Text.Offset(text, s.precision)]
	}
	return text.Str()
}

func (s *spec) throwMismatch(r *builtin.Run, v value.Value) {
	name := v.TypeName()
	switch {
	case v.Kind() == value.Int:
		name = "java.lang.Integer"
	case v.Kind() == value.Char:
		name = "java.lang.Character"
	case v.Kind() <= value.String:
		name = "java.lang." + name
	case bigNumber(v) != nil:
		name = "java.math." + name
	}
	r.Throw("IllegalFormatConversionException", "%c != %s", s.verb, name)
}

func (s *spec) character(r *builtin.Run, v value.Value) string {
	if v.Kind() != value.Char && !v.IsInt() {
		s.throwMismatch(r, v)
	}
	if v.Int() < 0 || v.Int() > utf8.MaxRune {
		r.Throw("IllegalFormatException", "Code point = %#x", uint32(v.Int()))
	}
	return string(v.Char())
}

func (s *spec) inRadix(r *builtin.Run, v value.Value) string {
	radix, prefix := 16, "0x"
	if s.verb == 'o' {
		radix, prefix = 8, "0"
	}
	if !s.has('#') {
		prefix = ""
	}
	if n := bigNumber(v); n != nil && n.IsInteger() {
		decimalvalue.PayProduct(r, 2*n.Length(), n.Length())
		return s.signed(r, n.Sign() < 0, prefix, strings.TrimPrefix(n.Unscaled().Text(radix), "-"))
	}
	if !v.IsInt() {
		s.throwMismatch(r, v)
	}
	s.refuseFlags(r, "+ (")
	// The static type is gone, so the width of a negative number is judged from its size and the field's.
	bits := uint64(v.Int())
	switch n := v.Int(); {
	case n >= 0 || s.width >= 16 && radix == 16:
	case n >= math.MinInt8 && s.width == 2:
		bits &= math.MaxUint8
	case n >= math.MinInt32:
		bits &= math.MaxUint32
	}
	return s.signed(r, false, prefix, strconv.FormatUint(bits, radix))
}

// signed adds the sign, and the zeros that go between it and the digits.
func (s *spec) signed(r *builtin.Run, negative bool, prefix, body string) string {
	switch {
	case negative && s.has('('):
		prefix, body = "("+prefix, body+")"
	case negative:
		prefix = "-" + prefix
	default:
		prefix = s.among("+ ") + prefix
	}
	if s.has('0') {
		prefix += repeat(r, "0", s.width-len(prefix)-utf8.RuneCountInString(body))
	}
	return prefix + body
}

func (s *spec) decimal(r *builtin.Run, symbols Symbols, v value.Value) string {
	if n := bigNumber(v); s.verb == 'd' && !v.IsInt() && (n == nil || !n.IsInteger()) {
		s.throwMismatch(r, v)
	}
	if v.Kind() == value.Float && math.IsNaN(v.Float()) {
		return "NaN"
	}
	if v.Kind() == value.Float && math.IsInf(v.Float(), 0) {
		s.flags = s.among("-+ (")
		return s.signed(r, v.Float() < 0, "", "Infinity")
	}
	d, ok := digitsOf(r, v)
	if !ok {
		s.throwMismatch(r, v)
	}
	return s.signed(r, d.negative, "", value.UnsafeString(s.magnitude(r, symbols, d)))
}

func (s *spec) magnitude(r *builtin.Run, symbols Symbols, d digits) []byte {
	places, group, scientific := s.precision, 0, s.verb == 'e'
	if s.has(',') {
		group = 3
	}
	if places == absent {
		places = 6
	}
	switch s.verb {
	case 'd':
		places = 0
	case 'g':
		significant := max(places, 1)
		d, places = d.round(r, significant, decimalvalue.HalfUp), significant-1
		scientific = d.point < -3 || d.point > significant
		if !scientific && len(d.text) > 0 {
			places = significant - d.point
		}
	}
	exponent := 0
	if scientific {
		d = d.round(r, places+1, decimalvalue.HalfUp)
		if len(d.text) > 0 {
			exponent, d.point = d.point-1, 1
		}
	} else {
		d = d.round(r, d.point+places, decimalvalue.HalfUp)
	}
	b := d.fixed(r, 1, places, group, symbols)
	if places == 0 && s.has('#') {
		b = append(b, symbols.Point...)
	}
	if scientific {
		b = fmt.Appendf(b, "e%+03d", exponent)
	}
	return b
}
