package value

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// code stands for bytecode.Func.
type code struct{ name string }

// holder is native data of a given size that keeps values alive.
type holder struct {
	size int
	held []Value
}

func (*holder) TypeName() string { return "Holder" }
func (h *holder) Size() int      { return h.size }
func (h *holder) Held() []Value  { return h.held }

func classWith(fields int) *Class { return &Class{Name: "Thing", Fields: make([]Field, fields)} }

// samples returns values of every kind. The numbers among them have the bits of each of the others.
func samples() map[Kind][]Value {
	all := map[Kind][]Value{
		Unset: {{}}, Null: {NullValue()}, Unit: {UnitValue()},
		Bool:   {OfBool(false), OfBool(true)},
		Char:   {OfChar(0), OfChar(utf8.MaxRune)},
		String: {OfString(""), OfString("é")},
		List:   {ListOf(nil)}, Set: {OfSet(new(Table))}, Map: {OfMap(new(Table))},
		Object: {NewObject(classWith(0)), NewObject(classWith(2)), NewLayout(classWith(1), []Kind{Int}).NewRows(MaxRows).Object(MaxRows - 1)},
		Func:   {NewClosure(new(code)), NewClosure(new(code), OfInt(1))},
		Native: {OfNative(new(holder))},
	}
	for kind := String; kind <= Native; kind++ {
		for _, v := range all[kind] {
			all[Int] = append(all[Int], OfInt(v.Int()))
			all[Float] = append(all[Float], OfFloat(v.Float()))
		}
	}
	return all
}

func TestEachValueKnowsItsKind(t *testing.T) {
	all := samples()
	require.Len(t, all, len(kindNames))
	for kind, values := range all {
		for _, v := range values {
			assert.Equal(t, kind, v.Kind())
			assert.Equal(t, kind != Unset, v.IsSet(), kind)
			assert.Equal(t, kind == Null, v.IsNull(), kind)
			assert.Equal(t, kind == Int, v.IsInt(), kind)
			assert.Equal(t, kind == Object, v.IsObject(), kind)
		}
	}
}

func TestNoAccessorFollowsThePointerOfAnotherKind(t *testing.T) {
	accessors := []struct {
		want Kind
		use  func(Value)
	}{
		{String, func(v Value) { v.Str() }},
		{List, func(v Value) { v.List() }},
		{Map, func(v Value) { v.Table() }},
		{Object, func(v Value) { v.Class() }},
		{Func, func(v Value) { v.Captures() }},
		{Func, func(v Value) { CodeOf[code](v) }},
		{Native, func(v Value) { v.Native() }},
	}
	for kind, values := range samples() {
		for _, v := range values {
			for _, a := range accessors {
				if kind == a.want || kind == Set && a.want == Map {
					assert.NotPanics(t, func() { a.use(v) })
				} else {
					assert.PanicsWithValue(t, WrongKind{Want: a.want}, func() { a.use(v) }, "%s as %s", kind, a.want)
				}
			}
			assert.Equal(t, kind == List, v.ListOrNil() != nil, kind)
			assert.Equal(t, kind == Func, CodeOrNil[code](v) != nil, kind)
			if kind != Object {
				rows, _ := v.Row()
				assert.Nil(t, rows, kind)
				assert.Nil(t, v.Slot(Object, 0), kind)
				assert.False(t, v.IsExactly(nil), kind)
			}
			_, isASCII := v.ASCIIAt(0)
			assert.False(t, isASCII, kind)
		}
	}
}

func TestScalarsKeepEveryBit(t *testing.T) {
	for _, bits := range []uint64{0, 1, math.MaxInt64, 1 << 63, math.MaxUint64, 0x7FF8_0000_0000_0001} {
		assert.Equal(t, int64(bits), OfInt(int64(bits)).Int())
		assert.Equal(t, bits, math.Float64bits(OfFloat(math.Float64frombits(bits)).Float()))
	}
	assert.Equal(t, int64(-1), OfInt(int8(-1)).Int())
}

func TestSettingANumberReplacesAnyKind(t *testing.T) {
	for _, values := range samples() {
		integer, double := values[0], values[0]
		integer.SetInt(-5)
		double.SetFloat(2.5)
		assert.True(t, integer == OfInt(-5))
		assert.True(t, double == OfFloat(2.5))
	}
}

