package builtin

import "github.com/autolang/autolang/internal/value"

// rebalanceCost is what a sorted table's tree costs on average after an addition or a removal.
const rebalanceCost = 6

// place is where a search of a sorted table ended: at the key, or on one side of the entry at a position.
type place struct {
	at      int
	side    value.Side
	isExact bool
}

func searchSorted(r *Run, t *value.Table, key value.Value) place {
	const cachedLevels, missCost = 12, 3 // the levels below these miss the processor's caches
	end, changes := place{at: value.NoPosition}, t.Changes
	for at, level := t.Root(), 0; at != value.NoPosition; at, level = t.Child(at, end.side), level+1 {
		r.Work(1)
		if level > cachedLevels {
			r.Work(missCost)
		}
		order := CompareWith(r, t.Order, key, t.Entries[at].Key)
		checkUnchanged(r, t, changes)
		switch {
		case order == 0:
			return place{at: at, isExact: true}
		case order < 0:
			end = place{at: at, side: value.Before}
		default:
			end = place{at: at, side: value.After}
		}
	}
	return end
}

func findSorted(r *Run, t *value.Table, key value.Value) int {
	if found := searchSorted(r, t, key); found.isExact {
		return found.at
	}
	return -1
}

func putSorted(r *Run, t *value.Table, key, item value.Value) (old value.Value) {
	found := searchSorted(r, t, key)
	switch {
	case found.isExact:
		return t.SetValue(found.at, item)
	case t.Full():
		resizeTable(r, t) // which moves the entries
		return putSorted(r, t, key, item)
	}
	r.Work(rebalanceCost)
	t.Insert(found.at, found.side, value.Entry{Key: key, Value: item})
	return value.Value{}
}

// NearestKey returns the position of the nearest key on one side of key in a sorted table, or value.NoPosition.
// With inclusive, key itself counts.
func NearestKey(r *Run, t *value.Table, key value.Value, side value.Side, inclusive bool) int {
	found := searchSorted(r, t, key)
	if found.at == value.NoPosition || found.isExact && inclusive || !found.isExact && found.side != side {
		return found.at
	}
	return t.Neighbour(found.at, side)
}
