package parser

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// foreignMeaning names what another language means by the token at which parsing stopped.
func (p *parser) foreignMeaning() (problem, hint string) {
	if p.at == 0 || p.tok.Newline {
		return "", ""
	}
	last := &p.tokens[p.at-1]
	afterValue := last.Kind != lexer.Symbol && last.Kind != lexer.Open
	switch {
	case p.is("for") && afterValue && p.peek(1).Text != "(":
		return "there are no comprehensions", "write xs.filter { ... }.map { ... }, or xs.sumOf { ... }, any, all, count or maxOf for one value"
	case p.is("if") && afterValue && p.findOnLine("else") > 0 && p.peek(1).Text != "(":
		return "a condition comes before its values", "write if (condition) a else b"
	case p.is("..."):
		return "there is no `...`", "write *array to spread arguments, a + b to join collections, or vararg for a parameter"
	case p.is("=>"):
		return "there is no `=>`", "write a lambda as { x -> ... }, and a function as fun f(x: Int) = ..."
	case p.is(":") && p.enclosedBy("["):
		return "square brackets take no colon", "write xs.subList(a, b), s.substring(a, b), take(n) or drop(n) for a slice, or mapOf(k to v) for a map"
	}
	return "", ""
}

// enclosedBy reports whether the few tokens before the current one follow the given opener.
func (p *parser) enclosedBy(opener string) bool {
	const reach = 8
	for i := p.at - 1; i >= max(0, p.at-reach); i-- {
		switch t := &p.tokens[i]; t.Kind {
		case lexer.Open:
			return t.Text == opener
		case lexer.Close:
			i = int(t.Partner)
		}
	}
	return false
}

// foreignPrefix parses a value that starts with a keyword of another language. It returns nil
// where the word can be a name, as in `new to old`.
func (p *parser) foreignPrefix() ast.Expr {
	word, next := p.tok, p.peek(1)
	switch word.Text {
	case "function", "func":
		return p.functionValue()
	case "lambda":
		if next.Kind != lexer.Name || p.peek(2).Text != ":" && p.peek(2).Text != "," {
			return nil
		}
		p.report(word.Span, diag.ForeignSyntax, "there is no `lambda`").Hintf("write { x -> ... }")
		p.next()
		for p.tok.Kind == lexer.Name || p.is(",") {
			p.next()
		}
		p.expect(":")
		p.enter()
		p.expression()
		p.leave()
		return p.bad(word.Span)
	case "new", "await", "async", "not", "typeof":
		if !p.prefixesValue() {
			return nil
		}
	default:
		return nil
	}
	p.next()
	p.enter()
	defer p.leave()
	switch word.Text {
	case "not":
		return p.negation(word)
	case "typeof":
		p.fail(word.Span, diag.ForeignSyntax, "there is no `typeof`").Hintf("write x is String")
	default:
		p.reportNeedless(word)
	}
	return p.prefixed()
}

// prefixesValue tells `await f()` from `await to 1`, where the second word is an infix call.
func (p *parser) prefixesValue() bool {
	word, next, third := p.tok.Text, p.peek(1), p.peek(2)
	switch {
	case next.Text == "(":
		return p.is("not") || p.is("await") || p.token(p.indexAfter(p.at+1)).Text == "=>"
	case next.Kind != lexer.Name:
		return p.is("not") && (next.Text == "true" || next.Text == "false" || next.Text == "this")
	case isStandardInfix(next.Text) || next.Text == "and" || next.Text == "or":
		return false
	case p.is("new"):
		initial, _ := utf8.DecodeRuneInString(next.Text)
		return unicode.IsUpper(initial) || !third.Spaced
	}
	return !third.Spaced || third.StartsLine || !startsValue(third) || third.Text == "and" || third.Text == "or" ||
		third.Text == "{" || third.Text == "<" || third.Text == "+" || next.Text == "new" || next.Text == word
}

// reportNeedless reports the word just passed, which can simply go.
func (p *parser) reportNeedless(word *lexer.Token) {
	reason := "every call waits for its result"
	switch word.Text {
	case "new":
		reason = "a class is called like a function"
	case "export":
		reason = "a script is one file"
	}
	p.report(word.Span, diag.ForeignSyntax, "there is no `%s`", word.Text).
		Hintf("remove it: %s", reason).Fix(word.To(p.tok.Before()), "")
}

func (p *parser) negation(word *lexer.Token) ast.Expr {
	d := p.report(word.Span, diag.ForeignSyntax, "there is no `not`").Hintf("write ! before the condition")
	x := p.binary(membership)
	if op, level := p.operator(); level == comparison && !isWord(op) {
		at := p.takeOperator(op)
		x = p.join(x, op, at, p.binary(membership))
	}
	switch gap := word.To(x.Pos().Before()); x.(type) {
	case *ast.Binary, *ast.Is, *ast.InfixCall, *ast.As:
		d.Fix(gap, "!(").Fix(x.Pos().After(), ")")
	case *ast.Bad:
	default:
		d.Fix(gap, "!")
	}
	return &ast.Unary{Span: p.spanFrom(word.Span), Op: ast.Not, X: x}
}

// functionValue parses `func (x: Int) { ... }` or `function (x) { ... }`, or returns nil for a call.
func (p *parser) functionValue() ast.Expr {
	word := p.tok
	follows := p.token(p.indexAfter(p.at + 1))
	if p.peek(1).Text != "(" || follows.Text != "{" && (follows.Text != ":" || p.peek(3).Text != ":") {
		return nil
	}
	if word.Text == "func" && p.peek(3).Text == ":" {
		return p.anonymousFunction()
	}
	if word.Text == "func" || p.declares(word.Text) {
		return nil
	}
	p.report(word.Span, diag.ForeignSyntax, "there is no `function`").Hintf("write a lambda: { x -> ... }")
	p.anonymousFunction()
	return p.bad(word.Span)
}

