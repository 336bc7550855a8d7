package lower

import (
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// NewEnv returns what a local function or class captures through. holder is the variable that will have its closure.
func NewEnv(holder *ir.Var) *ir.Env { return &ir.Env{Self: holder} }

// DeclareClosure makes the closure of a local function or class, where that is declared.
func (b *Builder) DeclareClosure(at ir.At, env *ir.Env) ir.Expr {
	return b.Declare(at, env.Self, &ir.Closure{At: at, Env: env})
}

// lambdaNodes is all that one lambda needs, in one allocation.
type lambdaNodes struct {
	block   ir.Block
	fn      ir.Func
	funcs   [1]*ir.Func
	env     ir.Env
	closure ir.Closure
}

// Lambda makes a function value. result, if not nil, is a type that its value is sure to have.
func (b *Builder) Lambda(at ir.At, params []*ir.Var, returns *ir.Label, code ir.Expr, result *value.Type) *ir.Closure {
	n := b.lambdas.New()
	n.block = ir.Block{Label: returns, Body: code}
	n.fn = ir.Func{At: at, Params: params, Body: &n.block, Env: &n.env, Result: result}
	n.env.Funcs = append(n.funcs[:0], &n.fn)
	n.closure = ir.Closure{At: at, Env: &n.env}
	return &n.closure
}

// ResultToDouble changes a lambda that gives an integer into one that gives a Double.
func ResultToDouble(lambda *ir.Closure) {
	fn := lambda.Env.Funcs[0]
	fn.Body, fn.Result = ToDouble(fn.Body), nil
}
