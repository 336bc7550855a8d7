package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// postfixed parses an operand with its members, calls, indexes and postfix operators.
func (p *parser) postfixed() ast.Expr {
	c := p.startChain()
	x := p.operand()
	for {
		longer := p.suffix(x)
		if longer == nil {
			p.endChain(c)
			return x
		}
		// A method call is two nodes but one link.
		if _, method := x.(*ast.Member); method && isCall(longer) {
			c.links--
		}
		p.link(&c, 1)
		x = longer
	}
}

func isCall(x ast.Expr) bool {
	_, ok := x.(*ast.Call)
	return ok
}

// suffix returns x with one more suffix, or nil if none follows.
func (p *parser) suffix(x ast.Expr) ast.Expr {
	t := p.tok
	if t.Newline && t.Text != "{" {
		return nil
	}
	switch t.Text {
	case ".", "?.":
		p.next()
		name := p.name()
		return p.members.Put(ast.Member{Span: p.spanFrom(x.Pos()), X: x, Dot: t.Span, Name: name, Safe: t.Text == "?."})
	case "(":
		return p.call(x, nil)
	case "[":
		return p.index(x)
	case "<":
		return p.generic(x)
	case "::":
		return p.reference(x.Pos(), x, nil)
	case "!!", "!":
		p.next()
		return &ast.Unary{Span: p.spanFrom(x.Pos()), Op: ast.NotNull, Postfix: true, X: x}
	case "++", "--":
		p.noteAssigned(x)
		op := ast.Increment
		if p.next().Text == "--" {
			op = ast.Decrement
		}
		return &ast.Unary{Span: p.spanFrom(x.Pos()), Op: op, Postfix: true, X: x}
	}
	if p.atTrailingLambda() && takesLambda(x, t.Newline) {
		return p.call(x, nil)
	}
	return nil
}

func (p *parser) atTrailingLambda() bool {
	if p.is("{") {
		// On a line of its own, {"a": 1} or {1, 2} is a literal.
		literal := p.tok.Newline && p.peek(1).Kind != lexer.Name && (p.peek(2).Text == ":" || p.peek(2).Text == ",")
		return p.at != p.bodyBrace && !literal
	}
	return !p.tok.Newline && p.atLabel() && p.peek(2).Text == "{"
}

func takesLambda(x ast.Expr, onNextLine bool) bool {
	switch x.(type) {
	case *ast.Ident, *ast.Member:
		return true
	case *ast.Call, *ast.Index, *ast.Paren, *ast.Unary, *ast.This:
		return !onNextLine
	}
	return false
}

// generic parses type arguments and the call or reference that they belong to. It returns nil
// if the < is a comparison.
func (p *parser) generic(x ast.Expr) ast.Expr {
	switch x.(type) {
	case *ast.Ident, *ast.Member:
	default:
		return nil
	}
	end := p.angleEnd(p.at)
	if end == 0 {
		return nil
	}
	switch next := p.token(end); {
	case next.Text == "::":
		return p.reference(x.Pos(), x, p.typeArguments())
	case next.Text == "(" && !next.Newline, next.Text == "{", p.isNameOnLine(end) && p.adjacent(end+1, "@"):
		return p.call(x, p.typeArguments())
	case !p.tok.Spaced && (next.Newline || next.Text == "." || next.Kind == lexer.Close || next.Kind == lexer.End):
		types := p.typeArguments()
		p.report(p.spanFrom(x.Pos()), diag.Syntax, "expected `(` after the type arguments").Hintf("write %s()", p.excerpt(p.spanFrom(x.Pos())))
		return &ast.Call{Span: p.spanFrom(x.Pos()), Fn: x, TypeArgs: types, Broken: true}
	}
	return nil
}

func (p *parser) call(fn ast.Expr, types []*ast.Type) ast.Expr {
	mark, valid := len(p.argStack), true
	if p.is("(") {
		valid = p.list(p.argument)
	}
	if p.atTrailingLambda() {
		lambda := p.operand()
		p.argStack = append(p.argStack, ast.Arg{Value: lambda, Trailing: true})
	}
	args := p.args.Pop(&p.argStack, mark)
	return p.calls.Put(ast.Call{Span: p.spanFrom(fn.Pos()), Fn: fn, TypeArgs: types, Args: args, Broken: !valid})
}

func (p *parser) argument() {
	var arg ast.Arg
	if p.tok.Kind == lexer.Name {
		switch sign := p.peek(1); sign.Text {
		case ":":
			p.report(sign.Span, diag.ForeignSyntax, "a named argument takes `=`, not `:`").
				Hintf("write %s = ...", p.excerpt(p.tok.Span)).Fix(sign.Span, " =")
			fallthrough
		case "=":
			arg.Name = p.name()
			p.next()
		}
	}
	arg.Spread = p.accept("*")
	arg.Value = p.item()
	p.argStack = append(p.argStack, arg)
}

// item parses a value in a list. One that stops short of its comma is not what was meant.
func (p *parser) item() ast.Expr {
	start := p.tok.Span
	x := p.expression()
	if p.is(",") || p.tok.Kind == lexer.Close {
		return x
	}
	return p.bad(start)
}

