package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// condition checks a Boolean, and returns what is known if it is true and if it is false.
func (c *checker) condition(e ast.Expr) (test ir.Expr, yes, no flow) {
	x := c.exprAs(e, c.std.boolean)
	yes, no = c.outcomes(x)
	return x.expr, yes, no
}

// branchResults gathers the branches of an if, when or try.
type branchResults struct {
	typ  *typ
	flow flow
}

func newBranchResults() branchResults { return branchResults{flow: flow{dead: true}} }

// branch checks one branch, starting from a flow.
func (c *checker) branch(o *branchResults, b *ast.Block, from flow, w want) ir.Expr {
	c.flow = from
	if w.typ == nil && o.typ != nil && o.typ.kind == classKind && o.typ.prim == notPrimitive {
		w.typ = o.typ
	}
	x := c.block(b, w)
	if w.use != asStatement {
		o.typ = c.join(o.typ, x.typ)
	}
	o.flow = c.merge(o.flow, c.flow)
	return x.expr
}

// joinBranches ends a construct whose branches have all been checked.
func (c *checker) joinBranches(o *branchResults, e ir.Expr, w want) operand {
	c.flow = o.flow
	if w.use == asStatement || o.typ == nil {
		return c.unit(e)
	}
	return operand{expr: e, typ: o.typ}
}

// asUnit makes an if or when give Unit, as it must when a branch is missing.
func (c *checker) asUnit(x operand, w want) operand {
	if w.use == asStatement {
		return x
	}
	return c.unit(c.out.Discard(x.expr))
}

func (c *checker) ifExpr(e *ast.If, w want) operand {
	if w.use == asValue && w.strict && w.typ.is(unitClass) {
		return c.asUnit(c.ifExpr(e, statement), w)
	}
	test, yes, no := c.condition(e.Cond)
	o := newBranchResults()
	if e.Else != nil {
		choice := lower.If(at(e), test, c.branch(&o, e.Then, yes, w), c.branch(&o, e.Else, no, w))
		return c.joinBranches(&o, choice, w)
	}
	choice := lower.If(at(e), test, c.branch(&o, e.Then, yes, statement), nil)
	o.flow = c.merge(o.flow, no)
	x := c.asUnit(c.joinBranches(&o, choice, statement), w)
	if takesUnit := w.typ != nil && (w.typ.hasInvalid || w.strict && w.typ.prim == anyClass); w.use == asValue && !takesUnit {
		c.errorf(diag.Span{Start: e.Start, End: e.Start + 2}, diag.MissingBranch, "this if gives a value, so it needs an else").Hintf("add else and a value")
		return bad
	}
	return x
}

func (c *checker) try(e *ast.Try, w want) operand {
	if e.Finally != nil {
		c.body.finallies++
	}
	anywhere := c.forgetAssigned(c.flow, e.Span) // what holds wherever an exception interrupts
	o := newBranchResults()
	body, caught := c.branch(&o, e.Body, c.flow, w), c.out.Temporary()
	var catches lower.Branches
	for _, clause := range e.Catches {
		test, handler := c.catch(&o, clause, caught, anywhere, w)
		catches.Add(at(clause.Var.Name), test, handler)
	}
	var finally ir.Expr
	if e.Finally != nil {
		c.body.finallies--
		c.flow = anywhere
		finally = c.block(e.Finally, statement).expr
		o.flow = c.forgetAssigned(o.flow, e.Finally.Span)
		o.flow.dead = o.flow.dead || c.flow.dead
	}
	return c.joinBranches(&o, lower.Try(at(e), body, caught, catches, finally), w)
}

func (c *checker) catch(o *branchResults, clause ast.Catch, caught *ir.Var, from flow, w want) (test, handler ir.Expr) {
	t := c.standardClass("Exception").self
	if written := clause.Var.Type; written != nil {
		t = c.resolveType(written)
		if !c.fits(t, c.standardClass("Throwable").self) {
			c.errorf(written, diag.TypeMismatch, "%s is not an exception, so it cannot be caught", t).Hintf("catch Exception")
			t = invalid
		}
	}
	outer := c.scope
	c.scope = c.mem.childScope(outer)
	v := c.declareLocal(clause.Var.Name, t, false)
	handler = c.out.After([]ir.Expr{c.out.Declare(0, v.storage, caught)}, c.branch(o, clause.Body, from, w))
	c.scope = outer
	return c.isExpr(caught, t, clause.Var.Name), handler
}

