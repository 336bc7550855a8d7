package stdlib

import (
	"cmp"
	"math"
	"unicode/utf16"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

var coreFuncs = []builtin.Func{
	{
		Decl:   "fun println(message: Any? = \"\")",
		Doc:    "Prints a value and ends the line.",
		Traits: builtin.PassedByName,
		Cost:   builtin.Metered, Body: func(a args) val { return printValue(a, "\n") },
	},
	{
		Decl: "fun print(message: Any?)",
		Doc:  "Prints a value.",
		Cost: builtin.Metered, Body: func(a args) val { return printValue(a, "") },
	},
	{
		Decl: "fun Any?.toString(): String",
		Doc:  "Returns the text that the value prints as.",
		Cost: builtin.Metered, Body: func(a args) val { return builtin.ToString(a.Run, a.At(0)) },
	},
	{
		Decl: "fun Any?.hashCode(): Int",
		Doc:  "Returns Kotlin's hash code, which is the same for equal values.",
		Cost: builtin.Metered, Body: func(a args) val { return value.OfInt(int64(hashCode(a.Run, a.At(0)))) },
	},
	{
		Decl: "fun Int.hashCode(): Int",
		Doc:  "Returns the number itself, if it fits in 32 bits.",
		Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(int64(hashCode(a.Run, a.At(0)))) },
	},
	{
		Decl: "fun Long.hashCode(): Int",
		Doc:  "Returns the two halves of the number, combined by xor.",
		Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(int64(foldHalves(uint64(a.Int(0))))) },
	},
	{
		Decl:   "fun Any?.equals(other: Any?): Boolean",
		Doc:    "The same as ==.",
		Traits: builtin.Compares,
		Cost:   builtin.Metered, Body: func(a args) val { return value.OfBool(builtin.Equal(a.Run, a.At(0), a.At(1))) },
	},
	{
		Decl: "operator fun <T> Comparable<T>.compareTo(other: T): Int",
		Doc:  "Returns a negative number, zero or a positive number as this is less than, equal to or greater than other.",
		Cost: builtin.Metered, Body: func(a args) val { return value.OfInt(builtin.Compare(a.Run, a.At(0), a.At(1))) },
	},
	{
		Decl: "fun compareValues(a: Comparable<*>?, b: Comparable<*>?): Int",
		Doc:  "Compares two values, with null before any other.",
		Cost: builtin.Metered, Body: func(a args) val { return value.OfInt(compareNullable(a.Run, a.At(0), a.At(1))) },
	},
	{
		Decl: "private fun compareUsing(comparator: Any?, a: Any?, b: Any?): Int",
		Doc:  "Compares by a comparator, or naturally if it is null.",
		Cost: builtin.Metered, Body: func(a args) val { return value.OfInt(builtin.CompareWith(a.Run, a.At(0), a.At(1), a.At(2))) },
	},
	{
		Decl: "fun <T : Comparable<T>> maxOf(a: T, b: T): T",
		Doc:  "Returns the greater value.",
		Cost: builtin.Metered, Body: func(a args) val { return extremeOf(a.Run, a.At(0), a.At(1), 1) },
	},
	{
		Decl: "fun <T : Comparable<T>> minOf(a: T, b: T): T",
		Doc:  "Returns the lesser value.",
		Cost: builtin.Metered, Body: func(a args) val { return extremeOf(a.Run, a.At(0), a.At(1), -1) },
	},
}

func printValue(a args, end string) val {
	b := a.Text.Append(builtin.AppendValue(a.Run, a.Text.Buffer(), a.At(0)), end)
	a.Work(builtin.AllocationOps + len(b)>>4)
	a.Env.Print(b)
	a.Text.Recycle(b)
	return val{}
}

func compareNullable(r *builtin.Run, x, y val) int64 {
	if !x.IsNull() && !y.IsNull() {
		return builtin.Compare(r, x, y)
	}
	r.Work(1)
	return value.OfBool(y.IsNull()).Int() - value.OfBool(x.IsNull()).Int()
}

// extremeOf returns the greater value if sign is 1 and the lesser if it is -1: x on a tie, and NaN if either is.
func extremeOf(r *builtin.Run, x, y val, sign int) val {
	switch {
	case x.Kind() == value.Float && math.IsNaN(x.Float()):
		return x
	case y.Kind() == value.Float && math.IsNaN(y.Float()), cmp.Compare(builtin.Compare(r, x, y), 0) == -sign:
		return y
	}
	return x
}

func foldHalves(n uint64) int32 { return int32(n ^ n>>32) }

func hashCode(r *builtin.Run, v val) int32 {
	const ofTrue, ofFalse = 1231, 1237
	r.Work(1)
	switch v.Kind() {
	case value.Bool:
		if v.Bool() {
			return ofTrue
		}
		return ofFalse
	case value.Int, value.Char:
		if fitsInt32(v.Int()) {
			return int32(v.Int())
		}
		return foldHalves(uint64(v.Int()))
	case value.Float:
		return foldHalves(floatBits(v.Float()))
	case value.String:
		return textHashCode(r, v.Str())
	case value.Func:
		return int32(r.Identity(v))
	case value.Unset, value.Null, value.Unit:
		return 0
	}
	r.Descend()
	h := nestedHashCode(r, v)
	r.Ascend()
	return h
}

func textHashCode(r *builtin.Run, s string) (h int32) {
	r.Work(len(s) >> 2)
	for _, c := range s {
		if utf16.RuneLen(c) == 2 {
			high, low := utf16.EncodeRune(c)
			h, c = 31*h+high, low
		}
		h = 31*h + c
	}
	return h
}

func nestedHashCode(r *builtin.Run, v val) (h int32) {
	switch v.Kind() {
	case value.List:
		return itemsHashCode(r, 1, v.List().Items)
	case value.Set:
		for key := range v.Table().All {
			h += hashCode(r, key)
		}
	case value.Map:
		for key, item := range v.Table().All {
			h += hashCode(r, key) ^ hashCode(r, item)
		}
	case value.Object:
		return objectHashCode(r, v)
	default:
		// Equal natives print alike, and the text is the same in every run.
		return textHashCode(r, builtin.ToString(r, v).Str())
	}
	return h
}

func itemsHashCode(r *builtin.Run, h int32, items []val) int32 {
	for _, item := range items {
		h = 31*h + hashCode(r, item)
	}
	return h
}

func objectHashCode(r *builtin.Run, v val) (h int32) {
	switch class := v.Class(); {
	case class.HashCode.IsSet():
		return int32(r.Call(class.HashCode, v).Int())
	case class.Shape == value.Tuple:
		var room [3]val
		return itemsHashCode(r, 0, v.AppendFields(room[:0]))
	case class.Shape == value.Range:
		return itemsHashCode(r, 0, []val{v.Field(value.RangeFirst), v.Field(value.RangeLast)})
	case class.Shape == value.MapEntry:
		return hashCode(r, v.Field(value.EntryKey)) ^ hashCode(r, v.Field(value.EntryValue))
	case class.Shape == value.Data:
		for _, p := range class.Params {
			h = 31*h + hashCode(r, v.Field(p.Slot))
		}
		return h
	}
	return int32(r.Identity(v))
}
