package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// ifChain parses an if and its else-ifs in a loop, as they count as a chain and not as nesting.
func (p *parser) ifChain() ast.Expr {
	if node := p.pythonBlock(); node != nil {
		return node
	}
	var few [4]*ast.If
	links, c := few[:0], p.startChain()
	for more := true; more; {
		link := &ast.If{Span: p.next().Span}
		link.Cond = p.condition()
		link.Then = p.body()
		links = append(links, link)
		more = p.atElif()
		if !more && p.acceptElse() {
			more = p.is("if")
			if !more {
				link.Else = p.body()
			}
		}
		if more {
			p.link(&c, 0)
		}
	}
	for i := len(links) - 1; i >= 0; i-- {
		links[i].Span = p.spanFrom(links[i].Span)
		if i > 0 {
			links[i-1].Else = p.blockOf(links[i])
		}
	}
	c.links = 0 // the links were counted above; this adds their height, an If and a Block each
	p.link(&c, 2*len(links))
	p.endChain(c)
	return links[0]
}

// acceptElse steps over the else of an if, but not over the else that starts a branch of a when.
func (p *parser) acceptElse() bool {
	at := p.at
	if p.is(";") {
		at++
	}
	next := p.token(at + 1).Text
	if p.token(at).Text != "else" || next == "->" || next == "=>" {
		return false
	}
	if next == "if" && (p.token(at).StartsLine || at > p.at) && p.arrowOnLine(at) > 0 && p.token(at+2).Text != "(" ||
		next == "if" && p.token(p.indexAfter(at+2)).Text == "->" {
		return false
	}
	p.seek(at + 1)
	return true
}

// arrowOnLine returns the index of the first arrow outside brackets in the statement at an index, or 0.
func (p *parser) arrowOnLine(start int) int {
	for i := start; ; i = p.indexAfter(i) {
		switch t := p.token(i); {
		case t.Text == "->" || t.Text == "=>":
			return i
		case t.Kind == lexer.Close || t.Kind == lexer.End || t.Text == ";" || t.Newline && i > start:
			return 0
		}
	}
}

func (p *parser) when() ast.Expr {
	w := &ast.When{Span: p.next().Span}
	if p.is("(") {
		p.whenSubject(w)
	}
	if !p.is("{") {
		p.expected("`{`").Hintf("write when (subject) { value -> result }")
		return p.bad(w.Span)
	}
	closer := p.open()
	for p.at < closer {
		if p.accept(";") {
			continue
		}
		mark := p.checkpoint()
		branch := p.branch(w.Subject != nil)
		if p.recoverFrom(mark, closer) {
			w.Branches = append(w.Branches, branch)
		} else {
			w.Broken = true
			p.noteSkipped(mark.start, p.at)
		}
	}
	p.close(closer)
	w.Span = p.spanFrom(w.Span)
	return w
}

func (p *parser) whenSubject(w *ast.When) {
	start := p.tok.Span
	closer := p.open()
	if p.accept("val") {
		b := p.binding()
		if !p.failed {
			w.Var = &b
		}
		p.expect("=")
	}
	w.Subject = p.expression()
	if !p.close(closer) {
		w.Subject, w.Broken = p.bad(start), true
	}
}

func (p *parser) branch(hasSubject bool) ast.Branch {
	b := ast.Branch{Span: p.tok.Span}
	if arrow := p.arrowOnLine(p.at); arrow > 0 {
		p.respellArrow(arrow)
	}
	if (p.is("case") && startsValue(p.peek(1)) || p.is("default") && p.peek(1).Text == ":") && p.arrowOnLine(p.at) == 0 {
		p.fail(p.tok.Span, diag.ForeignSyntax, "a branch of a when has no `%s`", p.tok.Text).Hintf("write value -> result, and else -> result")
	}
	if !p.accept("else") {
		for more := true; more; more = p.accept(",") && !p.is("->") {
			b.Conds = append(b.Conds, p.branchCondition(hasSubject))
		}
	}
	if p.accept("if") {
		b.Guard = p.expression()
	}
	p.expect("->")
	b.Body = p.body()
	if !p.atStatementEnd() && !p.is("else") && p.tokens[p.at-1].Text != "}" {
		if p.is(",") && (p.peek(1).StartsLine || p.peek(1).Kind == lexer.Close) {
			comma := p.next().Span
			p.report(comma, diag.Syntax, "the branches of a when take no commas").Hintf("remove it").Fix(comma, "")
		} else if p.arrowOnLine(p.at) == 0 { // the next branch may follow on the same line
			p.expected("the end of the branch")
		}
	}
	b.Span = p.spanFrom(b.Span)
	return b
}

func (p *parser) branchCondition(hasSubject bool) ast.Cond {
	c := ast.Cond{Span: p.tok.Span}
	p.tok.Newline = false // so that a leading comparison reads as an operator
	op, level := p.operator()
	word := p.tok.Text
	tests := p.tok.Kind == lexer.Symbol && (level == membership || level == comparison && !isWord(op))
	switch {
	case tests && !hasSubject:
		p.fail(c.Span, diag.Syntax, "`%s` needs a value before it, as this when has no subject", word).
			Hintf("write when (subject) { ... }")
	case word == "is" || word == "!is":
		p.next()
		c.Type = p.typ()
		if word == "!is" {
			c.Op = ast.Not
		}
	case tests:
		p.takeOperator(op)
		c.Op, c.Value = op, p.expression()
	default:
		c.Value = p.expression()
	}
	c.Span = p.spanFrom(c.Span)
	return c
}

func (p *parser) try() ast.Expr {
	if node := p.pythonBlock(); node != nil {
		return node
	}
	start := p.next().Span
	rule := parseRule(p, &tries)
	try := &ast.Try{Span: p.spanFrom(start), Body: rule.Body.node, Finally: rule.Finally.node}
	for _, c := range rule.Catches {
		try.Catches = append(try.Catches, ast.Catch{Var: ast.Binding{Name: nameOf(c.Name), Type: c.Type.node}, Body: c.Body.node})
	}
	if try.Catches == nil && try.Finally == nil {
		p.fail(start, diag.Syntax, "a try needs a catch or a finally").Hintf("add catch (e: Exception) { ... }")
	}
	if p.failed {
		return p.bad(start)
	}
	return try
}

func (p *parser) returnOrThrow() ast.Expr {
	keyword := p.tok
	p.enter()
	defer p.leave()
	if keyword.Text == "throw" {
		p.next()
		x := p.expression()
		return &ast.Throw{Span: p.spanFrom(keyword.Span), X: x}
	}
	r := &ast.Return{Label: p.keywordLabel()}
	if !p.tok.Newline && startsValue(p.tok) {
		r.Value = p.expression()
	}
	r.Span = p.spanFrom(keyword.Span)
	return r
}
