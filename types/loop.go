package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// loop is a loop while its body is being checked.
type loop struct {
	label                    string
	exit, next               ir.Label
	finallies                int
	entry, broken, continued flow
	continues                bool
	outer                    *scope
}

func (c *checker) enterLoop(label string, span diag.Span) *loop {
	c.flow = c.forgetAssigned(c.flow, span)
	l := c.mem.loops.Put(loop{label: label, finallies: c.body.finallies, entry: c.flow, broken: flow{dead: true}, continued: flow{dead: true}, outer: c.scope})
	c.body.loops, c.scope = append(c.body.loops, l), c.childScope(c.scope)
	return l
}

// leaveLoop returns the loop's code. finished is what is known when it ends by itself.
func (c *checker) leaveLoop(l *loop, code ir.Expr, finished flow) ir.Expr {
	c.body.loops, c.scope, c.flow = c.body.loops[:len(c.body.loops)-1], l.outer, c.merge(finished, l.broken)
	return c.labelled(&l.exit, code)
}

func (c *checker) while(e *ast.While) ir.Expr {
	l := c.enterLoop(e.Label, e.Span)
	if e.BodyFirst {
		return c.doWhile(e, l)
	}
	test, yes, no := c.condition(e.Cond)
	c.flow, no.dead = yes, no.dead || isTrue(test)
	turn := c.labelled(&l.next, c.block(e.Body, statement).expr)
	return c.leaveLoop(l, &ir.While{At: at(e), Cond: test, Body: turn}, no)
}

func isTrue(e ir.Expr) bool {
	k, ok := e.(*ir.Const)
	return ok && k.Value.Bool()
}

// doWhile checks the condition in the body's scope.
func (c *checker) doWhile(e *ast.While, l *loop) ir.Expr {
	turn := c.statements(e.Body.Stmts, statement).expr.(*ir.Seq)
	items := turn.Items
	if l.continues {
		items = append(hoistVariables(turn), &ir.Block{Label: &l.next, Body: turn})
	}
	c.flow = c.merge(c.flow, l.continued)
	test, _, no := c.condition(e.Cond)
	no.dead = no.dead || isTrue(test)
	l.exit.Breaks++
	items = append(items, &ir.If{Cond: &ir.Not{X: test}, Then: &ir.Break{At: at(e), Label: &l.exit, Value: unitValue}})
	return c.leaveLoop(l, &ir.While{At: at(e), Cond: constant(value.OfBool(true)), Body: &ir.Seq{Items: items}}, no)
}

// hoistVariables takes the declarations out of a body, so that they outlast a continue that skips them.
func hoistVariables(body *ir.Seq) (declarations []ir.Expr) {
	for i, item := range body.Items {
		if d, ok := item.(*ir.Declare); ok {
			declarations, body.Items[i] = append(declarations, &ir.Declare{Var: d.Var}), unitValue
			d.Var.Mutable, d.Var.Captured = true, true // a cell notices if it was never set
			if d.Value != nil {
				body.Items[i] = &ir.Assign{At: d.At, Var: d.Var, Value: d.Value}
			}
		}
	}
	return declarations
}

// writtenRange is a range that is written out, so it needs no object.
type writtenRange struct {
	first, limit, step operand
	flags              uint16
}

// rangeOrValue checks e as a range of integers if it is one that is written out, or else as a value.
// With bounds, any plain range of numbers or characters will do; without, so will one with a step.
func (c *checker) rangeOrValue(e ast.Expr, bounds bool) (*writtenRange, operand) {
	r := &writtenRange{step: operand{expr: constant(value.OfInt(1))}}
	suits := func(first, limit ast.Expr) bool {
		r.first, r.limit = c.expr(first), c.expr(limit)
		a, b := r.first.typ, r.limit.typ
		return a.isInteger() && b.isInteger() || bounds && (a.isNumber() && b.isNumber() || a.is(charClass) && b.is(charClass))
	}
	switch e := e.(type) {
	case *ast.Paren:
		return c.rangeOrValue(e.X, bounds)
	case *ast.Binary:
		if e.Op != ast.RangeTo && e.Op != ast.RangeUntil {
			break
		}
		r.flags = uint16(e.Op-ast.RangeTo) * bytecode.RangeOpen
		if suits(e.X, e.Y) {
			return r, bad
		}
		return nil, c.expr(&ast.Binary{Span: e.Span, Op: e.Op, OpSpan: e.OpSpan, X: known(r.first, e.X), Y: known(r.limit, e.Y)})
	case *ast.InfixCall:
		if name := e.Name.Text; name == "until" || name == "downTo" && !bounds {
			r.flags = bytecode.RangeOpen
			if name == "downTo" {
				r.flags = bytecode.RangeDown
			}
			if suits(e.X, e.Y) {
				return r, bad
			}
			return nil, c.expr(&ast.InfixCall{Span: e.Span, Name: e.Name, X: known(r.first, e.X), Y: known(r.limit, e.Y)})
		}
		if e.Name.Text == "step" && !bounds && !hasStep(e.X) {
			return c.stepped(e)
		}
	case *ast.Member:
		if e.Name.Text == "indices" && !e.Safe {
			return c.indices(e, r)
		}
	}
	return nil, c.expr(e)
}

