// Package diag holds source text, positions in it, and the mistakes found there.
package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// Span is a half-open range of byte offsets into a [Source].
type Span struct{ Start, End int32 }

// Pos returns s, so that a node which embeds a Span knows its position.
func (s Span) Pos() Span { return s }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// After returns the empty span just past s.
func (s Span) After() Span { return Span{s.End, s.End} }

// Before returns the empty span just ahead of s.
func (s Span) Before() Span { return Span{s.Start, s.Start} }

// Edit replaces the text of a span.
type Edit struct {
	Span Span
	Text string
}

// Diagnostic is one mistake, in the script's own terms.
type Diagnostic struct {
	Code    Code
	Span    Span
	Message string
	Hint    string
	Edits   []Edit // set only when applying them all is certain to mend the mistake
}

// Hintf sets the hint and returns d.
func (d *Diagnostic) Hintf(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// AddHint appends a clause to the hint.
func (d *Diagnostic) AddHint(clause string) {
	if d.Hint != "" {
		d.Hint += "; "
	}
	d.Hint += clause
}

// Fix adds an edit and returns d.
func (d *Diagnostic) Fix(span Span, text string) *Diagnostic {
	d.Edits = append(d.Edits, Edit{span, text})
	return d
}

// MaxReported is how many diagnostics one compile shows.
const MaxReported = 20

// List collects diagnostics. The zero value is empty.
type List []*Diagnostic

// Addf records a mistake and returns it, for a hint or a fix to be added.
func (l *List) Addf(span Span, code Code, format string, args ...any) *Diagnostic {
	d := &Diagnostic{Code: code, Span: span, Message: fmt.Sprintf(format, args...)}
	*l = append(*l, d)
	return d
}

// Sorted returns the first [MaxReported] mistakes in source order, one for each starting position.
func (l List) Sorted() List {
	l = slices.SortedStableFunc(slices.Values(l), func(a, b *Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	l = slices.CompactFunc(l, func(a, b *Diagnostic) bool { return a.Span.Start == b.Span.Start })
	return l[:min(len(l), MaxReported)]
}
