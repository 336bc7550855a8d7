package parser

import (
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/parser/internal/adapter"
)

// The compiled form of each rule in grammar.go.
var (
	variables      adapter.Grammar[variableRule]
	values         adapter.Grammar[valueRule]
	accessors      adapter.Grammar[accessorRule]
	functions      adapter.Grammar[functionRule]
	parameters     adapter.Grammar[parameterRule]
	classes        adapter.Grammar[classRule]
	constructors   adapter.Grammar[constructorRule]
	aliases        adapter.Grammar[aliasRule]
	imports        adapter.Grammar[importRule]
	forLoops       adapter.Grammar[forRule]
	whileLoops     adapter.Grammar[whileRule]
	doLoops        adapter.Grammar[doRule]
	tries          adapter.Grammar[tryRule]
	typeParameters adapter.Grammar[typeParametersRule]
	constraints    adapter.Grammar[constraintRule]
)

// parseRule matches a rule at the current token. After a mistake it returns the part that matched.
func parseRule[R any, Rule interface {
	*R
	production
}](p *parser, g *adapter.Grammar[R]) *R {
	if p.failed {
		return new(R)
	}
	rule, end, matched := adapter.Match(g, &p.input, p.at)
	if p.failed {
		return rule
	}
	p.seek(end)
	if !matched {
		p.expected(Rule(rule).missing(p.tokens[max(p.at-1, 0)].Text))
	}
	return rule
}

// nameOf returns the name that a rule captured, which is empty if the rule stopped before it.
func nameOf(t plexer.Token) ast.Name {
	at := diag.Span{Start: int32(t.Pos.Offset), End: int32(t.Pos.Offset + len(t.Value))}
	return ast.Name{Span: at, Text: unquoted(t.Value)}
}

func unquoted(name string) string { return strings.Trim(name, "`") }
