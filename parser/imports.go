package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// libraryImport parses @import("path").
func (p *parser) libraryImport() {
	p.seek(p.at + 2)
	path := p.peek(1)
	if !p.is("(") || path.Kind != lexer.String || p.peek(2).Text != ")" {
		p.importAnyway()
		p.fail(p.tokens[p.at-2].To(p.afterLast()), diag.Syntax, "@import takes the name of one library, as a plain string").
			Hintf(`write @import("name")`)
		return
	}
	p.file.Imports = append(p.file.Imports, ast.Name{Span: path.Span, Text: path.Value})
	p.seek(p.at + 3)
}

// importAnyway imports the library that a misspelt import names, so that its names are known.
func (p *parser) importAnyway() {
	for i := p.at; !p.token(i).StartsLine && p.token(i).Kind != lexer.End && i < p.at+2; i++ {
		if t := p.token(i); t.Kind == lexer.String && p.tokens[i-1].Kind != lexer.Quote {
			p.file.Imports = append(p.file.Imports, ast.Name{Span: t.Span, Text: t.Value})
			return
		}
	}
}

// packageLine parses `import a.b.C`, or `package a.b`, which has no effect.
func (p *parser) packageLine() {
	keyword := p.next()
	if keyword.Text == "import" && p.foreignImport(keyword.Span) {
		return
	}
	rule := parseRule(p, &imports)
	if keyword.Text == "import" && !p.failed {
		for i, part := range rule.Path {
			rule.Path[i] = unquoted(part)
		}
		p.file.Packages = append(p.file.Packages, ast.PackageImport{Span: p.spanFrom(keyword.Span), Path: rule.Path, Alias: unquoted(rule.Alias)})
	}
}
