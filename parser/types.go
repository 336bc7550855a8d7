package parser

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// receiverDot respells the dot after a receiver type, so that it does not continue the type's path.
const receiverDot = "receiver."

func (p *parser) badType() *ast.Type { return &ast.Type{Span: p.here(), Bad: true} }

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
	if p.is("suspend") && (p.peek(1).Text == "(" || p.nameAt(p.at+1)) {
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
	return p.token(index).Text == "(" && p.token(p.after(index)).Text == "->"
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
	if p.touches(p.at, "[") && p.peek(1).Text == "]" {
		element := p.excerpt(p.from(start))
		p.seek(p.at + 2)
		p.report(p.from(start), diag.ForeignSyntax, "an array's type is not written with []").Hintf("write List<%s>", element)
		t = p.badType()
	}
	// A spaced ? before a value is the start of another language's conditional.
	for p.is("?") && (!p.tok.Spaced || !startsValue(p.peek(1))) || p.touches(p.at, "??") {
		p.next()
		t.Nullable = true
	}
	t.Span = p.from(start)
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
	return p.types.Put(ast.Type{Span: p.from(start), Func: fn})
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

// typeParameters parses <T, R>, if it is there.
func (p *parser) typeParameters() (params []ast.TypeParam) {
	if !p.continuesWith("<") {
		return nil
	}
	params = p.plainTypeParameters()
	if params != nil {
		return params
	}
	for _, rule := range parseRule(p, &typeParameters).Params {
		param := ast.TypeParam{Name: nameOf(rule.Name)}
		for _, word := range rule.Modifiers {
			if word == "reified" {
				param.Reified = true
			} else {
				param.Variance = varianceOf(word)
			}
		}
		if rule.Bound.node != nil {
			param.Bounds = []*ast.Type{rule.Bound.node}
		}
		if param.Name.Text != "" {
			params = append(params, param)
		}
	}
	return params
}

// plainTypeParameters parses a list of nothing but names, which is not worth a rule, or else returns nil.
func (p *parser) plainTypeParameters() []ast.TypeParam {
	isName := func(t *lexer.Token) bool { return t.Kind == lexer.Name && t.Text != "out" && t.Text != "reified" }
	last := p.at + 1
	for isName(p.token(last)) && p.token(last+1).Text == "," {
		last += 2
	}
	if !isName(p.token(last)) || p.token(last+1).Text != ">" {
		return nil
	}
	params := make([]ast.TypeParam, (last-p.at+1)/2)
	for i := range params {
		p.next()
		params[i].Name = p.name()
	}
	p.next()
	return params
}

// constrain adds the bounds of a where clause to the type parameters that they name.
func (p *parser) constrain(params []ast.TypeParam, clauses []constraintSlot) {
	if len(clauses) == 0 || p.failed {
		return
	}
	byName := make(map[string]*ast.TypeParam, len(params))
	for i := range params {
		byName[params[i].Name.Text] = &params[i]
	}
	for _, clause := range clauses {
		name := nameOf(clause.rule.Name)
		if param := byName[name.Text]; param != nil {
			param.Bounds = append(param.Bounds, clause.rule.Bound.node)
		} else {
			p.report(name.Span, diag.UnknownType, "%s is not a type parameter of this declaration", p.quote(name.Span))
		}
	}
}

// receiver parses the `Type.` before the name of an extension, if it is there.
func (p *parser) receiver() *ast.Type {
	dot := 0
	for i := p.at; p.token(i).Kind == lexer.Name || i == p.at && p.is("("); {
		i = p.after(i)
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

// angleEnd returns the index past the > that pairs with the < at an index, or 0 if what follows
// cannot be types. One pass settles every < that it meets, so no token is looked at twice.
func (p *parser) angleEnd(index int) int {
	if index >= p.anglesKnown {
		p.pairAngles(index)
	}
	return int(p.tokens[index].Partner)
}

func (p *parser) pairAngles(index int) {
	var few [8]int
	open := append(few[:0], index)
	for p.anglesKnown = index + 1; len(open) > 0; p.anglesKnown++ {
		i := p.anglesKnown
		switch t := &p.tokens[i]; t.Text {
		case "<", "(":
			open = append(open, i)
		case ">", ")":
			opener := &p.tokens[open[len(open)-1]]
			if (opener.Text == "<") != (t.Text == ">") {
				return
			}
			open = open[:len(open)-1]
			if t.Text == ">" {
				opener.Partner = int32(i + 1)
			}
		default:
			if !fitsInType(&p.tokens[i-1], t) {
				return
			}
		}
	}
}

func fitsInType(last, t *lexer.Token) bool {
	switch t.Text {
	case ",", ".", "?", "?.", ":":
		return true
	case "*", "in":
		return last.Text == "<" || last.Text == ","
	case "->":
		return last.Text == ")" || last.Kind == lexer.Name && !t.Newline
	}
	return t.Kind == lexer.Name &&
		(last.Kind != lexer.Name || slices.Contains([]string{"out", "reified", "suspend"}, last.Text))
}
