package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// comparison checks an equality or ordering of x, which is e.X, and e.Y.
func (c *checker) comparison(x operand, e *ast.Binary) operand {
	switch e.Op {
	case ast.Equal, ast.Same:
		return c.equality(x, c.check(e.Y, want{typ: x.typ}), e)
	case ast.NotEqual, ast.NotSame:
		return c.negate(c.equality(x, c.check(e.Y, want{typ: x.typ}), e))
	}
	right := e.Y
	if plain := x.typ.nonNull(); plain.isNumber() || plain.is(charClass) || plain.is(stringClass) {
		y := c.expr(e.Y)
		x, y = c.requireValue(x, e.X), c.requireValue(y, e.Y)
		switch {
		case y.typ.isUnresolved(): // whatever it turns out to be, it is compared as an integer
			test := lower.Order(at(e.OpSpan), e.Op, lower.Operand{Expr: x.expr, Kind: lower.Integer}, lower.Operand{Expr: y.expr, Kind: lower.Integer})
			return c.boolean(test)
		case isIntegerOrChar(x.typ) && isIntegerOrChar(y.typ), x.typ.isNumber() && y.typ.isNumber(), x.typ.is(stringClass) && y.typ.is(stringClass):
			return c.boolean(lower.Order(at(e.OpSpan), e.Op, x.lowered(), y.lowered()))
		case y.typ.isJSON():
			var setUp []ir.Expr
			x = c.evalOnce(x, &setUp)
			sign := c.callOperator(y, e.Y, "compareTo", e, want{}, prechecked(x, e.X))
			mirrored := lower.Order(at(e.OpSpan), e.Op, lower.Operand{Expr: lower.Int(0), Kind: lower.Integer}, sign.lowered())
			return c.after(setUp, c.boolean(mirrored))
		case y.typ.prim != notPrimitive || y.typ.kind == classKind && !c.declaresOwn("compareTo"):
			c.incomparable(x, y, e)
			return c.boolean(lower.Not(x.expr)) // never compiled, but still a Boolean
		}
		right = prechecked(y, e.Y)
	}
	sign := c.coerce(c.callOperator(x, e.X, "compareTo", e, want{}, right), c.std.integer, e)
	return c.boolean(lower.OrderBySign(at(e.OpSpan), e.Op, sign.expr))
}

// declaresOwn reports whether the script or an import may have an extension of a name in scope.
func (c *checker) declaresOwn(name string) bool {
	return c.lookupTop(ast.Name{Text: name}, func(*nameEntry) bool { return true }) != nil || c.hasReceiver()
}

func isIntegerOrChar(t *typ) bool { return t.isInteger() || t.is(charClass) }

func (c *checker) equality(x, y operand, e *ast.Binary) operand {
	if x.typ.isNull() && x.expr == lower.Null {
		x, y = y, x
	}
	if y.expr == lower.Null {
		return c.test(lower.IsNull(x.expr), c.flow, c.flow.with(c.notNull(x)...))
	}
	if y.typ.hasInvalid { // it may have been meant to be null
		c.flow = c.flow.with(c.notNull(x)...)
	}
	bothIntegerOrChar := isIntegerOrChar(x.typ) && isIntegerOrChar(y.typ) // a Char may be compared with an Int
	if a, b := x.typ.nonNull(), y.typ.nonNull(); !bothIntegerOrChar && a != b && !c.overlaps(a, b) {
		c.incomparable(x, y, e)
	}
	test := lower.Equal(at(e.OpSpan), x.lowered(), y.lowered(), e.Op == ast.Same || e.Op == ast.NotSame)
	var facts []fact
	if showsNotNull(y.typ, x.typ) {
		facts = c.notNull(x)
	} else if showsNotNull(x.typ, y.typ) {
		facts = c.notNull(y)
	}
	if len(facts) == 0 {
		return c.boolean(test)
	}
	return c.test(test, c.flow.with(facts...), c.flow)
}

// showsNotNull reports whether being equal to a known shows that an other is not null. A Json may equal null.
func showsNotNull(known, other *typ) bool {
	return !known.mayBeNull() && (!known.isJSON() || !other.mayEqualJSON())
}

