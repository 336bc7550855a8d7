package types

import (
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/session"
)

// Session is what a script of a session is checked against.
type Session struct {
	Earlier *Module // the script before this one, or nil
	State   session.State
}

// Variables lists the top-level variables of a session's script.
func (m *Module) Variables() (all []session.Variable) {
	for _, n := range m.names.list {
		switch v := n.variable; {
		case v == nil:
		case v.topLevel:
			all = append(all, session.Variable{Name: v.name, Slot: v.storage.Global.Slot, HasInitializer: v.initializer != nil || v.decl.Parts != nil})
		default:
			all = append(all, session.Variable{Name: v.name, Slot: -1})
		}
	}
	return all
}

// wasNeverSet reports whether v belongs to an earlier script that stopped before declaring it.
func (r *resolver) wasNeverSet(v *variable) bool {
	return v != nil && v.topLevel && v.scope.file.module != r.module && r.session.State.NeverSet(v.storage.Global.Slot)
}

// sessionVariable returns what the current function reads and writes for a top-level variable of a session.
// A closure takes a copy of a val that has its value, so that the value is freed with the closure.
func (c *checker) sessionVariable(v *variable) *ir.Var {
	if c.body.isMain || v.storage.Mutable || !v.declared || !c.isInside(c.main.body) {
		return v.storage
	}
	return c.out.CapturedCopy(v.storage)
}
