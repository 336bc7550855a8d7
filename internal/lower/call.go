package lower

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
)

// CallMode is how a call reaches a known function.
type CallMode uint8

// The modes.
const (
	// Plain is an ordinary call.
	Plain CallMode = iota
	// Inlinable lets the compiler write the function's body in place of the call.
	Inlinable
	// ThroughDefaults calls a function that is in Go through its own code, which works out the Omitted arguments.
	ThroughDefaults
	// Virtual calls the instance's override, or the function itself if there is none.
	Virtual
	// Abstract calls the instance's override.
	Abstract
)

// Call calls f. A failure is reported at the start of span, and a policy that refuses the call shows all of it.
func (b *Builder) Call(span diag.Span, f *Func, args []ir.Expr, mode CallMode) ir.Expr {
	at := ir.At(span.Start)
	switch mode {
	case Virtual:
		return &ir.CallMethod{At: at, Method: f.selectors[0], Default: f.code, Args: args}
	case Abstract:
		return &ir.CallMethod{At: at, Method: f.selectors[0], Args: args}
	}
	call := b.calls.Put(ir.Call{At: at, Fn: f.code, Args: args, Span: span, Traits: f.Traits, FillsDefaults: mode == ThroughDefaults})
	if mode == Inlinable {
		call.Callee = &f.body
	}
	return call
}

// CallValue calls a function value.
func CallValue(at ir.At, fn ir.Expr, args []ir.Expr) ir.Expr {
	return &ir.CallValue{At: at, Fn: fn, Args: args}
}

// StandardCall reports whether x is a direct call of a standard function, and that function's traits.
func StandardCall(x ir.Expr) (traits builtin.Traits, ok bool) {
	call, ok := x.(*ir.Call)
	if !ok || !call.Fn.Standard {
		return 0, false
	}
	return call.Traits, true
}

// JSONMember returns the operands of x, if that reads a member of a Json.
func JSONMember(x ir.Expr) (json, key ir.Expr, isMember bool) {
	if traits, _ := StandardCall(x); !traits.Has(builtin.JSONMember) {
		return nil, nil, false
	}
	args := x.(*ir.Call).Args
	return args[0], args[1], true
}
