package parser

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// digitsOf splits a number into its digits, with any suffix, and its base.
func digitsOf(text string) (digits string, base int) {
	digits = strings.ReplaceAll(text, "_", "")
	if len(digits) > 2 && digits[0] == '0' {
		switch digits[1] {
		case 'x', 'X':
			return digits[2:], 16
		case 'b', 'B':
			return digits[2:], 2
		}
	}
	return digits, 10
}

func (p *parser) number() ast.Expr {
	at := p.next().Span
	digits, base := digitsOf(p.src.Slice(at))
	if base == 10 && strings.ContainsAny(digits, ".eEfF") {
		return p.float(at, digits)
	}
	digits, long := strings.CutSuffix(digits, "L")
	value, err := strconv.ParseInt(digits, base, 64)
	if err != nil {
		return p.badNumber(at, err)
	}
	if base == 10 && len(digits) > 1 && digits[0] == '0' {
		p.report(at, diag.Syntax, "a number cannot start with 0").Hintf("write %d", value)
	}
	return p.ints.Put(ast.IntLit{Span: at, Value: value, Long: long || value > math.MaxInt32})
}

func (p *parser) float(at diag.Span, digits string) ast.Expr {
	if last := len(digits) - 1; digits[last] == 'f' || digits[last] == 'F' {
		digits = digits[:last]
	}
	// A number too large to hold is infinite, as in Kotlin.
	value, err := strconv.ParseFloat(digits, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return p.badNumber(at, err)
	}
	return &ast.FloatLit{Span: at, Value: value}
}

func (p *parser) badNumber(at diag.Span, err error) ast.Expr {
	text := p.src.Slice(at)
	switch bare := strings.TrimSuffix(text, "L"); {
	case errors.Is(err, strconv.ErrRange):
		p.report(at, diag.Syntax, "%s is too large for an integer, which holds 64 bits", p.quote(at)).
			Hintf(`write it as a Double, or as BigDecimal("...")`)
	case strings.HasSuffix(bare, "u") || strings.HasSuffix(bare, "U"):
		p.report(at, diag.Unsupported, "there are no unsigned numbers").Hintf("leave out the u: an Int holds 64 bits")
	default:
		p.report(at, diag.Syntax, "%s is not a number", p.quote(at)).
			Hintf("write numbers as 42, 42L, 4.2, 4.2f, 4e2, 0xFF or 0b101; a name cannot start with a digit")
	}
	return &ast.Bad{Span: at}
}

// leastInteger parses the number after a minus sign if it is the least Int or Long, neither of
// which is the negative of a literal of its own type. Otherwise it returns nil.
func (p *parser) leastInteger(minus diag.Span) ast.Expr {
	if p.tok.Kind != lexer.Number || p.tok.End-p.tok.Start < 10 || p.peek(1).Text == "." || p.peek(1).Text == "?." {
		return nil
	}
	digits, base := digitsOf(p.src.Slice(p.tok.Span))
	digits, long := strings.CutSuffix(digits, "L")
	value, err := strconv.ParseInt("-"+digits, base, 64)
	if err != nil || value != math.MinInt64 && value != math.MinInt32 {
		return nil
	}
	return &ast.IntLit{Span: minus.To(p.next().Span), Value: value, Long: long || value == math.MinInt64}
}

func (p *parser) stringLiteral() ast.Expr {
	t := p.next()
	return p.strings.Put(ast.StringLit{Span: t.Span, Value: t.Value})
}

func (p *parser) template() ast.Expr {
	start, mark := p.next().Span, len(p.nodeStack)
	for p.tok.Kind != lexer.Quote && !p.failed {
		p.push(p.templatePart())
	}
	p.next()
	return p.templates.Put(ast.Template{Span: p.spanFrom(start), Parts: p.popNodes(mark)})
}

func (p *parser) templatePart() ast.Expr {
	switch t := p.tok; {
	case t.Kind == lexer.String:
		return p.stringLiteral()
	case t.Kind == lexer.Name:
		return p.idents.Put(ast.Ident(p.name()))
	case t.Kind == lexer.Open:
		closer := p.open()
		x := p.expression()
		if p.close(closer) {
			return x
		}
		return p.bad(t.Span)
	case t.Text == "this" || t.Text == "null" || t.Text == "true" || t.Text == "false":
		return p.keywordValue()
	default:
		p.fail(t.Span, diag.Syntax, "%s is a keyword, so it cannot follow $ in a string", p.quote(t.Span)).
			Hintf(`write \$ for a dollar sign`)
		return p.bad(t.Span)
	}
}

// typedCollection parses <Int>[...], <Int>{...} or <String, Int>{...}.
func (p *parser) typedCollection() ast.Expr {
	start := p.tok.Span
	if p.angleEnd(p.at) == 0 {
		p.expected("a value")
		return p.bad(start)
	}
	types := p.typeArguments()
	switch {
	case p.is("["):
		return p.array(start, types)
	case p.is("{"):
		return p.collection(start, types, p.open(), nil)
	}
	p.expected("`[` or `{`")
	return p.bad(start)
}

func (p *parser) array(start diag.Span, types []*ast.Type) ast.Expr {
	mark := len(p.nodeStack)
	valid := p.list(func() { p.push(p.item()) })
	items := p.popNodes(mark)
	if valid {
		return &ast.Collection{Span: p.spanFrom(start), Kind: ast.ArrayLiteral, TypeArgs: types, Items: items}
	}
	return p.bad(start)
}

// collection parses the inside of a set or map literal, whose first value may have been read.
func (p *parser) collection(start diag.Span, types []*ast.Type, closer int, first ast.Expr) ast.Expr {
	kind, mark := ast.SetLiteral, len(p.nodeStack)
	if len(types) == 2 {
		kind = ast.MapLiteral
	}
	valid := p.items(closer, func() {
		x := first
		first = nil
		if x == nil {
			x = p.expression()
		}
		if types == nil && len(p.nodeStack) == mark && p.is(":") {
			kind = ast.MapLiteral
		}
		p.push(x)
		if kind == ast.MapLiteral {
			p.expect(":")
			p.push(p.expression())
		}
	})
	items := p.popNodes(mark)
	if valid {
		return &ast.Collection{Span: p.spanFrom(start), Kind: kind, TypeArgs: types, Items: items}
	}
	return p.bad(start)
}
