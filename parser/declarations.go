package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// startsDeclaration reports whether the token at an index is the keyword of a declaration.
func (p *parser) startsDeclaration(index int) bool {
	switch next := p.token(index + 1); p.token(index).Text {
	case "val", "var", "class", "interface", "typealias":
		return true
	case "fun":
		return next.Text != "(" || p.token(p.indexAfter(index+1)).Text == "." || p.token(p.indexAfter(index+1)).Text == "?."
	case "object":
		return next.Kind == lexer.Name
	case "func", "function", "def":
		return p.isNameOnLine(index+1) && (p.adjacent(index+2, "(") || p.adjacent(index+2, "<") ||
			p.adjacent(index+2, ".") || p.adjacent(index+2, "?.") || p.token(index+2).Text == "(" && next.Text != "to") ||
			next.Text == "<" && p.angleEnd(index+1) > 0 && p.isNameOnLine(p.angleEnd(index+1))
	case "enum":
		return p.isNameOnLine(index+1) && (p.token(index+2).Text == "{" || p.adjacent(index+2, "(") || p.token(index+2).Text == ":")
	}
	return false
}

// declaration parses the declaration at the current token, or returns nil if there is none.
func (p *parser) declaration(h *header, where place) ast.Node {
	if !p.startsDeclaration(p.at) && (where != inClass || !p.is("object")) {
		return nil
	}
	switch p.tok.Text {
	case "function", "def":
		return p.foreignFunction(h)
	case "fun", "func":
		if p.peek(1).Text != "interface" {
			return p.declaredFunction(h)
		}
		p.next()
		h.mods |= ast.FunInterface
	}
	if h.native != nil {
		p.report(h.native.Span, diag.Misplaced, "@native belongs on a function")
	}
	switch p.tok.Text {
	case "val", "var":
		return p.variable(h, where)
	case "typealias":
		return p.typeAlias(h)
	}
	return p.class(h)
}

func (p *parser) variable(h *header, where place) *ast.Var {
	keyword := p.next()
	v := p.variableRest()
	v.Mods, v.Doc, v.Keyword, v.Mutable = h.mods, p.doc(h.start), keyword.Span, keyword.Text == "var"
	for more := where == inClass || where == topLevel; more; {
		more = p.accessor(v, where)
	}
	v.Span = p.spanFrom(h.start)
	return v
}

// variableRest parses what follows val or var, up to any accessor.
func (p *parser) variableRest() *ast.Var {
	if p.tok.Kind == lexer.Name && p.peek(1).Text == "=" {
		name := ast.Name{Span: p.tok.Span, Text: p.tok.Value}
		return p.vars.Put(ast.Var{Binding: ast.Binding{Name: name}, Value: parseRule(p, &values).Value.node})
	}
	rule := parseRule(p, &variables)
	v := rule.Target.node
	if v == nil {
		return new(ast.Var)
	}
	v.Type, v.Value, v.Delegate = rule.Type.node, rule.Value.node, rule.Delegate.node
	return v
}

func (p *parser) variableName() *ast.Var {
	v := &ast.Var{TypeParams: p.typeParameters()}
	v.Receiver = p.receiver()
	switch {
	case v.Receiver != nil || p.tok.Kind != lexer.Open:
		v.Name = p.name()
	case p.is("("):
		v.Binding = p.destructuring()
	default:
		v.Binding = p.destructuring()
		p.fail(v.Name.Span, diag.ForeignSyntax, "destructuring takes parentheses").Hintf("write val (a, b) = ...")
	}
	return v
}

// accessor parses a getter or setter of v, and reports whether there was one.
func (p *parser) accessor(v *ast.Var, where place) bool {
	start := p.at
	if p.is(";") {
		start++
	}
	at := p.pastModifiers(start)
	word, slot := p.token(at), &v.Getter
	if word.Text == "set" {
		slot = &v.Setter
	} else if word.Text != "get" {
		return false
	}
	hasParams := p.token(at+1).Text == "("
	if *slot != nil || where == topLevel && !p.readsAsAccessor(start, at, hasParams) {
		return false
	}
	p.seek(start)
	h := header{start: p.tok.Span}
	p.takeModifiers(&h, at, inClass)
	fn := &ast.Func{Mods: h.mods, Name: p.name()}
	if hasParams {
		rule := parseRule(p, &accessors)
		fn.Params, fn.Broken, fn.Result = rule.Params.list, rule.Params.broken, rule.Result.node
		fn.Value, fn.Body = rule.Value.node, rule.Body.node
	}
	fn.Span, *slot = p.spanFrom(h.start), fn
	return true
}

// readsAsAccessor tells an accessor from a statement that uses the name get or set.
func (p *parser) readsAsAccessor(start, word int, hasParams bool) bool {
	if !hasParams {
		return word > start && !p.token(word).StartsLine
	}
	end := p.indexAfter(word + 1)
	follows := p.token(end).Text
	if p.token(word).Text == "get" && end != word+3 || p.token(word).Text == "set" && !p.isNameOnLine(word+2) {
		return false
	}
	return follows == "=" || follows == "{" || follows == ":"
}

