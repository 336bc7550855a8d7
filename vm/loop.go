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

// startEach sets up the two registers after a, for anything but a list: a position, and what tells that the walk is spoilt or over.
func (m *machine) startEach(a uint16, over value.Value) {
	var position, mark int64
	switch over.Kind() {
	case value.Set, value.Map:
		mark = int64(over.Table().Changes)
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
	m.set(a+1, value.OfInt(position))
	m.set(a+2, value.OfInt(mark))
}

// nextEach advances a walk over anything but an unchanged list.
func (m *machine) nextEach(in *bytecode.Instr, r value.Window) bool {
	state := r.Span(in.A, 5)
	over, position := state[0], state[1].Int()
	switch over.Kind() {
	case value.List:
		if position != int64(len(over.List().Items)) { // Java's iterator does not notice when it is at the end
			m.Throw(builtin.ConcurrentModification, "")
		}
		return false
	case value.Set, value.Map:
		return m.nextEntry(in, state)
	case value.String:
		c, size := utf8.DecodeRuneInString(over.Str()[position:])
		state[1], state[3] = value.OfInt(position+int64(size)), value.OfChar(c)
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
	m.set(in.A+3, m.CallMethod(over, m.next))
	return true
}

func (m *machine) nextEntry(in *bytecode.Instr, state []value.Value) bool {
	const finished = -1
	t, position := state[0].Table(), int(state[1].Int())
	if position == finished {
		return false
	}
	if int64(t.Changes) != state[2].Int() {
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
	position++
	if position == len(t.Entries) {
		position = finished
	}
	state[1], state[3], state[4] = value.OfInt(position), entry.Key, entry.Value
	if state[0].Kind() == value.Map && !in.S() {
		if m.entryClass == nil {
			m.entryClass = m.Class("MapEntry")
		}
		state[3] = m.NewObject(m.entryClass, entry.Key, entry.Value, state[0])
	}
	return true
}

func nextInRange(state []value.Value) bool {
	progression := state[0]
	n, last, step := state[1].Int(), progression.Field(value.RangeLast).Int(), progression.Field(value.RangeStep).Int()
	if overflowed := state[2].Int() != 0; overflowed || step > 0 && n > last || step <= 0 && n < last {
		return false
	}
	state[3] = value.OfInt(n)
	if progression.Field(value.RangeFirst).Kind() == value.Char {
		state[3] = value.OfChar(rune(n))
	}
	state[1] = value.OfInt(n + step)
	if (n+step > n) != (step > 0) {
		state[2] = value.OfInt(1)
	}
	return true
}
