package autolang

import (
	"fmt"
	"strings"

	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/message"
)

// CompileError says why a script was refused. Nothing has run.
type CompileError struct {
	// Diagnostics are the script's mistakes in source order, at most 20.
	Diagnostics []Diagnostic `json:"diagnostics"`

	source *diag.Source
}

// Diagnostic is one mistake. Lines and columns count from 1, columns in code points, and the end is exclusive.
type Diagnostic struct {
	// Code is stable. docs/errors.md lists them all.
	Code      string `json:"code"`
	Message   string `json:"message"`
	Hint      string `json:"hint"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	// Edits mend the mistake when they are all applied. They are given only where the fix is certain.
	Edits []Edit `json:"edits,omitempty"`
}

// Edit replaces a part of the script with Text.
type Edit struct {
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Text      string `json:"text"`
}

// Error returns compact text for a model: each mistake's position, message, source line, caret and hint.
func (e *CompileError) Error() string {
	var b strings.Builder
	for _, d := range e.Diagnostics {
		fmt.Fprintf(&b, "%s:%d:%d: error: %s [%s]\n", d.File, d.Line, d.Column, d.Message, d.Code)
		if e.source != nil {
			width := 1
			if d.EndLine == d.Line {
				width = d.EndColumn - d.Column
			}
			b.WriteString(e.source.Excerpt(d.Line, d.Column, width))
		}
		if d.Hint != "" {
			fmt.Fprintf(&b, "  hint: %s\n", d.Hint)
		}
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func newCompileError(source *diag.Source, mistakes diag.List) *CompileError {
	e := &CompileError{source: source}
	for _, m := range mistakes {
		d := Diagnostic{Code: string(m.Code), Message: message.Clip(m.Message), Hint: message.Clip(m.Hint), File: source.Name}
		d.Line, d.Column = source.Position(m.Span.Start)
		d.EndLine, d.EndColumn = source.Position(m.Span.End)
		for _, change := range m.Edits {
			edit := Edit{Text: change.Text}
			edit.Line, edit.Column = source.Position(change.Span.Start)
			edit.EndLine, edit.EndColumn = source.Position(change.Span.End)
			d.Edits = append(d.Edits, edit)
		}
		e.Diagnostics = append(e.Diagnostics, d)
	}
	return e
}

func tooLong(source *diag.Source, limit int) *CompileError {
	return &CompileError{Diagnostics: []Diagnostic{{
		Code: string(diag.TooComplex), File: source.Name, Line: 1, Column: 1, EndLine: 1, EndColumn: 1,
		Message: "the script passes the limit of " + message.ByteCount(int64(limit)) + " of source",
		Hint:    "get large data from a library, not from the script's text",
	}}}
}
