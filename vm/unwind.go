package vm

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// escape is a return, break or continue on its way out of a lambda or through a finally.
// Its token names one execution of the block that it leaves, and its result becomes that block's value.
type escape struct{ held [2]value.Value }

func newEscape(token, result value.Value) *escape { return &escape{[2]value.Value{token, result}} }

func (e *escape) token() value.Value  { return e.held[0] }
func (e *escape) result() value.Value { return e.held[1] }

func (*escape) TypeName() string      { return "Escape" }
func (*escape) Size() int             { return 2 * value.SlotSize }
func (e *escape) Held() []value.Value { return e.held[:] }

// runFrom runs until the frame at depth floor has ended. It returns the exception or escape that
// ended it, or Unset if it returned.
func (m *machine) runFrom(floor int) value.Value {
	for {
		pending, wrongKind := m.dispatchAndRecover(floor)
		if wrongKind != nil {
			m.Begin()
			pending = m.NewException(builtin.ClassCast, "a value is not the "+wrongKind.Want.String()+" that it was cast to")
		}
		if !pending.IsSet() || pending == suspension || !m.unwind(pending, floor) {
			return pending
		}
	}
}

// dispatchAndRecover runs until the frame at floor returns, or something is thrown.
// It recovers the panics by which Go code throws. Any other panic ends the run.
func (m *machine) dispatchAndRecover(floor int) (pending value.Value, wrongKind *value.WrongKind) {
	nesting, finished := m.Nesting, false
	defer func() {
		if finished || m.stopped != nil {
			return
		}
		switch cause := recover().(type) {
		case nil: // the host's code ended the goroutine
		case builtin.Thrown:
			pending = cause.Exception
		case value.WrongKind:
			wrongKind = &cause
		default:
			m.recordStop(cause)
			panic(m.stopped)
		}
		m.Nesting = nesting
	}()
	pending = m.dispatch(floor)
	finished = true
	return pending, nil
}

// unwind pops frames until one has a handler for pending, and reports whether one at or above floor had.
func (m *machine) unwind(pending value.Value, floor int) bool {
	const unwindCost = 50 // it may have crossed Go code, as a panic
	var exit *escape      // nil for an exception
	if pending.Kind() == value.Native {
		m.Work(unwindCost)
		exit = value.As[*escape](pending)
	} else {
		m.Begin()
		m.Keep(pending)
		m.Work(unwindCost)
		m.attachTrace(pending)
	}
	for ; m.depth >= floor; m.depth-- {
		f := &m.frames[m.depth]
		pc := value.Distance(&f.fn.Code[0], f.pc)
		m.Work(1 + len(f.fn.Handlers)>>2)
		for _, h := range f.fn.Handlers {
			if pc < h.Start || pc >= h.End || h.Kind == bytecode.Catch && exit != nil {
				continue
			}
			if h.Kind == bytecode.CatchEscape {
				if exit == nil || m.stack[f.base+int(h.Token)] != exit.token() {
					continue
				}
				pending = exit.result()
			}
			m.stack[f.base+int(h.Into)] = pending
			m.Fuel += int64(h.Target - pc - 1) // as for a jump
			f.pc = &f.fn.Code[h.Target]
			return true
		}
		m.Fuel += int64(len(f.fn.Code) - pc - 1) // as for a return
	}
	return false
}

// raise returns the exception or escape that an instruction starts on its way, if any.
func (m *machine) raise(in *bytecode.Instr, r value.Window) value.Value {
	a := *r.At(in.A)
	switch {
	case in.Op == bytecode.Escape:
		exit := newEscape(a, *r.At(in.B))
		m.Begin()
		m.Alloc(exit.Size())
		return value.OfNative(exit)
	case in.Op == bytecode.Resume && a.IsNull():
		return value.Value{}
	case in.Op == bytecode.Throw && a.Class().Shape != value.Throwable:
		panic(value.WrongKind{Want: value.Object})
	}
	return a
}
