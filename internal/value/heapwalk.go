package value

// HeapWalk measures the memory that is reachable from a set of values. It does not recurse.
type HeapWalk struct {
	Bytes  int64
	Visits int64 // the work done, for the caller to charge

	epoch       uint32
	pending     [][]Value
	tables      []*Table
	longStrings map[uint64]int // the longest string seen at each address
}

// NewHeapWalk starts a measurement. Its epoch must differ from that of every earlier one over the same values.
func NewHeapWalk(epoch uint32) *HeapWalk {
	return &HeapWalk{epoch: epoch, longStrings: map[uint64]int{}}
}

// Add counts what can be reached from roots and has not been counted yet.
func (w *HeapWalk) Add(roots []Value) {
	w.push(roots)
	for {
		if last := len(w.pending) - 1; last >= 0 {
			// Taking one value at a time keeps the stack as short as the deepest path.
			v := w.pending[last][0]
			w.pending[last] = w.pending[last][1:]
			if len(w.pending[last]) == 0 {
				w.pending = w.pending[:last]
			}
			w.visit(v)
			continue
		}
		last := len(w.tables) - 1
		if last < 0 {
			return
		}
		t := w.tables[last]
		w.tables = w.tables[:last]
		w.visit(t.Order)
		if t.Hooks != nil {
			w.visit(t.Hooks.Default)
			w.visit(t.Hooks.Evictor)
		}
		for i := range t.Entries {
			w.visit(t.Entries[i].Key)
			w.visit(t.Entries[i].Value)
		}
	}
}

func (w *HeapWalk) push(values []Value) {
	if len(values) > 0 {
		w.pending = append(w.pending, values)
	}
}

// firstVisit marks a value as counted, and reports whether it had not been.
func (w *HeapWalk) firstVisit(mark *uint32) bool {
	if *mark == w.epoch {
		return false
	}
	*mark = w.epoch
	return true
}

func (w *HeapWalk) visit(v Value) {
	w.Visits++
	switch v.Kind() {
	case String:
		w.visitString(v)
	case List:
		w.visitList(v.List())
	case Set, Map:
		if t := v.Table(); w.firstVisit(&t.epoch) {
			w.Bytes += TableSize + EntrySize*(int64(cap(t.Entries))+int64(t.dropped))
			w.tables = append(w.tables, t)
		}
	case Object:
		if rows, _ := v.Row(); rows != nil {
			w.visitSlots(v, rows.values, rows.size)
		} else {
			w.visitSlots(v, v.slots(), SlotSize*(len(v.slots())+1))
		}
	case Func:
		if captures := v.Captures(); len(captures) > 0 {
			w.visitSlots(v, captures, SlotSize*(len(captures)+1))
		}
	case Native:
		if _, shared := v.Native().(*Type); !shared && w.firstVisit(&v.box().epoch) {
			w.Bytes += 2*SlotSize + int64(v.Native().Size())
			if holder, ok := v.Native().(Holder); ok {
				w.push(holder.Held())
			}
		}
	}
}

func (w *HeapWalk) visitList(l *ListData) {
	if !w.firstVisit(&l.epoch) {
		return
	}
	w.Bytes += ListSize
	if l.Link != nil {
		w.Bytes += LinkSize
	}
	if l.IsSublist() {
		w.visitList(l.Link.Storage.Owner)
		return
	}
	if l.IsMapView() {
		w.visit(OfMap(l.Link.Map))
	}
	items := l.Items
	if gap := l.Gap(); gap != nil {
		items = gap.array
	}
	w.Bytes += SlotSize * int64(max(cap(items), len(l.backing)))
	w.push(items)
}

// visitSlots counts an object, a block of rows or a closure, which keeps its mark in its header.
func (w *HeapWalk) visitSlots(v Value, slots []Value, size int) {
	if marks := v.marks(); uint32(*marks) != w.epoch {
		*marks = *marks>>32<<32 | uint64(w.epoch)
		w.Bytes += int64(size)
		w.Visits++
		w.push(slots)
	}
}

// visitString counts a short string each time that it is seen, which is cheaper than remembering it.
// A long one may have a quarter as much room again behind it, left for appending.
func (w *HeapWalk) visitString(v Value) {
	const short, lookupCost = 128, 4
	size := len(v.Str())
	if size <= short {
		w.Bytes += int64(max(size, MinStringSize))
		return
	}
	w.Visits += lookupCost
	size += size / 4
	if seen := w.longStrings[v.Address()]; size > seen {
		w.Bytes += int64(size - seen)
		w.longStrings[v.Address()] = size
	}
}
