package types

import (
	"math"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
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
		return c.logic(e.Op == ast.And, c.exprAs(e.X, c.std.boolean), func() operand { return c.exprAs(e.Y, c.std.boolean) })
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
	prim := c.mem.prims.Put(ir.Prim{At: at(e.OpSpan), Op: bytecode.AddInt + bytecode.Op(e.Op-ast.Add), X: x.expr, Y: y.expr})
	switch {
	case y.typ.isVague() || y.typ.is(nothingClass):
		return c.after([]ir.Expr{x.expr}, y)
	case x.typ.isInteger() && y.typ.isInteger():
		return operand{expr: fold(prim), typ: c.join(x.typ, y.typ)}
	case x.typ.isNumber() && y.typ.isNumber():
		prim.Op = bytecode.AddFloat + bytecode.Op(e.Op-ast.Add)
		prim.X, prim.Y = c.convert(x, c.std.double, e).expr, c.convert(y, c.std.double, e).expr
		return operand{expr: prim, typ: c.std.double}
	case x.typ.is(charClass) && y.typ.isInteger() && e.Op <= ast.Sub:
		return operand{expr: &ir.Prim{At: prim.At, Op: bytecode.IntToChar, X: prim}, typ: c.std.char}
	case x.typ.is(charClass) && y.typ.is(charClass) && e.Op == ast.Sub:
		return operand{expr: prim, typ: c.std.integer}
	case x.typ.is(charClass) && y.typ.is(stringClass) && e.Op == ast.Add:
		return operand{expr: &ir.Template{At: prim.At, Parts: []ir.Expr{x.expr, y.expr}}, typ: c.std.text}
	}
	return c.callOperator(x, e.X, operatorNames[e.Op], e, w, known(y, e.Y))
}

// fold works out a sum, difference or product of small constants.
func fold(e *ir.Prim) ir.Expr {
	x, xIsConst := e.X.(*ir.Const)
	y, yIsConst := e.Y.(*ir.Const)
	if !xIsConst || !yIsConst {
		return e
	}
	switch a, b := x.Value.Int(), y.Value.Int(); {
	case a != int64(int32(a)) || b != int64(int32(b)):
	case e.Op == bytecode.AddInt:
		return constant(value.OfInt(a + b))
	case e.Op == bytecode.SubInt:
		return constant(value.OfInt(a - b))
	case e.Op == bytecode.MulInt:
		return constant(value.OfInt(a * b))
	}
	return e
}

// requireValue reports an operand that may be null, and goes on as if it could not.
func (c *checker) requireValue(x operand, written ast.Expr) operand {
	x = c.trusted(x, written)
	if x.typ.nullable {
		c.maybeNull(x, written, nil)
		x.typ = x.typ.nonNull()
	}
	return x
}

func (c *checker) concatenate(x operand, e *ast.Binary) operand {
	joined := &ir.Template{At: at(e.OpSpan), Parts: []ir.Expr{x.expr}}
	if x.more() != nil && x.more().joined == x.expr {
		joined = x.more().joined
	}
	joined.Parts = append(joined.Parts, textNow(c.expr(e.Y), e.Y))
	return operand{expr: joined, typ: c.std.text, notes: c.noteMore(extra{joined: joined})}
}

func (c *checker) unary(e *ast.Unary, w want) operand {
	switch e.Op {
	case ast.Increment, ast.Decrement:
		return c.increment(e, w)
	case ast.NotNull:
		x := c.check(e.X, want{})
		c.flow = c.flow.with(c.notNull(x)...)
		return operand{expr: &ir.NotNull{At: ir.At(e.End - 1), X: x.expr, Text: c.text(e.X)}, typ: c.definite(x.typ), notes: c.note(x.path(), nil)}
	}
	x := c.check(e.X, w.hint())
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
	k, isConst := x.expr.(*ir.Const)
	switch {
	case x.typ.isInteger() && isConst && k.Value.Int() != math.MinInt64:
		return operand{expr: constant(value.OfInt(-k.Value.Int())), typ: x.typ}
	case x.typ.isInteger():
		return operand{expr: &ir.Prim{At: at(e), Op: bytecode.MulInt, X: x.expr, Y: constant(value.OfInt(-1))}, typ: x.typ}
	case isConst && x.typ.is(doubleClass):
		return operand{expr: constant(value.OfFloat(-k.Value.Float())), typ: x.typ}
	}
	return operand{expr: &ir.Prim{At: at(e), Op: bytecode.NegFloat, X: c.convert(x, c.std.double, e).expr}, typ: c.std.double}
}

func (c *checker) negate(x operand) operand {
	if x.more() == nil || !x.more().branches {
		return operand{expr: &ir.Not{X: x.expr}, typ: c.std.boolean}
	}
	return operand{expr: &ir.Not{X: x.expr}, typ: c.std.boolean, notes: c.noteMore(extra{branches: true, yes: x.more().no, no: x.more().yes})}
}

