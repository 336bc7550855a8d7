package builtin

import (
	"hash/maphash"

	"github.com/autolang/autolang/internal/value"
)

// NewList pays for and returns an empty list with room for capacity items.
func (r *Run) NewList(capacity int) *value.ListData {
	r.Pay(Slots(capacity))
	return &value.ListData{Items: make([]value.Value, 0, capacity)}
}

// Add pays for adding an item to the end of a list.
func (r *Run) Add(l *value.ListData, item value.Value) {
	if len(l.Items) == cap(l.Items) {
		r.Grow(l, 1)
	}
	l.Items = append(l.Items, item)
	l.Changes++
}

// Grow pays for room for at least n more items at the end of a list.
func (r *Run) Grow(l *value.ListData, n int) {
	const doubleBelow = 1 << 15
	size := len(l.Items)
	if n <= cap(l.Items)-size {
		return
	}
	extra := max(size, 4)
	if size > doubleBelow {
		extra = size / 2
	}
	extra = max(extra, n)
	r.Pay(Slots(extra).Plus(Ops(3*size + 2))) // the old array is garbage at once, so only the difference is held
	l.Regrow(0, extra)
}

// NewTable pays for and returns an empty map or set with room for capacity keys.
func (r *Run) NewTable(capacity int) *value.Table {
	r.Pay(Bytes(value.EntrySize).Times(int64(capacity)).Plus(Bytes(value.TableSize)))
	t := new(value.Table)
	if capacity > 0 {
		t.Resize(capacity)
	}
	return t
}

// Find returns the position of key in t.Entries, or a negative number.
func (r *Run) Find(t *value.Table, key value.Value) int {
	at, _ := r.locate(t, key)
	return at
}

// locate is Find. For a missing key of a sorted table it returns ^(where it belongs).
func (r *Run) locate(t *value.Table, key value.Value) (at int, hash uint32) {
	if t.Order.IsSet() {
		return r.search(t, key), 0
	}
	const cached, missCost = 1 << 12, 18 // a larger table misses the processor's caches
	cost := 1
	if len(t.Entries) > cached {
		cost += missCost
	}
	// A plain key pays for its text however it is found, or chance would change the cost of a run.
	switch kind := key.Kind(); {
	case kind == value.String:
		text := key.Str()
		r.Work(cost + 2 + len(text)>>5)
		if at = t.Recall(key); at >= 0 {
			return at, 0
		}
		hash = uint32(maphash.String(textSeed, text))
	case kind < value.String && kind != value.Float:
		r.Work(cost)
		hash = uint32(hashScalar(key))
	default:
		r.Work(cost)
		return r.locateNested(t, key)
	}
	return t.FindPlain(key, hash), hash
}

func (r *Run) locateNested(t *value.Table, key value.Value) (at int, hash uint32) {
	hash = uint32(r.Hash(key))
	for step, changes := 0, t.Changes; ; {
		if at, step = t.Probe(hash, step); at < 0 {
			return -1, hash
		}
		equal := r.Equal(key, t.Entries[at].Key)
		if r.unchanged(t, changes); equal {
			return at, hash
		}
	}
}

// unchanged throws if script code, called to compare keys, has added or removed one.
func (r *Run) unchanged(t *value.Table, changes uint32) {
	if t.Changes != changes {
		r.Throw(ConcurrentModification, "")
	}
}

func (r *Run) search(t *value.Table, key value.Value) int {
	low, high, changes := 0, len(t.Entries), t.Changes
	for low < high {
		middle := (low + high) / 2
		r.Work(1)
		order := r.CompareWith(t.Order, key, t.Entries[middle].Key)
		switch r.unchanged(t, changes); {
		case order == 0:
			return middle
		case order < 0:
			high = middle
		default:
			low = middle + 1
		}
	}
	return ^low
}

// Get returns the value of key, or Unset.
func (r *Run) Get(t *value.Table, key value.Value) value.Value {
	if at := r.Find(t, key); at >= 0 {
		return t.Entries[at].Value
	}
	return value.Value{}
}

