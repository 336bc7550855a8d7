package types

import "github.com/autolang/autolang/internal/ast"

// mixedLogicParser groups an expression that mixes `and` and `or` with comparisons. Between integers they are Kotlin's bit
// operations, which bind tightly; otherwise they are && and ||.
type mixedLogicParser struct {
	*checker
	*ast.Worded
	next  int      // the index of the next term
	ahead *operand // that term, if it has been checked
}

func (c *checker) mixedLogic(e *ast.Worded) operand {
	return (&mixedLogicParser{checker: c, Worded: e}).chain(ast.Or)
}

func (p *mixedLogicParser) op() ast.Op {
	if p.next > len(p.Ops) {
		return ast.NoOp
	}
	return p.Ops[p.next-1]
}

// chain parses operands joined by word, which is ast.Or or ast.And.
func (p *mixedLogicParser) chain(word ast.Op) operand {
	link := p.compare
	if word == ast.Or {
		link = func() operand { return p.chain(ast.And) }
	}
	x := link()
	for p.op() == word {
		x = p.logic(word, p.coerce(x, p.std.boolean, p.Worded), func() operand { return p.coerce(link(), p.std.boolean, p.Worded) })
	}
	return x
}

func (p *mixedLogicParser) compare() operand {
	first := p.Terms[p.next]
	x := p.bits(false)
	for op := p.op(); op != ast.NoOp && op != ast.And && op != ast.Or; op = p.op() {
		second, span := p.Terms[p.next], p.OpSpans[p.next-1]
		x = p.comparison(x, &ast.Binary{Span: first.Pos().To(second.Pos()), Op: op, OpSpan: span, X: first, Y: prechecked(p.bits(true), second)})
	}
	return x
}

func (p *mixedLogicParser) peek() operand {
	if p.ahead == nil {
		x := p.expr(p.Terms[p.next])
		p.ahead = &x
	}
	return *p.ahead
}

func (p *mixedLogicParser) take() operand {
	x := p.peek()
	p.next, p.ahead = p.next+1, nil
	return x
}

// bits parses a term and the bit operations on it.
func (p *mixedLogicParser) bits(afterComparison bool) operand {
	first := p.Terms[p.next]
	x := p.take()
	for op := p.op(); (op == ast.And || op == ast.Or) && x.typ.isInteger(); op = p.op() {
		if afterComparison && (p.comparesLater() || !p.peek().typ.isInteger()) {
			break
		}
		name, second := ast.Name{Span: p.OpSpans[p.next-1], Text: operatorWords[op]}, p.Terms[p.next]
		x = p.infix(&ast.InfixCall{Span: first.Pos().To(second.Pos()), Name: name, X: prechecked(x, first), Y: prechecked(p.take(), second)}, want{})
	}
	return x
}

func (p *mixedLogicParser) comparesLater() bool {
	for _, op := range p.Ops[p.next:] {
		if op != ast.And && op != ast.Or {
			return true
		}
	}
	return false
}
