package vm

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// generator is the body of a sequence { } between two elements: a copy of its frames and registers.
type generator struct {
	stack  []value.Value
	frames []frame // with bases counted from the start of stack; empty while it runs, and once it has ended
}

func (*generator) TypeName() string      { return "Generator" }
func (g *generator) Size() int           { return cap(g.stack)*value.SlotSize + cap(g.frames)*frameSize }
func (g *generator) Held() []value.Value { return g.stack }

// suspension is what Suspend throws. It runs no handler, and leaves the frames where they are.
var suspension = value.OfChar(0)

func (m *machine) NewGenerator(body value.Value) value.Value {
	code := m.codeOf(body, 0)
	m.Alloc(value.SlotSize*code.Registers + 96)
	g := &generator{stack: make([]value.Value, code.Registers), frames: []frame{{fn: code, pc: &code.Code[0]}}}
	g.stack[0] = body
	m.Work(len(code.Code))
	return value.OfNative(g)
}

func (m *machine) Resume(of value.Value) bool {
	g := value.As[*generator](of)
	if len(g.frames) == 0 {
		return false
	}
	base, floor, outer := m.stackTop(), m.depth+1, m.generatorReentry
	m.Work(5 + len(g.frames) + len(g.stack)>>2)
	pending := m.reenter(func() {
		for _, f := range g.frames {
			f.base += base
			m.makeRoom(len(g.stack), base)
			m.depth++
			m.frames[m.depth] = f
		}
		copy(m.stack[base:], g.stack)
		clear(g.stack)
		g.frames, m.generatorReentry = g.frames[:0], m.reentries
	})
	m.generatorReentry = outer
	if pending != suspension {
		m.rethrow(pending)
		return false
	}
	top := m.stackTop()
	m.Alloc(max(top-base-cap(g.stack), 0)*value.SlotSize + max(m.depth+1-floor-cap(g.frames), 0)*frameSize)
	m.frames[m.depth].pc = value.Advance(m.frames[m.depth].pc, 1)
	g.stack, g.frames = append(g.stack[:0], m.stack[base:top]...), append(g.frames, m.frames[floor:m.depth+1]...)
	for i := range g.frames {
		g.frames[i].base -= base
	}
	m.depth = floor - 1
	return true
}

func (m *machine) Suspend() {
	const panicCost = 40
	m.Work(panicCost)
	if m.generatorReentry != m.reentries {
		m.Throw(builtin.IllegalState, "yield can be called only from the body of its sequence")
	}
	panic(builtin.Thrown{Exception: suspension})
}
