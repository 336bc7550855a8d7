package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

func (p *parser) seek(index int) { p.at, p.tok = index, &p.tokens[index] }

// respell makes the token at an index read as the given keyword or sign from now on.
func (p *parser) respell(index int, text string) {
	t := &p.tokens[index]
	t.Kind, t.Text = lexer.Symbol, text
	p.input.Update(index)
}

// token returns the token at an index, or the last one.
func (p *parser) token(index int) *lexer.Token { return &p.tokens[min(index, len(p.tokens)-1)] }

func (p *parser) peek(ahead int) *lexer.Token { return p.token(p.at + ahead) }

func (p *parser) next() *lexer.Token {
	t := p.tok
	if t.Kind != lexer.End {
		p.seek(p.at + 1)
	}
	return t
}

func (p *parser) is(text string) bool { return p.tok.Text == text }

// continuesWith is [parser.is] for a token that must not start a new statement.
func (p *parser) continuesWith(text string) bool { return p.tok.Text == text && !p.tok.Newline }

// adjacent reports whether the token at an index is text, with no space before it.
func (p *parser) adjacent(index int, text string) bool {
	t := p.token(index)
	return t.Text == text && !t.Spaced
}

// isNameOnLine reports whether the token at an index is a name on the same line as the one before.
func (p *parser) isNameOnLine(index int) bool {
	t := p.token(index)
	return t.Kind == lexer.Name && !t.StartsLine
}

// indexAfter returns the index past the token at an index, or past the whole group that it opens.
func (p *parser) indexAfter(index int) int {
	if t := p.token(index); t.Kind == lexer.Open {
		return int(t.Partner) + 1
	}
	return index + 1
}

func (p *parser) accept(text string) bool {
	if p.tok.Text != text {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("`" + text + "`")
	}
}

func (p *parser) name() ast.Name {
	if p.tok.Kind != lexer.Name {
		p.expected("a name")
		return ast.Name{Span: p.afterLast()}
	}
	t := p.next()
	return ast.Name{Span: t.Span, Text: t.Value}
}

// afterLast returns the empty span past the last token that was parsed.
func (p *parser) afterLast() diag.Span {
	at := p.at
	if p.failed {
		at = p.failedAt
	}
	return p.tokens[max(at-1, 0)].After()
}

// spanFrom returns the span from start to the last token that was parsed.
func (p *parser) spanFrom(start diag.Span) diag.Span {
	end := p.afterLast().End
	return diag.Span{Start: min(start.Start, end), End: end}
}

func (p *parser) bad(start diag.Span) *ast.Bad { return &ast.Bad{Span: p.spanFrom(start)} }

// open steps into the brackets at the current token and returns the index of the closer.
func (p *parser) open() (closer int) {
	closer = int(p.next().Partner)
	p.enter()
	return closer
}

// close steps out of brackets, resuming after any mistake, and reports whether there was none.
func (p *parser) close(closer int) (valid bool) {
	p.leave()
	if p.at != closer {
		p.expected("`" + p.closerText(closer) + "`")
	}
	valid = !p.failed
	p.resume(closer + 1)
	return valid
}

func (p *parser) closerText(closer int) string {
	text := p.tokens[closer].Text
	return text[len(text)-1:]
}

// list parses items between commas in the brackets at the current token, and reports whether
// all were valid.
func (p *parser) list(item func()) bool {
	closer := p.open()
	return p.items(closer, item)
}

// items is [parser.list] for brackets that are open already.
func (p *parser) items(closer int, item func()) bool {
	valid := true
	for p.at < closer {
		start := p.at
		item()
		if p.at != closer && !p.accept(",") {
			p.expected("`,` or `" + p.closerText(closer) + "`")
		}
		if p.failed {
			valid = false
			p.skipItem(start, closer)
		}
	}
	return p.close(closer) && valid
}
