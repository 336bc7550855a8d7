package vm

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// A loop over a map's values or entries finishes what it began with, even if it changes the map. That takes a snapshot,
// which would make a search that ends early as slow as one that does not. So a loop that can change no map reads this one in place.

// readsInPlace reports whether the loop that start begins can do without a snapshot of view.
func (m *machine) readsInPlace(start *bytecode.Instr, view *value.ListData) bool {
	const mostInspected = 500
	t := view.Link.Map
	if t.InAccessOrder || !builtin.IsFirstRead(view) { // a view that is read again is worth its snapshot
		return false
	}
	allowed := min(t.Len(), mostInspected) // so looking never costs more than copying
	left := allowed
	keeps := true
	for i := 1; keeps && i <= start.J(); i++ {
		keeps = keepsMaps(value.Advance(start, i), &left)
	}
	m.Work(allowed - left)
	return keeps
}

// keepsMaps reports whether an instruction is known to change no map, after looking at no more than left of them.
// It trusts equals, toString and the like. If one of those does change the map, the loop throws, as in Kotlin.
func keepsMaps(in *bytecode.Instr, left *int) bool {
	if *left == 0 {
		return false
	}
	*left--
	switch in.Op {
	case bytecode.MapSet, bytecode.GroupAdd, bytecode.CallValue, bytecode.CallMethod, bytecode.CallHost:
		return false
	case bytecode.CallBuiltin:
		return in.Fn.Builtin.Flow.ChangesNothing()
	case bytecode.Call:
		for i := range in.Fn.Code {
			if !keepsMaps(&in.Fn.Code[i], left) {
				return false
			}
		}
	}
	return true
}
