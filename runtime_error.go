package autolang

import (
	"errors"
	"fmt"
	"strings"

	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hostcall"
	"github.com/autolang/autolang/internal/hostcode"
	"github.com/autolang/autolang/internal/message"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/runner"
)

// A run that passes a limit fails with a [*RuntimeError] that wraps one of these. The script cannot catch them.
var (
	// ErrOpLimit says that the budget of operations ran out.
	ErrOpLimit = errors.New("operation limit passed")
	// ErrMemoryLimit says that the script held, or asked for, too much memory.
	ErrMemoryLimit = errors.New("memory limit passed")
	// ErrDepthLimit says that calls, or the parts of a value, nested too deeply.
	ErrDepthLimit = errors.New("depth limit passed")
	// ErrCallLimit says that the script tried to make too many host calls.
	ErrCallLimit = hostcall.ErrCallLimit
	// ErrTimeout says that the time limit, or the context's deadline, passed.
	ErrTimeout = runner.ErrTimeout
)

// RuntimeError says why a run ended early. It wraps the limit's error, the host's own error or
// the context's, whichever applies.
type RuntimeError struct {
	// Exception is the class of what the script threw and did not catch, or empty if it was stopped.
	Exception string `json:"exception,omitempty"`
	Message   string `json:"message"`
	// Stack is the innermost calls of the script and its libraries, at most 16, innermost first.
	Stack []Frame `json:"stack"`
	// Panic and GoStack are set if Go code panicked. They are for the host, so Error leaves them out.
	Panic   any    `json:"-"`
	GoStack []byte `json:"-"`

	cause   error
	where   Frame // the innermost that is in the script itself
	excerpt string
	result  *Result
}

// Frame is one call in a script's stack.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
}

// Unwrap returns the error behind e, if there is one.
func (e *RuntimeError) Unwrap() error { return e.cause }

// Error returns compact text for a model: what went wrong and where, the stack, and the host calls already made.
func (e *RuntimeError) Error() string {
	var b strings.Builder
	if e.where.Line > 0 {
		fmt.Fprintf(&b, "%s:%d:%d: ", e.where.File, e.where.Line, e.where.Column)
	}
	b.WriteString("error: " + strings.Trim(e.Exception+": "+e.Message, ": ") + "\n" + e.excerpt)
	for i := 0; i < len(e.Stack); i++ {
		f, repeats := e.Stack[i], ""
		for ; i+1 < len(e.Stack) && e.Stack[i+1] == f; i++ {
			repeats = ", repeatedly"
		}
		fmt.Fprintf(&b, "  at %s (%s:%d)%s\n", f.Function, f.File, f.Line, repeats)
	}
	if e.result != nil {
		writeCalls(&b, e.result)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// writeCalls lists the calls that a retry must not repeat. Of many, it gives the latest, and a count for each function.
func writeCalls(b *strings.Builder, r *Result) {
	const most = 20
	if len(r.Calls) == 0 {
		return
	}
	fmt.Fprintf(b, "host calls already made (%d):\n", r.Usage.Calls)
	earlier := r.Calls[:max(len(r.Calls)-most, 0)]
	counts, order := map[string]int{}, []string(nil)
	for _, call := range earlier {
		if counts[call.Function]++; counts[call.Function] == 1 && len(order) < most {
			order = append(order, call.Function)
		}
	}
	for _, function := range order {
		fmt.Fprintf(b, "  %s, %d earlier calls\n", function, counts[function])
	}
	for _, call := range r.Calls[len(earlier):] {
		fmt.Fprintf(b, "  %s\n", call)
	}
}

func newRuntimeError(f *run.Failure, result *Result, script *diag.Source) *RuntimeError {
	e := &RuntimeError{Exception: f.Class, Message: message.Clip(f.Message), Panic: f.Panic, GoStack: f.GoStack, cause: f.Cause, result: result}
	switch f.Kind {
	case run.OpLimit:
		e.cause = ErrOpLimit
	case run.MemoryLimit:
		e.cause = ErrMemoryLimit
	case run.DepthLimit:
		e.cause = ErrDepthLimit
	case run.HostPanic:
		e.cause = fmt.Errorf("panic: %v", f.Panic)
		if cause, ok := f.Panic.(error); ok {
			e.cause = fmt.Errorf("panic: %w", hostcode.Safe(cause))
		}
	}
	for _, place := range f.Stack {
		frame := Frame{Function: place.Func.Name, File: place.Source().Name}
		frame.Line, frame.Column = place.Source().Position(place.Offset)
		e.Stack = append(e.Stack, frame)
		if e.excerpt == "" && place.Source() == script {
			e.excerpt, e.where = script.Excerpt(frame.Line, frame.Column, 1), frame
		}
	}
	return e
}
