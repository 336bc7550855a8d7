package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// receiverDot respells the dot after a receiver type, so that it does not continue the type's path.
const receiverDot = "receiver."

func (p *parser) badType() *ast.Type { return &ast.Type{Span: p.afterLast(), Bad: true} }

// declaredType parses a type in a place where no arrow of a lambda or a branch can follow.
func (p *parser) declaredType() *ast.Type {
	t := p.typ()
	if !p.continuesWith("->") {
		return t
	}
	p.report(t.Span, diag.Unsupported, "a function type needs parentheses around its parameters").
		Hintf("write (%s) -> ...", p.excerpt(t.Span)).Fix(t.Before(), "(").Fix(t.After(), ")")
	return p.functionType(t.Span, nil, []*ast.Type{t}, (*parser).declaredType)
}

func (p *parser) typ() *ast.Type {
	for p.is("@") {
		p.annotation(new(header))
	}
	if p.is("suspend") && (p.peek(1).Text == "(" || p.isNameOnLine(p.at+1)) {
		p.next()
	}
	start := p.tok.Span
	t := p.simpleType()
	if (p.is(".") || p.is("?.")) && p.peek(1).Text == "(" || p.is(receiverDot) && p.startsFunctionType(p.at+1) {
		t.Nullable = p.next().Text == "?." || t.Nullable
		return p.functionType(start, t, p.parameterTypes(), (*parser).typ)
	}
	if p.is("&") && p.peek(1).Text == "Any" {
		p.seek(p.at + 2)
	}
	return t
}

func (p *parser) startsFunctionType(index int) bool {
	return p.token(index).Text == "(" && p.token(p.indexAfter(index)).Text == "->"
}

func (p *parser) simpleType() (t *ast.Type) {
	start := p.tok.Span
	switch {
	case p.tok.Kind == lexer.Name:
		t = p.namedType()
	case p.startsFunctionType(p.at):
		return p.functionType(start, nil, p.parameterTypes(), (*parser).typ)
	case p.is("("):
		closer := p.open()
		t = p.declaredType()
		if !p.close(closer) {
			t = p.badType()
		}
	default:
		p.expected("a type")
		return p.badType()
	}
	if p.adjacent(p.at, "[") && p.peek(1).Text == "]" {
		element := p.excerpt(p.spanFrom(start))
		p.seek(p.at + 2)
		p.report(p.spanFrom(start), diag.ForeignSyntax, "an array's type is not written with []").Hintf("write List<%s>", element)
		t = p.badType()
	}
	// A spaced ? before a value is the start of another language's conditional.
	for p.is("?") && (!p.tok.Spaced || !startsValue(p.peek(1))) || p.adjacent(p.at, "??") {
		p.next()
		t.Nullable = true
	}
	t.Span = p.spanFrom(start)
	return t
}

func (p *parser) namedType() *ast.Type {
	end := p.at + 1
	for p.token(end).Text == "." && p.token(end+1).Kind == lexer.Name {
		end += 2
	}
	if p.token(end).Text == "." && p.startsFunctionType(end+1) {
		p.respell(end, receiverDot)
	}
	t := p.types.Put(ast.Type{Path: p.names.Take((end - p.at + 1) / 2)})
	for i := range t.Path {
		t.Path[i] = p.name()
		if p.at < end {
			p.next()
		}
	}
	if p.is(".") {
		p.next()
		p.expected("a type's name")
	}
	if p.is("<") && (len(t.Path) > 1 || !p.tok.Newline) {
		t.Args = p.typeArguments()
	}
	if p.failed {
		return p.badType()
	}
	return t
}

func (p *parser) parameterTypes() (params []*ast.Type) {
	p.list(func() {
		if p.tok.Kind == lexer.Name && p.peek(1).Text == ":" {
			p.seek(p.at + 2)
		}
		params = append(params, p.declaredType())
	})
	return params
}

// functionType parses from the arrow on.
func (p *parser) functionType(start diag.Span, receiver *ast.Type, params []*ast.Type, result func(*parser) *ast.Type) *ast.Type {
	p.expect("->")
	p.enter()
	fn := &ast.FuncType{Receiver: receiver, Params: params, Result: result(p)}
	p.leave()
	return p.types.Put(ast.Type{Span: p.spanFrom(start), Func: fn})
}

func (p *parser) typeArgument() *ast.Type {
	if p.is("*") {
		return &ast.Type{Span: p.next().Span, Star: true}
	}
	variance := ast.Invariant
	if p.is("in") || p.is("out") && (p.peek(1).Kind == lexer.Name || p.peek(1).Text == "(") {
		variance = varianceOf(p.next().Text)
	}
	p.enter()
	t := p.declaredType()
	p.leave()
	t.Variance = variance
	return t
}

func varianceOf(word string) ast.Variance {
	if word == "in" {
		return ast.In
	}
	return ast.Out
}

// typeArguments parses <Int, out T>.
func (p *parser) typeArguments() (types []*ast.Type) {
	p.expect("<")
	for more := !p.failed; more; more = p.accept(",") && !p.is(">") {
		types = p.typeLists.Append(types, p.typeArgument())
	}
	if !p.accept(">") {
		p.expected("`,` or `>`")
	}
	return types
}

// receiver parses the `Type.` before the name of an extension, if it is there.
func (p *parser) receiver() *ast.Type {
	dot := 0
	for i := p.at; p.token(i).Kind == lexer.Name || i == p.at && p.is("("); {
		i = p.indexAfter(i)
		if p.token(i).Text == "<" {
			i = max(i, p.angleEnd(i))
		}
		if p.token(i).Text == "?" {
			i++
		}
		if text := p.token(i).Text; text != "." && text != "?." {
			break
		}
		dot = i
		i++
	}
	if dot == 0 {
		return nil
	}
	nullable := p.tokens[dot].Text == "?."
	p.respell(dot, receiverDot)
	t := p.simpleType()
	t.Nullable = t.Nullable || nullable
	if !p.accept(receiverDot) {
		p.expected("`.`")
	}
	return t
}