// Put gives key a value, and returns its old one or Unset. A set's values are Unit.
func (r *Run) Put(t *value.Table, key, item value.Value) (old value.Value) {
	at, hash := r.locate(t, key)
	if at >= 0 {
		old, t.Entries[at].Value = t.Entries[at].Value, item
		return old
	}
	if t.Full() {
		r.resize(t)
	}
	if entry := (value.Entry{Key: key, Value: item, Hash: hash}); t.Order.IsSet() {
		r.Work((len(t.Entries) - ^at) >> 3)
		t.Insert(^at, entry)
	} else {
		t.Append(entry)
	}
	return value.Value{}
}

// AddToGroup adds item to the list that key has, and makes that list if there is none.
func (r *Run) AddToGroup(t *value.Table, key, item value.Value) {
	if at, _ := r.locate(t, key); at >= 0 {
		r.Add(t.Entries[at].Value.List(), item)
		return
	}
	group := r.NewList(4)
	r.Add(group, item)
	r.Put(t, key, value.OfList(group))
}

func (r *Run) resize(t *value.Table) {
	const doubleBelow = 4096
	capacity := max(2*t.Len(), 4)
	if t.Len() > doubleBelow {
		capacity = t.Len() + t.Len()/2
	}
	r.Pay(Bytes(value.EntrySize * (capacity - t.Len())).Plus(Ops(4*len(t.Entries) + 4)))
	t.Resize(capacity)
}

// Remove takes key out, and returns its value or Unset.
func (r *Run) Remove(t *value.Table, key value.Value) value.Value {
	at := r.Find(t, key)
	if at < 0 {
		return value.Value{}
	}
	if t.Order.IsSet() && at > 0 {
		r.Work((len(t.Entries) - at) >> 3)
	}
	old := t.Entries[at].Value
	if t.Remove(at); t.Sparse() {
		r.resize(t)
	}
	return old
}

// Each calls visit with every element of a list, set, range or other Iterable, until it returns false.
// It pays an operation for each, and never reads a list or set that visit has changed.
func (r *Run) Each(iterable value.Value, visit func(value.Value) bool) {
	switch iterable.Kind() {
	case value.List:
		for l, i := iterable.List(), 0; i < len(l.Items); i++ {
			if r.Work(1); !visit(l.Items[i]) {
				return
			}
		}
	case value.Set:
		for t, i := iterable.Table(), 0; i < len(t.Entries); i++ {
			if r.Work(1); t.Entries[i].Key.IsSet() && !visit(t.Entries[i].Key) {
				return
			}
		}
	default:
		if iterable.IsObject() && iterable.Class().Shape == value.Range {
			r.eachInRange(iterable.Fields(), visit)
			return
		}
		r.Work(15)
		iterator := r.CallMethod(iterable, value.SelectorOf("iterator()"))
		r.Keep(iterator)
		hasNext, next := value.SelectorOf("hasNext()"), value.SelectorOf("next()")
		for r.CallMethod(iterator, hasNext).Bool() && visit(r.CallMethod(iterator, next)) {
		}
	}
}

func (r *Run) eachInRange(fields []value.Value, visit func(value.Value) bool) {
	n, last, step := fields[0].Int(), fields[1].Int(), fields[2].Int()
	for step > 0 && n <= last || step < 0 && n >= last {
		item := value.OfInt(n)
		if fields[0].Kind() == value.Char {
			item = value.OfChar(rune(n))
		}
		if r.Work(1); !visit(item) || (n+step > n) != (step > 0) {
			return
		}
		n += step
	}
}

// Items returns the elements of an Iterable. For a list they are its own, so they must not be
// written, and script code that is called meanwhile can turn them to Unset by removing them.
func (r *Run) Items(iterable value.Value) []value.Value {
	if iterable.Kind() == value.List {
		return iterable.List().Items
	}
	l := r.NewList(0)
	if iterable.Kind() == value.Set {
		r.Grow(l, iterable.Table().Len())
	}
	r.Keep(value.OfList(l))
	r.Each(iterable, func(item value.Value) bool {
		r.Add(l, item)
		return true
	})
	return l.Items
}
