package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// level is how tightly an operator binds.
type level uint8

const (
	noOperator level = iota
	disjunction
	conjunction
	comparison // with equality, and the words and and or; see [parser.comparisons]
	membership
	elvis
	infixCall
	rangeLevel
	additive
	multiplicative
	cast
)

func (p *parser) expression() ast.Expr {
	x := p.binary(disjunction)
	if p.is("?") {
		return p.ternary(x)
	}
	return x
}

// operator classifies the current token as a binary operator.
func (p *parser) operator() (ast.Op, level) {
	t := p.tok
	if t.Newline || t.Kind != lexer.Symbol && t.Kind != lexer.Name {
		return ast.NoOp, noOperator
	}
	switch t.Text {
	case "||":
		return ast.Or, disjunction
	case "&&":
		return ast.And, conjunction
	case "or", "|":
		return ast.Or, comparison
	case "and", "&":
		return ast.And, comparison
	case "==":
		return ast.Equal, comparison
	case "!=":
		return ast.NotEqual, comparison
	case "===":
		return ast.Same, comparison
	case "!==":
		return ast.NotSame, comparison
	case "<":
		return ast.Less, comparison
	case "<=":
		return ast.LessEqual, comparison
	case ">":
		return p.greater()
	case "in":
		return ast.Within, membership
	case "!in":
		return ast.Outside, membership
	case "is", "!is":
		return ast.NoOp, membership
	case "?:", "??":
		return ast.Elvis, elvis
	case "<<", "^":
		return ast.NoOp, infixCall
	case "..":
		return ast.RangeTo, rangeLevel
	case "..<":
		return ast.RangeUntil, rangeLevel
	case "+":
		return ast.Add, additive
	case "-":
		return ast.Sub, additive
	case "*", "**":
		return ast.Mul, multiplicative
	case "/":
		return ast.Div, multiplicative
	case "%":
		return ast.Rem, multiplicative
	case "as", "as?":
		return ast.NoOp, cast
	}
	return p.namedOperator()
}

func (p *parser) greater() (ast.Op, level) {
	switch {
	case p.adjacent(p.at+1, "="):
		return ast.GreaterEqual, comparison
	case p.adjacent(p.at+1, ">"):
		return ast.NoOp, infixCall
	}
	return ast.Greater, comparison
}

func (p *parser) namedOperator() (ast.Op, level) {
	switch next := p.peek(1); {
	case p.tok.Kind != lexer.Name:
	case p.is("not") && next.Text == "in":
		return ast.Outside, membership
	case (p.is("get") || p.is("set")) && p.adjacent(p.at+1, "(") && p.readsAsAccessor(p.at, p.at, true):
	case next.StartsLine && next.Indent <= p.tok.Indent && next.Newline && !isStandardInfix(p.tok.Text):
		// A stray word at the end of a line must not swallow the next statement.
	case startsValue(next) || isStandardInfix(p.tok.Text):
		return ast.NoOp, infixCall
	}
	return ast.NoOp, noOperator
}

func isStandardInfix(name string) bool {
	switch name {
	case "to", "until", "downTo", "step", "shl", "shr", "ushr", "xor", "zip", "union", "intersect", "subtract", "matches":
		return true
	}
	return false
}

// takeOperator steps over the operator that [parser.operator] found.
func (p *parser) takeOperator(op ast.Op) diag.Span {
	t := p.next()
	switch {
	case op == ast.GreaterEqual:
		return t.To(p.next().Span)
	case t.Text == "not":
		both := t.To(p.next().Span)
		p.report(both, diag.ForeignSyntax, "there is no `not in`").Hintf("write !in").Fix(both, "!in")
		return both
	case t.Text == "&" || t.Text == "|":
		p.report(t.Span, diag.Unsupported, "there is no `%s` operator", t.Text).
			Hintf("write (a %s b) for bits, or a %s%s b for conditions", wordFor(op), t.Text, t.Text)
	}
	return t.Span
}

func wordFor(op ast.Op) string { return either(op == ast.And, "and", "or") }

