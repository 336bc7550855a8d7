package value

// ListData is the contents of a list, array or deque.
type ListData struct {
	Items []Value
	// backing is the whole array, once Items no longer starts at its first element.
	backing []Value
	// Changes counts additions and removals, so that a loop can notice them.
	Changes uint32
	epoch   uint32 // of the last HeapWalk that counted it
	// Link is nil unless the list is a view, has sublists or has a gap.
	Link *Link
}

// Link ties a list to elements that are not its own Items. Package builtin keeps the two in step.
type Link struct {
	// Map is set if the list shows the values or entries of a map. Its Items are then empty, or a
	// snapshot taken when the map had this Version. A snapshot is replaced and never changed.
	Map        *Table
	Version    uint32
	HasEntries bool

	// Gap is set if the list's Items are only those before a gap in its array.
	Gap *Gap

	// Storage is set for a sublist, whose Items are those of Storage.Owner from Offset on, and for that owner.
	Storage *SharedStorage
	Offset  int
}

// SharedStorage is an array that a list shares with its sublists.
type SharedStorage struct {
	Owner *ListData
	// Sublists has only the first few, so that a loop which makes many does not keep them all.
	Sublists []*ListData
	HasMore  bool
}

// LinkSize is the bytes that a Link counts as, with a share of its storage's list of sublists.
const LinkSize = 64

// IsMapView reports whether l shows the values or entries of a map.
func (l *ListData) IsMapView() bool { return l.Link != nil && l.Link.Map != nil }

// IsPartial reports whether l.Items may be other than the list's elements, as it is a map's view or has a gap.
func (l *ListData) IsPartial() bool { return l.Link != nil && l.Link.Storage == nil }

// Len returns the number of elements.
func (l *ListData) Len() int {
	switch {
	case !l.IsPartial():
		return len(l.Items)
	case l.IsMapView():
		return l.Link.Map.Len()
	}
	return len(l.Items) + len(l.Link.Gap.Tail())
}

// IsSublist reports whether l shows a part of another list.
func (l *ListData) IsSublist() bool {
	return l.Link != nil && l.Link.Storage != nil && l.Link.Storage.Owner != l
}

// HandOver returns a new list that takes l's array and link, and leaves l with a copy of the items.
func (l *ListData) HandOver() *ListData {
	heir := &ListData{Items: l.Items, backing: l.backing, Link: l.Link}
	l.Regrow(0, 0)
	l.Link = nil
	return heir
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

// DropFirst removes the first n items without moving the rest.
func (l *ListData) DropFirst(n int) {
	if l.backing == nil {
		l.backing = l.Items[:cap(l.Items)]
	}
	clear(l.Items[:n])
	l.Items = l.Items[n:]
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
