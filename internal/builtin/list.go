package builtin

import (
	"slices"

	"golang.org/x/exp/constraints"

	"github.com/autolang/autolang/internal/value"
)

// Slots returns the cost of a list of n values.
func Slots[N constraints.Signed](n N) Cost {
	return Bytes(value.SlotSize).Times(int64(n)).Plus(Bytes(value.ListSize))
}

// NewList pays for and returns an empty list with room for capacity items.
func NewList(r *Run, capacity int) *value.ListData {
	r.Pay(Slots(capacity))
	return &value.ListData{Items: make([]value.Value, 0, capacity)}
}

// ItemAt returns the element at an index of a list, or throws.
func ItemAt(r *Run, l *value.ListData, index int64) value.Value {
	if l.IsMapView() && uint64(index) >= uint64(len(l.Items)) && uint64(index) < uint64(l.Len()) {
		return viewItemAt(r, l, int(index))
	}
	return *Slot(r, l, index)
}

// Slot returns the place of the element at an index of a list, or throws.
func Slot(r *Run, l *value.ListData, index int64) *value.Value {
	gap := l.Gap()
	switch {
	case uint64(index) < uint64(len(l.Items)):
		return &l.Items[index]
	case gap == nil || uint64(index) >= uint64(l.Len()):
		r.Throw(IndexOutOfBounds, "Index %d out of bounds for length %d", index, l.Len())
	}
	r.Work(1)
	gap.Reads++
	if tail := gap.Tail(); gap.Reads < len(tail)>>3 { // until these slow reads have cost as much as closing the gap would
		return &tail[int(index)-len(l.Items)]
	}
	closeGap(r, l)
	return &l.Items[index]
}

// AddItem pays for adding an item to the end of a list.
func AddItem(r *Run, l *value.ListData, item value.Value) {
	if len(l.Items) == cap(l.Items) {
		if l.Link != nil {
			Splice(r, l, l.Len(), l.Len(), []value.Value{item})
			return
		}
		GrowList(r, l, 1)
	}
	l.Items = append(l.Items, item)
	l.Changes++
}

// GrowList pays for room for at least n more items at the end of a list, which must have no Link.
func GrowList(r *Run, l *value.ListData, n int) {
	const doubleBelow = 1 << 15
	size := len(l.Items)
	if n <= cap(l.Items)-size {
		return
	}
	extra, slotCost := max(size, 4, n), 1
	if size > doubleBelow {
		extra, slotCost = max(size/2, n), 3 // a long array misses the caches, and keeps the collector busy
	}
	r.Hold(Slots(extra).Bytes) // the old array is garbage at once, so only the difference is held
	r.Work(2*AllocationOps + slotCost*size + extra)
	l.Regrow(0, extra)
}

// Splice pays for replacing the items of a list between two indexes. It is how any list grows or shrinks, a view included.
func Splice(r *Run, l *value.ListData, from, to int, items []value.Value) {
	if l.Gap() != nil {
		if len(items) == 0 {
			removeAtGap(r, l, from, to)
			return
		}
		closeGap(r, l)
	}
	if l.Link != nil {
		spliceLinked(r, l, from, to, items)
		return
	}
	if from < to {
		removeItems(r, l, from, to)
	}
	if len(items) > 0 {
		closeGap(r, l)
		insertItems(r, l, from, items)
	}
}

func removeItems(r *Run, l *value.ListData, from, to int) {
	const worthGap = 256
	switch size := len(l.Items); {
	case from == 0 && to == size && size > 1:
		l.Replace(nil)
	case from == 0 && to < size:
		r.Work(to >> 3)
		l.DropFirst(to)
	case size-to > worthGap:
		r.Alloc(2 * value.LinkSize)
		l.OpenGap(from)
		removeAtGap(r, l, from, to)
	default:
		r.Work((size - from) >> 3)
		l.Truncate(from + copy(l.Items[from:], l.Items[to:]))
	}
}

func removeAtGap(r *Run, l *value.ListData, from, to int) {
	distance := max(from-len(l.Items), len(l.Items)-from)
	r.Work(1 + (distance+to-from)>>3)
	l.RemoveAtGap(from, to-from)
	if len(l.Gap().Tail()) == 0 {
		l.CloseGap()
	}
}

func closeGap(r *Run, l *value.ListData) {
	if gap := l.Gap(); gap != nil {
		r.Work(len(gap.Tail()) >> 3)
		l.CloseGap()
	}
}

func insertItems(r *Run, l *value.ListData, at int, items []value.Value) {
	if at == 0 && len(items) == 1 && len(l.Items) > 0 {
		prependItem(r, l, items[0])
		return
	}
	GrowList(r, l, len(items))
	r.Work((len(l.Items) - at + len(items)) >> 4)
	l.Items = slices.Insert(l.Items, at, items...)
	l.Changes++
}

func prependItem(r *Run, l *value.ListData, item value.Value) {
	if l.RoomBefore() == 0 {
		room := len(l.Items)/2 + 4
		r.Pay(Slots(room).Plus(Ops(len(l.Items))))
		l.Regrow(room, min(cap(l.Items)-len(l.Items), room))
	}
	l.Prepend(item)
}
