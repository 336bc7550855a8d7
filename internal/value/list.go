package value

// ListData is the contents of a list, array or deque.
type ListData struct {
	Items []Value
	// backing is the whole array, once Items no longer starts at its first element.
	backing []Value
	// Changes counts additions and removals, so that a loop can notice them.
	Changes uint32
	epoch   uint32 // of the last HeapWalk that counted it
}

// ListOf returns a list that takes ownership of items. Any capacity past their length must be zeroed.
func ListOf(items []Value) Value { return OfList(&ListData{Items: items}) }

// Regrow moves the items to a new array with the given room before and after them.
func (l *ListData) Regrow(before, after int) {
	array := make([]Value, before+len(l.Items)+after)
	copy(array[before:], l.Items)
	l.Items, l.backing = array[before:before+len(l.Items)], nil
	if before > 0 {
		l.backing = array
	}
}

// RoomBefore returns how many items can be prepended without moving the rest.
func (l *ListData) RoomBefore() int { return max(len(l.backing)-cap(l.Items), 0) }

// Prepend adds a first item. RoomBefore must not be zero.
func (l *ListData) Prepend(v Value) {
	start := l.RoomBefore() - 1
	l.Items = l.backing[start : start+len(l.Items)+1]
	l.Items[0] = v
	l.Changes++
}

// DropFirst removes the first item in constant time.
func (l *ListData) DropFirst() {
	if l.backing == nil {
		l.backing = l.Items[:cap(l.Items)]
	}
	l.Items[0] = Value{}
	l.Items = l.Items[1:]
	l.Changes++
}

// Truncate keeps the first n items, and lets go of the rest.
func (l *ListData) Truncate(n int) {
	clear(l.Items[n:])
	l.Items = l.Items[:n]
	l.Changes++
}

// Replace makes items the contents of the list.
func (l *ListData) Replace(items []Value) {
	l.Items, l.backing = items, nil
	l.Changes++
}
