package vm

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// The instructions in this file cost more than one operation, but are too common to go through step.
// Paying or calling can move the stack, so r is good for reading operands only, and results go through set.

// begin saves the position for a stack trace, and drops the temporaries of the instruction before.
func (m *machine) begin(in *bytecode.Instr) {
	m.frames[m.depth].pc = in
	m.Begin()
}

// newObject skips begin unless the allocation calls for a heap walk or more fuel.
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

func (m *machine) template(in *bytecode.Instr, r value.Window) {
	m.begin(in)
	m.set(in.A, m.concat(r.Span(in.B, in.C)))
}

// concat returns the text of parts, end to end. A long string at the start is appended to and not copied.
func (m *machine) concat(parts []value.Value) value.Value {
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
