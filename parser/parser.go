// Package parser turns the text of a script or library into a syntax tree.
//
// participle holds the grammar of declarations and statements (grammar.go). Types are parsed by descent, and
// expressions by precedence climbing. Each independent mistake is reported once and parsing goes on, so
// there is always a tree, and its depth is bounded, so later stages may recurse over it.
package parser

import (
	"sync"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
	"github.com/autolang/autolang/parser/internal/adapter"
)

// Parse returns the tree of src, which is never nil, and its syntax mistakes in no set order.
// A script past a limit gives an empty tree. Parse is safe for concurrent use.
func Parse(src *diag.Source) (*ast.File, diag.List) {
	stream := lexer.Scan(src.Text)
	p := parsers.Get().(*parser)
	p.src, p.stream, p.tokens, p.file = src, stream, stream.Tokens, new(ast.File)
	p.input.Open(p.tokens, p)
	p.slabs = spareSlabs.Get().(*slabs)
	p.file.Memory = p.slabs
	p.seek(0)
	p.file.Stmts, _ = p.statements(topLevel, len(p.tokens)-1)
	file, mistakes := p.file, append(stream.Mistakes, p.mistakes...)
	if p.refusal != nil {
		file, mistakes = &ast.File{Memory: p.slabs}, diag.List{p.refusal}
	}
	p.release()
	return file, mistakes
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

type parser struct {
	src      *diag.Source
	stream   *lexer.Stream
	tokens   []lexer.Token
	at       int
	tok      *lexer.Token // tokens[at]
	file     *ast.File
	mistakes diag.List
	input    adapter.Input[parser] // the tokens as participle reads them

	// After a mistake the parser stands at the end of the text, so that every rule returns
	// without checks of its own, until a bracket or a statement resumes from stuck.
	failed  bool
	stuck   int
	refusal *diag.Diagnostic // the limit that was passed; nothing resumes

	depth  int // of nesting
	height int // that chains add to the tallest tree finished in the current chain

	anglesKnown int             // the index up to which each < has been tried as a bracket
	bodyBrace   int             // the index of a brace that opens a body, so is no trailing lambda
	declared    map[string]bool // the answers of [parser.declares]

	*slabs
	nodeStack []ast.Node
	argStack  []ast.Arg
}

func (p *parser) release() {
	p.input.Close()
	p.stream.Release()
	*p = parser{input: p.input, nodeStack: p.nodeStack, argStack: p.argStack}
	parsers.Put(p)
}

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

// touches reports whether the token at an index is text, with no space before it.
func (p *parser) touches(index int, text string) bool {
	t := p.token(index)
	return t.Text == text && !t.Spaced
}

// nameAt reports whether the token at an index is a name on the same line as the one before.
func (p *parser) nameAt(index int) bool {
	t := p.token(index)
	return t.Kind == lexer.Name && !t.Leads
}

// after returns the index past the token at an index, or past the whole group that it opens.
func (p *parser) after(index int) int {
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
		return ast.Name{Span: p.here()}
	}
	t := p.next()
	return ast.Name{Span: t.Span, Text: t.Value}
}

// here returns the empty span past the last token that was parsed.
func (p *parser) here() diag.Span {
	at := p.at
	if p.failed {
		at = p.stuck
	}
	return p.tokens[max(at-1, 0)].After()
}

// from returns the span from start to the last token that was parsed.
func (p *parser) from(start diag.Span) diag.Span {
	end := p.here().End
	return diag.Span{Start: min(start.Start, end), End: end}
}

func (p *parser) bad(start diag.Span) *ast.Bad { return &ast.Bad{Span: p.from(start)} }

// open steps into the brackets at the current token and returns the index of the closer.
func (p *parser) open() (closer int) {
	closer = int(p.next().Partner)
	p.enter()
	return closer
}

// close steps out of brackets, resuming after any mistake, and reports whether there was none.
func (p *parser) close(closer int) (sound bool) {
	p.leave()
	if p.at != closer {
		p.expected("`" + p.closerText(closer) + "`")
	}
	sound = !p.failed
	p.resume(closer + 1)
	return sound
}

func (p *parser) closerText(closer int) string {
	text := p.tokens[closer].Text
	return text[len(text)-1:]
}

// list parses items between commas in the brackets at the current token, and reports whether
// all were sound.
func (p *parser) list(item func()) bool {
	closer := p.open()
	return p.items(closer, item)
}

func (p *parser) items(closer int, item func()) bool {
	sound := true
	for p.at < closer {
		start := p.at
		item()
		if p.at != closer && !p.accept(",") {
			p.expected("`,` or `" + p.closerText(closer) + "`")
		}
		if p.failed {
			sound = false
			p.skipItem(start, closer)
		}
	}
	return p.close(closer) && sound
}
