package value

import (
	"reflect"
	"unsafe"

	"golang.org/x/exp/constraints"
)

// This file holds every use of unsafe in a normal build. Its invariants:
//
//  1. A scalar's p points into tags, at its kind, and n is its payload. The tags past the kinds are Doubles too.
//  2. Any other value keeps its kind in the top four bits of n, and p points to the Go type of
//     that kind. The zero Value is Unset.
//  3. Nothing outside this file sets p or n, and p is cast only after both have been checked. So
//     a bug in the checker can cause a panic, but can never make a pointer out of a number.
//  4. An object or closure is a []Value whose length less one is in n. Element 0 is a
//     header, never seen as a value: its p is the class or code, and its n holds marks. Or an
//     object is one of some Rows, which start with the same header: n then has isRow, its index and no length.
//  5. Window and Advance do no bounds checks. bytecode.Verify has shown that each register
//     and jump of a function is in range, and the VM makes room for a frame before entering it.
//  6. A GoColumn reads a Go slice only at an offset, and as a kind, that reflect has checked.

// Value is any script value. Numbers, Booleans and characters need no allocation.
type Value struct {
	p unsafe.Pointer
	n uint64
}

// tags has a byte for each kind of scalar, and then one for each amount that rounding an integer to a Double
// can lose. Only its addresses are used.
var tags [numTags]byte

const (
	mostLost = 512 // half the gap between the Doubles below 2^63
	numTags  = uintptr(String) + 2*mostLost + 1
)

// The layout of n in a value that is not a scalar, from the highest bit:
//
//	string           kind:4  code points:30  bytes:30
//	object, closure  kind:4  0:28            slots:32
//	row              kind:4  1:1  0:11  index:16  0:32
//	native           kind:4  0:59            wraps null:1
const (
	kindShift = 60
	countBits = 30
	countMask = 1<<countBits - 1
	isRow     = 1 << 59
	rowShift  = 32

	wrappedNull = uint64(Native)<<kindShift | 1
)

func tag(k Kind) unsafe.Pointer { return unsafe.Pointer(&tags[k]) }

// tagOffset returns which tag a scalar has, and for any other value a number that is at least numTags.
func (v Value) tagOffset() uintptr { return uintptr(v.p) - uintptr(unsafe.Pointer(&tags)) }

// holds reports whether v is of kind k, which must not be that of a scalar.
func (v Value) holds(k Kind) bool {
	return Kind(v.n>>kindShift) == k && v.tagOffset() >= numTags
}

func (v Value) pointer(k Kind) unsafe.Pointer {
	if !v.holds(k) {
		panic(WrongKind{Want: k})
	}
	return v.p
}

// Kind returns what v is.
func (v Value) Kind() Kind {
	switch k := v.tagOffset(); {
	case k >= numTags:
		return Kind(v.n >> kindShift)
	case k < uintptr(String):
		return Kind(k)
	}
	return Float
}

// NullValue returns null.
func NullValue() Value { return Value{p: tag(Null)} }

// UnitValue returns Unit.
func UnitValue() Value { return Value{p: tag(Unit)} }

// OfInt returns an Int or Long.
func OfInt[N constraints.Signed](n N) Value { return Value{tag(Int), uint64(n)} }

// OfFloat returns a Double.
func OfFloat(f float64) Value { return Value{tag(Float), *(*uint64)(unsafe.Pointer(&f))} }

// OfRounded returns the nearest Double to n. Until it is computed with, it remembers n for [Value.Unrounded].
// So an id keeps its digits on its way to a tool whose schema calls it a number.
func OfRounded(n int64) Value {
	v := OfFloat(float64(n))
	if lost := n - wrapToInt(float64(n)); lost != 0 {
		v.p = unsafe.Pointer(&tags[int64(String)+mostLost+lost])
	}
	return v
}

// Unrounded returns the integer that [OfRounded] was given, if rounding changed it.
func (v Value) Unrounded() (n int64, changed bool) {
	if k := v.tagOffset(); k >= uintptr(String) && k < numTags {
		return wrapToInt(v.Float()) + int64(k) - int64(String) - mostLost, true
	}
	return 0, false
}

