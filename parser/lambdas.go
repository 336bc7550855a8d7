package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// declaresParameters reports whether the tokens at an index, just inside a brace, are a lambda's parameters.
func (p *parser) declaresParameters(index int) bool {
	first := p.token(index).Text
	return first == "|" || first == "||" || p.parametersArrow(index) > 0
}

// parametersArrow returns the index of the arrow after the parameters at an index, or 0.
func (p *parser) parametersArrow(index int) int {
	typed := false
	for i := index; ; i = p.indexAfter(i) {
		switch t, last := p.token(i), p.token(i-1); {
		case t.Text == "->":
			return i
		case t.Text == "=>" && !typed:
			return i
		case t.Text == ":":
			typed = true
		case t.Text == ",":
		case !typed:
			if i > index && last.Text != "," || t.Kind != lexer.Name && t.Text != "(" {
				return 0
			}
		case t.Text != "(" && t.Text != "<" && t.Text != ">" && !fitsInType(last, t):
			return 0
		}
	}
}

// braces parses a lambda, or a set or map literal with no type arguments.
func (p *parser) braces(start diag.Span, label string) ast.Expr {
	closer := p.open()
	lambda := p.lambdas.Put(ast.Lambda{Label: label, Declared: true})
	where := inBlock
	if p.is("|") || p.is("||") {
		p.barParameters(lambda, closer)
	} else if arrow := p.parametersArrow(p.at); arrow > 0 {
		p.respellArrow(arrow)
		lambda.Params = p.lambdaParameters("->")
	} else {
		lambda.Declared, where = false, inBraces
	}
	if lambda.Body == nil {
		stmts, broken := p.statements(where, closer)
		if p.at < closer {
			return p.collection(start, nil, closer, stmts[0])
		}
		lambda.Body = p.blocks.Put(ast.Block{Span: start.To(p.tokens[closer].Span), Stmts: stmts, Broken: broken})
	}
	if !p.close(closer) {
		return p.bad(start)
	}
	lambda.Span = p.spanFrom(start)
	return lambda
}

func (p *parser) lambdaParameters(end string) (params []ast.Binding) {
	for !p.failed && !p.accept(end) {
		params = p.bindings.Append(params, p.binding())
		if !p.is(end) && !p.accept(",") {
			p.expected("`,` or `" + end + "`")
		}
	}
	return params
}

func (p *parser) barParameters(lambda *ast.Lambda, closer int) {
	lambda.Bars = true
	if p.next().Text == "|" {
		lambda.Params = p.lambdaParameters("|")
	}
	if p.accept("->") && p.is("{") && p.indexAfter(p.at) == closer {
		lambda.Body = p.block()
	}
}
