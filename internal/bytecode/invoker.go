package bytecode

import (
	"context"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Invoker is the Go side of a host function.
type Invoker interface {
	// Invoke pays for and converts args, calls the function, and pays for and converts its answer.
	// The error is the host's own.
	Invoke(ctx context.Context, run *builtin.Run, args []value.Value) (value.Value, error)
}
