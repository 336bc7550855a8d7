package builtin

import (
	"cmp"
	"hash/maphash"
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/value"
)

// Equaler is native data that compares by content. Both methods pay for their work.
type Equaler interface {
	Equals(r *Run, other value.NativeData) bool
	// Hash returns the same number for equal values.
	Hash(r *Run) uint64
}

// Equal is Kotlin's ==.
func (r *Run) Equal(a, b value.Value) bool {
	kind := a.Kind()
	switch {
	case kind != b.Kind():
		return kind == value.Object && a.Class().Equals.IsSet() && !b.IsNull() && r.Call(a.Class().Equals, a, b).Bool()
	case kind == value.Float:
		return CompareFloats(a.Float(), b.Float()) == 0
	case kind < value.String || kind == value.Func:
		return a == b
	case kind == value.String:
		if len(a.Str()) == len(b.Str()) {
			r.Work(1 + len(a.Str())>>5)
		}
		return a.Str() == b.Str()
	case kind == value.Object && a.Class().Equals.IsSet():
		return r.Call(a.Class().Equals, a, b).Bool()
	case a == b:
		return true
	}
	r.Descend()
	equal := r.equalNested(a, b)
	r.Ascend()
	return equal
}

func (r *Run) equalNested(a, b value.Value) bool {
	switch a.Kind() {
	case value.List:
		return r.equalItems(a.List().Items, b.List().Items)
	case value.Set, value.Map:
		return r.equalTables(a.Table(), b.Table(), a.Kind() == value.Map)
	case value.Object:
		return a.Class() == b.Class() && r.equalObjects(a, b)
	}
	if e, ok := a.Native().(Equaler); ok {
		return e.Equals(r, b.Native())
	}
	return false
}

func (r *Run) equalItems(a, b []value.Value) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if r.Work(1); !r.Equal(a[i], b[i]) {
			return false
		}
	}
	return true
}

func (r *Run) equalTables(a, b *value.Table, withValues bool) bool {
	if a.Len() != b.Len() {
		return false
	}
	for key, item := range a.All {
		at := r.Find(b, key)
		if at < 0 || withValues && !r.Equal(item, b.Entries[at].Value) {
			return false
		}
	}
	return true
}

func (r *Run) equalObjects(a, b value.Value) bool {
	switch class := a.Class(); class.Shape {
	case value.Tuple, value.Range:
		return r.equalItems(a.Fields(), b.Fields())
	case value.MapEntry:
		return r.equalItems(a.Fields()[:2], b.Fields()[:2])
	case value.Data:
		for _, p := range class.Params {
			if r.Work(1); !r.Equal(a.Field(p.Slot), b.Field(p.Slot)) {
				return false
			}
		}
		return true
	}
	return false
}

// The seed is secret, so a script cannot choose keys that collide. Order and cost never depend on it.
var (
	textSeed   = maphash.MakeSeed()
	numberSeed = maphash.String(textSeed, "number") | 1
)

// Mix folds n into the hash h.
func Mix(h, n uint64) uint64 {
	high, low := bits.Mul64(h^n^numberSeed, 0x9E3779B97F4A7C15)
	high, low = bits.Mul64(high^low, 0xD6E8FEB86659FD93)
	return high ^ low
}

// Hash returns a number that is the same for equal values, within this process.
// It is not Kotlin's hashCode, and must never be shown to a script.
func (r *Run) Hash(v value.Value) uint64 {
	switch kind := v.Kind(); {
	case kind == value.String:
		r.Work(2 + len(v.Str())>>5)
		return maphash.String(textSeed, v.Str())
	case kind == value.Float && math.IsNaN(v.Float()):
		return 0
	case kind < value.String:
		return hashScalar(v)
	}
	r.Descend()
	h := r.hashNested(v)
	r.Ascend()
	return h
}

func hashScalar(v value.Value) uint64 { return Mix(uint64(v.Kind())<<56, uint64(v.Int())) }

func (r *Run) hashNested(v value.Value) (h uint64) {
	switch v.Kind() {
	case value.List:
		return r.hashItems(v.List().Items)
	case value.Set, value.Map:
		for key, item := range v.Table().All {
			r.Work(2)
			if v.Kind() == value.Set {
				item = value.Value{}
			}
			h += Mix(r.Hash(key)*3, r.Hash(item)) // a sum, as order does not count
		}
		return h
	case value.Object:
		return r.hashObject(v)
	case value.Native:
		if e, ok := v.Native().(Equaler); ok {
			return Mix(0, e.Hash(r))
		}
	}
	return Mix(0, v.Address())
}

func (r *Run) hashItems(items []value.Value) uint64 {
	h := uint64(len(items))
	for _, item := range items {
		r.Work(1)
		h = Mix(h*3, r.Hash(item))
	}
	return h
}

func (r *Run) hashObject(v value.Value) (h uint64) {
	switch class := v.Class(); {
	case class.HashCode.IsSet():
		return Mix(0, uint64(r.Call(class.HashCode, v).Int()))
	case class.Shape == value.Tuple || class.Shape == value.Range:
		return r.hashItems(v.Fields())
	case class.Shape == value.MapEntry:
		return r.hashItems(v.Fields()[:2])
	case class.Shape == value.Data:
		for _, p := range class.Params {
			r.Work(1)
			h = Mix(h*3, r.Hash(v.Field(p.Slot)))
		}
		return h
	}
	return Mix(0, v.Address())
}

// Compare is Kotlin's compareTo. It throws unless the two values have a natural order.
func (r *Run) Compare(a, b value.Value) int {
	r.Work(1)
	kind := a.Kind()
	if kind == value.Object && a.Class().CompareTo.IsSet() {
		return int(r.Call(a.Class().CompareTo, a, b).Int())
	}
	if kind == b.Kind() {
		switch kind {
		case value.Int, value.Bool, value.Char:
			return cmp.Compare(a.Int(), b.Int())
		case value.Float:
			return CompareFloats(a.Float(), b.Float())
		case value.String:
			return r.compareStrings(a, b)
		case value.Object:
			if a.Class().Shape == value.Enum && b.Class().Shape == value.Enum {
				return int(a.Fields()[value.EnumOrdinal].Int() - b.Fields()[value.EnumOrdinal].Int())
			}
		case value.Native:
			if c, ok := a.Native().(value.Comparer); ok && a.TypeName() == b.TypeName() {
				r.Work(2 + (a.Native().Size()+b.Native().Size())>>3)
				return c.CompareTo(b.Native())
			}
		}
	}
	r.Throw(ClassCast, "%s cannot be compared with %s", a.TypeName(), b.TypeName())
	return 0
}

// CompareWith orders two values by a Comparator, or naturally if it is null.
func (r *Run) CompareWith(comparator, a, b value.Value) int {
	switch comparator.Kind() {
	case value.Null:
		return r.Compare(a, b)
	case value.Func:
		return int(r.Call(comparator, a, b).Int())
	}
	r.Work(5)
	return int(r.CallMethod(comparator, value.SelectorOf("compare(_,_)"), a, b).Int())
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
func (r *Run) compareStrings(a, b value.Value) int {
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
