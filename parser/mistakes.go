package parser

import (
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// maxMistakes is how many diagnostics are kept; only the first few are ever shown.
const maxMistakes = 10 * diag.MaxReported

// report records a mistake that the parser can read past.
func (p *parser) report(at diag.Span, code diag.Code, format string, args ...any) *diag.Diagnostic {
	if p.failed || len(p.mistakes) >= maxMistakes {
		return new(diag.Diagnostic)
	}
	return p.mistakes.Addf(at, code, format, args...)
}

// fail records a mistake and gives up until a bracket or a statement ends. A second failure
// on one line is most likely an echo of the first, and is not recorded.
func (p *parser) fail(at diag.Span, code diag.Code, format string, args ...any) *diag.Diagnostic {
	if n := len(p.mistakes); n > 0 && p.src.Line(p.mistakes[n-1].Span.Start) == p.src.Line(at.Start) {
		p.halt()
	}
	d := p.report(at, code, format, args...)
	p.halt()
	return d
}

// expected fails because the current token is not what must come next.
func (p *parser) expected(what string) *diag.Diagnostic {
	if p.failed {
		return new(diag.Diagnostic)
	}
	found := p.tok
	if problem, hint := p.foreignMeaning(); problem != "" {
		return p.fail(found.Span, diag.ForeignSyntax, "%s", problem).Hintf("%s", hint)
	}
	if p.at > 0 && (found.Kind == lexer.End || found.StartsLine && p.lineAboveIsUnfinished()) {
		last := p.tokens[p.at-1].Span
		return p.fail(last, diag.Syntax, "expected %s after %s", what, p.quote(last))
	}
	hint := p.hintFor(what)
	return p.fail(found.Span, diag.Syntax, "expected %s, found %s", what, p.quote(found.Span)).Hintf("%s", hint)
}

// lineAboveIsUnfinished reports whether the mistake before a line's first token lies on the line above.
func (p *parser) lineAboveIsUnfinished() bool {
	last := &p.tokens[p.at-1]
	return last.Kind != lexer.Open && last.Text != "," && last.Text != ";" && p.tok.Indent <= last.Indent
}

func (p *parser) hintFor(what string) string {
	text := p.tok.Text
	switch {
	case strings.HasSuffix(what, "name") && p.tok.Kind == lexer.Symbol && text[0] >= 'a' && text[0] <= 'z':
		return text + " is a keyword: choose another name, or write `" + text + "` in back quotes"
	case text == "=" && what != "a value" && what != "a type" && !strings.HasSuffix(what, "name"):
		return "an assignment is a statement of its own; to compare, write =="
	case text == "else":
		return "else must come right after the body of an if"
	case text == "val" || text == "var":
		return "a declaration is a statement of its own"
	}
	return ""
}

// quote shows the text of a span in a message.
func (p *parser) quote(at diag.Span) string { return "`" + p.excerpt(at) + "`" }

func (p *parser) excerpt(at diag.Span) string {
	const longest = 40
	text := p.src.Slice(at)
	end := min(len(text), longest)
	if n := strings.IndexAny(text[:end], "\r\n"); n >= 0 {
		end = n
	}
	if end == len(text) {
		return text
	}
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "…"
}
