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

// receiver is the body of an entry that only changes the static type of its first argument.
func receiver(a args) val { return a.At(0) }

// orNull turns the Unset of a missing key into null.
func orNull(v val) val {
	if v.IsSet() {
		return v
	}
	return value.NullValue()
}

// ofKind guards the reading of an element, which an unchecked cast may have left with another type.
func ofKind(kind value.Kind, v val) val {
	if v.Kind() != kind {
		panic(value.WrongKind{Want: kind})
	}
	return v
}

// fewOps is the Cost of a body that takes up to a hundred nanoseconds and allocates nothing.
func fewOps(args) builtin.Cost { return builtin.Ops(5) }
