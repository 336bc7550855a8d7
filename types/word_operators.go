package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
)

// wordChainParser groups an expression that mixes `and` and `or` with comparisons. Between integers they are Kotlin's bit
// operations, which bind tightly; otherwise they are && and ||.
type wordChainParser struct {
	*checker
	*ast.WordChain
	next  int      // the index of the next term
	ahead *operand // that term, if it has been checked
}

func (c *checker) wordChain(e *ast.WordChain) operand {
	return (&wordChainParser{checker: c, WordChain: e}).chain(ast.Or)
}

func (p *wordChainParser) op() ast.Op {
	if p.next > len(p.Ops) {
		return ast.NoOp
	}
	return p.Ops[p.next-1]
}

// chain parses operands joined by word, which is ast.Or or ast.And.
func (p *wordChainParser) chain(word ast.Op) operand {
	link := p.compare
	if word == ast.Or {
		link = func() operand { return p.chain(ast.And) }
	}
	x := link()
	for p.op() == word {
		x = p.logic(word, p.coerce(x, p.std.boolean, p.WordChain), func() operand { return p.coerce(link(), p.std.boolean, p.WordChain) })
	}
	return x
}

func (p *wordChainParser) compare() operand {
	first := p.Terms[p.next]
	x := p.bits(false)
	for op := p.op(); op != ast.NoOp && op != ast.And && op != ast.Or; op = p.op() {
		second, span := p.Terms[p.next], p.OpSpans[p.next-1]
		x = p.comparison(x, &ast.Binary{Span: first.Pos().To(second.Pos()), Op: op, OpSpan: span, X: first, Y: prechecked(p.bits(true), second)})
	}
	return x
}

func (p *wordChainParser) peek() operand {
	if p.ahead == nil {
		x := p.expr(p.Terms[p.next])
		p.ahead = &x
	}
	return *p.ahead
}

func (p *wordChainParser) take() operand {
	x := p.peek()
	p.next, p.ahead = p.next+1, nil
	return x
}

// bits parses a term and the bit operations on it.
func (p *wordChainParser) bits(afterComparison bool) operand {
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

func (p *wordChainParser) comparesLater() bool {
	for _, op := range p.Ops[p.next:] {
		if op != ast.And && op != ast.Or {
			return true
		}
	}
	return false
}

// operatorWords are the infix functions that mean && and || on Booleans.
var operatorWords = [...]string{ast.And: "and", ast.Or: "or"}

func (c *checker) infix(e *ast.InfixCall, w want) operand {
	x := c.expr(e.X)
	if op := slices.Index(operatorWords[:], e.Name.Text); op > 0 && x.typ.is(boolClass) {
		return c.logic(ast.Op(op), x, func() operand { return c.exprAs(e.Y, c.std.boolean) })
	}
	site := &callSite{span: e.Span, name: e.Name, want: w.typ, member: &ast.Member{Span: e.Span, X: e.X, Name: e.Name}}
	site.args = []argument{{Arg: ast.Arg{Value: e.Y}}}
	return c.callOn(x, site)
}
