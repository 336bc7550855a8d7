package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// class parses a named class, interface, object or enum, from its keyword.
func (p *parser) class(h *header) *ast.Class {
	c := &ast.Class{Mods: h.mods, Doc: p.doc(h.start)}
	python := p.startsPythonClass()
	keyword := p.next()
	switch keyword.Text {
	case "interface":
		c.Kind = ast.Interface
	case "object":
		c.Kind = ast.Object
	case "enum":
		c.Mods |= ast.Enum
	}
	if c.Mods.Has(ast.Companion) && !p.isNameOnLine(p.at) {
		c.Name = ast.Name{Span: keyword.Span, Text: "Companion"}
	} else {
		c.Name = p.name()
	}
	if python {
		p.failPython(keyword)
	}
	p.classRest(c, h.start)
	return c
}

func (p *parser) objectExpression() *ast.Class {
	start := p.next().Span
	c := &ast.Class{Kind: ast.Object, Name: ast.Name{Span: start}}
	if !p.is(":") && !p.is("{") {
		p.expected("`:` or `{`")
	}
	p.enter()
	p.classRest(c, start)
	p.leave()
	return c
}

// classRest parses what follows a class's name.
func (p *parser) classRest(c *ast.Class, start diag.Span) {
	rule := parseRule(p, &classes)
	primary := rule.Constructor
	c.TypeParams, c.HasPrimary, c.CtorMods = rule.TypeParams.list, primary.present, primary.mods
	c.Params, c.Broken = primary.list, primary.broken
	for _, super := range rule.Supers {
		c.Supers = append(c.Supers, super.node)
	}
	p.constrain(c.TypeParams, rule.Constraints)
	if p.is("{") {
		closer := p.open()
		if c.Mods.Has(ast.Enum) {
			p.enumEntries(c, closer)
		}
		c.Members = p.classBody(c, closer)
	}
	c.Span = p.spanFrom(start)
}

// classBody parses to the end of a class's or an entry's body.
func (p *parser) classBody(c *ast.Class, closer int) []ast.Node {
	members, broken := p.statements(inClass, closer)
	c.Broken = !p.close(closer) || broken || c.Broken
	return members
}

func (p *parser) primaryConstructor() (s primarySlot) {
	// On a line of its own, `constructor` belongs to this class only if it is indented under it.
	end := p.pastModifiers(p.at)
	if p.token(end).Text == "constructor" && (!p.tok.Newline || p.tok.Indent > p.tokens[p.at-1].Indent) {
		var h header
		p.takeModifiers(&h, end, inClass)
		p.next()
		s.mods = h.mods
	} else if !p.continuesWith("(") {
		p.respellImplements()
		return s
	}
	s.parametersSlot, s.present = p.parameters(true), true
	p.requireTypes(s.list)
	p.respellImplements()
	return s
}

func (p *parser) supertype() (s ast.Super) {
	s.Extends = p.tokens[p.at-1].Text == "extends"
	s.Type = p.typ()
	if p.continuesWith("(") {
		s.Called, s.Args = true, p.constructorArguments().Args
	}
	if p.continuesWith("by") {
		p.next()
		outer := p.bodyBrace
		p.bodyBrace = p.braceOnLine()
		s.By, p.bodyBrace = p.expression(), outer
	}
	p.respellImplements()
	return s
}

// constructorArguments parses the parentheses after a supertype, an entry, this or super.
func (p *parser) constructorArguments() *ast.Call {
	call := new(ast.Call)
	if !p.is("(") {
		p.expected("`(`")
		return call
	}
	mark := len(p.argStack)
	call.Broken = !p.list(p.argument)
	call.Args, call.Span = p.args.Pop(&p.argStack, mark), p.afterLast()
	return call
}

func (p *parser) enumEntries(c *ast.Class, closer int) {
	for p.at < closer && !p.is(";") {
		start := p.at
		for p.is("@") {
			p.annotation(new(header))
		}
		if end := p.pastModifiers(p.at); p.startsDeclaration(end) || p.is("companion") || p.is("init") {
			return
		}
		if entry := p.enumEntry(c); entry.Name.Text != "" {
			c.Entries = append(c.Entries, entry)
		}
		if !p.accept(",") && p.at != closer && !p.is(";") {
			p.missingEntrySeparator()
		}
		if p.failed {
			c.Broken = true
			p.skipItem(start, closer)
		}
	}
}

func (p *parser) missingEntrySeparator() {
	if !p.tok.Newline || p.failed {
		p.expected("`,` or `;`")
		return
	}
	sign := either(p.startsDeclaration(p.pastModifiers(p.at)) || p.is("companion") || p.is("init"), ";", ",")
	p.report(p.tokens[p.at-1].Span, diag.Syntax, "expected `%s` after this entry", sign).
		Hintf("commas separate an enum's entries, and a semicolon ends them").Fix(p.afterLast(), sign)
}

func (p *parser) enumEntry(c *ast.Class) *ast.EnumEntry {
	entry := &ast.EnumEntry{Name: p.name()}
	if p.is("(") {
		call := p.constructorArguments()
		entry.Args, c.Broken = call.Args, c.Broken || call.Broken
	}
	if p.is("{") {
		entry.Members = p.classBody(c, p.open())
	}
	entry.Span = p.spanFrom(entry.Name.Span)
	return entry
}

// classMember parses what only a class can hold.
func (p *parser) classMember(h *header) ast.Node {
	switch {
	case p.is("init") && p.peek(1).Text == "{":
		p.next()
		body := p.block()
		return &ast.Init{Span: p.spanFrom(h.start), Body: body}
	case p.is("constructor"):
		return p.constructor(h)
	}
	if node := p.foreignDeclaration(h); node != nil {
		return node
	}
	found := p.tok
	if found.Kind == lexer.End {
		found = &p.tokens[max(p.at-1, 0)]
	}
	p.fail(found.Span, diag.Syntax, "expected a member of the class, found %s", p.quote(found.Span)).
		Hintf("a member starts with fun, val, var, init or constructor; statements go in an init block")
	return p.bad(h.start)
}

func (p *parser) constructor(h *header) *ast.Constructor {
	p.next()
	rule := parseRule(p, &constructors)
	c := &ast.Constructor{Mods: h.mods, Params: rule.Params.list, Delegate: rule.Args.node, Body: rule.Body.node}
	p.requireTypes(c.Params)
	c.Span = p.spanFrom(h.start)
	if rule.Params.broken {
		p.halt()
	}
	if call := c.Delegate; call != nil {
		callee := nameOf(rule.Callee)
		call.Span, call.Fn = callee.To(call.Span), &ast.This{Span: callee.Span}
		if callee.Text == "super" {
			call.Fn = &ast.SuperRef{Span: callee.Span}
		}
	} else if c.Body != nil && len(c.Body.Stmts) > 0 {
		c.Delegate = delegation(c.Body.Stmts[0])
		if c.Delegate != nil {
			c.Body.Stmts = c.Body.Stmts[1:]
		}
	}
	return c
}

// delegation returns a statement as a call of this(...) or super(...), or nil.
func delegation(stmt ast.Node) *ast.Call {
	if call, ok := stmt.(*ast.Call); ok {
		switch call.Fn.(type) {
		case *ast.This, *ast.SuperRef:
			return call
		}
	}
	return nil
}