func TestStringsCountBytesAndCodePoints(t *testing.T) {
	texts := []string{"", "\x00", "plain ASCII of over eight bytes"}
	for at := range 20 { // IsASCII reads eight bytes at a time
		for _, c := range []string{"é", "€", "😀"} {
			texts = append(texts, strings.Repeat("a", at)+c+strings.Repeat("b", 19-at))
		}
	}
	for _, text := range texts {
		v, runes := OfString(text), utf8.RuneCountInString(text)
		assert.Equal(t, text, v.Str())
		assert.Equal(t, runes, v.Length(), text)
		assert.Equal(t, runes == len(text), v.IsASCII(), text)
		for i := -1; i <= len(text); i++ {
			c, ok := v.ASCIIAt(int64(i))
			require.Equal(t, v.IsASCII() && i >= 0 && i < len(text), ok, "%q at %d", text, i)
			if ok {
				assert.Equal(t, rune(text[i]), c)
			}
		}
	}
}

func TestEqualPrimitiveComparesTextAndKind(t *testing.T) {
	text := OfString("abc")
	assert.True(t, text.EqualPrimitive(OfString(strings.Clone("abc"))))
	assert.False(t, text.EqualPrimitive(OfString("abd")))
	assert.False(t, text.EqualPrimitive(OfInt(text.Int())))
	assert.False(t, OfInt(text.Int()).EqualPrimitive(text))
	assert.False(t, OfInt(97).EqualPrimitive(OfChar('a')))
	assert.False(t, NullValue().EqualPrimitive(UnitValue()))
}

func TestObjectsAndClosuresOfEachSizeSurviveCollection(t *testing.T) {
	for size := range 10 {
		texts := make([]Value, size)
		for i := range texts {
			texts[i] = OfString(strings.Repeat("x", i+2))
		}
		object, closure := NewObject(classWith(size), texts...), NewClosure(&code{"f"}, texts...)
		clear(texts)
		runtime.GC()
		assert.Equal(t, "Thing", object.TypeName())
		assert.Equal(t, "f", CodeOf[code](closure).name)
		require.Len(t, closure.Captures(), size)
		for i := range size {
			assert.Equal(t, strings.Repeat("x", i+2), object.Field(i).Str())
			assert.Same(t, &closure.Captures()[i], closure.Slot(Func, uint16(i)))
		}
		assert.Nil(t, object.Slot(Object, uint16(size)))
		assert.Nil(t, closure.Slot(Func, uint16(size)))
	}
}

func TestAClosureWithNoCapturesIsNeverWritten(t *testing.T) {
	shared := NewClosure(new(code)) // other runs may be reading it
	var counter uint32
	assert.Zero(t, shared.Identity(&counter))
	assert.Zero(t, measure(1, shared))
	assert.Zero(t, *shared.marks())
}

func TestTypeHasInstancesOfSubclassesAndKinds(t *testing.T) {
	base := &Class{Name: "Base"}
	derived := &Class{Name: "Derived", Supers: []*Class{base}}
	number := &Class{Name: "Number", Kinds: 1<<Int | 1<<Float}
	assert.True(t, base.Has(NewObject(derived)))
	assert.False(t, derived.Has(NewObject(base)))
	assert.False(t, NewObject(derived).IsExactly(base))
	assert.True(t, number.Has(OfFloat(1)))
	assert.False(t, number.Has(OfChar('1')))
	assert.True(t, (&Class{Name: "Holder", External: true}).Has(OfNative(new(holder))))
	assert.False(t, (&Class{Name: "Holder"}).Has(OfNative(new(holder))), "a script's class that only shares the name")
	assert.False(t, new(Type).Has(NullValue()))
	assert.True(t, (&Type{Class: base, Nullable: true}).Has(NullValue()))
}

func TestTypeInReplacesParameters(t *testing.T) {
	list, text := &Class{Name: "List"}, &Type{Class: &Class{Name: "String"}}
	field := &Type{Class: list, Args: []*Type{{Param: 1, Nullable: true}}}
	assert.Equal(t, "List<String?>", field.In(&Type{Args: []*Type{text}}).String())
	assert.Equal(t, "List<Any?>", field.String(), "types are shared, so neither may change")
	assert.Equal(t, "String", text.String())
}
