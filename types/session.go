package types

import "github.com/autolang/autolang/internal/value"

// Settle tidies a session after its script m has run. It forgets the variables that the script never
// set, and empties the slots of those that it replaced, unless a function can still read them.
func (m *Module) Settle(slots []value.Value) {
	for _, n := range m.names.list {
		v := n.variable
		if v == nil || !v.topLevel {
			continue
		}
		if slot := v.storage.Global.Slot; v.initializer != nil || v.decl.Parts != nil {
			if slot >= len(slots) || !slots[slot].IsSet() {
				n.variable = nil
				continue
			}
		}
		if old := m.earlier.variable(n.name); old != nil && old.topLevel && !old.storage.Captured && old.storage.Global.Slot < len(slots) {
			slots[old.storage.Global.Slot] = value.Value{}
		}
	}
}

func (m *Module) variable(name string) *variable {
	for ; m != nil; m = m.earlier {
		if n := m.names.find(name); n != nil && n.variable != nil {
			return n.variable
		}
	}
	return nil
}
