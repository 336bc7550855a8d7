package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// halt notes where parsing failed and moves to the end of the text, so that every rule under way returns.
func (p *parser) halt() {
	if !p.failed {
		p.failed, p.failedAt = true, p.at
	}
	p.seek(len(p.tokens) - 1)
}

// resume undoes halt and goes on from an index, unless a limit has been passed.
func (p *parser) resume(index int) {
	if p.refusal == nil {
		p.failed = false
		p.seek(index)
	}
}

// skipItem resumes after the list item that began at start.
func (p *parser) skipItem(start, closer int) {
	end := start
	for end < closer && (end < p.failedAt || p.tokens[end].Text != ",") {
		end = p.indexAfter(end)
	}
	p.noteSkipped(start, end)
	p.resume(min(end+1, closer))
}

// skipStatement resumes after the statement that began at start and the lines indented under it.
func (p *parser) skipStatement(start, closer int) {
	end := p.indexAfter(start)
	for end < closer && (end < p.failedAt || !p.startsStatement(end, p.tokens[start].Indent)) {
		end = p.indexAfter(end)
	}
	p.resume(min(end, closer))
}

// startsStatement reports whether the token at an index begins a statement that is not part of one at the given indent.
func (p *parser) startsStatement(index int, indent uint16) bool {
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

// noteSkipped tells the checker that the tokens from start up to end are missing from the tree, and returns their span.
func (p *parser) noteSkipped(start, end int) diag.Span {
	text := p.tokens[start].To(p.tokens[max(start, end-1)].Span)
	if len(p.file.Skipped) < maxMistakes {
		p.file.Skipped = append(p.file.Skipped, text)
	}
	return text
}

// checkpoint is where a statement or a branch of a when began, and how many mistakes there were then.
type checkpoint struct{ start, mistakes int }

func (p *parser) checkpoint() checkpoint { return checkpoint{p.at, len(p.mistakes)} }

// recoverFrom reports whether the statement or branch that began at mark was valid.
// If parsing failed in it, it skips the rest and resumes.
func (p *parser) recoverFrom(mark checkpoint, closer int) (valid bool) {
	valid = !p.failed
	if !valid {
		p.skipStatement(mark.start, closer)
	}
	if !p.stream.Damaged || p.refusal != nil {
		return valid
	}
	// The scanner has reported damage, so whatever else seemed wrong here follows from it.
	// The flag is cleared, which leaves the statements around this one valid.
	for i := mark.start; i < p.at; i++ {
		if t := &p.tokens[i]; t.Damaged {
			t.Damaged, valid = false, false
			p.mistakes = p.mistakes[:mark.mistakes]
		}
	}
	return valid
}

// keepDeclaration keeps what an invalid statement declares and drops the rest, which the checker would
// otherwise judge by a guess.
func (p *parser) keepDeclaration(node ast.Node, start int) ast.Node {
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
			d.Span, d.Supers, d.Entries, d.Members, d.Broken = bad.Span, withoutArguments(d.Supers), nil, nil, true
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

// withoutArguments replaces the arguments of each supertype with bad nodes.
func withoutArguments(supers []ast.Super) []ast.Super {
	for i := range supers {
		if by := supers[i].By; by != nil {
			supers[i].By = &ast.Bad{Span: by.Pos()}
		}
		for j := range supers[i].Args {
			arg := &supers[i].Args[j]
			arg.Value = &ast.Bad{Span: arg.Value.Pos()}
		}
	}
	return supers
}
