package flow

import (
	"slices"

	"github.com/autolang/autolang/internal/ir"
)

// recursion makes a frame stand for all the calls that it leads to of its own function, as the turns of a loop.
type recursion struct {
	loop loop
	born birth
	// What the inner calls bring, and what any call gives.
	closure, result, thrown cell
	// isCaught says that an inner call is inside a try.
	isCaught bool
}

// sameCall returns the running frame that a call should share, or nil. One that is on other objects gets its own,
// up to a point, as each stage of a sequence calls the same functions on the stage before it.
func (a *Analysis) sameCall(node ir.Expr, fn *ir.Func, closure val, args []val) *frame {
	const mostApart = 12
	apart, depth := 0, 0
	defer func() { a.spend(depth >> 3) }()
	for f := a.frame; f != nil; f, depth = f.caller, depth+1 {
		if f.fn != fn || f.node != node {
			continue
		}
		sameObjects := func(x, y val) bool { return slices.Equal(x.objects, y.objects) }
		if apart++; apart == mostApart || !f.isStandard || sameObjects(f.closure, closure) && slices.EqualFunc(f.args, args, sameObjects) {
			return f
		}
	}
	return nil
}

// recur is a call that shares a running frame.
func (a *Analysis) recur(f *frame, closure val, args []val) val {
	r := f.recursion
	if r == nil {
		r = new(recursion)
		r.closure.born, r.result.born, r.thrown.born = &r.born, &r.born, &r.born
		f.recursion = r
	}
	if a.sharedDepth(&r.loop) == 0 { // the next pass runs it as a loop
		a.needsPass = true
		return val{}
	}
	for i, param := range f.fn.Params {
		c, _ := f.vars.get(param)
		a.write(c, args[i], dep{})
	}
	a.write(&r.closure, closure, dep{})
	a.carry(&r.loop, a.conditionsSince(r.born.time))
	if a.handlers > 0 && !r.isCaught {
		r.isCaught, r.loop.needsTurn = true, true
	}
	a.throw(a.read(&r.thrown), a.choiceOf(&r.thrown))
	return a.read(&r.result)
}

func (a *Analysis) runRecursive(f *frame) (result val) {
	r := f.recursion
	for i, param := range f.fn.Params {
		a.declare(param, f.args[i], false)
	}
	a.stamp(&r.born)
	a.write(&r.closure, f.closure, dep{})
	a.repeating(&r.loop, nil, func() {
		f.closure = a.read(&r.closure)
		run := func() { result = a.runBody(f) }
		if r.isCaught {
			thrown, by := a.catching(run)
			a.write(&r.thrown, thrown, dep{})
			a.touch(&r.thrown, by)
			a.throw(thrown, by)
		} else {
			run()
		}
		a.write(&r.result, result, dep{})
	})
	result.dep = result.outside(len(a.loops))
	return result
}