// binary parses an expression whose operators all bind at least as tightly as lowest.
func (p *parser) binary(lowest level) ast.Expr {
	c := p.startChain()
	x := p.prefixed()
	for {
		op, level := p.operator()
		if level < lowest {
			p.endChain(c)
			return x
		}
		switch {
		case level == comparison:
			x = p.comparisons(x, &c)
			continue
		case level == infixCall:
			x = p.infix(x)
		case op == ast.NoOp:
			x = p.typeOperator(x)
		case p.is("**"):
			x = p.power(x)
		default:
			at := p.takeOperator(op)
			x = p.join(x, op, at, p.binary(level+1))
		}
		p.link(&c, 1)
	}
}

func (p *parser) join(x ast.Expr, op ast.Op, at diag.Span, y ast.Expr) ast.Expr {
	return p.binaries.Put(ast.Binary{Span: x.Pos().To(y.Pos()), Op: op, OpSpan: at, X: x, Y: y})
}

func (p *parser) infix(x ast.Expr) ast.Expr {
	var name ast.Name
	if p.tok.Kind == lexer.Name {
		name = p.name()
	} else {
		name = p.bitOperator()
	}
	y := p.binary(infixCall + 1)
	return &ast.InfixCall{Span: p.spanFrom(x.Pos()), Name: name, X: x, Y: y}
}

func (p *parser) typeOperator(x ast.Expr) ast.Expr {
	word := p.next()
	if word.Text == "is" && (p.is("not") || p.is("None") || p.is("null")) && !p.declares(p.tok.Text) {
		return p.identityTest(x, word)
	}
	t := p.typ()
	if word.Text == "is" || word.Text == "!is" {
		return &ast.Is{Span: p.spanFrom(x.Pos()), X: x, Type: t, Negated: word.Text == "!is"}
	}
	return &ast.As{Span: p.spanFrom(x.Pos()), X: x, Type: t, Safe: word.Text == "as?"}
}

// comparisons parses a run of comparisons and of the words and and or. Kotlin binds those words
// more tightly than a comparison and Autolang less, so a mixed run is left for the checker to group.
func (p *parser) comparisons(first ast.Expr, c *chain) ast.Expr {
	op, _ := p.operator()
	at := p.takeOperator(op)
	second := p.binary(comparison + 1)
	p.link(c, 1)
	if _, level := p.operator(); level != comparison && !isWord(op) {
		return p.join(first, op, at, second)
	}
	run := &ast.WordChain{Terms: []ast.Expr{first, second}, Ops: []ast.Op{op}, OpSpans: []diag.Span{at}}
	for op, level := p.operator(); level == comparison; op, level = p.operator() {
		run.Ops, run.OpSpans = append(run.Ops, op), append(run.OpSpans, p.takeOperator(op))
		run.Terms = append(run.Terms, p.binary(comparison+1))
		p.link(c, 1)
	}
	run.Span = p.spanFrom(first.Pos())
	return p.groupRun(run, c)
}

func (p *parser) prefixed() ast.Expr {
	var op ast.Op
	switch p.tok.Text {
	case "!", "!!":
		op = ast.Not
	case "-":
		op = ast.Negate
	case "+":
		op = ast.Plus
	case "++":
		op = ast.Increment
	case "--":
		op = ast.Decrement
	default:
		return p.postfixed()
	}
	sign := p.next()
	if op == ast.Negate {
		if least := p.leastInteger(sign.Span); least != nil {
			return least
		}
	}
	p.enter()
	x := p.prefixed()
	p.leave()
	if op == ast.Increment || op == ast.Decrement {
		p.noteAssigned(x)
	}
	if sign.Text == "!!" {
		x = &ast.Unary{Span: p.spanFrom(diag.Span{Start: sign.Start + 1}), Op: op, X: x}
	}
	return &ast.Unary{Span: p.spanFrom(sign.Span), Op: op, X: x}
}

// startsValue reports whether an expression can start with t.
func startsValue(t *lexer.Token) bool {
	switch t.Text {
	case "this", "super", "null", "true", "false", "if", "when", "try", "throw", "return", "break",
		"continue", "object", "fun", "!", "!!", "-", "+", "++", "--", "::", "<", "@":
		return true
	}
	return t.Kind != lexer.Symbol && t.Kind != lexer.Close && t.Kind != lexer.End
}

func startsValueOrDeclaration(t *lexer.Token) bool {
	switch t.Text {
	case "val", "var", "fun", "class", "interface", "object", "typealias", "for", "while", "do", "if", "when", "return", "@":
		return true
	}
	return t.Kind == lexer.Name
}