func (p *parser) index(x ast.Expr) ast.Expr {
	mark, open := len(p.nodeStack), p.tok.Span
	valid := p.list(func() { p.push(p.item()) })
	args := p.popNodes(mark)
	if valid && len(args) == 0 {
		p.report(p.spanFrom(open), diag.Syntax, "expected an index between these brackets")
	}
	if !valid || len(args) == 0 {
		return p.bad(x.Pos())
	}
	return &ast.Index{Span: p.spanFrom(x.Pos()), X: x, Args: args}
}

// reference parses from the :: on.
func (p *parser) reference(start diag.Span, x ast.Expr, types []*ast.Type) ast.Expr {
	p.expect("::")
	ref := &ast.Ref{X: x, TypeArgs: types}
	if p.is("class") {
		ref.Name = ast.Name{Span: p.next().Span, Text: "class"}
	} else {
		ref.Name = p.name()
	}
	ref.Span = p.spanFrom(start)
	return ref
}

func (p *parser) operand() ast.Expr {
	switch t := p.tok; t.Kind {
	case lexer.Name:
		return p.named()
	case lexer.Number:
		return p.number()
	case lexer.String:
		return p.stringLiteral()
	case lexer.Char:
		return &ast.CharLit{Span: p.next().Span, Value: t.Rune}
	case lexer.Quote:
		return p.template()
	}
	switch p.tok.Text {
	case "(":
		return p.parenthesized()
	case "{":
		return p.braces(p.tok.Span, "")
	case "[":
		return p.array(p.tok.Span, nil)
	case "<":
		return p.typedCollection()
	case "::":
		return p.reference(p.tok.Span, nil, nil)
	case "@":
		for p.is("@") {
			p.annotation(new(header))
		}
		return p.operand()
	}
	return p.keywordValue()
}

// named parses an operand that starts with a name: usually an identifier, but also a labelled lambda or a foreign form.
func (p *parser) named() ast.Expr {
	t := p.tok
	switch next := p.peek(1); {
	case next.Text == "=>", next.Text == "->" && p.at > 0 && p.tokens[p.at-1].Text == "(":
		return p.arrowFunction()
	case next.Text == "@" && !next.Spaced:
		p.seek(p.at + 2)
		if p.is("{") {
			return p.braces(t.Span, t.Value)
		}
		p.enter()
		defer p.leave()
		return p.prefixed()
	case next.Spaced && !next.StartsLine || t.Text == "function" || t.Text == "func":
		if x := p.foreignPrefix(); x != nil {
			return x
		}
	}
	p.next()
	return p.idents.Put(ast.Ident{Span: t.Span, Text: t.Value})
}

func (p *parser) parenthesized() ast.Expr {
	if p.token(p.indexAfter(p.at)).Text == "=>" {
		return p.arrowFunction()
	}
	start := p.tok.Span
	closer := p.open()
	x := p.expression()
	if p.is(",") {
		p.fail(p.tok.Span, diag.ForeignSyntax, "there are no tuples").Hintf("write Pair(a, b), a to b, or listOf(a, b)")
	}
	if !p.close(closer) {
		return p.bad(start)
	}
	return &ast.Paren{Span: p.spanFrom(start), X: x}
}

func (p *parser) keywordValue() ast.Expr {
	start := p.tok.Span
	switch word := p.tok.Text; word {
	case "true", "false":
		return &ast.BoolLit{Span: p.next().Span, Value: word == "true"}
	case "null":
		return &ast.NullLit{Span: p.next().Span}
	case "this":
		label := p.keywordLabel()
		return &ast.This{Span: p.spanFrom(start), Label: label}
	case "super":
		return p.superReference()
	case "if":
		return p.ifChain()
	case "when":
		return p.when()
	case "try":
		return p.try()
	case "break", "continue":
		label := p.keywordLabel()
		return &ast.Jump{Span: p.spanFrom(start), Label: label, Continue: word == "continue"}
	case "return", "throw":
		return p.returnOrThrow()
	case "object":
		return p.objectExpression()
	case "fun":
		return p.anonymousFunction()
	}
	p.expected("a value")
	return p.bad(start)
}

// keywordLabel steps over a keyword and returns the label after it, if any.
func (p *parser) keywordLabel() string {
	p.next()
	if !p.adjacent(p.at, "@") {
		return ""
	}
	p.next()
	return p.name().Text
}

func (p *parser) superReference() ast.Expr {
	super := &ast.SuperRef{Span: p.next().Span}
	if p.adjacent(p.at, "<") {
		if types := p.typeArguments(); len(types) > 0 {
			super.Type = types[0]
		}
	}
	if p.adjacent(p.at, "@") {
		p.fail(p.tok.Span, diag.Unsupported, "super cannot take a label").Hintf("call a function of the outer class that uses super")
	}
	super.Span = p.spanFrom(super.Span)
	return super
}

func (p *parser) anonymousFunction() ast.Expr {
	h := header{start: p.tok.Span}
	if p.isNameOnLine(p.at+1) && p.peek(2).Text == "(" {
		p.expected("a value")
		return p.bad(h.start)
	}
	p.enter()
	fn := p.function(&h)
	p.leave()
	if fn.Name.Text != "" {
		p.fail(fn.Name.Span, diag.Syntax, "a function used as a value cannot have a name")
	}
	return fn
}
