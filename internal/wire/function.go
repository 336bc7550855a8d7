package wire

import (
	"context"
	"reflect"
)

// Function is a host function. It is immutable, and any number of runs may share it.
type Function struct {
	Library string
	Name    string   // as a script calls it
	Path    string   // as a policy names it
	Aliases []string // the paths of other functions that are the same tool
	// ReadOnly is the host's word that a call changes nothing.
	ReadOnly bool
	Params   *Type // a record
	// Normalize, if not nil, pays for and returns a copy of the arguments in the one spelling
	// that every stage then sees, or nil if they already have it.
	Normalize func(m Meter, args []Value) []Value
	// Prepare pays for the native's own copy of the arguments. Its error is a *Mismatch, or a *hostcode.Panic.
	Prepare func(m Meter, args []Value) (Call, error)
}

// Call runs a native whose arguments are ready. Any goroutine may do that. The error, or a panic, is the host's own.
type Call func(ctx context.Context) (answer reflect.Value, err error)

// Meter is the budget of a run. Charge does not return if that has run out.
type Meter interface{ Charge(ops, bytes int64) }

// Type says in what form the host takes a value. It may contain itself.
type Type struct {
	Form      Form
	Key, Item *Type   // of a map, or the items of a list
	Fields    []Field // of a record
	// OfTool says that a JSON Schema gave the type. What a tool's answer had in a field goes back as it was.
	OfTool bool
}

// Form is a kind of Type.
type Form uint8

// The forms.
const (
	AsScalar     Form = iota // the Value that matches the declared type; an integer that is given for a Double becomes one
	AsFloat32                // a Float, rounded
	AsParsedText             // a Text, for the UnmarshalText of a Go type
	AsNumber                 // an Int or a Float, with every digit that was given
	AsAny                    // anything, as Untyped
	AsJSON                   // anything, as JSON
	AsList
	AsMap
	AsRecord
)

// Field is a parameter, or a property that crosses.
type Field struct {
	Name string // in the script, in policies and in the audit
	Slot int    // among the declared parameters or properties
	Type *Type

	// Of a Go struct: the way to its field, and whether encoding/json leaves that out when it is nil.
	Index    []int
	OmitsNil bool

	// Of a JSON object: its key, or else that it is a map whose keys go beside the others.
	Key    string
	IsRest bool
	// IsAdded says that the first release took the key only in the rest, which still does.
	IsAdded bool
}

// Scalar is a number, a Boolean or a text, with no allocation.
type Scalar struct {
	Bits uint64 // of an int64 or a float64, or 1 for true
	Text string
}

// Direct calls a native that takes and returns only scalars, without reflection.
type Direct func(ctx context.Context, args *[MaxDirect]Scalar) (Scalar, error)

// MaxDirect is the most arguments that a Direct takes.
const MaxDirect = 3
