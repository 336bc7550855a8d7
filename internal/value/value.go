// Package value is how script values are laid out in memory.
//
// Nothing here is metered: code that works for a script pays through builtin.Run first.
// Scalars, strings and closures with no captures may be shared between runs. Other values belong to one.
package value

import (
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// Kind is the representation of a value.
type Kind uint8

// The kinds. Those before String are scalars.
const (
	Unset Kind = iota // a field not yet initialized, or an omitted argument; scripts never hold it
	Null
	Unit
	Bool
	Int // Long too
	Float
	Char
	String
	List // arrays and deques too
	Set
	Map
	Object
	Func
	Native
)

var kindNames = [...]string{
	"nothing", "null", "Unit", "Boolean", "Int", "Double", "Char", "String", "List", "Set", "Map",
	"Any", "Function", "Any",
}

func (k Kind) String() string { return kindNames[k] }

// Sizes, in bytes, that memory is counted in. They are those of a 64-bit target on every target,
// so that a script costs the same everywhere.
const (
	SlotSize  = 16  // a Value
	ListSize  = 64  // a ListData, without its items
	TableSize = 112 // a Table, without its entries
	EntrySize = 56  // an entry of a Table, with its share of the index
	// MinStringSize is the longest string that substrings may point into. Any string counts
	// as at least this, so a substring never hides its parent.
	MinStringSize = 32
	// MaxString is the most bytes that a string can have.
	MaxString = countMask
)

// WrongKind is the panic of an accessor that was given another kind of value. Only an unchecked
// cast can cause it, so the VM throws ClassCastException.
type WrongKind struct{ Want Kind }

// OfString returns a string, which must be valid UTF-8 and not part of a longer one (see [MinStringSize]).
func OfString(s string) Value {
	if IsASCII(s) {
		return OfCounted(s, len(s))
	}
	return OfCounted(s, utf8.RuneCountInString(s))
}

// IsASCII reports whether each code point of s is one byte.
func IsASCII(s string) bool {
	var bits uint64
	for ; len(s) >= 8; s = s[8:] {
		bits |= binary.LittleEndian.Uint64([]byte(s[:8]))
	}
	for i := range len(s) {
		bits |= uint64(s[i])
	}
	return bits&0x8080808080808080 == 0
}

// ClampInt converts a script's integer to an int, which on a 32-bit target may be too narrow for it.
// Use it for a number that has not been checked against a length: wrapping round could make that one small.
func ClampInt(n int64) int { return int(min(max(n, math.MinInt), math.MaxInt)) }

// FitsDouble reports whether n is small enough that it, and every smaller integer, is exactly a Double.
func FitsDouble(n int64) bool { return uint64(n+1<<53) <= 1<<54 }

// wrapToInt converts a whole number of up to 2^63, which wraps round.
func wrapToInt(f float64) int64 {
	if f >= 1<<63 {
		return math.MinInt64
	}
	return int64(f)
}

// Bool returns the payload of a Boolean.
func (v Value) Bool() bool { return v.Int() != 0 }

// Char returns the payload of a Char.
func (v Value) Char() rune { return rune(v.Int()) }

// IsASCII reports whether each code point of a string is one byte.
func (v Value) IsASCII() bool { return v.Length() == len(v.Str()) }

// TypeName returns the name of v's class.
func (v Value) TypeName() string {
	switch k := v.Kind(); k {
	case Object:
		return v.Class().Name
	case Native:
		return v.Native().TypeName()
	default:
		return k.String()
	}
}

// Identity returns the number of an object or closure. On first use it takes the next from counter.
func (v Value) Identity(counter *uint32) uint32 {
	if v.Kind() == Func && len(v.Captures()) == 0 {
		return 0 // shared between runs, so it cannot be written
	}
	if rows, row := v.Row(); rows != nil {
		return rows.identity(row, counter)
	}
	marks := v.marks()
	if *marks>>32 == 0 {
		*counter++
		*marks |= uint64(*counter) << 32
	}
	return uint32(*marks >> 32)
}
