package compiler

import (
	"slices"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
)

// captures is what the functions of one ir.Env take from outside.
type captures struct {
	vars  []*ir.Var
	index map[*ir.Var]int // made once a scan of vars would be slow
}

func (c *captures) indexOf(v *ir.Var) int {
	const scanLimit = 16
	if i := slices.Index(c.vars[:min(len(c.vars), scanLimit)], v); i >= 0 {
		return i
	}
	if i, ok := c.index[v]; ok {
		return i
	}
	if len(c.vars) >= scanLimit {
		if c.index == nil {
			c.index = map[*ir.Var]int{}
		}
		c.index[v] = len(c.vars)
	}
	c.vars = append(c.vars, v)
	return len(c.vars) - 1
}

func (f *function) closure(e *ir.Closure, dest int) {
	var captured captures
	code := f.out // a local class with no functions still needs something to carry its captures
	for i, inner := range e.Env.Funcs {
		out := inner.Code
		if out == nil {
			out = f.newLambda()
		}
		if i == 0 {
			code = out
		}
		f.compile(inner, out, &captured)
	}
	f.at = e.At
	if len(captured.vars) == 0 {
		f.load(code.Closure(), dest)
		return
	}
	first := f.top
	for _, v := range captured.vars {
		r := f.reserve(1)
		f.move(r, f.locate(v, r))
	}
	f.instr(f.emit(bytecode.Closure, dest, first, len(captured.vars))).Fn = code
}

func (f *function) newLambda() *bytecode.Func {
	return &bytecode.Func{Name: "lambda", Source: f.out.Source, Standard: f.out.Standard}
}
