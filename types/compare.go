package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// comparison checks an equality or ordering of x, which is e.X, and e.Y.
func (c *checker) comparison(x operand, e *ast.Binary) operand {
	switch e.Op {
	case ast.Equal, ast.Same:
		return c.equality(x, c.check(e.Y, want{typ: x.typ}), e)
	case ast.NotEqual, ast.NotSame:
		return c.negate(c.equality(x, c.check(e.Y, want{typ: x.typ}), e))
	}
	test := &ir.Compare{At: at(e.OpSpan), Op: bytecode.JumpLtInt, Swapped: e.Op == ast.Greater || e.Op == ast.GreaterEqual}
	if e.Op == ast.LessEqual || e.Op == ast.GreaterEqual {
		test.Op = bytecode.JumpLeInt
	}
	result, right := operand{expr: test, typ: c.std.boolean}, e.Y
	if plain := x.typ.nonNull(); plain.isNumber() || plain.is(charClass) || plain.is(stringClass) {
		y := c.expr(e.Y)
		x, y = c.requireValue(x, e.X), c.requireValue(y, e.Y)
		test.X, test.Y = x.expr, y.expr
		switch {
		case y.typ.isVague(), isCounting(x.typ) && isCounting(y.typ):
			return result
		case x.typ.isNumber() && y.typ.isNumber():
			test.Op += bytecode.JumpLtFloat - bytecode.JumpLtInt
			test.X, test.Y = c.convert(x, c.std.double, e).expr, c.convert(y, c.std.double, e).expr
			return result
		case x.typ.is(stringClass) && y.typ.is(stringClass):
			test.X, test.Y = &ir.Prim{At: test.At, Op: bytecode.Compare, X: x.expr, Y: y.expr}, constant(value.OfInt(0))
			return result
		case y.typ.prim != notPrimitive || y.typ.kind == classKind && !c.declaresOwn("compareTo"):
			c.incomparable(x, y, e)
			return result
		}
		right = known(y, e.Y)
	}
	order := c.callOperator(x, e.X, "compareTo", e, want{}, right)
	test.X, test.Y = c.coerce(order, c.std.integer, e).expr, constant(value.OfInt(0))
	return result
}

func (c *checker) declaresOwn(name string) bool {
	return c.lookupTop(ast.Name{Text: name}, func(*named) bool { return true }) != nil || c.hasReceiver()
}

func isCounting(t *typ) bool { return t.isInteger() || t.is(charClass) }

func (c *checker) equality(x, y operand, e *ast.Binary) operand {
	if x.typ.isNull() && x.expr == ir.Expr(nullValue) {
		x, y = y, x
	}
	if y.expr == ir.Expr(nullValue) {
		return c.test(&ir.IsNull{X: x.expr}, c.flow, c.flow.with(c.notNull(x)...))
	}
	if y.typ.broken { // it may have been meant to be null
		c.flow = c.flow.with(c.notNull(x)...)
	}
	test := &ir.Compare{At: at(e.OpSpan), Op: bytecode.JumpEqual, X: x.expr, Y: y.expr}
	a, b := x.typ.nonNull(), y.typ.nonNull()
	switch definite := !x.typ.nullable && !y.typ.nullable; {
	case definite && (isCounting(a) && isCounting(b) || a.is(boolClass) && b.is(boolClass)):
		test.Op = bytecode.JumpEqInt
	case a.isNumber() && b.isNumber() && (!a.isInteger() || !b.isInteger()):
		test.X, test.Y = c.convert(x, c.std.double.orNull(), e).expr, c.convert(y, c.std.double.orNull(), e).expr
		if definite {
			test.Op = bytecode.JumpEqFloat
		}
	case !c.overlaps(a, b):
		c.incomparable(x, y, e)
	case (e.Op == ast.Same || e.Op == ast.NotSame) && a.prim != stringClass,
		a.isInteger() || a.is(charClass) || a.is(boolClass) || a.kind == classKind && a.class.mods.Has(ast.Enum):
		test.Op = bytecode.JumpSame
	}
	var facts []fact
	if !y.typ.mayBeNull() {
		facts = c.notNull(x)
	} else if !x.typ.mayBeNull() {
		facts = c.notNull(y)
	}
	if len(facts) == 0 {
		return operand{expr: test, typ: c.std.boolean}
	}
	return c.test(test, c.flow.with(facts...), c.flow)
}

