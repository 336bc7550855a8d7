package vm

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/message"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// attachTrace gives an exception its stack trace, if this is its first throw.
func (m *machine) attachTrace(exception value.Value) {
	if exception.Field(value.ThrowableTrace).Kind() != value.Native {
		exception.SetField(value.ThrowableTrace, value.OfNative(new(run.Trace)))
	}
	if trace := value.As[*run.Trace](exception.Field(value.ThrowableTrace)); trace.Stack == nil {
		trace.Stack = m.trace()
		m.Alloc(trace.Size())
	}
}

// trace returns the innermost calls that are the script's own or a library's.
func (m *machine) trace() []run.Place {
	const maxKept, maxSearched = 16, 200
	stack := make([]run.Place, 0, min(m.depth+1, maxKept))
	for depth := m.depth; depth >= max(m.depth-maxSearched, 0) && len(stack) < maxKept; depth-- {
		if f := &m.frames[depth]; !f.fn.Standard && f.fn.Host == nil {
			stack = f.appendCalls(stack)
			m.Fuel -= int64(len(f.fn.Inlined) >> 3) // not Work, as the run may be ending already
		}
	}
	stack = stack[:min(len(stack), maxKept)]
	outer := m.outerCalls()
	return append(stack, outer[:min(len(outer), maxKept-len(stack))]...)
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
	text := exception.Field(value.ThrowableMessage)
	func() {
		defer func() { _ = recover() }() // an override of message that fails leaves the stored one
		m.Keep(exception)
		text = builtin.ExceptionMessage(&m.Run, exception)
	}()
	if text.Kind() == value.String {
		failure.Message = message.Clip(text.Str())
	}
	const maxCauses = 100
	for range maxCauses {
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

// outerCalls returns the stack that led to the current strand.
func (m *machine) outerCalls() []run.Place {
	if m.StrandID == 0 {
		return nil
	}
	return m.scheduler.current.group.calls
}
