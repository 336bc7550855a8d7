package stdlib

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Short names for the two types that every entry mentions.
type (
	args = builtin.Args
	val  = value.Value
)

// returnReceiver is the body of an entry that only changes the static type of its first argument.
func returnReceiver(a args) val { return a.At(0) }

// orNull turns the Unset of a missing key into null.
func orNull(v val) val {
	if v.IsSet() {
		return v
	}
	return value.NullValue()
}

// checkKind returns v, or throws if it is of another kind, as an element can be after an unchecked cast.
func checkKind(kind value.Kind, v val) val {
	if v.Kind() != kind {
		panic(value.WrongKind{Want: kind})
	}
	return v
}

// fewOps is the Cost of a body that takes up to a hundred nanoseconds and allocates nothing.
func fewOps(args) builtin.Cost { return builtin.Ops(5) }

// newNative pays for and returns a value that Go implements.
func newNative(a args, data value.NativeData) val {
	a.Alloc(2*value.SlotSize + data.Size())
	return value.OfNative(data)
}

// enumOrdinal returns the position of an enum argument among its entries.
func enumOrdinal(a args, i int) int { return int(a.At(i).Field(value.EnumOrdinal).Int()) }