// membership checks x in e.Y and x !in e.Y. A range that is written out becomes two comparisons.
func (c *checker) membership(x operand, e *ast.Binary) operand {
	var setUp []ir.Expr
	x = c.evalOnce(x, &setUp)
	var found operand
	if r, container := c.rangeForMembership(e.Y, x.typ); r == nil {
		found = c.callOperator(container, e.Y, "contains", e, want{}, prechecked(x, e.X))
		found = c.coerce(found, c.std.boolean, e)
	} else {
		first, limit := c.evalOnce(r.first, &setUp), c.evalOnce(r.limit, &setUp)
		above, below := ast.GreaterEqual, ast.LessEqual
		if r.kind == lower.Until {
			below = ast.Less
		}
		against := func(op ast.Op, bound operand) ir.Expr {
			return c.comparison(x, &ast.Binary{Span: e.Span, Op: op, OpSpan: e.OpSpan, X: e.X, Y: prechecked(bound, e.Y)}).expr
		}
		found = c.boolean(lower.Logic(ast.And, against(above, first), against(below, limit)))
	}
	found.info = nil
	if e.Op == ast.Outside {
		found = c.negate(found)
	}
	return c.after(setUp, found)
}

// testedType resolves the type after `is` or `as`. Type arguments that are left out are taken from the subject's.
func (c *checker) testedType(written *ast.Type, subject *typ) *typ {
	t := c.fillUnknown(c.resolveTypeOrBare(written, true), subject)
	if !t.hasUnknown {
		return t
	}
	args := slices.Clone(t.args)
	for i, arg := range args {
		if arg.hasUnknown {
			args[i] = c.std.any.orNull().asProjection()
		}
	}
	return t.withArgs(args)
}

func (c *checker) typeTest(x operand, written *ast.Type, negated bool, where ast.Node) operand {
	t := c.testedType(written, x.typ)
	test := c.test(c.isOperand(x, t, where), c.flow.with(c.isA(x, t)...), c.flow)
	if negated {
		return c.negate(test)
	}
	return test
}

func (c *checker) isOperand(x operand, t *typ, where ast.Node) ir.Expr {
	switch {
	case castsJSON(x.typ, t):
		return c.castJSON("jsonIs", x.expr, c.reify(t, where), where.Pos())
	case x.typ.wasJSON() && t.isJSON():
		x = c.backToJSON(x, where)
	}
	return c.isExpr(x.expr, t, where)
}

func (c *checker) isExpr(e ir.Expr, t *typ, where ast.Node) ir.Expr {
	if t.kind == paramKind {
		return lower.Is(at(where), e, c.reify(t, where))
	}
	return lower.Is(at(where), e, lower.TypeValue(t.runtime(), nil))
}

func (c *checker) cast(e *ast.As) operand {
	x := c.expr(e.X)
	t := c.testedType(e.Type, x.typ)
	erased := t.kind == paramKind && t.param.reified == nil
	if from, to := x.typ.nonNull(), t.nonNull(); !e.Safe && from.isNumber() && to.isNumber() && from.prim != mixedClass && from.isInteger() != to.isInteger() {
		c.errorf(e, diag.TypeMismatch, "%s can never be cast to %s", from, to).Hintf("write .to%s()", to)
	}
	if x.typ.wasJSON() && t.isJSON() {
		x = c.backToJSON(x, e.X)
	}
	switch {
	case castsJSON(x.typ, t) && e.Safe:
		extra := operandExtra{ifNotNull: c.isA(x, t.nonNull())}
		return operand{expr: c.castJSON("jsonAsOrNull", x.expr, c.reify(t, e), e.Type.Span), typ: t.orNull(), info: c.mem.newExtra(extra)}
	case erased && e.Safe:
		return operand{expr: x.expr, typ: t.orNull()}
	case e.Safe:
		var setUp []ir.Expr
		facts := c.isA(x, t.nonNull())
		x = c.evalOnce(x, &setUp)
		choice := lower.If(at(e), c.isExpr(x.expr, t, e), x.expr, lower.Null)
		return c.after(setUp, operand{expr: choice, typ: t.orNull(), info: c.mem.newExtra(operandExtra{ifNotNull: facts})})
	case erased:
		return operand{expr: x.expr, typ: t}
	}
	c.flow = c.flow.with(c.isA(x, t)...)
	if castsJSON(x.typ, t) {
		return operand{expr: c.castJSON("jsonAs", x.expr, c.reify(t, e), e.Type.Span), typ: t}
	}
	if t.kind == paramKind {
		return operand{expr: c.out.GuardReified(at(e.Type), x.expr, t.runtime(), c.reify(t, e)), typ: t}
	}
	return operand{expr: c.out.Guard(at(e.Type), x.expr, t.runtime()), typ: t}
}