// SetInt is *v = OfInt(n). A register mostly keeps its kind, and then no write barrier is needed.
func (v *Value) SetInt(n int64) {
	v.n = uint64(n)
	if v.p != tag(Int) {
		v.p = tag(Int)
	}
}

// SetFloat is *v = OfFloat(f).
func (v *Value) SetFloat(f float64) {
	*(*float64)(unsafe.Pointer(&v.n)) = f
	if v.p != tag(Float) {
		v.p = tag(Float)
	}
}

// OfChar returns a Char.
func OfChar(c rune) Value { return Value{tag(Char), uint64(c)} }

// OfBool returns a Boolean.
func OfBool(b bool) Value {
	var n uint64
	if b {
		n = 1
	}
	return Value{tag(Bool), n}
}

// IsSet reports whether v is anything but Unset.
func (v Value) IsSet() bool { return v.p != nil }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.p == tag(Null) }

// CountsAsNull reports whether v is null, or is a [Wrapper] of null. It is what a script's tests for null ask.
func (v Value) CountsAsNull() bool {
	return v.IsNull() || v.n == wrappedNull && v.tagOffset() >= numTags
}

// IsInt reports whether v is an Int or Long.
func (v Value) IsInt() bool { return v.p == tag(Int) }

// Int returns the payload of an Int, Char or Boolean.
func (v Value) Int() int64 { return int64(v.n) }

// Float returns the payload of a Double.
func (v Value) Float() float64 { return *(*float64)(unsafe.Pointer(&v.n)) }

// OfCounted returns a string whose number of code points is known. It must be valid UTF-8.
func OfCounted(s string, runes int) Value {
	if len(s) > MaxString {
		panic(WrongKind{Want: String})
	}
	if s == "" {
		s = " "[:0] // a nil pointer would read as Unset
	}
	return Value{unsafe.Pointer(unsafe.StringData(s)), uint64(String)<<kindShift | uint64(runes&countMask)<<countBits | uint64(len(s))}
}

// UnsafeString returns b as a string without copying it. Those bytes must never be written again.
func UnsafeString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// IsViewOf reports whether s is UnsafeString(b), and not just the same text. Neither may be empty for that.
func IsViewOf(s string, b []byte) bool {
	return len(s) == len(b) && len(b) > 0 && unsafe.StringData(s) == unsafe.SliceData(b)
}

// Str returns a string's text.
func (v Value) Str() string { return unsafe.String((*byte)(v.pointer(String)), v.n&countMask) }

// ASCIIAt returns a character of v, and whether v is a string of ASCII that has one there.
func (v Value) ASCIIAt(i int64) (rune, bool) {
	if size := v.n & countMask; !v.holds(String) || size != v.n>>countBits&countMask || uint64(i) >= size {
		return 0, false
	}
	return rune(*(*byte)(unsafe.Add(v.p, i))), true
}

// EqualPrimitive is Kotlin's == where v is a string, or a scalar other than a Double. The other value may be anything.
func (v Value) EqualPrimitive(other Value) bool {
	return v.n == other.n && (v.p == other.p || v.holds(String) && other.tagOffset() >= numTags &&
		unsafe.String((*byte)(v.p), v.n&countMask) == unsafe.String((*byte)(other.p), v.n&countMask))
}

// Length returns how many code points a string has.
func (v Value) Length() int { return int(v.n >> countBits & countMask) }

// Address identifies the memory behind a value that is not a scalar. It differs from run to run.
func (v Value) Address() uint64 {
	if rows, row := v.Row(); rows != nil {
		return uint64(uintptr(v.p)) ^ uint64(row)<<48
	}
	return uint64(uintptr(v.p))
}

// OfList returns a list or array.
func OfList(l *ListData) Value { return Value{unsafe.Pointer(l), uint64(List) << kindShift} }

// List returns the contents of a list or array.
func (v Value) List() *ListData { return (*ListData)(v.pointer(List)) }

