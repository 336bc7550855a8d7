package types

import (
	"slices"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// One wrongly written type shows as a mistake wherever its variable is used. To find out whether that
// is what happened, the script is checked again with one written type changed at a time.

// Bounds on that search, which runs only for a script that has already been refused.
const (
	maxGuesses   = 80
	maxGuessWork = maxWork / maxGuesses
)

// guess is a written type, and what to read in its place.
type guess struct {
	written  *ast.Type
	name     string
	nullable bool
}

func (g guess) String() string {
	if g.nullable {
		return g.name + "?"
	}
	return g.name
}

// blame replaces two or more mistakes with one, if changing a single written type makes them go away.
func (c *checker) blame(in Input) diag.List {
	mistakes := c.mistakes
	if len(mistakes) < 2 || maxWork-c.work > maxGuessWork/2 {
		return mistakes
	}
	var best guess
	remaining := mistakes
	for _, g := range c.guesses() {
		again := newChecker(in, maxGuessWork)
		again.guess = g
		again.run(in)
		isNew := func(d *diag.Diagnostic) bool { return !hasMistakeAt(mistakes, d.Span) }
		if len(again.mistakes) < len(remaining) && len(again.mistakes) <= len(mistakes)-2 && !slices.ContainsFunc(again.mistakes, isNew) {
			best, remaining = g, again.mistakes
			if len(remaining) == 0 {
				break
			}
		}
	}
	if best.written == nil {
		return mistakes
	}
	gone := slices.DeleteFunc(mistakes.Sorted(), func(d *diag.Diagnostic) bool { return hasMistakeAt(remaining, d.Span) })
	if len(gone) == 0 {
		return mistakes
	}
	var lines []string
	for _, d := range gone {
		lines = append(lines, strconv.Itoa(in.Source.Line(d.Span.Start)))
	}
	span := best.written.Span
	remaining.Addf(span, diag.TypeMismatch, "this is declared as %s, but is used as %s (line %s)", in.Source.Slice(span), best, listSome(slices.Compact(lines))).
		Hintf("declare it as %s, or change those uses: the first is that %s", best, gone[0].Message).Fix(span, best.String())
	return remaining
}

func hasMistakeAt(mistakes diag.List, span diag.Span) bool {
	return slices.ContainsFunc(mistakes, func(d *diag.Diagnostic) bool { return d.Span.Start == span.Start })
}

// guesses returns the changes worth trying: to the types that the messages speak of.
func (c *checker) guesses() (all []guess) {
	var said strings.Builder
	for _, d := range c.mistakes {
		if d.Code == diag.TypeMismatch || d.Code == diag.MaybeNull || d.Code == diag.UnknownMember || d.Code == diag.WrongArguments {
			said.WriteString(d.Message + " " + d.Hint)
		}
	}
	plain := []string{"String", "Int", "Double", "Boolean"}
	for _, t := range c.written {
		name := t.Path[0].Text
		if !strings.Contains(said.String(), name) {
			continue
		}
		if !t.Nullable && strings.Contains(said.String(), "null") {
			all = append(all, guess{t, name, true})
		}
		for _, other := range plain {
			if other != name && slices.Contains(plain, name) {
				all = append(all, guess{t, other, t.Nullable})
			}
		}
	}
	return all[:min(len(all), maxGuesses)]
}

// guessed returns t as the check reads it, and notes a simple type as one that could be changed.
func (c *checker) guessed(t *ast.Type) *ast.Type {
	switch {
	case t == c.guess.written:
		return &ast.Type{Span: t.Span, Path: []ast.Name{{Span: t.Span, Text: c.guess.name}}, Nullable: c.guess.nullable}
	case len(t.Path) == 1 && len(t.Args) == 0 && !c.locked && len(c.written) < maxGuesses && !slices.Contains(c.written, t):
		c.written = append(c.written, t)
	}
	return t
}
