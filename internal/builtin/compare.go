package builtin

import (
	"cmp"
	"math"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/value"
)

// Compare is Kotlin's compareTo. It throws unless the two values have a natural order.
func Compare(r *Run, a, b value.Value) int64 {
	r.Work(1)
	kind := a.Kind()
	if kind == value.Object && a.Class().CompareTo.IsSet() {
		return r.Call(a.Class().CompareTo, a, b).Int()
	}
	if kind == b.Kind() {
		switch kind {
		case value.Int, value.Bool, value.Char:
			return int64(cmp.Compare(a.Int(), b.Int()))
		case value.Float:
			return int64(CompareFloats(a.Float(), b.Float()))
		case value.String:
			return int64(compareStrings(r, a, b))
		case value.Object:
			if a.Class().Shape == value.Enum && b.Class().Shape == value.Enum {
				return a.Field(value.EnumOrdinal).Int() - b.Field(value.EnumOrdinal).Int()
			}
		case value.Native:
			if c, ok := a.Native().(value.Comparer); ok && a.TypeName() == b.TypeName() {
				r.Work(2 + (a.Native().Size()+b.Native().Size())>>3)
				return int64(c.CompareTo(b.Native()))
			}
		}
	}
	r.Throw(ClassCast, "%s cannot be compared with %s", a.TypeName(), b.TypeName())
	return 0
}

// CompareWith orders two values by a Comparator, or naturally if it is null.
func CompareWith(r *Run, comparator, a, b value.Value) int64 {
	switch comparator.Kind() {
	case value.Null:
		return Compare(r, a, b)
	case value.Func:
		return r.Call(comparator, a, b).Int()
	}
	r.Work(5)
	return r.CallMethod(comparator, value.SelectorOf("compare(_,_)"), a, b).Int()
}

// CompareFloats is Double.compareTo: -0.0 is less than 0.0, and NaN is greatest and equals itself.
func CompareFloats(a, b float64) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	case a == b:
		return cmp.Compare(int64(math.Float64bits(a)), int64(math.Float64bits(b)))
	}
	return -cmp.Compare(a, b) // cmp puts NaN first
}

// compareStrings returns the difference of the first characters that differ, or else of the lengths.
func compareStrings(r *Run, a, b value.Value) int {
	s, t := a.Str(), b.Str()
	common := min(len(s), len(t))
	r.Work(2 + common>>3)
	for i := range common {
		if s[i] != t[i] {
			for !utf8.RuneStart(s[i]) {
				i--
			}
			x, _ := utf8.DecodeRuneInString(s[i:])
			y, _ := utf8.DecodeRuneInString(t[i:])
			return int(x - y)
		}
	}
	return a.Length() - b.Length()
}
