package builtin

import (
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

// AddItem pays for adding an item to the end of a list.
func AddItem(r *Run, l *value.ListData, item value.Value) {
	if len(l.Items) == cap(l.Items) {
		GrowList(r, l, 1)
	}
	l.Items = append(l.Items, item)
	l.Changes++
}

// GrowList pays for room for at least n more items at the end of a list.
func GrowList(r *Run, l *value.ListData, n int) {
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
