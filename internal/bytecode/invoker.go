package bytecode

import (
	"context"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Invoker is the Go side of a host function. A call has three phases: Prepare, Do and Finish.
// Only Do runs the host's function, and only Prepare and Finish can throw or pass a limit.
type Invoker interface {
	// Prepare pays for and copies args, which it does not keep.
	Prepare(run *builtin.Run, args []value.Value) HostCall
}

// HostCall is one call whose arguments are ready.
type HostCall interface {
	// Do calls the function and keeps its answer. It touches no state of the run, so any
	// goroutine may call it. The error, or a panic, is the host's own.
	Do(ctx context.Context) error
	// Finish pays for and converts the answer of a Do that succeeded.
	Finish(run *builtin.Run) value.Value
}

// Direct is a whole call, with no allocation, of a function whose arguments and answer need no
// conversion. Like Do, it runs only the host's code and touches no state of the run.
// An answer that is a string is the host's raw text, and must go through convert.Text.
type Direct func(ctx context.Context, args []value.Value) (value.Value, error)