// logic checks x && right() or x || right(), with the smart casts of x in force on the right.
func (c *checker) logic(isAnd bool, x operand, right func() operand) operand {
	yes, no := c.outcomes(x)
	c.flow = no
	if isAnd {
		c.flow = yes
	}
	y := right()
	e := &ir.Logic{IsAnd: isAnd, X: x.expr, Y: y.expr}
	alsoYes, alsoNo := c.outcomes(y)
	if isAnd {
		return c.test(e, alsoYes, c.merge(no, alsoNo))
	}
	return c.test(e, c.merge(yes, alsoYes), alsoNo)
}

func (c *checker) elvis(e *ast.Binary, w want) operand {
	var hint want
	if w.typ != nil {
		hint.typ = w.typ.orNull()
	}
	var setUp []ir.Expr
	x := c.check(e.X, hint)
	present := c.flow.with(c.notNull(x)...)
	x = hold(x, &setUp)
	left := operand{expr: x.expr, typ: c.definite(x.typ)}
	w.use = min(w.use, perhaps)
	if w.typ == nil {
		w.typ = left.typ
	} else if w.strict {
		left = c.coerce(left, w.typ, e.X)
	}
	y := c.check(e.Y, w)
	c.flow = c.merge(present, c.flow)
	choice := &ir.If{At: at(e), Cond: &ir.Not{X: &ir.IsNull{X: x.expr}}, Then: left.expr, Else: y.expr}
	return c.after(setUp, operand{expr: choice, typ: c.join(left.typ, y.typ)})
}

func (c *checker) infix(e *ast.InfixCall, w want) operand {
	x := c.expr(e.X)
	if name := e.Name.Text; (name == "and" || name == "or") && x.typ.is(boolClass) {
		return c.logic(name == "and", x, func() operand { return c.exprAs(e.Y, c.std.boolean) })
	}
	site := &callSite{span: e.Span, name: e.Name, want: w.typ, member: &ast.Member{Span: e.Span, X: e.X, Name: e.Name}}
	site.args = []argument{{Arg: ast.Arg{Value: e.Y}}}
	return c.callOn(x, site)
}

// wordedParser groups an expression that mixes `and` and `or` with comparisons. Between integers
// the words are Kotlin's bit operations, which bind tightly; otherwise they are && and ||.
type wordedParser struct {
	*checker
	*ast.Worded
	next  int      // the index of the next term
	ahead *operand // that term, if it has been checked
}

func (c *checker) worded(e *ast.Worded) operand {
	return (&wordedParser{checker: c, Worded: e}).chain(ast.Or)
}

func (p *wordedParser) op() ast.Op {
	if p.next > len(p.Ops) {
		return ast.NoOp
	}
	return p.Ops[p.next-1]
}

func (p *wordedParser) chain(word ast.Op) operand {
	link := p.compare
	if word == ast.Or {
		link = func() operand { return p.chain(ast.And) }
	}
	x := link()
	for p.op() == word {
		x = p.logic(word == ast.And, p.coerce(x, p.std.boolean, p.Worded), func() operand { return p.coerce(link(), p.std.boolean, p.Worded) })
	}
	return x
}

func (p *wordedParser) compare() operand {
	first := p.Terms[p.next]
	x := p.bits(false)
	for op := p.op(); op != ast.NoOp && op != ast.And && op != ast.Or; op = p.op() {
		second, span := p.Terms[p.next], p.OpSpans[p.next-1]
		x = p.comparison(x, &ast.Binary{Span: first.Pos().To(second.Pos()), Op: op, OpSpan: span, X: first, Y: known(p.bits(true), second)})
	}
	return x
}

func (p *wordedParser) peek() operand {
	if p.ahead == nil {
		x := p.expr(p.Terms[p.next])
		p.ahead = &x
	}
	return *p.ahead
}

func (p *wordedParser) take() operand {
	x := p.peek()
	p.next, p.ahead = p.next+1, nil
	return x
}

func (p *wordedParser) bits(afterComparison bool) operand {
	first := p.Terms[p.next]
	x := p.take()
	for op := p.op(); (op == ast.And || op == ast.Or) && x.typ.isInteger(); op = p.op() {
		if afterComparison && (p.comparesLater() || !p.peek().typ.isInteger()) {
			break
		}
		name, second := ast.Name{Span: p.OpSpans[p.next-1], Text: map[ast.Op]string{ast.And: "and", ast.Or: "or"}[op]}, p.Terms[p.next]
		x = p.infix(&ast.InfixCall{Span: first.Pos().To(second.Pos()), Name: name, X: known(x, first), Y: known(p.take(), second)}, want{})
	}
	return x
}

func (p *wordedParser) comparesLater() bool {
	for _, op := range p.Ops[p.next:] {
		if op != ast.And && op != ast.Or {
			return true
		}
	}
	return false
}
