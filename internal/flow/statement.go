package flow

import (
	"slices"

	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// choice runs both branches of an if. otherwise may be nil.
func (a *Analysis) choice(at ir.At, cond val, then, otherwise ir.Expr) val {
	switch {
	case cond.sole == always.sole:
		return a.eval(then)
	case cond.sole == never.sole && otherwise == nil:
		return unit
	case cond.sole == never.sole:
		return a.eval(otherwise)
	}
	a.moveTo(at)
	by := a.through(cond.dep, Condition, "")
	a.open(branch, nil)
	a.assume(by, len(a.scopes)-1)
	result := a.eval(then)
	if otherwise == nil {
		result = result.or(unit)
	} else {
		result = result.or(a.eval(otherwise))
	}
	a.close()
	return result.chosenBy(by)
}

func (a *Analysis) block(e *ir.Block) val {
	if e.Label == nil || e.Label.Breaks == 0 {
		return a.eval(e.Body)
	}
	a.open(block, e.Label)
	result := a.eval(e.Body)
	closed := a.close()
	return result.or(closed.left).chosenBy(closed.exit)
}

func (a *Analysis) leaveBlock(e *ir.Break) {
	with := unit
	if e.Value != nil {
		with = a.eval(e.Value)
	}
	found := false
	for i, s := range slices.Backward(a.scopes) {
		if s.label == e.Label && a.isInside(a.frame, s.frame) {
			a.leave(i, with, a.frame.closure.dep)
			found = true
		}
	}
	if !found { // a lambda returns from a function that is not running here
		panic(gaveUp{})
	}
}

// isInside reports whether f is outer, or a lambda that outer may have made.
func (a *Analysis) isInside(f, outer *frame) bool {
	a.spend(1)
	return f == outer || slices.ContainsFunc(f.closure.objects, func(o *object) bool { return o.kind == closure && a.isInside(o.outer, outer) })
}

func (a *Analysis) try(e *ir.Try) (result val) {
	if e.Finally == nil {
		return a.tryCatch(e)
	}
	thrown, by := a.catching(func() { result = a.tryCatch(e) })
	a.eval(e.Finally)
	a.throw(thrown, by)
	return result
}

func (a *Analysis) tryCatch(e *ir.Try) (result val) {
	if e.Catch == nil {
		return a.eval(e.Body)
	}
	thrown, by := a.catching(func() { result = a.eval(e.Body) })
	madeByGo := a.allocate(e, nil, func() *object { return a.newOpaque(nil) })
	a.moveTo(e.At)
	a.declare(e.Caught, thrown.or(madeByGo.val()).chosenBy(by), false)
	return result.or(a.eval(e.Catch)).chosenBy(by) // each catch tests the class of what is caught, and so is a branch on it
}

func (a *Analysis) while(e *ir.While) {
	l := a.loopOf(e, ownLoop)
	a.moveTo(e.At)
	a.repeating(l, nil, func() {
		a.carry(l, a.eval(e.Cond).dep)
		a.eval(e.Body)
	})
}

func (a *Analysis) count(e *ir.CountLoop) {
	bounds := a.eval(e.First).dep.join(a.eval(e.Limit).dep).join(a.eval(e.Step).dep)
	a.moveTo(e.At)
	a.mayThrow(bounds)
	a.repeating(a.loopOf(e, ownLoop), func() dep { return bounds }, func() {
		a.declare(e.Var, scalar(bounds.join(a.turn())), false)
		a.eval(e.Body)
	})
}

func (a *Analysis) forEach(e *ir.EachLoop) {
	over := a.eval(e.Over)
	a.moveTo(e.At)
	a.each(e, over, func(element val) {
		if e.Value == nil {
			a.declare(e.Var, element, false)
		} else {
			a.declare(e.Var, a.entryPart(element, value.EntryKey), false)
			a.declare(e.Value, a.entryPart(element, value.EntryValue), false)
		}
		a.eval(e.Body)
	})
}

var (
	iteratorMethod = value.SelectorOf("iterator()")
	hasNextMethod  = value.SelectorOf("hasNext()")
	nextMethod     = value.SelectorOf("next()")
)

// each runs body as that of a loop over a collection, a string, a range, an Iterable or an iterator. The elements of a map are its entries.
func (a *Analysis) each(node ir.Expr, over val, body func(element val)) {
	hasCode := func(o *object) bool { return o.kind == instance && o.class.Shape != value.Range }
	var iterator val
	if own := over.only(hasCode); len(own.objects) > 0 {
		own.mayBeScalar = false
		iterator = own.only(func(o *object) bool { return !o.class.Methods[iteratorMethod].IsSet() }).
			or(a.callMethod(node, iteratorMethod, nil, []val{own}))
	}
	l := a.loopOf(node, ownLoop)
	var count dep
	a.repeating(l, func() dep { count = a.shapeOf(over); return count }, func() {
		a.mayThrow(dep{}) // if the body has changed the shape, which the loop depends on
		element := a.elementOf(over)
		if !iterator.isNone() {
			a.carry(l, a.callMethod(node, hasNextMethod, nil, []val{iterator}).dep)
			element = element.or(a.callMethod(node, nextMethod, nil, []val{iterator}))
		}
		body(element.chosenBy(count.join(a.turn())))
	})
}
