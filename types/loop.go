package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// loop is a loop while its body is being checked.
type loop struct {
	label                      string
	labels                     lower.Loop
	finallies                  int // how many try blocks with a finally are open around it
	entry, atBreak, atContinue flow
	outer                      *scope
}

func (c *checker) enterLoop(label string, span diag.Span) *loop {
	c.flow = c.forgetAssigned(c.flow, span)
	l := c.mem.loops.Put(loop{label: label, finallies: c.body.finallies, entry: c.flow, atBreak: flow{dead: true}, atContinue: flow{dead: true}, outer: c.scope})
	c.body.loops, c.scope = append(c.body.loops, l), c.mem.childScope(c.scope)
	return l
}

// leaveLoop ends a loop. finished is what is known when it ends without a break.
func (c *checker) leaveLoop(l *loop, finished flow) {
	c.body.loops, c.scope, c.flow = c.body.loops[:len(c.body.loops)-1], l.outer, c.merge(finished, l.atBreak)
}

func (c *checker) while(e *ast.While) ir.Expr {
	l := c.enterLoop(e.Label, e.Span)
	if e.BodyFirst {
		return c.doWhile(e, l)
	}
	test, yes, no := c.loopCondition(e.Cond)
	c.flow = yes
	body := c.block(e.Body, statement).expr
	c.leaveLoop(l, no)
	return c.out.While(at(e), &l.labels, test, body)
}

// loopCondition is condition, and knows that while (true) never ends by itself.
func (c *checker) loopCondition(e ast.Expr) (test ir.Expr, yes, no flow) {
	test, yes, no = c.condition(e)
	if k, ok := lower.Constant(test); ok && k.Bool() {
		no.dead = true
	}
	return test, yes, no
}

// doWhile checks the condition in the body's scope.
func (c *checker) doWhile(e *ast.While, l *loop) ir.Expr {
	body, _ := c.statements(e.Body.Stmts, statement)
	body = c.out.DoWhileBody(&l.labels, body)
	c.flow = c.merge(c.flow, l.atContinue)
	test, _, no := c.loopCondition(e.Cond)
	c.leaveLoop(l, no)
	return c.out.DoWhile(at(e), &l.labels, body, test)
}

// writtenRange is a range that is written out, so it needs no object.
type writtenRange struct {
	kind         lower.RangeKind
	first, limit operand
	step         ir.Expr // or nil
}

// rangeOrValue checks e. If it is a range that is written out, such as 0 until n, it returns the parts, and otherwise the
// value. With bounds, the range is for an `in` test: it may be of Doubles or Chars, but must go up in steps of one. Without,
// it is for a loop: it must be of integers, but may have a step or go down.
func (c *checker) rangeOrValue(e ast.Expr, bounds bool) (*writtenRange, operand) {
	r := new(writtenRange)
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
		if e.Op == ast.RangeUntil {
			r.kind = lower.Until
		}
		if suits(e.X, e.Y) {
			return r, bad
		}
		return nil, c.expr(&ast.Binary{Span: e.Span, Op: e.Op, OpSpan: e.OpSpan, X: prechecked(r.first, e.X), Y: prechecked(r.limit, e.Y)})
	case *ast.InfixCall:
		traits := c.rangeTraits(e.Name)
		if traits.Has(builtin.RangeUntil) || traits.Has(builtin.RangeDownTo) && !bounds {
			r.kind = lower.Until
			if traits.Has(builtin.RangeDownTo) {
				r.kind = lower.DownTo
			}
			if suits(e.X, e.Y) {
				return r, bad
			}
			return nil, c.expr(&ast.InfixCall{Span: e.Span, Name: e.Name, X: prechecked(r.first, e.X), Y: prechecked(r.limit, e.Y)})
		}
		if traits.Has(builtin.RangeStep) && !bounds && !c.hasStep(e.X) {
			return c.stepped(e)
		}
	case *ast.Member:
		if c.rangeTraits(e.Name).Has(builtin.RangeIndices) && !e.Safe {
			return c.indices(e, r)
		}
	}
	return nil, c.expr(e)
}

// rangeTraits returns the traits of a name that may make a range. It has none if the script or an import extends that name.
func (c *checker) rangeTraits(name ast.Name) builtin.Traits {
	traits := c.std.traits[name.Text]
	if !traits.Has(builtin.RangeUntil | builtin.RangeDownTo | builtin.RangeStep | builtin.RangeIndices) {
		return 0
	}
	site := callSite{span: name.Span, name: name, property: traits.Has(builtin.RangeIndices)}
	c.addOwnExtensions(&site, &bad)
	if len(site.candidates) > 0 {
		return 0
	}
	return traits
}

