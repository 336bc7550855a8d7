package builtin

import (
	"hash/maphash"

	"github.com/autolang/autolang/internal/value"
)

// NewTable pays for and returns an empty map or set with room for capacity keys.
func NewTable(r *Run, capacity int) *value.Table {
	r.Pay(Bytes(value.EntrySize).Times(int64(capacity)).Plus(Bytes(value.TableSize)))
	t := new(value.Table)
	if capacity > 0 {
		t.Resize(capacity)
	}
	return t
}

// FindKey returns the position of key in t.Entries, or a negative number.
func FindKey(r *Run, t *value.Table, key value.Value) int {
	at, _ := locateKey(r, t, key)
	return at
}

// locateKey is FindKey, and gives the hash of a missing key too.
func locateKey(r *Run, t *value.Table, key value.Value) (at int, hash uint32) {
	if t.Order.IsSet() {
		return findSorted(r, t, key), 0
	}
	const largestCached, missCost = 1 << 12, 18 // the larger a table is past this, the more it misses the processor's caches
	const longKey = 256
	cost := 1
	if len(t.Entries) > largestCached {
		cost += min(len(t.Entries)>>9, missCost)
	}
	switch kind := key.Kind(); {
	case kind == value.String:
		// A short key pays for its text however it is found, since chance decides which short strings share their bytes.
		text := key.Str()
		if len(text) > longKey {
			at = t.FindLatest(key)
			if at >= 0 {
				r.Work(cost + 2)
				return at, 0
			}
		}
		r.Work(cost + 2 + len(text)>>5)
		at = t.FindWithoutHash(key)
		if at >= 0 {
			return at, 0
		}
		hash = uint32(maphash.String(textSeed, text))
	case kind < value.String && kind != value.Float:
		r.Work(cost)
		hash = uint32(hashScalar(key))
	default:
		r.Work(cost)
		return locateNested(r, t, key)
	}
	return t.FindPrimitive(key, hash), hash
}

// locateNested finds a key whose hash or equality may take work, or run script code.
func locateNested(r *Run, t *value.Table, key value.Value) (at int, hash uint32) {
	hash = uint32(Hash(r, key))
	for step, changes := 0, t.Changes; ; {
		at, step = t.Probe(hash, step)
		if at < 0 {
			return -1, hash
		}
		equal := Equal(r, key, t.Entries[at].Key)
		checkUnchanged(r, t, changes)
		if equal {
			return at, hash
		}
	}
}

// checkUnchanged throws if script code, called to compare keys, has added or removed one.
func checkUnchanged(r *Run, t *value.Table, changes uint32) {
	if t.Changes != changes {
		r.Throw(ConcurrentModification, "")
	}
}

// Lookup returns the value of key, or Unset.
func Lookup(r *Run, t *value.Table, key value.Value) value.Value {
	at := FindKey(r, t, key)
	if at < 0 {
		return value.Value{}
	}
	if t.InAccessOrder {
		at = moveToEnd(r, t, at)
	}
	return t.Entries[at].Value
}

// moveToEnd makes the entry at a position the last one, and returns its new position.
func moveToEnd(r *Run, t *value.Table, at int) int {
	if at < len(t.Entries)-1 {
		r.Work(4)
		entry := t.Entries[at]
		t.Remove(at)
		if t.Full() {
			resizeTable(r, t)
		}
		t.Append(entry)
	}
	return len(t.Entries) - 1
}

// Put gives key a value, and returns its old one or Unset. A set's values are Unit.
func Put(r *Run, t *value.Table, key, item value.Value) (old value.Value) {
	if t.Order.IsSet() {
		return putSorted(r, t, key, item)
	}
	at, hash := locateKey(r, t, key)
	if at >= 0 {
		if t.InAccessOrder {
			at = moveToEnd(r, t, at)
		}
		return t.SetValue(at, item)
	}
	if t.Full() {
		resizeTable(r, t)
	}
	t.Append(value.Entry{Key: key, Value: item, Hash: hash})
	if t.Hooks != nil && t.Hooks.Evictor.IsSet() {
		evictEldest(r, t)
	}
	return value.Value{}
}

func evictEldest(r *Run, t *value.Table) {
	r.Work(10)
	eldest := t.Entries[0]
	entry := r.NewObject(r.Class("MapEntry"), eldest.Key, eldest.Value, value.OfMap(t))
	if r.CallMethod(t.Hooks.Evictor, value.SelectorOf("removeEldestEntry"), entry).Bool() {
		RemoveKey(r, t, eldest.Key)
	}
}

// AddToGroup adds item to the list that key has, and makes that list if there is none.
func AddToGroup(r *Run, t *value.Table, key, item value.Value) {
	if at, _ := locateKey(r, t, key); at >= 0 {
		AddItem(r, t.Entries[at].Value.List(), item)
		return
	}
	group := NewList(r, 4)
	AddItem(r, group, item)
	Put(r, t, key, value.OfList(group))
}

func resizeTable(r *Run, t *value.Table) {
	const doubleBelow = 4096
	capacity := max(2*t.Len(), 4)
	if t.Len() > doubleBelow {
		capacity = t.Len() + t.Len()/2
	}
	r.Pay(Bytes(value.EntrySize * (capacity - t.Len())).Plus(Ops(4*len(t.Entries) + 4)))
	t.Resize(capacity)
}

// RemoveKey takes key out, and returns its value or Unset.
func RemoveKey(r *Run, t *value.Table, key value.Value) value.Value {
	at := FindKey(r, t, key)
	if at < 0 {
		return value.Value{}
	}
	old := t.Entries[at].Value
	RemoveEntry(r, t, at)
	if t.Sparse() {
		resizeTable(r, t)
	}
	return old
}

// RemoveEntry pays for [value.Table.Remove].
func RemoveEntry(r *Run, t *value.Table, at int) (next int) {
	if t.Order.IsSet() {
		r.Work(rebalanceCost)
	}
	return t.Remove(at)
}
