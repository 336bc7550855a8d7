package parser

import (
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// foreignStatement reports a statement of another language and returns the tree that was meant.
// It returns nil for anything that could be ours.
func (p *parser) foreignStatement(h *header) ast.Node {
	t, next := p.tok, p.peek(1)
	if t.Kind != lexer.Name || next.Text == "." {
		return nil
	}
	switch {
	case t.Text == "switch" && next.Spaced && p.token(p.indexAfter(p.at+1)).Text == "{",
		t.Text == "switch" && next.Text == "(" && p.token(p.indexAfter(p.at+1)+1).Text == "case":
		p.fail(t.Span, diag.ForeignSyntax, "there is no `switch`").Hintf("write when (x) { 1 -> ...; else -> ... }")
	case t.Text == "from" && p.isNameOnLine(p.at+1) && p.findOnLine("import") > 0:
		p.fail(t.Span, diag.ForeignSyntax, "there is no `from ... import`").Hintf(importHint)
	case t.Text == "elif" || t.Text == "except" || t.Text == "with" || t.Text == "match":
		return p.pythonBlock()
	case t.Text == "raise" && p.isNameOnLine(p.at+1) && p.adjacent(p.at+2, "("):
		p.fail(t.Span, diag.ForeignSyntax, "there is no `raise`").Hintf(`write throw IllegalStateException("...")`)
	case next.Text == ":" && p.adjacent(p.at+2, "="):
		sign := next.To(p.peek(2).Span)
		p.report(sign, diag.ForeignSyntax, "there is no `:=`").Hintf("write var %s = ...", p.excerpt(t.Span)).
			Fix(t.Before(), "var ").Fix(sign, "=")
		v := &ast.Var{Keyword: t.Before(), Mutable: true, Binding: ast.Binding{Name: p.name()}}
		p.seek(p.at + 2)
		v.Value = p.expression()
		v.Span = p.spanFrom(t.Span)
		return v
	default:
		return p.foreignDeclaration(h)
	}
	return p.bad(t.Span)
}

const importHint = `a library is brought in with @import("name"); the standard functions need no import`

// foreignDeclaration parses `let x`, `const x`, `int x = 1` or `void f() {}`, or returns nil.
func (p *parser) foreignDeclaration(h *header) ast.Node {
	if p.tok.Kind != lexer.Name {
		return nil
	}
	name := p.at + 1
	if p.is("let") || p.is("const") {
		follows := p.token(p.indexAfter(name))
		if p.isNameOnLine(name) && (follows.Text == ":" || follows.Text == ";" || follows.Newline || follows.Kind == lexer.End) ||
			p.peek(1).Spaced && !p.peek(1).StartsLine && follows.Text == "=" {
			return p.letOrConst(h)
		}
	}
	if p.adjacent(name, "<") {
		name = max(name, p.angleEnd(name))
	}
	if p.token(name).Text == "[" && p.token(name+1).Text == "]" {
		name += 2
	}
	switch follows := p.token(name + 1).Text; {
	case !p.isNameOnLine(name):
	case follows == "=" || follows == ";" && ourTypeName(p.tok.Text) != p.tok.Text:
		return p.typeFirstVariable(name)
	case p.adjacent(name+1, "(") && p.token(p.indexAfter(name+1)).Text == "{" && namesType(p.tok.Text) && !isStandardInfix(p.token(name).Text),
		p.is("fn") && p.adjacent(name+1, "("):
		start := p.tok.Span
		p.seek(name)
		fn := &ast.Func{Name: p.name()}
		p.fail(start, diag.ForeignSyntax, "a function is declared with `fun`").
			Hintf("write fun %s(name: Type): ResultType { ... }", p.excerpt(fn.Name.Span))
		return fn
	}
	return nil
}

func namesType(word string) bool {
	return word == "String" || word == "List" || ourTypeName(word) != word
}

// ourTypeName translates the name of a primitive type.
func ourTypeName(word string) string {
	switch word {
	case "int", "long", "double", "float", "boolean", "char", "string":
		return strings.ToUpper(word[:1]) + word[1:]
	case "bool":
		return "Boolean"
	case "void":
		return "Unit"
	}
	return word
}

func (p *parser) letOrConst(h *header) ast.Node {
	word := p.tok
	ours := either(word.Text == "let", "var", "val")
	d := p.report(word.Span, diag.ForeignSyntax, "a variable is not declared with `%s`", word.Text).
		Hintf("write val for a value that stays, or var for one that changes")
	p.respell(p.at, ours)
	v := p.variable(h, inBlock)
	if v.Value != nil && v.Name.Text != "" {
		d.Fix(word.Span, ours)
	} else if v.Value == nil && v.Type == nil {
		v.Value = p.bad(word.Span)
	}
	return v
}

func (p *parser) typeFirstVariable(name int) ast.Node {
	first, written := p.tok, p.tok.To(p.tokens[name-1].Span)
	plain := name == p.at+1 && namesType(first.Text)
	p.seek(name)
	v := &ast.Var{Keyword: written, Mutable: true, Binding: ast.Binding{Name: p.name()}}
	ours := "var " + p.excerpt(v.Name.Span)
	if plain {
		ours += ": " + ourTypeName(first.Text)
		v.Type = &ast.Type{Span: written, Path: []ast.Name{{Span: written, Text: ourTypeName(first.Text)}}}
	}
	d := p.report(written, diag.ForeignSyntax, "a variable is declared with val or var, not with %s", p.quote(written)).
		Hintf("write %s = ...", ours)
	v.Value = p.bad(written)
	if p.accept("=") {
		v.Value = p.expression()
		if plain {
			d.Fix(written, "var").Fix(v.Name.After(), ": "+ourTypeName(first.Text))
		}
	}
	v.Span = p.spanFrom(written)
	return v
}

// foreignFunction parses a declaration that starts with `function` or `def`.
func (p *parser) foreignFunction(h *header) ast.Node {
	word, python := p.tok, p.endsWithColon()
	d := p.report(word.Span, diag.ForeignSyntax, "a function is declared with `fun`, not `%s`", word.Text).
		Hintf("write fun %s(name: Type): ResultType { ... }", p.excerpt(p.peek(1).Span))
	if python {
		p.next()
		fn := &ast.Func{Name: p.name()}
		p.halt()
		return fn
	}
	fn := p.function(h)
	if fillTypes(fn.Params) == nil && (fn.Result != nil || fn.Value != nil) {
		d.Fix(word.Span, "fun")
		return fn
	}
	fn.Broken = true
	if fn.Result == nil {
		fn.Result = p.badType()
	}
	return fn
}

// findOnLine returns the index of text outside brackets in the rest of the statement, or 0.
func (p *parser) findOnLine(text string) int {
	for i, steps := p.at, 0; i < len(p.tokens) && steps < maxLookahead; i, steps = p.indexAfter(i), steps+1 {
		if t := &p.tokens[i]; t.Text == text {
			return i
		} else if t.StartsLine && i > p.at || t.Kind == lexer.Close || t.Text == ";" || t.Text == "if" && i > p.at {
			break
		}
	}
	return 0
}

func (p *parser) braceOnLine() int { return p.findOnLine("{") }

func (p *parser) endsWithColon() bool {
	colon := p.findOnLine(":")
	return colon > 0 && (p.token(colon+1).StartsLine || p.is("def"))
}

// pythonBlock reports a header that ends in a colon, which gives up its indented block, or returns nil.
func (p *parser) pythonBlock() ast.Node {
	keyword := p.tok
	if !keyword.StartsLine || !p.endsWithColon() {
		return nil
	}
	p.failPython(keyword)
	return &ast.Bad{Span: keyword.Span}
}

func (p *parser) startsPythonClass() bool {
	colon := p.findOnLine(":")
	first := p.token(colon + 1)
	return colon > 0 && first.StartsLine &&
		(first.Text == "def" || first.Text == "pass" || first.Kind == lexer.String || p.adjacent(colon+2, ":"))
}

func (p *parser) failPython(keyword *lexer.Token) {
	ours := keyword.Text + " (condition) { ... }"
	switch keyword.Text {
	case "for":
		ours = "for (x in xs) { ... }"
	case "if", "elif":
		ours = "if (a) { ... } else if (b) { ... } else { ... }"
	case "try", "except":
		ours = "try { ... } catch (e: Exception) { ... }"
	case "class":
		ours = "class Name(val field: Type) { ... }"
	case "match":
		ours = "when (x) { value -> ... }"
	case "with", "do":
		ours = "the statements in braces"
	}
	p.fail(keyword.Span, diag.ForeignSyntax, "a block goes in braces, not after a colon").Hintf("write %s", ours)
}

func (p *parser) atElif() bool {
	if !p.is("elif") && !p.is("elseif") && !p.is("elsif") || p.peek(1).Text != "(" {
		return false
	}
	p.report(p.tok.Span, diag.ForeignSyntax, "there is no `%s`", p.tok.Text).Hintf("write else if").Fix(p.tok.Span, "else if")
	return true
}

// bareHeader returns the index of the body's brace after a header with no parentheses, or 0.
func (p *parser) bareHeader() int {
	if p.is("(") || p.is("{") {
		return 0
	}
	return p.braceOnLine()
}

func (p *parser) bareCondition(brace int) ast.Expr {
	return p.bareExpression(p.tok.Span, brace, "if (x > 0) { ... }")
}

// bareExpression parses the end of a header that began at start and should have been in parentheses.
func (p *parser) bareExpression(start diag.Span, brace int, example string) ast.Expr {
	header, outer := start.To(p.tokens[brace-1].Span), p.bodyBrace
	d := p.report(header, diag.ForeignSyntax, "this needs parentheses around it").Hintf("write %s", example)
	p.bodyBrace = brace
	p.enter()
	x := p.expression()
	p.leave()
	p.bodyBrace = outer
	if p.at != brace {
		p.halt()
	} else if after := p.token(p.indexAfter(brace)); after.StartsLine || after.Text == "else" || !startsValue(after) && after.Kind != lexer.Symbol {
		d.Fix(header.Before(), "(").Fix(header.After(), ")")
	} else {
		p.halt() // the brace opened a lambda, not the body
	}
	return x
}

// foreignFor parses a for loop with no parentheses or with three clauses, or returns nil.
func (p *parser) foreignFor() *ast.For {
	start := p.tok.Span
	if brace := p.bareHeader(); brace > 0 && p.findOnLine("in") > 0 {
		loop := &ast.For{Var: p.binding()}
		p.expect("in")
		loop.Over = p.bareExpression(start, brace, "for (x in xs) { ... }")
		loop.Body = p.body()
		return loop
	}
	if !p.is("(") {
		return nil
	}
	if p.isNameOnLine(p.at+1) && p.peek(2).Text == "," && p.isNameOnLine(p.at+3) && p.peek(4).Text == "in" {
		return p.forOverPair()
	}
	counter, clauses, end := ast.Name{Span: start, Text: "_"}, false, p.indexAfter(p.at)
	for i := p.at + 1; i < end && !clauses; i = p.indexAfter(i) {
		if t := &p.tokens[i]; t.Kind == lexer.Name && p.tokens[i+1].Text == "=" {
			counter = ast.Name{Span: t.Span, Text: t.Value}
		}
		clauses = p.tokens[i].Text == ";"
	}
	if !clauses {
		return nil
	}
	header := p.noteSkipped(p.at, end)
	p.report(header, diag.ForeignSyntax, "a for loop does not take three clauses").
		Hintf("write for (i in 0 until n), for (x in xs), or while (condition)")
	p.seek(end)
	return &ast.For{Var: ast.Binding{Name: counter}, Over: &ast.Bad{Span: header}, Body: p.body()}
}

// loopVariable parses the binding of a for loop, with fixes for `const x of xs` and `String s : xs`.
func (p *parser) loopVariable() ast.Binding {
	var d *diag.Diagnostic
	addFix := func(at diag.Span, text string) {
		if d == nil {
			d = p.report(at, diag.ForeignSyntax, "a for loop has just a name, `in`, and what to loop over").Hintf("write for (x in xs)")
		}
		d.Fix(at, text)
	}
	declares := slices.Contains([]string{"val", "var", "let", "const"}, p.tok.Text) && p.peek(1).Text != "in"
	if declares && (p.isNameOnLine(p.at+1) || p.peek(1).Text == "(") || p.tok.Kind == lexer.Name && p.isNameOnLine(p.at+1) && p.peek(2).Text == ":" {
		addFix(p.next().To(p.tok.Before()), "")
	}
	if sign := p.indexAfter(p.at); p.token(sign).Text == "of" || p.token(sign).Text == ":" && p.findOnLine("in") == 0 {
		addFix(p.tokens[sign].Span, either(p.tokens[sign].Spaced, "in", " in "))
		p.respell(sign, "in")
	}
	return p.binding()
}

// foreignImport reports an import of a quoted module, from past the keyword.
func (p *parser) foreignImport(keyword diag.Span) bool {
	if p.tok.Kind == lexer.Name && p.peek(1).Text != "from" && p.peek(1).Text != "/" {
		return false
	}
	if path := p.tok; path.Kind == lexer.String {
		p.importAnyway()
		p.report(keyword.To(p.next().Span), diag.ForeignSyntax, "a library is not imported this way").Hintf(importHint).
			Fix(keyword.To(path.Before()), "@import(").Fix(path.After(), ")")
		return true
	}
	p.fail(keyword, diag.ForeignSyntax, "a library is not imported this way").Hintf(importHint)
	return true
}

// respellImplements reads Java's `implements` as the start of more supertypes.
func (p *parser) respellImplements() {
	if p.continuesWith("implements") {
		p.report(p.tok.Span, diag.ForeignSyntax, "there is no `implements`").Hintf("list all supertypes after a colon: class A : Base(), Shape")
		p.respell(p.at, ":")
	}
}

// forOverPair parses `(k, v in m) body`, from the parenthesis.
func (p *parser) forOverPair() *ast.For {
	names := p.peek(1).To(p.peek(3).Span)
	p.report(names, diag.ForeignSyntax, "the names that a loop destructures need parentheses of their own").
		Hintf("write for ((%s) in ...)", p.excerpt(names)).Fix(names, "("+p.src.Slice(names)+")")
	loop := &ast.For{Var: ast.Binding{Name: ast.Name{Span: names}}}
	for range 2 {
		p.next()
		loop.Var.Parts = append(loop.Var.Parts, ast.Binding{Name: p.name()})
	}
	p.next()
	loop.Over = p.expression()
	p.expect(")")
	loop.Body = p.body()
	return loop
}
