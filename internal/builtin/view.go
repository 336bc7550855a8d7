package builtin

import "github.com/autolang/autolang/internal/value"

// This file has the lists that show another collection: a sublist, and the values or entries of a map.
//
// Where Kotlin would throw because the source changed under a view, the view goes on with what it had:
// a sublist becomes a copy, and a loop over a map's view finishes its snapshot.

// List returns a list with all of its elements in Items. It first brings a map's view up to date, or closes a gap.
func List(r *Run, list value.Value) *value.ListData {
	l := list.List()
	switch {
	case l.Link == nil:
	case !l.IsMapView():
		closeGap(r, l)
	case !hasSnapshot(l):
		takeSnapshot(r, l)
	}
	return l
}

func hasSnapshot(view *value.ListData) bool {
	return view.Link.Version == view.Link.Map.Version() && len(view.Items) == view.Link.Map.Len()
}

// IsFirstRead reports whether a map's view has not been read through since the map changed, and notes that it now is.
func IsFirstRead(view *value.ListData) bool {
	version := view.Link.Map.Version()
	if view.Link.Version == version {
		return false
	}
	view.Replace(nil)
	view.Link.Version = version
	return true
}

// Size returns the number of a list's elements, and copies none. Until the list's source changes, [ItemAt] agrees with it.
func Size(list value.Value) int {
	l := list.List()
	if l.IsMapView() && !hasSnapshot(l) {
		l.Replace(nil) // the VM would read the old snapshot
	}
	return l.Len()
}

// viewItemAt returns an element of a map's view. The first and the last need no snapshot.
func viewItemAt(r *Run, view *value.ListData, index int) value.Value {
	t := view.Link.Map
	switch index {
	case 0:
		e := t.Entries[t.First()]
		return viewItem(r, view, e.Key, e.Value)
	case t.Len() - 1:
		e := t.Entries[t.Last()]
		return viewItem(r, view, e.Key, e.Value)
	}
	return List(r, value.OfList(view)).Items[index]
}

func viewItem(r *Run, view *value.ListData, key, item value.Value) value.Value {
	if view.Link.HasEntries {
		return r.NewObject(r.Class("MapEntry"), key, item, value.OfMap(view.Link.Map))
	}
	return item
}

// Snapshot is List for a caller that runs script code between reads. For a map's view, it returns a list that stays as it is.
func Snapshot(r *Run, list value.Value) *value.ListData {
	l := List(r, list)
	if !l.IsMapView() {
		return l
	}
	r.Alloc(value.ListSize)
	return &value.ListData{Items: l.Items}
}

// NewMapView pays for and returns a view of a map's values, or of its entries.
func NewMapView(r *Run, t *value.Table, hasEntries bool) value.Value {
	r.Alloc(value.ListSize + value.LinkSize)
	return value.OfList(&value.ListData{Link: &value.Link{Map: t, HasEntries: hasEntries}})
}

func takeSnapshot(r *Run, view *value.ListData) {
	t := view.Link.Map
	items := NewList(r, t.Len()).Items
	r.Work(len(t.Entries))
	var entryClass *value.Class
	if view.Link.HasEntries {
		entryClass = r.Class("MapEntry")
	}
	for key, item := range t.All {
		if entryClass != nil {
			item = r.NewObject(entryClass, key, item, value.OfMap(t))
		}
		items = append(items, item)
	}
	view.Replace(items)
	view.Link.Version = t.Version()
}

// NewSublist pays for and returns a view of the items of l between two valid indexes.
func NewSublist(r *Run, l *value.ListData, from, to int) value.Value {
	r.Pay(Cost{Ops: 16, Bytes: value.ListSize + 2*value.LinkSize})
	if l.Link == nil {
		l.Link = &value.Link{Storage: &value.SharedStorage{Owner: l}}
	}
	sublist := &value.ListData{Items: l.Items[from:to:to]}
	attach(sublist, l.Link.Storage, l.Link.Offset+from)
	return value.OfList(sublist)
}

func attach(sublist *value.ListData, storage *value.SharedStorage, offset int) {
	const mostListed = 8
	sublist.Link = &value.Link{Storage: storage, Offset: offset}
	if len(storage.Sublists) < mostListed {
		storage.Sublists = append(storage.Sublists, sublist)
	} else {
		storage.HasMore = true
	}
}

// unshare gives a list an array that its sublists do not show. It need not copy the one that is given as except.
func unshare(r *Run, owner, except *value.ListData) {
	storage := owner.Link.Storage
	if storage.HasMore {
		r.Pay(Slots(len(owner.Items)).Plus(Ops(len(owner.Items) >> 1)))
		storage.Owner = owner.HandOver()
		return
	}
	for _, sublist := range storage.Sublists {
		if sublist != except && sublist.Link != nil && sublist.Link.Storage == storage {
			r.Pay(Slots(len(sublist.Items)).Plus(Ops(len(sublist.Items) >> 1)))
			sublist.Regrow(0, 0)
			sublist.Link = nil
		}
	}
	owner.Link = nil
}

func spliceLinked(r *Run, l *value.ListData, from, to int, items []value.Value) {
	if l.IsMapView() {
		spliceMapView(r, l.Link.Map, from, to, items)
		return
	}
	owner, offset, size := l.Link.Storage.Owner, l.Link.Offset, len(l.Items)-(to-from)+len(items)
	r.Work(30)
	unshare(r, owner, l)
	Splice(r, owner, offset+from, offset+to, items)
	if l != owner {
		r.Alloc(2 * value.LinkSize)
		closeGap(r, owner)
		owner.Link = &value.Link{Storage: &value.SharedStorage{Owner: owner}}
		attach(l, owner.Link.Storage, offset)
		l.Replace(owner.Items[offset : offset+size : offset+size])
	}
}

// spliceMapView removes the keys between two indexes, which do not count removed entries.
func spliceMapView(r *Run, t *value.Table, from, to int, items []value.Value) {
	if len(items) > 0 {
		r.Throw(UnsupportedOperation, "add to the map itself, not to its values or entries")
	}
	if from == 0 && to >= t.Len() {
		t.Clear()
		return
	}
	r.Work(len(t.Entries))
	keys, index := NewList(r, to-from).Items, 0
	for key := range t.All {
		if index >= from && index < to {
			keys = append(keys, key)
		}
		index++
	}
	for _, key := range keys {
		RemoveKey(r, t, key)
	}
}
