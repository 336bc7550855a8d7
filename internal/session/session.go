// Package session keeps track of the top-level variables of a session's scripts.
//
// Each such variable has a slot that outlives its script. Declaring a name again takes a new slot,
// and the old one is emptied as soon as no code can read it, so that its memory is freed.
package session

import (
	"slices"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// Variable is a top-level variable that a script declares.
type Variable struct {
	Name string
	// Slot is -1 for a property that has only accessors.
	Slot int
	// HasInitializer says that the declaration sets the slot, so an empty one means that the script stopped before it.
	HasInitializer bool
}

// Script is what one script adds to its session.
type Script struct {
	Variables []Variable
	// Funcs is the code that can still run after the script has ended: all but its own statements.
	Funcs []*bytecode.Func
}

// State describes each slot of a session. It is immutable, and the zero State is that of a new session.
type State struct{ slots []slot }

type slot struct {
	name   string
	status status
	isRead bool // by a function that outlives its script
}

// status starts as visible or neverSet. A visible variable becomes hidden, and nothing else changes.
type status uint8

const (
	unnamed  status = iota // the slot holds an object, an enum entry or a static property
	visible                // later scripts can name the variable
	neverSet               // its script stopped before the declaration, so it does not count as declared
	hidden                 // a later script has declared the name again
)

// After returns the state once script has run and left values in the slots.
func (s State) After(script Script, values []value.Value) State {
	s.slots = slices.Clone(s.slots)
	s.markReads(script.Funcs)
	earlier := len(s.slots)
	declared := make(map[string]int, len(script.Variables))
	for _, v := range script.Variables {
		status := visible
		if v.HasInitializer && v.Slot >= 0 && (v.Slot >= len(values) || !values[v.Slot].IsSet()) {
			status = neverSet
		} else {
			declared[v.Name] = v.Slot
		}
		if v.Slot >= 0 {
			slot := s.at(v.Slot)
			slot.name, slot.status = v.Name, status
		}
	}
	for i := range earlier {
		old := &s.slots[i]
		if latest, ok := declared[old.name]; ok && latest != i && old.status == visible {
			old.status = hidden
		}
	}
	return s
}

// markReads goes by the bytecode, so it finds every kind of function, and no lambda that was inlined into the script.
func (s *State) markReads(funcs []*bytecode.Func) {
	for _, f := range funcs {
		for pc := range f.Code {
			if in := &f.Code[pc]; in.Op == bytecode.GetGlobal && in.H() >= 0 {
				s.at(int(in.H())).isRead = true
			}
		}
	}
}

func (s *State) at(index int) *slot {
	for len(s.slots) <= index {
		s.slots = append(s.slots, slot{})
	}
	return &s.slots[index]
}

// Release empties the slots that nothing can read. Old code may still write to one, so call it after every script.
func (s State) Release(values []value.Value) {
	for i, slot := range s.slots[:min(len(s.slots), len(values))] {
		if slot.status == hidden && !slot.isRead {
			values[i] = value.Value{}
		}
	}
}

// NeverSet reports whether a slot is that of a variable whose script stopped before declaring it.
func (s State) NeverSet(index int) bool {
	return index >= 0 && index < len(s.slots) && s.slots[index].status == neverSet
}
