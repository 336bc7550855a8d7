package value

import (
	"math/bits"
)

// Entry is one key of a Table. A removed entry has an Unset key.
type Entry struct {
	Key, Value Value
	Hash       uint32
}

// Table is the contents of a map or set, in insertion order or sorted. It only stores:
// hashing and comparing keys may run script code, so package builtin does that.
type Table struct {
	// Entries may have removed entries among them. In insertion order those are never first or last.
	// A sorted table has them in no order, so read them from First by Next.
	Entries []Entry
	// Order is Unset for insertion order, null for natural order, or a comparator.
	Order Value
	// Hooks is nil for most tables.
	Hooks *TableHooks
	// Changes counts additions and removals, so that a loop can notice them.
	Changes uint32
	// InAccessOrder says that reading or writing a key moves it to the end.
	InAccessOrder bool

	epoch   uint32      // of the last HeapWalk that counted it
	live    int32       // entries that have not been removed
	dropped int32       // entries cut from the front of Entries; positions in index count them
	filled  int32       // slots of index in use, stale ones included
	latest  int32       // the position that was last found, as code often reads a key and then writes it
	writes  uint32      // how many values have been replaced
	index   []int32     // open addressing: position + 1, or 0; nil while a scan is quicker
	tree    *searchTree // a sorted table has it in place of an index, once it has room for a key
}

// TableHooks is script code that a map calls. Each is Unset if the map has none.
type TableHooks struct {
	Default Value // the function that withDefault gave
	Evictor Value // an object whose removeEldestEntry is asked after each addition
}

// OwnHooks returns the table's hooks, for the caller to set one.
func (t *Table) OwnHooks() *TableHooks {
	if t.Hooks == nil {
		t.Hooks = new(TableHooks)
	}
	return t.Hooks
}

// scanLimit is the most entries that are searched one by one, with no index.
const scanLimit = 8

// Len returns the number of keys.
func (t *Table) Len() int { return int(t.live) }

// Version is a number that differs after any change to the keys or values.
func (t *Table) Version() uint32 { return t.Changes + t.writes }

// SetValue replaces the value at a position, and returns the old one.
func (t *Table) SetValue(at int, item Value) (old Value) {
	t.writes++
	old, t.Entries[at].Value = t.Entries[at].Value, item
	return old
}

// All yields each key and value. If the table is changed meanwhile, it may skip or repeat some, or never end.
func (t *Table) All(yield func(key, value Value) bool) {
	for at := t.First(); at < len(t.Entries); at = t.Next(at) {
		if e := &t.Entries[at]; e.Key.IsSet() && !yield(e.Key, e.Value) {
			return
		}
	}
}

// First returns the position of the first key. If there is none, that is past the end of Entries.
func (t *Table) First() int {
	if t.tree == nil {
		return 0
	}
	return int(t.tree.outermost(t.tree.root, Before))
}

// Last is like [Table.First], for the last key.
func (t *Table) Last() int {
	if t.tree == nil {
		return max(len(t.Entries)-1, 0)
	}
	return int(t.tree.outermost(t.tree.root, After))
}

// Next returns the position to read after another. It may be that of a removed entry, or past the end of Entries.
// It is safe, though not of much use, if the table has changed since the caller got its position.
func (t *Table) Next(at int) int {
	if t.tree == nil {
		return at + 1
	}
	return t.nextSorted(at)
}

// Probe returns the position of the next entry that has hash, or -1, and the step to go on from.
// The first step is 0.
func (t *Table) Probe(hash uint32, step int) (position, next int) {
	if t.index == nil {
		for ; step < len(t.Entries); step++ {
			if e := &t.Entries[step]; e.Hash == hash && e.Key.IsSet() {
				return step, step + 1
			}
		}
		return -1, step
	}
	for mask := len(t.index) - 1; ; step++ {
		slot := t.index[(int(hash)+step)&mask]
		if slot == 0 {
			return -1, step
		}
		if at := int(slot - 1 - t.dropped); uint(at) < uint(len(t.Entries)) {
			if e := &t.Entries[at]; e.Hash == hash && e.Key.IsSet() {
				return at, step + 1
			}
		}
	}
}

