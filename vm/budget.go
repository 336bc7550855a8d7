package vm

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// slice is how many operations run between looks at the clock: at most about a millisecond.
const slice = 1 << 16

// maxMemory lowers the memory limit to 256 MiB on a 32-bit target, and has no effect on others.
// Built-ins work out costs from a few times a length, and that must fit in an int.
const maxMemory = math.MaxInt/8 + 1

func (m *machine) usage() run.Usage {
	memory := m.peak
	if memory == 0 {
		memory = min(m.Allocated, m.memoryLimit)
	}
	return run.Usage{Ops: min(m.granted-m.Fuel, m.job.Limits.Ops), Memory: memory}
}

func (m *machine) Refuel() {
	limit := m.job.Limits.Ops
	if -m.Fuel > limit-m.granted {
		m.stop(&run.Failure{Kind: run.OpLimit, Message: fmt.Sprintf("the script passed its limit of %d operations", limit)})
	}
	if m.granted > 0 {
		m.job.Host.Poll(m.usage())
	}
	more := min(slice-m.Fuel, limit-m.granted)
	m.granted += more
	m.Fuel += more
}

// Measure counts what is held, now that all that was allocated might not fit. It fails when
// under a sixteenth of the limit is free, or the next measurement would come too soon.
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
		m.stop(&run.Failure{Kind: run.MemoryLimit, Message: "the script passed its limit of " + run.ByteCount(limit) + " of memory"})
	}
	m.NextMeasure = m.Allocated + limit - held
	m.Pay(builtin.Ops(work))
}

func (m *machine) walkHeap() *value.HeapWalk {
	m.DropCaches()
	m.state.Epoch++
	walk := value.NewHeapWalk(m.state.Epoch)
	m.count(walk)
	walk.Add(m.Kept)
	m.turns.count(walk)
	walk.Add(m.globals)
	for _, v := range m.state.Statics {
		walk.Add([]value.Value{v})
	}
	return walk
}

func (t *thread) count(walk *value.HeapWalk) {
	live := t.stackTop()
	t.dropLeftovers()
	walk.Add(t.stack[:live])
	walk.Visits += int64(len(t.stack) >> 4)
	walk.Bytes += int64(value.SlotSize*len(t.stack)+frameSize*len(t.frames)) + t.pinned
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

func (m *machine) TooDeep() {
	m.tooDeep("a value passed the limit of %d levels of nesting; it may contain itself", builtin.MaxNesting)
}

func (m *machine) tooDeep(format string, limit int) {
	m.stop(&run.Failure{Kind: run.DepthLimit, Message: fmt.Sprintf(format, limit)})
}
