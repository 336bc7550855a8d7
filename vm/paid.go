package vm

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// These instructions pay for more than themselves, but are too common to go through step. Paying or
// calling can move the stack, so r is good for reading operands only, and results go through set.

// begin starts one of them.
func (m *machine) begin(in *bytecode.Instr) {
	m.frames[m.depth].pc = in
	m.Begin()
}

// window returns the registers of the current frame.
func (m *machine) window() value.Window { return value.WindowAt(&m.stack[m.frames[m.depth].base]) }

func (m *machine) newObject(in *bytecode.Instr, r value.Window) {
	class := in.Type.Class
	if !m.TryAlloc(class.InstanceSize()) {
		m.begin(in)
		m.set(in.A, m.NewObject(class, r.Span(in.B, in.C)...))
		return
	}
	m.frames[m.depth].pc = in
	*r.At(in.A) = value.NewObject(class, r.Span(in.B, in.C)...)
}

func (m *machine) mapGet(in *bytecode.Instr, r value.Window) {
	m.begin(in)
	found := builtin.Lookup(&m.Run, r.At(in.B).Table(), *r.At(in.C))
	if !found.IsSet() {
		found = value.NullValue()
	}
	m.set(in.A, found)
}

func (m *machine) mapSet(in *bytecode.Instr, r value.Window) {
	m.begin(in)
	builtin.Put(&m.Run, r.At(in.A).Table(), *r.At(in.B), *r.At(in.C))
}

func (m *machine) groupAdd(in *bytecode.Instr, r value.Window) {
	m.begin(in)
	builtin.AddToGroup(&m.Run, r.At(in.A).Table(), *r.At(in.B), *r.At(in.C))
}

func (m *machine) callBuiltin(in *bytecode.Instr, r value.Window) {
	m.begin(in)
	args := builtin.Args{Run: &m.Run, Values: r.Span(in.A+1, in.C)}
	m.Pay(in.Fn.Builtin.Cost(args))
	result := in.Fn.Builtin.Body(args)
	if !result.IsSet() {
		result = value.UnitValue()
	}
	m.set(in.A, result)
}

func (m *machine) callHost(in *bytecode.Instr, r value.Window) {
	m.begin(in)
	m.set(in.A, m.job.Host.Call(&m.Run, in.Fn.Host, r.Span(in.A+1, in.C), m.callSite()))
}

// callSite returns the place that made a host call, looking past the code that fills in its defaults.
func (m *machine) callSite() run.Place {
	if m.frames[m.depth].fn.Host != nil {
		if m.depth > 0 {
			return m.frames[m.depth-1].place()
		}
		if outer := m.outerCalls(); len(outer) > 0 {
			return outer[0]
		}
	}
	return m.frames[m.depth].place()
}

func (m *machine) joinParts(in *bytecode.Instr, r value.Window) {
	m.begin(in)
	m.set(in.A, m.template(r.Span(in.B, in.C)))
}

func (m *machine) template(parts []value.Value) value.Value {
	const worthSharing = 128
	head := parts[0]
	if head.Kind() == value.String && len(parts) == 1 {
		return head
	}
	appends := head.Kind() == value.String && head.Length() >= worthSharing
	if appends {
		parts = parts[1:]
	}
	b := m.Text.Buffer()
	for _, part := range parts {
		b = builtin.AppendValue(&m.Run, b, part)
	}
	if !appends {
		return m.Text.Finish(b)
	}
	joined := m.Text.Concat(head, b)
	m.Text.Recycle(b)
	return joined
}

// refuelAndJump finishes a jump that has used up the slice of budget.
func (m *machine) refuelAndJump(in *bytecode.Instr) {
	m.frames[m.depth].pc = in
	m.Refuel()
	m.frames[m.depth].pc = value.Advance(in, in.J()+1)
}