// membership checks x in e.Y and x !in e.Y. A range that is written out becomes two comparisons.
func (c *checker) membership(x operand, e *ast.Binary) operand {
	var setUp []ir.Expr
	x = hold(x, &setUp)
	var found operand
	if r, container := c.rangeForMembership(e.Y, x.typ); r == nil {
		found = c.callOperator(container, e.Y, "contains", e, want{}, known(x, e.X))
		found = c.coerce(found, c.std.boolean, e)
	} else {
		first, limit := hold(r.first, &setUp), hold(r.limit, &setUp)
		above, below := ast.GreaterEqual, ast.LessEqual
		if r.flags&bytecode.RangeOpen != 0 {
			below = ast.Less
		}
		against := func(op ast.Op, bound operand) ir.Expr {
			return c.comparison(x, &ast.Binary{Span: e.Span, Op: op, OpSpan: e.OpSpan, X: e.X, Y: known(bound, e.Y)}).expr
		}
		found = operand{expr: &ir.Logic{IsAnd: true, X: against(above, first), Y: against(below, limit)}, typ: c.std.boolean}
	}
	found.notes = nil
	if e.Op == ast.Outside {
		found = c.negate(found)
	}
	return c.after(setUp, found)
}

// testedType resolves the type after `is` or `as`. Type arguments that are left out are taken from the subject's.
func (c *checker) testedType(written *ast.Type, subject *typ) *typ {
	t := c.fill(c.resolveLoosely(written, true), subject)
	if !t.partial {
		return t
	}
	args := slices.Clone(t.args)
	for i, arg := range args {
		if arg.partial {
			args[i] = c.std.any.orNull().loosened()
		}
	}
	return t.withArgs(args)
}

func (c *checker) typeTest(x operand, written *ast.Type, negated bool, where ast.Node) operand {
	t := c.testedType(written, x.typ)
	test := c.test(c.isExpr(x.expr, t, where), c.flow.with(c.isA(x, t)...), c.flow)
	if negated {
		return c.negate(test)
	}
	return test
}

func (c *checker) isExpr(e ir.Expr, t *typ, where ast.Node) ir.Expr {
	var target ir.Expr = constant(value.OfNative(t.runtime()))
	if t.kind == paramKind {
		target = c.reify(t, where)
	}
	return &ir.Compare{At: at(where), Op: bytecode.JumpIs, X: e, Y: target}
}

func (c *checker) cast(e *ast.As) operand {
	x := c.expr(e.X)
	t := c.testedType(e.Type, x.typ)
	erased := t.kind == paramKind && t.param.reified == nil
	if from, to := x.typ.nonNull(), t.nonNull(); !e.Safe && from.isNumber() && to.isNumber() && from.prim != mixedClass && from.isInteger() != to.isInteger() {
		c.errorf(e, diag.TypeMismatch, "%s can never be cast to %s", from, to).Hintf("write .to%s()", to)
	}
	switch {
	case erased && e.Safe:
		return operand{expr: x.expr, typ: t.orNull()}
	case e.Safe:
		var setUp []ir.Expr
		facts := c.isA(x, t.nonNull())
		x = hold(x, &setUp)
		choice := &ir.If{At: at(e), Cond: c.isExpr(x.expr, t, e), Then: x.expr, Else: nullValue}
		return c.after(setUp, operand{expr: choice, typ: t.orNull(), notes: c.noteMore(extra{ifNotNull: facts})})
	case erased:
		return operand{expr: x.expr, typ: t}
	}
	c.flow = c.flow.with(c.isA(x, t)...)
	check := &ir.Check{At: at(e.Type), X: x.expr, Type: t.runtime()}
	if t.kind == paramKind {
		check.Reified = c.reify(t, e)
	}
	return operand{expr: check, typ: t}
}
