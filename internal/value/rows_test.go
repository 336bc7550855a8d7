package value

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRowsBehaveAsObjects(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	kinds := []Kind{Int, Unset, Float, Bool, Unset}
	field := func(slot int) Value {
		switch kinds[slot] {
		case Int:
			return OfInt(int64(random.Uint64()))
		case Float:
			return OfFloat(random.NormFloat64())
		case Bool:
			return OfBool(random.IntN(2) == 0)
		}
		return []Value{NullValue(), OfInt(1), OfString(strconv.Itoa(random.Int()))}[random.IntN(3)]
	}
	class := classWith(len(kinds))
	rows, objects := NewLayout(class, kinds).NewRows(MaxRows), make([]Value, MaxRows)
	for i := range objects {
		var fields []Value
		objects[i], fields = NewBlankObject(class)
		for slot, kind := range kinds {
			fields[slot] = field(slot)
			if kind == Unset {
				rows.Values(slot)[i] = fields[slot]
			} else {
				rows.Words(slot)[i] = uint64(fields[slot].Int())
			}
		}
	}
	for range 2000 {
		i, slot := random.IntN(MaxRows), random.IntN(len(kinds))
		v := field(slot)
		objects[i].SetField(slot, v)
		rows.Object(uint16(i)).SetField(slot, v)
	}

	addresses := map[uint64]bool{}
	for i, object := range objects {
		row := rows.Object(uint16(i))
		require.True(t, row.IsExactly(class))
		require.True(t, slices.Equal(object.AppendFields(nil), row.AppendFields(nil)), "row %d", i)
		require.Nil(t, row.Slot(Object, 0), "a row has no storage that looks like a Value")
		addresses[row.Address()] = true
	}
	assert.Len(t, addresses, MaxRows)
}

func TestAFieldThatIsMissingOrCannotHoldTheValuePanics(t *testing.T) {
	class := classWith(1)
	row := NewLayout(class, []Kind{Int}).NewRows(2).Object(1)
	for _, v := range []Value{NewObject(class), row} {
		for _, slot := range []int{-1, 1} {
			assert.PanicsWithValue(t, WrongKind{Want: Object}, func() { v.Field(slot) })
			assert.PanicsWithValue(t, WrongKind{Want: Object}, func() { v.SetField(slot, OfInt(1)) })
		}
	}
	assert.PanicsWithValue(t, WrongKind{Want: Int}, func() { row.SetField(0, OfString("one")) })
}

func TestIdentitiesAreGivenOnFirstUseAndSurviveAHeapWalk(t *testing.T) {
	class := classWith(1)
	rows := NewLayout(class, []Kind{Int}).NewRows(2)
	values := []Value{rows.Object(1), NewObject(class), rows.Object(0), NewClosure(new(code), OfInt(1))}
	var counter uint32
	for epoch := range uint32(3) {
		for i, v := range values {
			assert.Equal(t, uint32(i+1), v.Identity(&counter))
		}
		assert.Positive(t, measure(epoch+1, values...))
	}
}

func TestGoColumnReadsOnlyWhatIsThere(t *testing.T) {
	type record struct {
		Small int8
		Name  string
	}
	records := reflect.ValueOf([]record{{-1, "a"}, {2, "b"}})
	assert.Equal(t, int8(-1), GoColumnOf[int8](records, 0).At(0))
	names := GoColumnOf[string](records, 1)
	assert.Equal(t, "b", names.At(1))
	assert.Panics(t, func() { names.At(2) })
	assert.Panics(t, func() { names.At(-1) })
	assert.Panics(t, func() { GoColumnOf[int64](records, 0) })
}
