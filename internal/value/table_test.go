package value

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type pair struct{ key, value int64 }

func pairsOf(table *Table) []pair {
	pairs := []pair{}
	for key, v := range table.All {
		pairs = append(pairs, pair{key.Int(), v.Int()})
	}
	return pairs
}

// The model is a slice in insertion order. The test resizes when package builtin would.
func TestTableAgreesWithAModel(t *testing.T) {
	for name, hash := range map[string]func(int64) uint32{
		"spread":    func(key int64) uint32 { return uint32(key) * 0x9E3779B1 },
		"clustered": func(key int64) uint32 { return uint32(key / 4) },
		"all equal": func(int64) uint32 { return 1<<32 - 1 },
	} {
		for seed, keys := range []int64{6, 30, 200} {
			t.Run(fmt.Sprint(name, "/", keys), func(t *testing.T) { checkTable(t, rand.New(rand.NewPCG(uint64(seed), 0)), keys, hash) })
		}
	}
}

func checkTable(t *testing.T, random *rand.Rand, keys int64, hash func(int64) uint32) {
	table, model := new(Table), []pair{}
	for step := range int64(4000) {
		key, removing := random.Int64N(keys), random.Int64N(10) < 2+step/500%2*6 // it grows and shrinks by turns
		if removing && len(model) > 0 && random.IntN(2) == 0 {
			key = model[0].key // as a queue does
		}
		want := slices.IndexFunc(model, func(p pair) bool { return p.key == key })
		guess, at := table.FindWithoutHash(OfInt(key)), table.FindPrimitive(OfInt(key), hash(key))
		require.Equal(t, want >= 0, at >= 0, "step %d, key %d", step, key)
		require.Contains(t, []int{-1, at}, guess)

		changes, size := table.Changes, len(model)
		switch {
		case at >= 0 && removing:
			table.Remove(at)
			if table.Sparse() {
				table.Resize(max(2*table.Len(), 4))
			}
			model = slices.Delete(model, want, want+1)
		case at >= 0:
			table.Entries[at].Value, model[want].value = OfInt(step), step
		case !removing:
			if table.Full() {
				table.Resize(max(2*table.Len(), 4))
			}
			table.Append(Entry{OfInt(key), OfInt(step), hash(key)})
			model = append(model, pair{key, step})
		}

		require.Equal(t, model, pairsOf(table), "step %d", step)
		require.Equal(t, len(model), table.Len())
		require.Equal(t, len(model) != size, table.Changes != changes, "only adding and removing are changes")
		if n := len(table.Entries); n > 0 {
			require.True(t, table.Entries[0].Key.IsSet() && table.Entries[n-1].Key.IsSet(), "a removed entry is at an end")
		}
		require.True(t, table.index == nil || slices.Contains(table.index, 0), "a probe would never end")
	}
}

func TestSortedTableHasNoGaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	table, model := &Table{Order: NullValue()}, []pair{}
	for range 3000 {
		key := random.Int64N(200)
		rank, found := slices.BinarySearchFunc(model, key, func(p pair, key int64) int { return int(p.key - key) })
		if table.Full() {
			table.Resize(2*table.Len() + 4)
		}
		if at, side := searchFor(table, key); found {
			model = slices.Delete(model, rank, rank+1)
			if next := table.Remove(at); rank < len(model) {
				require.Equal(t, model[rank].key, table.Entries[next].Key.Int())
			} else {
				require.Equal(t, NoPosition, next)
			}
		} else {
			table.Insert(at, side, Entry{Key: OfInt(key), Value: OfInt(-key)})
			model = slices.Insert(model, rank, pair{key, -key})
		}
		require.Equal(t, model, pairsOf(table))
		balancedHeight(t, table, table.Root())
	}
}

func searchFor(table *Table, key int64) (at int, side Side) {
	at = NoPosition
	for next := table.Root(); next != NoPosition; next = table.Child(at, side) {
		at, side = next, Before
		if here := table.Entries[at].Key.Int(); key == here {
			break
		} else if key > here {
			side = After
		}
	}
	return at, side
}

func balancedHeight(t *testing.T, table *Table, at int) int {
	if at == NoPosition {
		return 0
	}
	before, after := balancedHeight(t, table, table.Child(at, Before)), balancedHeight(t, table, table.Child(at, After))
	if max(before-after, after-before) > 1 {
		t.Fatalf("the subtrees at %d have heights %d and %d", at, before, after)
	}
	return 1 + max(before, after)
}

func TestClearKeepsOrderAndDefault(t *testing.T) {
	table := &Table{Order: NullValue(), Hooks: &TableHooks{Default: OfInt(7)}}
	table.Resize(4)
	table.Insert(NoPosition, Before, Entry{Key: OfInt(1)})
	changes := table.Changes
	table.Clear()
	assert.Zero(t, table.Len())
	assert.Empty(t, table.Entries)
	assert.True(t, table.Order.IsNull())
	assert.Equal(t, int64(7), table.Hooks.Default.Int())
	assert.NotEqual(t, changes, table.Changes)
}
