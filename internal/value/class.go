package value

import (
	"slices"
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

// CollectionField names the hidden field in which a script's class holds the list, set or map that it extends.
const CollectionField = "(collection)"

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
	InLibrary    bool     // one of the host's libraries does
	Supers       []*Class // all of them, however far up
	Fields       []Field  // inherited ones first
	Params       []Field  // of the primary constructor
	Abstract     []Field  // the properties that it declares and leaves to its subclasses
	Record       *Record  // set if it was declared from a JSON Schema
	// Simple says that constructing an instance does nothing but store Params in fields.
	Simple bool
	// Init is the primary constructor: a function of a new instance and Params, in which an Unset
	// argument takes its default. It is Unset if the class is Simple and has no defaults, or Internal.
	Init Value
	// Internal says that only the script can make instances: it is abstract, local, an enum or an object.
	Internal   bool
	Entries    Value              // of an enum: a function that returns them as a list
	EntryNames []string           // of an enum, for code that cannot run Entries
	Methods    map[Selector]Value // functions whose first argument is the instance

	// The overrides that built-ins call, or Unset.
	ToString, Equals, HashCode, CompareTo Value
}

// Field is a stored property, or a parameter of a constructor.
type Field struct {
	Name   string
	Type   *Type
	Slot   int  // for a parameter, the field that stores it, or -1
	Hidden bool // private, or the compiler's own: it is not encoded and does not cross to the host
	// Overridden says that the class, or an ancestor, has replaced the property that this field stores.
	Overridden bool
	// Repeated says that it is hidden only because the field of its override has the same name.
	Repeated bool
	Mutable  bool // a parameter that is a var
	Optional bool // a parameter with a default
}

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
