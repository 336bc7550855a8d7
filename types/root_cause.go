package types

import (
	"slices"
	"strconv"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
)

// One wrongly written type shows as a mistake wherever its variable is used. To find out whether that
// is what happened, the script is checked again with one written type changed at a time.

// Bounds on that search, which runs only for a script that has already been refused.
const (
	maxChanges     = 80
	maxRecheckWork = maxWork / maxChanges
)

// typeChange is a written type, and what to read in its place.
type typeChange struct {
	written  *ast.Type
	name     string
	nullable bool
}

func (g typeChange) String() string {
	if g.nullable {
		return g.name + "?"
	}
	return g.name
}

// rootCauseSearch is what a check keeps for that search.
type rootCauseSearch struct {
	written  []writtenType
	involved []involvement
	change   typeChange // that this check is trying, if any
}

// writtenType is a type in the script that is a single name.
type writtenType struct {
	syntax *ast.Type
	typ    *typ
}

// involvement is a type that a mistake is about.
type involvement struct {
	mistake *diag.Diagnostic
	typ     *typ
}

// noteWritten keeps a type as one that could be changed, if it is a single name.
func (s *rootCauseSearch) noteWritten(mem *arena, syntax *ast.Type, t *typ) {
	if len(syntax.Path) == 1 && len(syntax.Args) == 0 && len(s.written) < maxChanges &&
		!slices.ContainsFunc(s.written, func(w writtenType) bool { return w.syntax == syntax }) {
		s.written = mem.written.Append(s.written, writtenType{syntax, t})
	}
}

// noteType records that a mistake is about t.
func (s *rootCauseSearch) noteType(d *diag.Diagnostic, t *typ) {
	s.involved = append(s.involved, involvement{d, t})
}

// noteSignature records that a mistake is about the parameters and the result of f.
func (s *rootCauseSearch) noteSignature(d *diag.Diagnostic, f *function) {
	for _, p := range f.params {
		s.noteType(d, p.typ)
	}
	if f.result != nil {
		s.noteType(d, f.result)
	}
}

// changed returns t as this check reads it.
func (s *rootCauseSearch) changed(t *ast.Type) *ast.Type {
	if t != s.change.written {
		return t
	}
	return &ast.Type{Span: t.Span, Path: []ast.Name{{Span: t.Span, Text: s.change.name}}, Nullable: s.change.nullable}
}

// changes returns the changes worth trying: those to the types that the mistakes are about.
func (s *rootCauseSearch) changes() (all []typeChange) {
	involved := slices.DeleteFunc(slices.Clone(s.involved), func(each involvement) bool { return !isAboutTypes(each.mistake.Code) })
	aboutNull := slices.ContainsFunc(involved, func(each involvement) bool { return each.mistake.Code == diag.MaybeNull || each.typ.isNull() })
	scalars := []string{"String", "Int", "Double", "Boolean"}
	for _, w := range s.written {
		if !slices.ContainsFunc(involved, func(each involvement) bool { return each.typ.contains(w.typ) }) {
			continue
		}
		name := w.syntax.Path[0].Text
		if aboutNull && !w.syntax.Nullable {
			all = append(all, typeChange{w.syntax, name, true})
		}
		for _, other := range scalars {
			if other != name && slices.Contains(scalars, name) {
				all = append(all, typeChange{w.syntax, other, w.syntax.Nullable})
			}
		}
	}
	return all[:min(len(all), maxChanges)]
}

func isAboutTypes(code diag.Code) bool {
	return code == diag.TypeMismatch || code == diag.MaybeNull || code == diag.UnknownMember || code == diag.WrongArguments
}

// contains reports whether the class or type parameter of part occurs anywhere in t.
func (t *typ) contains(part *typ) bool {
	return t.kind == part.kind && t.class == part.class && t.param == part.param ||
		slices.ContainsFunc(t.args, func(arg *typ) bool { return arg.contains(part) })
}

// withRootCause replaces two or more mistakes with one, if changing a single written type makes them go away.
func (c *checker) withRootCause(in Input) diag.List {
	mistakes := c.mistakes
	if len(mistakes) < 2 || maxWork-c.work > maxRecheckWork/2 {
		return mistakes
	}
	var best typeChange
	remaining := mistakes
	for _, g := range c.changes() {
		again := checkerFor(in, maxRecheckWork)
		again.change = g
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
	remaining.Addf(span, diag.TypeMismatch, "this is declared as %s, but is used as %s (line %s)", in.Source.Slice(span), best, hint.List(slices.Compact(lines))).
		Hintf("declare it as %s, or change those uses: the first is that %s", best, gone[0].Message).Fix(span, best.String())
	return remaining
}

func hasMistakeAt(mistakes diag.List, span diag.Span) bool {
	return slices.ContainsFunc(mistakes, func(d *diag.Diagnostic) bool { return d.Span.Start == span.Start })
}