// OfMap returns a map.
func OfMap(t *Table) Value { return Value{unsafe.Pointer(t), uint64(Map) << kindShift} }

// OfSet returns a set of the keys of t.
func OfSet(t *Table) Value { return Value{unsafe.Pointer(t), uint64(Set) << kindShift} }

// Table returns the contents of a map or set.
func (v Value) Table() *Table {
	if v.holds(Set) {
		return (*Table)(v.p)
	}
	return (*Table)(v.pointer(Map))
}

// OfNative returns a value that Go implements.
func OfNative(n NativeData) Value {
	return Value{unsafe.Pointer(&box{data: n}), uint64(Native) << kindShift}
}

// NewWrapper is OfNative for a copy of a [Wrapper], in one allocation. It must be told whether that wraps null.
func NewWrapper[T any, P interface {
	*T
	Wrapper
}](wrapper T, ofNull bool) Value {
	both := &struct {
		box
		wrapper T
	}{wrapper: wrapper}
	both.data = P(&both.wrapper)
	if ofNull {
		return Value{unsafe.Pointer(&both.box), wrappedNull}
	}
	return Value{unsafe.Pointer(&both.box), uint64(Native) << kindShift}
}

func (v Value) box() *box { return (*box)(v.pointer(Native)) }

// withHeader allocates an object or closure, and fills its first slots from leading.
func withHeader(k Kind, header unsafe.Pointer, slots int, leading []Value) Value {
	var all []Value
	switch slots { // a fixed size takes the allocator's quicker path
	case 1:
		all = new([2]Value)[:]
	case 2:
		all = new([3]Value)[:]
	case 3:
		all = new([4]Value)[:]
	case 4:
		all = new([5]Value)[:]
	case 5:
		all = new([6]Value)[:]
	case 6:
		all = new([7]Value)[:]
	default:
		all = make([]Value, slots+1)
	}
	all[0].p = header
	for i, v := range leading {
		all[i+1] = v
	}
	return Value{unsafe.Pointer(&all[0]), uint64(k)<<kindShift | uint64(slots)}
}

// NewObject returns an instance of c with the given leading fields. The rest are Unset.
func NewObject(c *Class, fields ...Value) Value {
	return withHeader(Object, unsafe.Pointer(c), len(c.Fields), fields)
}

// withSlots returns a copy of an object that has more slots.
func (v Value) withSlots(slots int) Value {
	return withHeader(Object, unsafe.Pointer(v.Class()), slots, v.slots())
}

// NewClosure returns a function value. Code is always bytecode.Func,
// which this package cannot name.
func NewClosure[Code any](code *Code, captures ...Value) Value {
	return withHeader(Func, unsafe.Pointer(code), len(captures), captures)
}

// CodeOf returns the code that v was given by [NewClosure].
func CodeOf[Code any](v Value) *Code { return (*Code)((*Value)(v.pointer(Func)).p) }

// IsObject reports whether v is an instance of a class declared in the language.
func (v Value) IsObject() bool { return v.holds(Object) }

// Class returns an object's class.
func (v Value) Class() *Class { return (*Class)((*Value)(v.pointer(Object)).p) }

// slots returns the storage of an object's fields. A row has none.
func (v Value) slots() []Value {
	return unsafe.Slice((*Value)(v.pointer(Object)), uint32(v.n)+1)[1:]
}

func (r *Rows) setClass(c *Class) { r.header.p = unsafe.Pointer(c) }

// Object returns one of the rows.
func (r *Rows) Object(row uint16) Value {
	return Value{unsafe.Pointer(r), uint64(Object)<<kindShift | isRow | uint64(row)<<rowShift}
}

// Row returns the Rows that v is one of and its index there, or else nil.
func (v Value) Row() (*Rows, int) {
	if v.n>>(kindShift-1) != uint64(Object)<<1|1 || v.tagOffset() < numTags {
		return nil, 0
	}
	return (*Rows)(v.p), int(uint16(v.n >> rowShift))
}

func scalarOf(k Kind) Value { return Value{p: tag(k)} }