func (p *parser) declaredFunction(h *header) *ast.Func {
	fn := p.function(h)
	p.requireTypes(fn.Params)
	return fn
}

// function parses from the keyword on.
func (p *parser) function(h *header) *ast.Func {
	p.next()
	rule := parseRule(p, &functions)
	fn := rule.Head.node
	if fn == nil {
		return &ast.Func{Span: h.start}
	}
	fn.Mods, fn.Doc, fn.Native = h.mods, p.doc(h.start), h.native
	fn.Result, fn.Value, fn.Body = rule.Result.node, rule.Value.node, rule.Body.node
	p.constrain(fn.TypeParams, rule.Constraints)
	fn.Span = p.spanFrom(h.start)
	return fn
}

// signature parses a function up to the end of its parameters.
func (p *parser) signature() *ast.Func {
	fn := p.funcs.Put(ast.Func{TypeParams: p.typeParameters()})
	fn.Receiver = p.receiver()
	if p.is("(") {
		fn.Name.Span = p.tok.Before()
	} else {
		fn.Name = p.name()
		fn.TypeParams = append(fn.TypeParams, p.typeParameters()...)
	}
	if end := p.indexAfter(p.at); p.is("(") && p.token(end).Text == "->" && fn.Name.Text != "" {
		p.report(p.tokens[end].Span, diag.ForeignSyntax, "a function's result type comes after a colon").
			Hintf("write fun f(): Type").Fix(diag.Span{Start: p.tokens[end-1].End, End: p.tokens[end].End}, ":")
		p.respell(end, ":")
	}
	params := p.parameters(false)
	fn.Params, fn.Broken = params.list, params.broken
	return fn
}

func (p *parser) parameters(primary bool) (s parametersSlot) {
	if !p.is("(") {
		p.expected("`(`")
		return parametersSlot{broken: true}
	}
	s.broken = !p.list(func() {
		if param := p.parameter(primary); param.Name.Text != "" {
			s.list = p.paramLists.Append(s.list, param)
		}
	})
	return s
}

func (p *parser) parameter(primary bool) *ast.Param {
	h := header{start: p.tok.Span}
	end := p.pastModifiers(p.at)
	if t := p.token(end); end > p.at && t.Kind != lexer.Name && t.Text != "val" && t.Text != "var" {
		end-- // the last of those words is the parameter's name
	}
	p.takeModifiers(&h, end, inClass)
	param := p.params.Put(ast.Param{Mods: h.mods, Doc: p.doc(h.start)})
	if p.is("val") || p.is("var") {
		keyword := p.next()
		param.Property, param.Mutable = primary, primary && keyword.Text == "var"
		if !primary {
			p.report(keyword.Span, diag.Syntax, "only a parameter of a primary constructor can be a %s", keyword.Text).
				Hintf("remove it").Fix(keyword.To(p.tok.Before()), "")
		}
	}
	if p.tok.Kind == lexer.Name && p.isNameOnLine(p.at+1) {
		written, name := p.next(), p.tok
		param.Name = p.name()
		p.fail(written.To(name.Span), diag.ForeignSyntax, "a parameter's type comes after its name").
			Hintf("write %s: %s", p.excerpt(name.Span), ourTypeName(p.excerpt(written.Span)))
	} else if p.atPlainParameter() {
		param.Name = p.name()
		p.next()
		param.Type = p.declaredType()
	} else {
		rule := parseRule(p, &parameters)
		param.Name, param.Type, param.Default = nameOf(rule.Name), rule.Type.node, rule.Default.node
	}
	param.Span = p.spanFrom(h.start)
	if p.failed {
		param.Type = p.badType()
		if param.Default != nil {
			param.Default = p.bad(param.Default.Pos())
		}
	}
	return param
}

// atPlainParameter reports whether a parameter is two names with a colon between, which is not worth a rule.
func (p *parser) atPlainParameter() bool {
	end := p.at + 3
	if p.token(end).Text == "?" {
		end++
	}
	return p.tok.Kind == lexer.Name && p.peek(1).Text == ":" && p.peek(2).Kind == lexer.Name && (p.token(end).Text == "," || p.token(end).Text == ")")
}

// requireTypes reports the first parameter that has no type, and gives each a type that fits anywhere.
func (p *parser) requireTypes(params []*ast.Param) {
	if first := fillTypes(params); first != nil {
		p.report(first.Name.Span, diag.Syntax, "the parameter %s needs a type", p.quote(first.Name.Span)).
			Hintf("give every parameter a type, as in %s: Int", p.excerpt(first.Name.Span))
	}
}

// fillTypes gives a bad type to each parameter that has none, and returns the first such parameter.
func fillTypes(params []*ast.Param) (first *ast.Param) {
	for _, param := range params {
		if param.Type == nil {
			param.Type = &ast.Type{Span: param.Name.Span, Bad: true}
			if first == nil {
				first = param
			}
		}
	}
	return first
}

func (p *parser) typeAlias(h *header) *ast.TypeAlias {
	p.next()
	rule := parseRule(p, &aliases)
	return &ast.TypeAlias{Span: p.spanFrom(h.start), Doc: p.doc(h.start), Name: nameOf(rule.Name), TypeParams: rule.TypeParams.list, Type: rule.Type.node}
}
