package value

import (
	"slices"
	"strings"
	"unique"
)

// Shape says which built-in rules print, compare and walk the instances of a class.
type Shape uint8

// The shapes.
const (
	Plain     Shape = iota
	Data            // by the fields in Params
	Singleton       // an object; it prints as its name
	Enum            // fields: name, ordinal
	Throwable       // fields: message, cause, trace
	Tuple           // Pair and Triple
	MapEntry        // fields: key, value, the map
	Range           // fields: first, last, step; of Int or Char
)

// Slots of the fields that Go code reads.
const (
	EnumName, EnumOrdinal                            = 0, 1
	ThrowableMessage, ThrowableCause, ThrowableTrace = 0, 1, 2
	EntryKey, EntryValue, EntryOwner                 = 0, 1, 2
	RangeFirst, RangeLast, RangeStep                 = 0, 1, 2
)

// Selector names an overridable method by its first declaration: the name and parameter classes,
// with _ for a type parameter. For example "toString()", "equals(Any)", "compareTo(_)".
type Selector = unique.Handle[string]

// SelectorOf returns the selector with the given text.
func SelectorOf(text string) Selector { return unique.Make(text) }

// Class is what a run knows of a class. It is immutable once its program is compiled.
type Class struct {
	Name         string
	JavaName     string // of a standard exception, which prints with its package
	Shape        Shape
	PrintsAsData bool     // an exception that is a data class
	Kinds        uint16   // a bit for each Kind whose values are all instances
	External     bool     // its instances are native values with this TypeName
	Standard     bool     // the standard library declares it
	Supers       []*Class // all of them, however far up
	Fields       []Field  // inherited ones first
	Params       []Field  // of the primary constructor
	// Simple says that constructing an instance does nothing but store Params in fields.
	Simple bool
	// Init is the primary constructor: a function of a new instance and Params, in which an Unset
	// argument takes its default. It is Unset if the class is Simple and has no defaults, or Internal.
	Init Value
	// Internal says that only the script can make instances: it is abstract, local, an enum or an object.
	Internal bool
	Entries  Value              // of an enum: a function that returns them as a list
	Methods  map[Selector]Value // functions whose first argument is the instance

	// The overrides that built-ins call, or Unset.
	ToString, Equals, HashCode, CompareTo Value
}

// Field is a stored property, or a parameter of a constructor.
type Field struct {
	Name     string
	Type     *Type
	Slot     int  // for a parameter, the field that stores it, or -1
	Hidden   bool // private, or the compiler's own: it is not encoded and does not cross to the host
	Mutable  bool // a parameter that is a var
	Optional bool // a parameter with a default
}

// Comparer is the part of builtin.Ordered that tells a native value to be Comparable.
type Comparer interface{ CompareTo(other NativeData) int }

// InstanceSize returns the bytes that an instance takes: its fields and a header.
func (c *Class) InstanceSize() int { return SlotSize * (len(c.Fields) + 1) }

// Has reports whether v is an instance of c.
func (c *Class) Has(v Value) bool {
	switch k := v.Kind(); {
	case c.Kinds>>k&1 != 0:
		return true
	case k == Object:
		of := v.Class()
		return of == c || slices.Contains(of.Supers, c)
	case k == Native:
		if _, ordered := v.Native().(Comparer); ordered && c.Kinds>>String&1 != 0 && c.Name == "Comparable" {
			return true
		}
		return c.External && v.Native().TypeName() == c.Name
	}
	return false
}

// Type is a static type made available to a run: a reified type argument, or the type of a field.
type Type struct {
	Class    *Class // nil for Any and for a type parameter
	Args     []*Type
	Param    int // for a type parameter of the enclosing class, its position from 1
	Nullable bool
}

// Has reports whether v is of type t, as far as erasure lets one tell.
func (t *Type) Has(v Value) bool {
	if v.IsNull() {
		return t.Nullable
	}
	return t.Class == nil || t.Class.Has(v)
}

// In returns t with the type parameters of its class replaced by the arguments of owner.
func (t *Type) In(owner *Type) *Type {
	if t.Param > 0 && t.Param <= len(owner.Args) {
		arg := *owner.Args[t.Param-1]
		arg.Nullable = arg.Nullable || t.Nullable
		return &arg
	}
	if len(t.Args) == 0 || len(owner.Args) == 0 {
		return t
	}
	with := *t
	with.Args = make([]*Type, len(t.Args))
	for i, arg := range t.Args {
		with.Args[i] = arg.In(owner)
	}
	return &with
}

func (t *Type) String() string {
	var b strings.Builder
	t.write(&b)
	return b.String()
}

func (t *Type) write(b *strings.Builder) {
	const longest = 200 // types can share parts, and so be exponentially long
	if t.Class == nil {
		b.WriteString("Any")
	} else {
		b.WriteString(t.Class.Name)
	}
	if len(t.Args) > 0 && b.Len() < longest {
		separator := "<"
		for _, arg := range t.Args {
			b.WriteString(separator)
			arg.write(b)
			separator = ", "
		}
		b.WriteByte('>')
	}
	if t.Nullable {
		b.WriteByte('?')
	}
}

// TypeName makes a Type native data.
func (t *Type) TypeName() string { return "Type" }

// Size is zero, as types belong to the program.
func (t *Type) Size() int { return 0 }
