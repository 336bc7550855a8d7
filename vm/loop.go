package vm

import (
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// startRange turns first, limit and step into first, last and a signed step, and reports whether
// there is anything to count. Stopping at the exact last value means that the counter cannot overflow.
func (m *machine) startRange(state []value.Value, flags uint16) bool {
	first, limit, step := state[0].Int(), state[1].Int(), state[2].Int()
	if step <= 0 {
		m.Throw(builtin.IllegalArgument, "Step must be positive, was: %d.", step)
	}
	low, high := first, limit
	if flags&bytecode.RangeDown != 0 {
		low, high = limit, first
	}
	if low > high || low == high && flags&bytecode.RangeOpen != 0 {
		return false
	}
	span := uint64(high-low) - uint64(flags&bytecode.RangeOpen)
	if step > 1 {
		span -= span % uint64(step)
	}
	if flags&bytecode.RangeDown != 0 {
		span, step = -span, -step
	}
	state[1], state[2] = value.OfInt(first+int64(span)), value.OfInt(step)
	return true
}

// The registers of a for loop over values, counted from operand A of EachStart and EachNext.
const (
	eachSource   = iota // the collection, string, range or iterator
	eachPosition        // an index, a byte offset, or the next number of a range
	eachCheck           // a collection's count of changes when the loop began; for a range, 1 once it has overflowed
	eachItem            // the element, or the key of a map
	eachValue           // the value of a map
	eachRegisters
)

// onlyValues, in eachCheck, says that the loop is over a map's values.
const onlyValues = 1 << 32

// startEach sets up a loop over anything but a plain list.
func (m *machine) startEach(in *bytecode.Instr, over value.Value) {
	var position, check int64
	a := in.A
	switch over.Kind() {
	case value.Set, value.Map:
		position, check = int64(over.Table().First()), int64(over.Table().Changes)
	case value.List:
		if view := over.List(); view.IsMapView() && m.readsInPlace(in, view) {
			t := view.Link.Map
			m.set(a, value.OfMap(t))
			position, check = int64(t.First()), int64(t.Changes)
			if !view.Link.HasEntries {
				check |= onlyValues
			}
			break
		}
		l := builtin.Snapshot(&m.Run, over)
		m.set(a, value.OfList(l))
		check = int64(l.Changes)
	case value.String:
	default:
		switch class := over.Class(); {
		case class.Shape == value.Range:
			position = over.Field(value.RangeFirst).Int()
		case class.Methods[value.SelectorOf("iterator()")].IsSet():
			m.Work(10)
			m.set(a, m.CallMethod(over, value.SelectorOf("iterator()")))
		}
	}
	m.set(a+eachPosition, value.OfInt(position))
	m.set(a+eachCheck, value.OfInt(check))
}

// nextEach advances a loop over anything but an unchanged list, and reports whether there was another element.
func (m *machine) nextEach(in *bytecode.Instr, r value.Window) bool {
	state := r.Span(in.A, eachRegisters)
	over, position := state[eachSource], state[eachPosition].Int()
	switch over.Kind() {
	case value.List:
		if position != int64(over.List().Len()) { // Java's iterator does not notice when it is at the end
			m.Throw(builtin.ConcurrentModification, "")
		}
		return false
	case value.Set, value.Map:
		return m.nextEntry(in, state)
	case value.String:
		c, size := utf8.DecodeRuneInString(over.Str()[position:])
		state[eachPosition], state[eachItem] = value.OfInt(position+int64(size)), value.OfChar(c)
		return size > 0
	}
	if over.Class().Shape == value.Range {
		return nextInRange(state)
	}
	if m.hasNext == (value.Selector{}) {
		m.hasNext, m.next = value.SelectorOf("hasNext()"), value.SelectorOf("next()")
	}
	if !m.CallMethod(over, m.hasNext).Bool() {
		return false
	}
	m.set(in.A+eachItem, m.CallMethod(over, m.next))
	return true
}

func (m *machine) nextEntry(in *bytecode.Instr, state []value.Value) bool {
	const finished = -1
	t, position := state[eachSource].Table(), int(state[eachPosition].Int())
	if position == finished {
		return false
	}
	if int64(t.Changes) != state[eachCheck].Int()&^onlyValues {
		m.Throw(builtin.ConcurrentModification, "")
	}
	for ; position < len(t.Entries) && !t.Entries[position].Key.IsSet(); position++ {
		m.Work(1)
	}
	if position >= len(t.Entries) {
		return false
	}
	m.Work(1)
	entry := t.Entries[position]
	position = t.Next(position)
	if position >= len(t.Entries) {
		position = finished
	}
	state[eachPosition], state[eachItem], state[eachValue] = value.OfInt(position), entry.Key, entry.Value
	switch {
	case state[eachCheck].Int()&onlyValues != 0:
		state[eachItem] = entry.Value
	case state[eachSource].Kind() == value.Map && !in.S():
		if m.entryClass == nil {
			m.entryClass = m.Class("MapEntry")
		}
		state[eachItem] = m.NewObject(m.entryClass, entry.Key, entry.Value, state[eachSource])
	}
	return true
}

func nextInRange(state []value.Value) bool {
	progression := state[eachSource]
	n, last, step := state[eachPosition].Int(), progression.Field(value.RangeLast).Int(), progression.Field(value.RangeStep).Int()
	if overflowed := state[eachCheck].Int() != 0; overflowed || step > 0 && n > last || step <= 0 && n < last {
		return false
	}
	state[eachItem] = value.OfInt(n)
	if progression.Field(value.RangeFirst).Kind() == value.Char {
		state[eachItem] = value.OfChar(rune(n))
	}
	state[eachPosition] = value.OfInt(n + step)
	if (n+step > n) != (step > 0) {
		state[eachCheck] = value.OfInt(1)
	}
	return true
}