func (c *checker) hasStep(e ast.Expr) bool {
	for paren, ok := e.(*ast.Paren); ok; paren, ok = e.(*ast.Paren) {
		e = paren.X
	}
	call, ok := e.(*ast.InfixCall)
	return ok && c.rangeTraits(call.Name).Has(builtin.RangeStep)
}

func (c *checker) stepped(e *ast.InfixCall) (*writtenRange, operand) {
	r, x := c.rangeOrValue(e.X, false)
	if r == nil {
		return nil, c.expr(&ast.InfixCall{Span: e.Span, Name: e.Name, X: prechecked(x, e.X), Y: e.Y})
	}
	r.step = c.exprAs(e.Y, c.std.integer).expr
	return r, bad
}

func (c *checker) indices(e *ast.Member, r *writtenRange) (*writtenRange, operand) {
	x := c.expr(e.X)
	if !x.typ.is(stringClass) && (x.typ.mayBeNull() || c.asStandard(x.typ, "List") == nil || x.typ.class.collection() != nil) {
		return nil, c.expr(&ast.Member{Span: e.Span, X: prechecked(x, e.X), Dot: e.Dot, Name: e.Name})
	}
	r.kind, r.first = lower.Until, operand{expr: lower.Int(0), typ: c.std.integer}
	r.limit = operand{expr: lower.Size(at(e), x.lowered()), typ: c.std.integer}
	return r, bad
}

// rangeForMembership is rangeOrValue for x in e, where anything but a number or character needs the object.
func (c *checker) rangeForMembership(e ast.Expr, x *typ) (*writtenRange, operand) {
	if x.isNumber() || x.is(charClass) || x.isJSON() && !x.nullable {
		return c.rangeOrValue(e, true)
	}
	return nil, c.expr(e)
}

func (c *checker) forLoop(e *ast.For) ir.Expr {
	r, over := c.rangeOrValue(e.Over, false)
	l, element := c.enterLoop(e.Label, e.Body.Span), c.out.Temporary()
	checkBody := func(bindings []ir.Expr) ir.Expr {
		body := c.out.After(bindings, c.block(e.Body, statement).expr)
		c.leaveLoop(l, l.entry)
		return body
	}
	if r != nil {
		body := checkBody(c.bindElement(e.Var, element, c.join(r.first.typ, r.limit.typ), false))
		return c.out.ForRange(at(e), &l.labels, element, lower.Range{Kind: r.kind, First: r.first.expr, Limit: r.limit.expr, Step: r.step}, body)
	}
	over = c.requireValue(over, e.Over)
	if c.asStandard(over.typ, "Map") != nil {
		over = c.innerCollection(over, e.Over)
	}
	if entries := c.asStandard(over.typ, "Map"); entries != nil && len(e.Var.Parts) == 2 {
		mapValue := c.out.Temporary()
		bindings := c.bindElement(e.Var.Parts[0], element, entries.args[0], true)
		bindings = append(bindings, c.bindElement(e.Var.Parts[1], mapValue, entries.args[1], true)...)
		return c.out.ForEach(at(e), &l.labels, element, mapValue, over.expr, checkBody(bindings))
	}
	elements, t := c.elements(over, e.Over)
	return c.out.ForEach(at(e), &l.labels, element, nil, elements, checkBody(c.bindElement(e.Var, element, t, true)))
}

// bindElement declares a loop's variable, whose value is in storage. generic says that the value needs a run-time check.
func (c *checker) bindElement(b ast.Binding, storage *ir.Var, t *typ, generic bool) (items []ir.Expr) {
	if generic && t.needsGuard() {
		items = c.out.Append(nil, c.guarded(storage, t, b.Name.Span))
	}
	if b.Parts != nil || b.Type != nil {
		return c.bind(b, operand{expr: storage, typ: t}, false, items)
	}
	c.declareLocal(b.Name, t, false).storage = storage
	return items
}

// elements returns what a loop walks, and the type of each element.
func (c *checker) elements(over operand, written ast.Expr) (ir.Expr, *typ) {
	if over.typ.isUnresolved() {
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
	} else if name := c.hints().membersOf(over.typ).collectionProperty(); name != "" {
		d.Hintf("write %s.%s", c.text(written), name)
	}
	return over.expr, invalid
}
