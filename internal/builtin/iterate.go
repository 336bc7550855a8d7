package builtin

import "github.com/autolang/autolang/internal/value"

// Each calls visit with every element of a list, set, range or other Iterable, until it returns false.
// It pays an operation for each, and never reads a list or set that visit has changed.
func Each(r *Run, iterable value.Value, visit func(value.Value) bool) {
	switch iterable.Kind() {
	case value.List:
		for l, i := Snapshot(r, iterable), 0; i < len(l.Items); i++ {
			r.Work(1)
			if !visit(l.Items[i]) {
				return
			}
		}
	case value.Set:
		t := iterable.Table()
		for at := t.First(); at < len(t.Entries); at = t.Next(at) {
			r.Work(1)
			if key := t.Entries[at].Key; key.IsSet() && !visit(key) {
				return
			}
		}
	default:
		if iterable.IsObject() && iterable.Class().Shape == value.Range {
			eachInRange(r, iterable, visit)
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

// IsEmptyRange reports whether a range or progression has no elements. All such are equal.
func IsEmptyRange(progression value.Value) bool {
	first, last := progression.Field(value.RangeFirst).Int(), progression.Field(value.RangeLast).Int()
	return first != last && (first > last) == (progression.Field(value.RangeStep).Int() > 0)
}

func eachInRange(r *Run, progression value.Value, visit func(value.Value) bool) {
	n, last, step := progression.Field(value.RangeFirst).Int(), progression.Field(value.RangeLast).Int(), progression.Field(value.RangeStep).Int()
	ofChars := progression.Field(value.RangeFirst).Kind() == value.Char
	for step > 0 && n <= last || step < 0 && n >= last {
		item := value.OfInt(n)
		if ofChars {
			item = value.OfChar(rune(n))
		}
		r.Work(1)
		if !visit(item) || (n+step > n) != (step > 0) {
			return
		}
		n += step
	}
}

// Items returns the elements of an Iterable. For a list they are its own, so they must not be
// written, and script code that is called meanwhile can turn them to Unset by removing them.
func Items(r *Run, iterable value.Value) []value.Value {
	if iterable.Kind() == value.List {
		return List(r, iterable).Items
	}
	l := NewList(r, 0)
	if iterable.Kind() == value.Set {
		GrowList(r, l, iterable.Table().Len())
	}
	r.Keep(value.OfList(l))
	Each(r, iterable, func(item value.Value) bool {
		AddItem(r, l, item)
		return true
	})
	return l.Items
}