// declares reports whether the script seems to declare a name that is a keyword elsewhere.
func (p *parser) declares(name string) bool {
	known, ok := p.declared[name]
	if ok {
		return known
	}
	for i := 1; i < len(p.tokens)-1 && !known; i++ {
		known = p.tokens[i].Text == name && (p.tokens[i+1].Text == ":" && name == "function" ||
			slices.Contains([]string{"val", "var", "fun", "class", "object", "interface"}, p.tokens[i-1].Text))
	}
	if p.declared == nil {
		p.declared = map[string]bool{}
	}
	p.declared[name] = known
	return known
}

// identityTest parses Python's `x is None` and `x is not None`, from past the `is`.
func (p *parser) identityTest(x ast.Expr, is *lexer.Token) ast.Expr {
	negated := p.accept("not")
	if !p.is("None") && !p.is("null") {
		words := p.spanFrom(is.Span)
		p.report(words, diag.ForeignSyntax, "there is no `is not`").Hintf("write !is for a type, or != for a value")
		p.prefixed()
		return p.bad(x.Pos())
	}
	op, null := ast.Equal, p.next().Span
	if negated {
		op = ast.NotEqual
	}
	p.report(is.To(null), diag.ForeignSyntax, "`is` tests a type, not a missing value").
		Hintf("write %s null", op).Fix(is.To(null), op.String()+" null")
	return &ast.Paren{Span: p.spanFrom(x.Pos()), X: p.join(x, op, is.Span, &ast.NullLit{Span: null})}
}

func (p *parser) respellArrow(index int) {
	if t := &p.tokens[index]; t.Text == "=>" {
		p.report(t.Span, diag.ForeignSyntax, "the arrow is written `->`, not `=>`").Hintf("write ->").Fix(t.Span, "->")
		p.respell(index, "->")
	}
}

// arrowFunction parses `x => value` or `(a, b) => { ... }` as the lambda that was meant.
func (p *parser) arrowFunction() ast.Expr {
	start := p.tok.Span
	inCall := p.at > 0 && (p.tokens[p.at-1].Text == "(" || p.tokens[p.at-1].Text == ",")
	lambda := &ast.Lambda{Declared: true, Bars: true}
	names := start
	if p.is("(") {
		p.list(func() { lambda.Params = append(lambda.Params, p.binding()) })
		names = diag.Span{Start: start.End, End: max(start.End, p.afterLast().End-1)}
	} else {
		lambda.Params = []ast.Binding{{Name: p.name()}}
	}
	problem := either(p.is("=>"), "a lambda is not written with `=>`", "a lambda is not written without braces")
	arrow := p.next().Span
	d := p.report(arrow, diag.ForeignSyntax, "%s", problem).
		Hintf("write it in braces: { %s -> ... }", p.excerpt(names))
	certain := !p.is("{")
	p.enter()
	lambda.Body = p.body()
	p.leave()
	for i := range lambda.Params {
		if param := &lambda.Params[i]; param.Type == nil && !inCall {
			param.Type, certain = &ast.Type{Span: param.Name.Span, Bad: true}, false
		}
	}
	lambda.Span = p.spanFrom(start)
	if certain && !p.failed {
		d.Fix(start.To(arrow), "{ "+p.src.Slice(names)+" ->").Fix(lambda.After(), " }")
	}
	if slices.ContainsFunc(lambda.Params, func(b ast.Binding) bool { return b.Name.Text == "" && b.Parts == nil }) {
		return p.bad(start)
	}
	return lambda
}

// ternary parses `cond ? a : b`, from the question mark, as an if.
func (p *parser) ternary(cond ast.Expr) ast.Expr {
	if p.findOnLine(":") == 0 && !p.tok.StartsLine && !p.peek(1).StartsLine {
		p.fail(p.tok.Span, diag.Syntax, "`?` alone is not an operator").
			Hintf("write ?. for a safe call, ?: for a default, or if (condition) a else b")
		return cond
	}
	question := p.next().Span
	d := p.report(question, diag.ForeignSyntax, "there is no `condition ? a : b`").Hintf("write if (condition) a else b")
	p.enter()
	yes := p.expression()
	p.expect(":")
	no := p.expression()
	p.leave()
	if p.failed {
		return p.bad(cond.Pos())
	}
	between := func(a, b ast.Expr) diag.Span { return diag.Span{Start: a.Pos().End, End: b.Pos().Start} }
	d.Fix(cond.Pos().Before(), "if (").Fix(between(cond, yes), ") ").Fix(between(yes, no), " else ")
	return &ast.If{Span: p.spanFrom(cond.Pos()), Cond: cond, Then: p.blockOf(yes), Else: p.blockOf(no)}
}

func (p *parser) power(base ast.Expr) ast.Expr {
	p.report(p.next().Span, diag.ForeignSyntax, "there is no `**` operator").Hintf("write Math.pow(a, b), or a * a for a square")
	p.prefixed()
	return p.bad(base.Pos())
}

// bitOperator parses <<, >>, >>> or ^ as the function that does the same.
func (p *parser) bitOperator() ast.Name {
	first := p.next()
	name := either(first.Text == "^", "xor", "shl")
	if first.Text == ">" {
		p.next()
		if p.adjacent(p.at, ">") {
			p.next()
			name = "ushr"
		} else {
			name = "shr"
		}
	}
	at := p.spanFrom(first.Span)
	p.report(at, diag.Unsupported, "there is no %s operator", p.quote(at)).
		Hintf("write (a %s b)%s", name, either(name == "xor", " for bits, or Math.pow(a, b) for a power", ""))
	return ast.Name{Span: at, Text: name}
}
