package vm

import (
	"fmt"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// thread is a stack of calls. The machine holds that of the strand which is running.
type thread struct {
	stack             []value.Value
	frames            []frame
	depth             int   // the index of the current frame
	outerDepth        int   // how many frames the strands that are waiting for this one have
	reentries         int   // how many calls from Go into the script are under way
	generatorReentry  int   // the value of reentries at which a generator is running, or 0
	callerTemporaries int64 // the temporaries of the built-ins that made those calls
}

// frameSize is the bytes that a frame counts as.
const frameSize = 24

// frame is one call.
type frame struct {
	fn   *bytecode.Func
	pc   *bytecode.Instr // the instruction being run; saved before anything that can fail or call
	base int             // the index in stack of its first register
}

// stackTop returns the first slot that no call is using.
func (t *thread) stackTop() int {
	if t.depth < 0 {
		return 0
	}
	return t.frames[t.depth].base + t.frames[t.depth].fn.Registers
}

// makeRoom gets the stack ready for one more frame, with its registers at base.
func (m *machine) makeRoom(registers, base int) {
	if m.depth+1 == len(m.frames) {
		m.checkDepth()
		more := min(len(m.frames), m.job.Limits.Depth-m.outerDepth-m.depth)
		m.Alloc(more * frameSize)
		m.frames = append(make([]frame, 0, len(m.frames)+more), m.frames...)[:len(m.frames)+more]
	}
	if need := base + registers; need > len(m.stack) {
		size := max(need, 2*len(m.stack))
		m.Alloc((size - len(m.stack)) * value.SlotSize)
		old := m.stack
		m.stack = make([]value.Value, size)
		copy(m.stack, old)
	}
}

// push enters fn. It pays for all of the code, and jumps and the return refund what is not run.
func (m *machine) push(fn *bytecode.Func, base int) {
	m.depth++
	m.frames[m.depth] = frame{fn, &fn.Code[0], base}
	m.Work(len(fn.Code))
}

// window returns the registers of the current frame.
func (m *machine) window() value.Window { return value.WindowAt(&m.stack[m.frames[m.depth].base]) }

// set writes a register of the current frame, wherever the stack now is.
func (m *machine) set(register uint16, v value.Value) {
	m.stack[m.frames[m.depth].base+int(register)] = v
}

// checkDepth ends the run if one more call would pass the depth limit.
func (m *machine) checkDepth() {
	if limit := m.job.Limits.Depth; m.outerDepth+m.depth >= limit {
		m.tooDeep("the script passed its limit of %d calls inside one another", limit)
	}
}

func (m *machine) TooDeep() {
	m.tooDeep("a value passed the limit of %d levels of nesting; it may contain itself", builtin.MaxNesting)
}

func (m *machine) tooDeep(format string, limit int) {
	m.stop(&run.Failure{Kind: run.DepthLimit, Message: fmt.Sprintf(format, limit)})
}
