package builtin

import (
	"fmt"

	"github.com/autolang/autolang/internal/value"
)

// Thrown is a script exception on its way through Go code.
type Thrown struct{ Exception value.Value }

// The standard exceptions that Go code throws most. Any other can be named too.
const (
	Arithmetic             = "ArithmeticException"
	ClassCast              = "ClassCastException"
	ConcurrentModification = "ConcurrentModificationException"
	IllegalArgument        = "IllegalArgumentException"
	IllegalState           = "IllegalStateException"
	IndexOutOfBounds       = "IndexOutOfBoundsException"
	NoSuchElement          = "NoSuchElementException"
	NullPointer            = "NullPointerException"
	NumberFormat           = "NumberFormatException"
	StringIndexOutOfBounds = "StringIndexOutOfBoundsException"
	UnsupportedOperation   = "UnsupportedOperationException"
)

// NewException returns a standard exception. An empty message is null.
func (r *Run) NewException(class, message string) value.Value {
	const unwindCost = 100
	r.Work(unwindCost)
	text := value.NullValue()
	if message != "" {
		text = r.Text.New(message)
	}
	return r.NewObject(r.Class(class), text, value.NullValue(), value.NullValue())
}

// Throw throws a standard exception. It does not return, but has a result so that a body can end with it.
func (r *Run) Throw(class, format string, args ...any) value.Value {
	panic(Thrown{r.NewException(class, fmt.Sprintf(format, args...))})
}

// ThrowOverflow throws the exception for an integer that does not fit in 64 bits.
func (r *Run) ThrowOverflow() value.Value {
	return r.Throw(Arithmetic, "integer overflow: the result needs over 64 bits")
}

// ExceptionMessage returns an exception's message, which its class may override.
func ExceptionMessage(r *Run, exception value.Value) value.Value {
	return CallGetter(r, exception, "message")
}
