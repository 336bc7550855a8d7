package format

import (
	"bytes"
	"math"
	"strconv"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/value"
)

// Symbols are a locale's separators.
type Symbols struct{ Point, Group string }

// digits is the number 0.text × 10^point. The text has no zero at either end, and is empty for zero.
type digits struct {
	negative bool
	text     []byte
	point    int
}

func trimmed(negative bool, text []byte, point int) digits {
	text = bytes.TrimRight(text, "0")
	if len(text) == 0 {
		point = 0
	}
	return digits{negative, text, point}
}

// floatDigits takes a finite number. A precision of -1 gives the digits that it prints with.
func floatDigits(f float64, precision int) digits {
	text := strconv.AppendFloat(make([]byte, 0, 32), math.Abs(f), 'e', precision, 64)
	text, power, _ := bytes.Cut(text, []byte("e"))
	exponent, _ := strconv.Atoi(string(power)) // strconv has just written it
	if len(text) > 1 {
		text = append(text[:1], text[2:]...)
	}
	return trimmed(math.Signbit(f), text, exponent+1)
}

// digitsOf returns the digits of an Int, finite Double or big number.
func digitsOf(r *builtin.Run, v value.Value) (d digits, ok bool) {
	if n := bigNumber(v); n != nil {
		text := n.Digits(r)
		return trimmed(n.Sign() < 0, []byte(text), len(text)-n.Scale()), true
	}
	switch v.Kind() {
	case value.Int:
		text := bytes.TrimPrefix(strconv.AppendInt(nil, v.Int(), 10), []byte("-"))
		return trimmed(v.Int() < 0, text, len(text)), true
	case value.Float:
		return floatDigits(v.Float(), -1), true
	}
	return digits{}, false
}

func bigNumber(v value.Value) *decimalvalue.Number {
	if v.Kind() != value.Native {
		return nil
	}
	n, _ := v.Native().(*decimalvalue.Number)
	return n
}

func (d digits) at(i int) byte {
	if i < 0 || i >= len(d.text) {
		return '0'
	}
	return d.text[i]
}

// round keeps the first keep digits. It may write over those of d.
func (d digits) round(r *builtin.Run, keep int, mode decimalvalue.Mode) digits {
	if keep >= len(d.text) || len(d.text) == 0 {
		return d
	}
	half := int(d.at(keep)) - '5'
	if half == 0 && keep+1 < len(d.text) {
		half = 1
	}
	kept := d.text[:max(keep, 0)]
	if !mode.RoundsAway(r, d.negative, d.at(keep-1)&1 == 1, half) {
		return trimmed(d.negative, kept, d.point)
	}
	kept = bytes.TrimRight(kept, "9")
	if len(kept) == 0 {
		return digits{d.negative, []byte{'1'}, d.point + 1 - min(keep, 0)}
	}
	kept[len(kept)-1]++
	return digits{d.negative, kept, d.point}
}

// fixed writes d with no sign, at least whole digits before the point and exactly fraction after it.
// A group of zero means no grouping.
func (d digits) fixed(r *builtin.Run, whole, fraction, group int, symbols Symbols) []byte {
	whole = max(whole, d.point)
	r.Pay(builtin.Cost{Ops: int64(whole + fraction), Bytes: int64(4*whole + fraction)})
	b := make([]byte, 0, whole+whole/3+fraction+1)
	for left := whole; left > 0; left-- {
		b = append(b, d.at(d.point-left))
		if group > 0 && left > 1 && (left-1)%group == 0 {
			b = append(b, symbols.Group...)
		}
	}
	if fraction > 0 {
		b = append(b, symbols.Point...)
	}
	for i := range fraction {
		b = append(b, d.at(d.point+i))
	}
	return b
}