// leave returns a jump to a label of target. finallies is how many try blocks with a finally were open at the label. The
// jump unwinds if it crosses a lambda or a finally.
func (c *checker) leave(label *ir.Label, target *body, finallies int, result ir.Expr, where ast.Node) operand {
	unwinds := target != c.body || target.finallies > finallies
	return operand{expr: c.out.Leave(at(where), label, result, unwinds), typ: c.std.nothing}
}

func (c *checker) returnExpr(e *ast.Return) operand {
	target := c.returnTarget(e)
	if target == nil {
		if e.Value != nil {
			c.check(e.Value, want{typ: invalid})
		}
		return operand{expr: lower.Unit, typ: c.std.nothing}
	}
	x := c.unit(lower.Unit)
	switch result := target.result; {
	case e.Value != nil && result != nil && result.is(unitClass) && !target.isLambda:
		x = c.expr(e.Value)
		if !c.fits(x.typ, result) {
			c.errorf(e.Value, diag.TypeMismatch, "%s returns nothing, but this is %s", target.name, x.typ).
				Hintf("declare its result, as in fun %s(…): %s", target.name, x.typ)
			target.result, target.fn.result = invalid, invalid
		}
	case e.Value != nil && result != nil && result.is(unitClass):
		x = c.after([]ir.Expr{c.expr(e.Value).expr}, x)
	case e.Value != nil && result != nil:
		x = c.exprAs(e.Value, result)
	case e.Value != nil:
		x = c.check(e.Value, want{typ: target.preferred})
	case result != nil && !c.fits(x.typ, result):
		c.errorf(e, diag.TypeMismatch, "this return needs a value, of type %s", result)
	}
	target.returned = c.join(target.returned, x.typ)
	return c.leave(target.label, target, 0, x.expr, e)
}

func (c *checker) returnTarget(e *ast.Return) *body {
	for b := c.body; b != nil; b = b.parent {
		switch {
		case b.noReturn:
			c.errorf(e, diag.Misplaced, "there is no function to return from here")
			return nil
		case e.Label == "" && (!b.nonLocalReturn || !b.isArgument), e.Label != "" && e.Label == b.name:
			return b // a lambda that is not an argument may outlive its function, so return leaves the lambda
		case !b.isLambda:
			if !c.isInFailedCall() {
				c.errorf(e, diag.UnknownName, "there is no lambda or function called %s around this return", e.Label).Hint = c.returnHint()
			}
			return nil
		}
	}
	return nil
}

func (c *checker) returnHint() string {
	if c.body.isLambda && c.body.name != "" {
		return "write return@" + c.body.name
	}
	return "write return"
}

// isInFailedCall reports whether the current lambda is an argument of a call that has a mistake.
func (r *resolver) isInFailedCall() bool {
	for b := r.body; b != nil; b = b.parent {
		if b.inFailedCall {
			return true
		}
	}
	return false
}

func (c *checker) jump(e *ast.Jump) operand {
	for b := c.body; b != nil; b = b.parent {
		for _, l := range slices.Backward(b.loops) {
			if e.Label != "" && e.Label != l.label {
				continue
			}
			if e.Continue {
				l.atContinue = c.merge(l.atContinue, c.flow)
				return c.leave(&l.labels.Continue, b, l.finallies, lower.Unit, e)
			}
			if b != c.body {
				c.flow = flow{unset: l.entry.unset}
			}
			l.atBreak = c.merge(l.atBreak, c.flow)
			return c.leave(&l.labels.Break, b, l.finallies, lower.Unit, e)
		}
		if !b.isLambda || !b.isArgument && !b.inFailedCall {
			break
		}
	}
	d := c.errorf(e, diag.Misplaced, "there is no loop for %s here", c.text(e))
	if c.body.isLambda {
		d.Hint = c.returnHint() + " to skip an element, or use a for loop"
	}
	return operand{expr: lower.Unit, typ: c.std.nothing}
}