// setScalar is SetInt for the kind of a column of words, which is a scalar's.
func (c *Column) setScalar(v *Value, payload uint64) {
	v.n = payload
	if v.p != c.scalar.p {
		v.p = c.scalar.p
	}
}

// GoField is a type of field that a [GoColumn] can read.
type GoField interface {
	constraints.Signed | constraints.Float | bool | string
}

// GoColumn is one field of each struct in a Go slice.
type GoColumn[T GoField] struct {
	first         unsafe.Pointer
	stride, count int
}

// GoColumnOf returns a field of structs, a slice that is not empty. The field must be of T's kind.
func GoColumnOf[T GoField](structs reflect.Value, field int) GoColumn[T] {
	first := structs.Index(0)
	cell := first.Field(field)
	if structs.Kind() != reflect.Slice || cell.Kind() != reflect.TypeFor[T]().Kind() {
		panic("value: the column is of another kind")
	}
	return GoColumn[T]{unsafe.Pointer(cell.UnsafeAddr()), int(first.Type().Size()), structs.Len()}
}

// At returns the field of one struct.
func (c GoColumn[T]) At(i int) T {
	if uint(i) >= uint(c.count) {
		panic("value: there is no such struct")
	}
	return *(*T)(unsafe.Add(c.first, i*c.stride))
}

// Captures returns what a closure has captured.
func (v Value) Captures() []Value { return unsafe.Slice((*Value)(v.pointer(Func)), uint32(v.n)+1)[1:] }

// Slot returns field i of an object or capture i of a closure, or nil if there is no such thing or v is a row.
func (v Value) Slot(k Kind, i uint16) *Value {
	if !v.holds(k) || uint32(i) >= uint32(v.n) || (k != Object && k != Func) {
		return nil
	}
	return (*Value)(unsafe.Add(v.p, (uintptr(i)+1)*unsafe.Sizeof(v)))
}

// marks returns the spare word in the header of an object or closure. Its high half is the value's
// identity, or 0, and its low half is the epoch of the last HeapWalk that counted it.
func (v Value) marks() *uint64 {
	if v.holds(Func) {
		return &(*Value)(v.p).n
	}
	return &(*Value)(v.pointer(Object)).n
}

// Window is the registers of one frame.
type Window struct{ base unsafe.Pointer }

// WindowAt returns the window that starts at a stack slot.
func WindowAt(first *Value) Window { return Window{unsafe.Pointer(first)} }

// At returns a register.
func (w Window) At(i uint16) *Value {
	return (*Value)(unsafe.Add(w.base, uintptr(i)*unsafe.Sizeof(Value{})))
}

// Advance returns the element that is n places from p in the same slice.
func Advance[T any](p *T, n int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(p), n*int(unsafe.Sizeof(*p))))
}

// Distance returns how many places p is past first in the same slice.
func Distance[T any](first, p *T) int {
	return int((uintptr(unsafe.Pointer(p)) - uintptr(unsafe.Pointer(first))) / unsafe.Sizeof(*p))
}

// Shift returns the window of a callee or caller, n registers away.
func (w Window) Shift(n int) Window { return Window{unsafe.Add(w.base, n*int(unsafe.Sizeof(Value{})))} }

// Span returns n registers, starting at first.
func (w Window) Span(first, n uint16) []Value {
	if n == 0 {
		return nil
	}
	return unsafe.Slice(w.At(first), n)
}

// ListOrNil is List for the dispatch loop, which must not panic.
func (v Value) ListOrNil() *ListData {
	if !v.holds(List) {
		return nil
	}
	return (*ListData)(v.p)
}

// CodeOrNil is CodeOf for the dispatch loop.
func CodeOrNil[Code any](v Value) *Code {
	if Kind(v.n>>kindShift) != Func || v.tagOffset() < numTags {
		return nil
	}
	return (*Code)((*Value)(v.p).p)
}

// IsExactly reports whether v is an object of class c, and not of a subclass.
func (v Value) IsExactly(c *Class) bool {
	return v.holds(Object) && (*Value)(v.p).p == unsafe.Pointer(c)
}
