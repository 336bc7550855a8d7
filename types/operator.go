package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// operatorNames are the functions that operators stand for on other types than numbers.
var operatorNames = [...]string{
	ast.Add: "plus", ast.Sub: "minus", ast.Mul: "times", ast.Div: "div", ast.Rem: "rem",
	ast.RangeTo: "rangeTo", ast.RangeUntil: "rangeUntil",
	ast.Not: "not", ast.Negate: "unaryMinus", ast.Plus: "unaryPlus", ast.Increment: "inc", ast.Decrement: "dec",
}

func (c *checker) binary(e *ast.Binary, w want) operand {
	switch e.Op {
	case ast.And, ast.Or:
		return c.logic(e.Op, c.exprAs(e.X, c.std.boolean), func() operand { return c.exprAs(e.Y, c.std.boolean) })
	case ast.Elvis:
		return c.elvis(e, w)
	case ast.Within, ast.Outside:
		return c.membership(c.expr(e.X), e)
	case ast.RangeTo, ast.RangeUntil:
		return c.callOperator(c.expr(e.X), e.X, operatorNames[e.Op], e, w, e.Y)
	case ast.Add, ast.Sub, ast.Mul, ast.Div, ast.Rem:
		return c.arithmetic(c.expr(e.X), e, w)
	}
	return c.comparison(c.expr(e.X), e)
}

// arithmetic checks x op e.Y, where x is e.X.
func (c *checker) arithmetic(x operand, e *ast.Binary, w want) operand {
	if e.Op == ast.Add && x.typ.prim == stringClass {
		return c.concatenate(x, e)
	}
	if plain := x.typ.nonNull(); !plain.isNumber() && !plain.is(charClass) {
		return c.callOperator(x, e.X, operatorNames[e.Op], e, w, e.Y)
	}
	y := c.expr(e.Y)
	if y.typ.nonNull().isNumber() {
		x, y = c.requireValue(x, e.X), c.requireValue(y, e.Y)
	}
	if y.typ.isUnresolved() || y.typ.is(nothingClass) {
		return c.after([]ir.Expr{x.expr}, y)
	}
	if t := c.arithmeticType(e.Op, x.typ, y.typ); t != nil {
		return operand{expr: c.out.Arithmetic(at(e.OpSpan), e.Op, x.lowered(), y.lowered()), typ: t}
	}
	return c.callOperator(x, e.X, operatorNames[e.Op], e, w, prechecked(y, e.Y))
}

// arithmeticType returns the type of x op y if the language itself defines that, or else nil.
func (c *checker) arithmeticType(op ast.Op, x, y *typ) *typ {
	switch {
	case x.isInteger() && y.isInteger():
		return c.join(x, y)
	case x.isNumber() && y.isNumber():
		return c.std.double
	case !x.is(charClass):
		return nil
	case y.isInteger() && (op == ast.Add || op == ast.Sub):
		return c.std.char
	case y.is(charClass) && op == ast.Sub:
		return c.std.integer
	case y.is(stringClass) && op == ast.Add:
		return c.std.text
	}
	return nil
}

// requireValue reports an operand that may be null, and goes on as if it could not.
func (c *checker) requireValue(x operand, written ast.Expr) operand {
	x = c.assertPlatformNotNull(x, written)
	if x.typ.nullable {
		c.maybeNull(x, written, nil)
		x.typ = x.typ.nonNull()
	}
	return x
}

func (c *checker) concatenate(x operand, e *ast.Binary) operand {
	joined := x.expr
	if x.extra() == nil || x.extra().joined != joined {
		joined = c.out.Text(at(e.OpSpan), x.expr)
	}
	lower.AppendText(joined, c.eagerText(c.expr(e.Y), e.Y))
	return operand{expr: joined, typ: c.std.text, info: c.mem.newExtra(operandExtra{joined: joined})}
}

func (c *checker) unary(e *ast.Unary, w want) operand {
	switch e.Op {
	case ast.Increment, ast.Decrement:
		return c.increment(e, w)
	case ast.NotNull:
		x := c.check(e.X, want{})
		c.flow = c.flow.with(c.notNull(x)...)
		return operand{expr: lower.NotNull(ir.At(e.End-1), x.expr, c.text(e.X)), typ: c.definitelyNonNull(x.typ), info: c.mem.newInfo(x.path(), nil)}
	}
	x := c.check(e.X, w.asPreference())
	if plain := x.typ.nonNull(); plain.isNumber() || plain.is(boolClass) {
		x = c.requireValue(x, e.X)
	}
	switch {
	case e.Op == ast.Not && x.typ.is(boolClass):
		return c.negate(x)
	case e.Op == ast.Not || !x.typ.isNumber():
		return c.callOperator(x, e.X, operatorNames[e.Op], e, w)
	case e.Op == ast.Plus:
		return operand{expr: x.expr, typ: x.typ}
	}
	result := x.typ
	if result.prim == mixedClass {
		result = c.std.double
	}
	return operand{expr: lower.Minus(at(e), x.lowered()), typ: result}
}

func (c *checker) negate(x operand) operand {
	if x.extra() == nil || !x.extra().branches {
		return operand{expr: lower.Not(x.expr), typ: c.std.boolean}
	}
	return operand{expr: lower.Not(x.expr), typ: c.std.boolean, info: c.mem.newExtra(operandExtra{branches: true, yes: x.extra().no, no: x.extra().yes})}
}

// logic checks x && right() or x || right(), with the smart casts of x in force on the right.
func (c *checker) logic(op ast.Op, x operand, right func() operand) operand {
	yes, no := c.outcomes(x)
	c.flow = no
	if op == ast.And {
		c.flow = yes
	}
	y := right()
	e := lower.Logic(op, x.expr, y.expr)
	alsoYes, alsoNo := c.outcomes(y)
	if op == ast.And {
		return c.test(e, alsoYes, c.merge(no, alsoNo))
	}
	return c.test(e, c.merge(yes, alsoYes), alsoNo)
}

func (c *checker) elvis(e *ast.Binary, w want) operand {
	var preferred want
	if w.typ != nil {
		preferred.typ = w.typ.orNull()
	}
	var setUp []ir.Expr
	x := c.check(e.X, preferred)
	present := c.flow.with(c.notNull(x)...)
	x = c.evalOnce(x, &setUp)
	left := operand{expr: x.expr, typ: c.definitelyNonNull(x.typ)}
	w.use = min(w.use, valueIfAny)
	if w.typ == nil {
		w.typ = left.typ
	} else if w.strict && left.typ.isJSON() { // so that a hint names the accessor which allows null
		left.typ = c.coerce(left, preferred.typ, e.X).typ
	} else if w.strict {
		left = c.coerce(left, w.typ, e.X)
	}
	y := c.check(e.Y, w)
	c.flow = c.merge(present, c.flow)
	choice := lower.IfNotNull(at(e), x.expr, left.expr, y.expr)
	return c.after(setUp, operand{expr: choice, typ: c.join(left.typ, y.typ)})
}