// FindWithoutHash looks for a primitive key (see [Value.EqualPrimitive]) where that is quicker than hashing it:
// by address in a small table, and at the position last found. The key may be there even if it returns -1.
func (t *Table) FindWithoutHash(key Value) int {
	if entries := t.Entries; len(entries) <= scanLimit {
		for at := range entries {
			if entries[at].Key == key {
				t.latest = int32(at)
				return at
			}
		}
	}
	if at := int(t.latest); at < len(t.Entries) && key.EqualPrimitive(t.Entries[at].Key) {
		return at
	}
	return -1
}

// FindLatest returns the position last found if key is the very value that is there, and otherwise -1. It reads no text.
func (t *Table) FindLatest(key Value) int {
	if at := int(t.latest); at < len(t.Entries) && t.Entries[at].Key == key {
		return at
	}
	return -1
}

// FindPrimitive returns the position of a primitive key, or -1.
func (t *Table) FindPrimitive(key Value, hash uint32) (at int) {
	for step := 0; ; {
		at, step = t.Probe(hash, step)
		if at < 0 {
			return -1
		}
		if found := t.Entries[at].Key; key.EqualPrimitive(found) || key.EqualPrimitive(found.Unwrapped()) {
			t.latest = int32(at)
			return at
		}
	}
}

// Full reports whether Resize must be called before a key is added.
func (t *Table) Full() bool {
	return len(t.Entries) == cap(t.Entries) || t.index != nil && int(t.filled)*4 >= len(t.index)*3
}

// Sparse reports whether most entries are removed ones, so that a Resize is due.
func (t *Table) Sparse() bool { return len(t.Entries) > 2*int(t.live)+scanLimit }

// Resize drops removed entries and makes room for capacity keys in all.
func (t *Table) Resize(capacity int) {
	old := *t
	t.Entries, t.index = make([]Entry, 0, capacity), nil
	t.live, t.dropped, t.filled = 0, 0, 0
	if t.Order.IsSet() {
		t.tree = newSearchTree(old.Len(), capacity)
	} else if capacity > scanLimit {
		t.index = make([]int32, 1<<bits.Len(uint(capacity+capacity/2)))
	}
	for at := old.First(); at < len(old.Entries); at = old.Next(at) {
		if e := old.Entries[at]; e.Key.IsSet() {
			t.Append(e)
		}
	}
}

// Append adds a key that is not there yet, to a table in insertion order.
func (t *Table) Append(e Entry) {
	t.Entries = append(t.Entries, e)
	t.live++
	t.Changes++
	if t.index == nil {
		return
	}
	mask := len(t.index) - 1
	slot := int(e.Hash) & mask
	for t.index[slot] != 0 {
		slot = (slot + 1) & mask
	}
	t.index[slot] = int32(len(t.Entries)) + t.dropped
	t.filled++
}

// Remove takes out the entry at a position. It may move others, so it returns the position to read next.
func (t *Table) Remove(at int) (next int) {
	t.live--
	t.Changes++
	if t.tree != nil {
		return t.removeSorted(at)
	}
	t.Entries[at] = Entry{}
	for len(t.Entries) > 0 && !t.Entries[len(t.Entries)-1].Key.IsSet() {
		t.Entries = t.Entries[:len(t.Entries)-1]
	}
	for len(t.Entries) > 0 && !t.Entries[0].Key.IsSet() {
		t.Entries = t.Entries[1:]
		t.dropped++
	}
	return at
}

// Clear removes every key.
func (t *Table) Clear() {
	*t = Table{Order: t.Order, Hooks: t.Hooks, InAccessOrder: t.InAccessOrder, Changes: t.Changes + 1, writes: t.writes}
}
