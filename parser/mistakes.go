package parser

import (
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/ast"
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

func (p *parser) halt() {
	if !p.failed {
		p.failed, p.stuck = true, p.at
	}
	p.seek(len(p.tokens) - 1)
}

func (p *parser) resume(index int) {
	if p.refusal == nil {
		p.failed = false
		p.seek(index)
	}
}

// expected fails because the current token is not what must come next.
func (p *parser) expected(what string) *diag.Diagnostic {
	if p.failed {
		return new(diag.Diagnostic)
	}
	found := p.tok
	if habit, hint := p.foreignHabit(); habit != "" {
		return p.fail(found.Span, diag.ForeignSyntax, "%s", habit).Hintf("%s", hint)
	}
	if p.at > 0 && (found.Kind == lexer.End || found.Leads && p.endsOpen()) {
		last := p.tokens[p.at-1].Span
		return p.fail(last, diag.Syntax, "expected %s after %s", what, p.quote(last))
	}
	hint := p.hintFor(what)
	return p.fail(found.Span, diag.Syntax, "expected %s, found %s", what, p.quote(found.Span)).Hintf("%s", hint)
}

// endsOpen reports whether the mistake before a line's first token lies on the line above.
func (p *parser) endsOpen() bool {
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

// skipItem resumes after the list item that began at start.
func (p *parser) skipItem(start, closer int) {
	end := start
	for end < closer && (end < p.stuck || p.tokens[end].Text != ",") {
		end = p.after(end)
	}
	p.noteSkipped(start, end)
	p.resume(min(end+1, closer))
}

// skipStatement resumes after the statement that began at start and the lines indented under it.
func (p *parser) skipStatement(start, closer int) {
	end := p.after(start)
	for end < closer && (end < p.stuck || !p.startsAfresh(end, p.tokens[start].Indent)) {
		end = p.after(end)
	}
	p.resume(min(end, closer))
}

func (p *parser) startsAfresh(index int, indent uint16) bool {
	switch t := &p.tokens[index]; t.Text {
	case ";":
		return true
	case "else":
		return t.Newline && p.token(index+1).Text == "->"
	case "catch", "finally", "elif", "except", "{":
		return false
	default:
		return t.Newline && t.Indent <= indent
	}
}

func (p *parser) noteSkipped(start, end int) diag.Span {
	text := p.tokens[start].To(p.tokens[max(start, end-1)].Span)
	if len(p.file.Skipped) < maxMistakes {
		p.file.Skipped = append(p.file.Skipped, text)
	}
	return text
}

// attempt is where a statement or a branch of a when began.
type attempt struct{ start, mistakes int }

func (p *parser) begin() attempt { return attempt{p.at, len(p.mistakes)} }

// settle ends an attempt, skipping the rest of it after a mistake, and reports whether it was sound.
func (p *parser) settle(a attempt, closer int) (sound bool) {
	sound = !p.failed
	if !sound {
		p.skipStatement(a.start, closer)
	}
	if !p.stream.Damaged || p.refusal != nil {
		return sound
	}
	// The scanner has reported damage, so whatever else seemed wrong here follows from it.
	// The mark is taken off, which leaves the statements around this one sound.
	for i := a.start; i < p.at; i++ {
		if t := &p.tokens[i]; t.Damaged {
			t.Damaged, sound = false, false
			p.mistakes = p.mistakes[:a.mistakes]
		}
	}
	return sound
}

// salvage keeps what an unsound statement declares and drops the rest, which the checker would
// otherwise judge by a guess.
func (p *parser) salvage(node ast.Node, start int) ast.Node {
	bad := &ast.Bad{Span: p.noteSkipped(start, p.at)}
	switch d := node.(type) {
	case *ast.Var:
		if d.Name.Text != "" || len(d.Parts) > 0 {
			d.Span, d.Value, d.Delegate, d.Getter, d.Setter = bad.Span, bad, nil, nil, nil
			return d
		}
	case *ast.Func:
		if d.Name.Text != "" {
			d.Span, d.Value, d.Body, d.Broken = bad.Span, bad, nil, true
			return d
		}
	case *ast.Class:
		if d.Name.Text != "" {
			d.Span, d.Supers, d.Entries, d.Members, d.Broken = bad.Span, keepTypes(d.Supers), nil, nil, true
			return d
		}
	case *ast.TypeAlias:
		if d.Name.Text != "" {
			d.Span, d.Type = bad.Span, &ast.Type{Span: bad.Span, Bad: true}
			return d
		}
	}
	return bad
}

func keepTypes(supers []ast.Super) []ast.Super {
	for i := range supers {
		for j := range supers[i].Args {
			arg := &supers[i].Args[j]
			arg.Value = &ast.Bad{Span: arg.Value.Pos()}
		}
	}
	return supers
}
