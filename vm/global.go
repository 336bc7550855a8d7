package vm

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// global reads a library's global, or a script's that has no value yet, and runs its initializer if it has one.
// While that runs, Statics has an Unset entry for g, so an initializer that reads its own global throws.
func (m *machine) global(g *bytecode.Global) value.Value {
	m.Work(1)
	v, started := m.state.Statics[g]
	if v.IsSet() {
		return v
	}
	if g.Init == nil || started {
		m.Throw(uninitialized, "%s was read before it was given a value", g.Name)
	}
	m.setStatic(g, value.Value{})
	done := false
	defer func() {
		if !done && g.Slot >= 0 { // an object is stored before it is filled in, and must not be left half made
			m.globals[g.Slot] = value.Value{}
		}
		if !done || g.Slot >= 0 {
			delete(m.state.Statics, g)
		}
	}()
	v = m.CallAlone(g.Init.Closure())
	m.setGlobal(g, v)
	done = true
	return v
}

func (m *machine) setGlobal(g *bytecode.Global, v value.Value) {
	if g.Slot >= 0 {
		m.globals[g.Slot] = v
	} else {
		m.setStatic(g, v)
	}
}

func (m *machine) setStatic(g *bytecode.Global, v value.Value) {
	m.Work(2)
	if m.state.Statics == nil {
		m.state.Statics = map[*bytecode.Global]value.Value{}
	}
	m.state.Statics[g] = v
}
