package vm

import (
	"math"
	"math/bits"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/message"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// maxMemory lowers the memory limit to 256 MiB on a 32-bit target, and has no effect on others.
// Built-ins work out costs from a few times a length, and that must fit in an int.
const maxMemory = math.MaxInt/8 + 1

// Measure counts the memory that is reachable, once enough has been allocated that the limit may be passed.
// It ends the run if under a sixteenth of the limit is free, because the next walk would come too soon.
func (m *machine) Measure() {
	limit := m.memoryLimit
	held := m.Temporaries() + m.state.Overhead
	var work int64
	if held <= limit {
		walk := m.walkHeap()
		held, work = held+walk.Bytes, walk.Visits
	}
	m.peak = max(m.peak, min(held, limit))
	if held > limit-limit/16 {
		m.stop(&run.Failure{Kind: run.MemoryLimit, Message: "the script passed its limit of " + message.ByteCount(limit) + " of memory"})
	}
	m.NextMeasure = m.Allocated + limit - held
	m.Pay(builtin.Ops(work))
}

// walkHeap visits every root: the stacks of all strands, what built-ins keep, and the globals.
func (m *machine) walkHeap() *value.HeapWalk {
	m.DropCaches()
	m.state.Epoch++
	walk := value.NewHeapWalk(m.state.Epoch)
	m.addTo(walk)
	walk.Add(m.Kept)
	m.scheduler.addTo(walk)
	walk.Add(m.globals)
	for _, v := range m.state.Statics {
		walk.Add([]value.Value{v})
	}
	return walk
}

// addTo counts the stack itself, and what its live registers reach.
func (t *thread) addTo(walk *value.HeapWalk) {
	live := t.stackTop()
	t.dropLeftovers()
	walk.Add(t.stack[:live])
	walk.Visits += int64(len(t.stack) >> 4)
	walk.Bytes += int64(value.SlotSize*len(t.stack)+frameSize*len(t.frames)) + t.callerTemporaries
}

// dropLeftovers empties the registers of finished calls and expressions, which would count as held.
func (t *thread) dropLeftovers() {
	next := len(t.stack)
	for depth := t.depth; depth >= 0; depth-- {
		f := &t.frames[depth]
		registers := t.stack[f.base:next]
		clear(registers[min(f.fn.Registers, len(registers)):])
		for rest := f.pc.Leftovers(); rest != 0 && bits.TrailingZeros64(rest) < len(registers); rest &= rest - 1 {
			registers[bits.TrailingZeros64(rest)] = value.Value{}
		}
		next = f.base
	}
	clear(t.stack[:next])
}
