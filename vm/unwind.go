package vm

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// escape is a return, break or continue on its way out of a lambda or through a finally.
type escape struct{ parts [2]value.Value } // the token and the value

func (*escape) TypeName() string      { return "Escape" }
func (*escape) Size() int             { return 2 * value.SlotSize }
func (e *escape) Held() []value.Value { return e.parts[:] }

// runFrom runs until the frame at depth floor has ended. It returns the exception or escape that
// ended it, or Unset if it returned.
func (m *machine) runFrom(floor int) value.Value {
	for {
		pending, wrongKind := m.attempt(floor)
		if wrongKind != nil {
			m.Begin()
			pending = m.NewException(builtin.ClassCast, "a value is not the "+wrongKind.Want.String()+" that it was cast to")
		}
		if !pending.IsSet() || pending == suspension || !m.unwind(pending, floor) {
			return pending
		}
	}
}

// attempt runs until the frame at floor returns, or something is thrown.
func (m *machine) attempt(floor int) (pending value.Value, wrongKind *value.WrongKind) {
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
			m.absorb(cause)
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
	leaving := m.prepare(pending)
	for ; m.depth >= floor; m.depth-- {
		f := &m.frames[m.depth]
		pc := value.Distance(&f.fn.Code[0], f.pc)
		m.Work(1 + len(f.fn.Handlers)>>2)
		for _, h := range f.fn.Handlers {
			if pc < h.Start || pc >= h.End || h.Kind == bytecode.Catch && leaving != nil {
				continue
			}
			if h.Kind == bytecode.Landing {
				if leaving == nil || m.stack[f.base+int(h.Token)] != leaving.parts[0] {
					continue
				}
				pending = leaving.parts[1]
			}
			m.stack[f.base+int(h.Into)] = pending
			m.Fuel += int64(h.Target - pc - 1)
			f.pc = &f.fn.Code[h.Target]
			return true
		}
		m.Fuel += int64(len(f.fn.Code) - pc - 1)
	}
	return false
}

// prepare gives an exception its stack trace, if this is its first throw. For an escape it returns that.
func (m *machine) prepare(pending value.Value) *escape {
	if pending.Kind() == value.Native {
		m.Work(50) // it may have crossed Go code, as a panic
		return value.As[*escape](pending)
	}
	m.Begin()
	m.Keep(pending)
	m.Work(50)
	if pending.Field(value.ThrowableTrace).Kind() != value.Native {
		pending.SetField(value.ThrowableTrace, value.OfNative(new(run.Trace)))
	}
	if trace := value.As[*run.Trace](pending.Field(value.ThrowableTrace)); trace.Stack == nil {
		trace.Stack = m.trace()
		m.Alloc(trace.Size())
	}
	return nil
}

// trace returns the innermost calls that are the script's own or a library's.
func (m *machine) trace() []run.Place {
	const mostKept, mostSeen = 16, 200
	stack := make([]run.Place, 0, min(m.depth+1, mostKept))
	for depth := m.depth; depth >= max(m.depth-mostSeen, 0) && len(stack) < mostKept; depth-- {
		if f := &m.frames[depth]; !f.fn.Standard && f.fn.Host == nil {
			stack = f.appendCalls(stack)
			m.Fuel -= int64(len(f.fn.Inlined) >> 3) // not Work, as the run may be ending already
		}
	}
	stack = stack[:min(len(stack), mostKept)]
	outer := m.outerCalls()
	return append(stack, outer[:min(len(outer), mostKept-len(stack))]...)
}

// appendCalls adds the place that f is at, after those of the calls that were inlined there.
func (f *frame) appendCalls(stack []run.Place) []run.Place {
	pc, offset := int32(value.Distance(&f.fn.Code[0], f.pc)), f.place().Offset
	for _, call := range f.fn.Inlined {
		if call.Start <= pc && pc < call.End {
			stack, offset = append(stack, run.Place{Func: call.Func, Offset: offset}), call.Site
		}
	}
	return append(stack, run.Place{Func: f.fn, Offset: offset})
}

func (f *frame) place() run.Place {
	return run.Place{Func: f.fn, Offset: f.fn.Positions[value.Distance(&f.fn.Code[0], f.pc)]}
}

// uncaught describes an exception that has ended the script.
func (m *machine) uncaught(exception value.Value) *run.Failure {
	if !exception.IsObject() {
		return &run.Failure{Class: builtin.IllegalState, Message: "a lambda returned from a function that had already ended"}
	}
	failure := &run.Failure{Class: exception.Class().Name}
	if trace := exception.Field(value.ThrowableTrace); trace.Kind() == value.Native {
		failure.Stack = value.As[*run.Trace](trace).Stack
	}
	message := exception.Field(value.ThrowableMessage)
	func() {
		defer func() { _ = recover() }() // an override of message that fails leaves the stored one
		m.Keep(exception)
		message = builtin.ExceptionMessage(&m.Run, exception)
	}()
	if message.Kind() == value.String {
		failure.Message = run.Clip(message.Str())
	}
	const mostCauses = 100
	for range mostCauses {
		if trace := exception.Field(value.ThrowableTrace); trace.Kind() == value.Native && failure.Cause == nil {
			failure.Cause = value.As[*run.Trace](trace).Cause
		}
		exception = exception.Field(value.ThrowableCause)
		if !exception.IsObject() || exception.Class().Shape != value.Throwable {
			break
		}
	}
	return failure
}
