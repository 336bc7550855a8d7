package lower

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

var (
	functionClass = value.Class{Name: "Function", Kinds: 1 << value.Func, Internal: true}
	anyValue      = value.Type{}
	anyOrNull     = value.Type{Nullable: true}
)

// AnyType returns the run-time type of Any or Any?.
func AnyType(nullable bool) *value.Type {
	if nullable {
		return &anyOrNull
	}
	return &anyValue
}

// FunctionType returns the run-time type of all functions. A run cannot tell their signatures apart.
func FunctionType(nullable bool) *value.Type {
	return &value.Type{Class: &functionClass, Nullable: nullable}
}

// TypeValue gives t as a value, with its type parameters filled in from args.
func TypeValue(t *value.Type, args []ir.Expr) ir.Expr {
	if len(args) == 0 {
		return constant(value.OfNative(t))
	}
	return &ir.MakeType{Type: t, Args: args}
}

// Is tests x against a type that TypeValue gives.
func Is(at ir.At, x, typeValue ir.Expr) ir.Expr {
	return &ir.Compare{At: at, Op: bytecode.JumpIs, X: x, Y: typeValue}
}

// Guard gives x, or throws if it is not a t.
func (b *Builder) Guard(at ir.At, x ir.Expr, t *value.Type) ir.Expr {
	return b.checks.Put(ir.Check{At: at, X: x, Type: t})
}

// GuardReified is Guard for a type parameter, whose erasure is t.
func (b *Builder) GuardReified(at ir.At, x ir.Expr, t *value.Type, typeValue ir.Expr) ir.Expr {
	return b.checks.Put(ir.Check{At: at, X: x, Type: t, Reified: typeValue})
}

// GuardSmartCast is Guard for an x that was a t when it was tested. The compiler
// leaves the guard out if x is a variable that no other function can change.
func (b *Builder) GuardSmartCast(at ir.At, x ir.Expr, t *value.Type) ir.Expr {
	_, isVariable := x.(*ir.Var)
	return b.checks.Put(ir.Check{At: at, X: x, Type: t, SmartCast: isVariable})
}

// WithoutGuard undoes Guard, for a value that is not used.
func WithoutGuard(x ir.Expr) ir.Expr {
	if guard, ok := x.(*ir.Check); ok {
		return guard.X
	}
	return x
}

// NotNull lowers x!!. The exception quotes text, which is x as it was written.
func NotNull(at ir.At, x ir.Expr, text string) ir.Expr { return &ir.NotNull{At: at, X: x, Text: text} }
