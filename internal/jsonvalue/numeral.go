package jsonvalue

import (
	"math"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/value"
)

// numeral is a number that is not an Int, as it was written, so that a decimal loses nothing.
type numeral string

func (n numeral) TypeName() string { return "Double" }
func (n numeral) Size() int        { return 16 + len(n) }

// float returns the nearest Double, which is infinite if n is too large.
func (n numeral) float(r *builtin.Run) float64 {
	r.Work(5 + len(n))
	if len(n) > 19 || strings.ContainsAny(string(n), "eE") {
		r.Work(1500) // it may take strconv's slow path
	}
	f, _ := strconv.ParseFloat(string(n), 64)
	return f
}

// Equals compares exactly, so 1.50 equals 1.5, but two long ids that round to one Double differ.
func (n numeral) Equals(r *builtin.Run, other value.NativeData) bool {
	r.Work(len(n) >> 5)
	m, ok := other.(numeral)
	if !ok || m == n {
		return ok
	}
	if n.float(r) != m.float(r) {
		return false
	}
	a, _ := decimalvalue.Parse(r, string(n))
	b, _ := decimalvalue.Parse(r, string(m))
	return a != nil && b != nil && builtin.Compare(r, value.OfNative(a), value.OfNative(b)) == 0
}

func (n numeral) EqualsValue(r *builtin.Run, other value.Value) bool {
	if other.Kind() == value.Float {
		return n.float(r) == other.Float()
	}
	return other.IsInt() && n.number(r) == other
}

func (n numeral) Hash(r *builtin.Run) uint64 { return builtin.Hash(r, n.number(r)) }

// number returns n as an Int if it is whole and a Double holds it exactly, and otherwise as a Double.
func (n numeral) number(r *builtin.Run) value.Value {
	f := n.float(r)
	if f == math.Trunc(f) && math.Abs(f) < 1<<53 {
		return value.OfInt(int64(f))
	}
	return value.OfFloat(f)
}
