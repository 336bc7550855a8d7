package compiler

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
)

const (
	// maxSmall is the most nodes that a function may have, to be inlined when that saves only its call.
	maxSmall = 16
	// maxInlined bounds the nodes that inlining adds to one script, and maxDepth the calls that it nests.
	maxInlined = 20_000
	maxDepth   = 4
	// maxFrame is the registers past which nothing is inlined, so that it never makes a function too large.
	maxFrame = 200
)

// inlinedCall is one call whose body is being written in place. The same body may be in the middle of being compiled or
// inlined elsewhere, so the locations of its variables are kept here.
type inlinedCall struct {
	info       *inlineInfo
	locations  [maxVars + 1]location    // by inlineInfo.number
	lambdas    [maxVars + 1]*ir.Closure // given for parameters that are only called; each is compiled at its call
	depth      int
	site       ir.At
	isStandard bool // so its instructions are reported at site
}

// position returns the source position of the next instruction. Inside an inlined standard function, that is the call in the
// script.
func (f *function) position() ir.At {
	if f.inlined != nil && f.inlined.isStandard {
		return f.inlined.site
	}
	return f.at
}

// lambdaIn returns the lambda that e is, or that was given for the parameter which e names, or else nil.
func (f *function) lambdaIn(e ir.Expr) *ir.Closure {
	switch e := e.(type) {
	case *ir.Closure:
		if len(e.Env.Funcs) == 1 && e.Env.Funcs[0].Code == nil {
			return e
		}
	case *ir.Var:
		if f.inlined != nil {
			return f.inlined.lambdas[f.inlined.info.number(e)]
		}
	}
	return nil
}

// worthInlining returns the callee's inlineInfo if the call takes a lambda that would be inlined too,
// or is small and may be made often. Otherwise it returns nil.
func (f *function) worthInlining(e *ir.Call) *inlineInfo {
	if f.plain || e.Callee == nil || e.Callee == f.source || f.top > maxFrame || f.inlined != nil && f.inlined.depth == maxDepth {
		return nil
	}
	takesLambda := false
	for _, arg := range e.Args {
		takesLambda = takesLambda || f.lambdaIn(arg) != nil
	}
	if !takesLambda && !f.isRepeated {
		return nil
	}
	info := f.inlineInfo(e.Callee)
	if info != nil && info.size <= f.inlineBudget && (info.size <= maxSmall || takesLambda && info.onlyCalled != 0) {
		return info
	}
	return nil
}

// inline puts the arguments of a call in place and hands the callee's body to compile, if that is worth it.
func (f *function) inline(e *ir.Call, compile func(body ir.Expr)) bool {
	info := f.worthInlining(e)
	if info == nil {
		return false
	}
	callee, outer, x := e.Callee, f.inlined, f.newInlinedCall()
	x.info = info
	f.inlineBudget -= x.info.size
	for i, arg := range e.Args {
		if lambda := f.lambdaIn(arg); lambda != nil && x.info.isOnlyCalled(i) {
			x.lambdas[i+1] = lambda
		} else { // a parameter is never assigned, so it can share the register of a variable
			x.locations[i+1] = location{f.id, f.operandBefore(arg, e.Args[i+1:]...)}
		}
	}
	f.at = e.At
	x.site, x.isStandard = f.position(), e.Fn.Standard
	if outer != nil {
		x.depth = outer.depth + 1
	}
	start := f.pc()
	f.inlined, f.at = x, callee.At
	compile(callee.Body)
	f.inlined, f.at = outer, e.At
	if !x.isStandard {
		f.noteInlined(e.Fn, start)
	}
	*x = inlinedCall{}
	f.freeCalls = append(f.freeCalls, x)
	return true
}

func (f *function) newInlinedCall() *inlinedCall {
	last := len(f.freeCalls) - 1
	if last < 0 {
		return new(inlinedCall)
	}
	x := f.freeCalls[last]
	f.freeCalls = f.freeCalls[:last]
	return x
}

// calledLambda returns the lambda that was given for the parameter which e calls, or nil.
func (f *function) calledLambda(e *ir.CallValue) *ir.Func {
	if _, isParam := e.Fn.(*ir.Var); isParam {
		if lambda := f.lambdaIn(e.Fn); lambda != nil && len(lambda.Env.Funcs[0].Params) == len(e.Args) {
			return lambda.Env.Funcs[0]
		}
	}
	return nil
}

// inlineLambda is inline for the call of a parameter that was given a lambda. A function that contains a lambda is never
// inlined, so this lambda was written in the function being compiled, and its variables are in that function's registers.
func (f *function) inlineLambda(e *ir.CallValue, compile func(body ir.Expr)) bool {
	lambda := f.calledLambda(e)
	if lambda == nil {
		return false
	}
	for i, arg := range e.Args {
		register := f.operandBefore(arg, e.Args[i+1:]...)
		*f.ownLocation(lambda.Params[i]) = location{f.id, register}
	}
	inlined, start := f.inlined, f.pc()
	f.inlined, f.at = nil, lambda.At
	compile(lambda.Body)
	f.inlined, f.at = inlined, e.At
	if !f.out.Standard {
		if f.inlinedLambda == nil {
			f.inlinedLambda = f.newLambda()
		}
		f.noteInlined(f.inlinedLambda, start)
	}
	return true
}

func (f *function) noteInlined(callee *bytecode.Func, start int) {
	f.traceEntries = append(f.traceEntries, bytecode.Inlined{Func: callee, Start: int32(start), End: int32(f.pc()), Site: int32(f.position())})
}

// isRedundant reports whether e checks the result of an inlined lambda for a type that it is known to have.
func (f *function) isRedundant(e *ir.Check) bool {
	call, ok := e.X.(*ir.CallValue)
	if !ok || e.Type == nil {
		return false
	}
	lambda := f.calledLambda(call)
	return lambda != nil && lambda.Result == e.Type
}