func hasStep(e ast.Expr) bool {
	for paren, ok := e.(*ast.Paren); ok; paren, ok = e.(*ast.Paren) {
		e = paren.X
	}
	call, ok := e.(*ast.InfixCall)
	return ok && call.Name.Text == "step"
}

func (c *checker) stepped(e *ast.InfixCall) (*writtenRange, operand) {
	r, x := c.rangeOrValue(e.X, false)
	if r == nil {
		return nil, c.expr(&ast.InfixCall{Span: e.Span, Name: e.Name, X: known(x, e.X), Y: e.Y})
	}
	r.step = c.exprAs(e.Y, c.std.integer)
	return r, bad
}

func (c *checker) indices(e *ast.Member, r *writtenRange) (*writtenRange, operand) {
	x, op := c.expr(e.X), bytecode.Size
	if x.typ.is(stringClass) {
		op = bytecode.Length
	} else if x.typ.mayBeNull() || c.asStandard(x.typ, "List") == nil {
		return nil, c.expr(&ast.Member{Span: e.Span, X: known(x, e.X), Dot: e.Dot, Name: e.Name})
	}
	r.first = operand{expr: constant(value.OfInt(0)), typ: c.std.integer}
	r.limit, r.flags = operand{expr: &ir.Prim{At: at(e), Op: op, X: x.expr}, typ: c.std.integer}, bytecode.RangeOpen
	return r, bad
}

// rangeForMembership is rangeOrValue for x in e, where anything but a number or character needs the object.
func (c *checker) rangeForMembership(e ast.Expr, x *typ) (*writtenRange, operand) {
	if x.isNumber() || x.is(charClass) {
		return c.rangeOrValue(e, true)
	}
	return nil, c.expr(e)
}

func (c *checker) forLoop(e *ast.For) ir.Expr {
	r, over := c.rangeOrValue(e.Over, false)
	l := c.enterLoop(e.Label, e.Body.Span)
	element := new(ir.Var)
	turn := func(items []ir.Expr) ir.Expr {
		return c.labelled(&l.next, c.after(items, c.block(e.Body, statement)).expr)
	}
	if r != nil {
		count := &ir.Count{At: at(e), Var: element, First: r.first.expr, Limit: r.limit.expr, Step: r.step.expr, Flags: r.flags}
		count.Body = turn(c.bindElement(e.Var, element, c.join(r.first.typ, r.limit.typ), false))
		return c.leaveLoop(l, count, l.entry)
	}
	over = c.requireValue(over, e.Over)
	each := &ir.Each{At: at(e), Var: element}
	if entries := c.asStandard(over.typ, "Map"); entries != nil && len(e.Var.Parts) == 2 {
		each.Over, each.Value = over.expr, new(ir.Var)
		each.Body = turn(append(c.bindElement(e.Var.Parts[0], element, entries.args[0], true), c.bindElement(e.Var.Parts[1], each.Value, entries.args[1], true)...))
	} else {
		over, t := c.elements(over, e.Over)
		each.Over, each.Body = over, turn(c.bindElement(e.Var, element, t, true))
	}
	return c.leaveLoop(l, each, l.entry)
}

// bindElement names what a loop puts in storage.
func (c *checker) bindElement(b ast.Binding, storage *ir.Var, t *typ, generic bool) (items []ir.Expr) {
	if guard := c.guarded(storage, t, b.Name.Span); generic && guard != ir.Expr(storage) {
		items = c.mem.exprs.Append(nil, guard)
	}
	if b.Parts != nil || b.Type != nil {
		return c.bind(b, operand{expr: storage, typ: t}, false, items)
	}
	c.declareLocal(b.Name, t, false).storage = storage
	return items
}

// elements returns what a loop walks, and the type of each element.
func (c *checker) elements(over operand, written ast.Expr) (ir.Expr, *typ) {
	if over.typ.isVague() {
		return over.expr, invalid
	}
	over = c.convert(over, c.std.text, written)
	if over.typ.is(stringClass) {
		return over.expr, c.std.char
	}
	if entries := c.asStandard(over.typ, "Map"); entries != nil {
		return over.expr, c.standardOf("MapEntry", entries.args...)
	}
	if iterable := c.asStandard(over.typ, "Iterable"); iterable != nil {
		return over.expr, iterable.args[0]
	}
	if c.hasOperator(over, "iterator") {
		over = c.callOperator(over, written, "iterator", written, want{})
	}
	if iterator := c.asStandard(over.typ, "Iterator"); iterator != nil {
		return over.expr, iterator.args[0]
	}
	d := c.errorf(written, diag.TypeMismatch, "a for loop cannot walk %s", over.typ)
	if over.typ.isInteger() {
		d.Hintf("write 0 until %s", c.text(written))
	} else {
		c.suggestListProperty(d, over.typ, written)
	}
	return over.expr, invalid
}
