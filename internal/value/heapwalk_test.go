package value

import (
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func measure(epoch uint32, roots ...Value) int {
	walk := NewHeapWalk(epoch)
	walk.Add(roots)
	return int(walk.Bytes)
}

func tableOf(entry Entry) *Table {
	table := new(Table)
	table.Resize(4)
	table.Append(entry)
	return table
}

// containers has, for each place in which one value can hold another, a function that puts v there.
var containers = map[string]func(v Value) Value{
	"an item":      func(v Value) Value { return ListOf([]Value{v}) },
	"a key":        func(v Value) Value { return OfSet(tableOf(Entry{Key: v})) },
	"a value":      func(v Value) Value { return OfMap(tableOf(Entry{Key: OfInt(1), Value: v})) },
	"a comparator": func(v Value) Value { return OfMap(&Table{Order: v}) },
	"a default":    func(v Value) Value { return OfMap(&Table{Hooks: &TableHooks{Default: v}}) },
	"an evictor":   func(v Value) Value { return OfMap(&Table{Hooks: &TableHooks{Evictor: v}}) },
	"a field":      func(v Value) Value { return NewObject(classWith(1), v) },
	"a capture":    func(v Value) Value { return NewClosure(new(code), v) },
	"native data":  func(v Value) Value { return OfNative(&holder{held: []Value{v}}) },
	"another row": func(v Value) Value {
		rows := NewLayout(classWith(1), []Kind{Unset}).NewRows(2)
		rows.Values(0)[1] = v
		return rows.Object(0)
	},
}

func TestHeapWalkCountsWhatIsHeldOnce(t *testing.T) {
	for name, contain := range containers {
		own := measure(1, contain(OfInt(1)))
		assert.Positive(t, own, name)

		held := OfNative(&holder{size: 1000})
		size := measure(1, held)
		assert.GreaterOrEqual(t, size, 1000)
		first, second := contain(held), contain(held)
		assert.Equal(t, own+size, measure(2, first), name)
		assert.Equal(t, 2*own+size, measure(3, first, second, first, held), name)
	}
}

func TestHeapWalkEndsOnCyclesAndDoesNotRecurse(t *testing.T) {
	const length = 20_000
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	for name, contain := range containers {
		last := &ListData{Items: make([]Value, 1)}
		chain := OfList(last)
		for range length {
			chain = contain(chain)
		}
		last.Items[0] = chain
		assert.Equal(t, ListSize+SlotSize+length*measure(1, contain(OfInt(1))), measure(1, chain), name)
	}
}

func TestHeapWalkCountsSpareRoom(t *testing.T) {
	list := &ListData{Items: make([]Value, 10, 100)}
	assert.Equal(t, ListSize+100*SlotSize, measure(1, OfList(list)))
	list.DropFirst(1)
	assert.Equal(t, ListSize+100*SlotSize, measure(2, OfList(list)), "the array is still whole")

	table := tableOf(Entry{Key: OfInt(1)})
	table.Append(Entry{Key: OfInt(2)})
	table.Remove(0)
	assert.Equal(t, TableSize+4*EntrySize, measure(1, OfMap(table)))
}

func TestHeapWalkCountsStrings(t *testing.T) {
	short := OfString("a")
	assert.Equal(t, 2*MinStringSize, measure(1, short, short), "a short one is counted at each use")

	text := strings.Repeat("x", 4000)
	long, prefix := OfString(text), OfString(text[:2000])
	assert.Equal(t, 5000, measure(1, long, long), "a long one is counted once, with room to append")
	assert.Equal(t, 5000, measure(1, prefix, long), "appending in place shares the bytes")
	assert.Equal(t, 5000, measure(1, long, prefix))
	assert.Equal(t, 10_000, measure(1, long, OfString(strings.Clone(text))))
}

func TestHeapWalkCountsABlockOfRowsOnce(t *testing.T) {
	layout := NewLayout(classWith(2), []Kind{Int, Unset})
	rows := layout.NewRows(100)
	assert.Equal(t, layout.Size(100), measure(1, rows.Object(0), rows.Object(99)))
}
