package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
)

// This file reports values of the wrong type.

// mismatch reports that x is not a t.
func (c *checker) mismatch(x operand, t *typ, where ast.Node) {
	switch have, h := x.typ, c.hints(); {
	case have.isNull():
		d := c.errorf(where, diag.TypeMismatch, "expected %s, but this is null", t).Hintf("to allow null, declare it as %s", t.orNull())
		c.noteType(d, have)
	case have.mayBeNull() && c.accepts(operand{typ: c.definitelyNonNull(have)}, t):
		c.maybeNull(x, where, nil)
	default:
		d := c.errorf(where, diag.TypeMismatch, "expected %s, but %s is %s", t, hint.Quote(h.Source, where, "this"), have)
		hint.Mismatch(d, where, h.describe(have), h.describe(t), slices.EqualFunc(have.args, t.args, identical))
		if name := h.qualified(t); name != "" && have.nonNull().String() == t.nonNull().String() {
			d.Hintf("these are two classes with the same name; the one that is expected is %s", name)
		}
	}
}

// nullUse is an expression that has been reported as maybe null. It is reported once on each line.
type nullUse struct {
	text string
	line int
}

// maybeNull reports the use of x, which may be null. member is the access that follows it, or nil.
func (c *checker) maybeNull(x operand, written ast.Node, member *ast.Member) {
	h := c.hints()
	use := nullUse{hint.Quote(h.Source, written, "this"), h.Source.Line(written.Pos().Start)}
	if slices.Contains(c.nullUses, use) {
		return
	}
	d, name := c.errorf(written, diag.MaybeNull, "%s may be null, as it is %s", use.text, x.typ), ""
	if member != nil {
		d.Span, name = member.Name.Span, member.Name.Text
		if member.Dot.End > 0 {
			d.Span.Start = member.Dot.Start
		}
	}
	h.MaybeNull(d, written, name, x.isStable())
	if !x.typ.hasInvalid {
		c.nullUses = append(c.nullUses, nullUse{use.text, h.Source.Line(d.Span.Start)})
	}
}

func (c *checker) incomparable(x, y operand, e *ast.Binary) {
	d, h := c.errorf(e, diag.TypeMismatch, "%s cannot be compared with %s", x.typ, y.typ), c.hints()
	hint.Incomparable(d, h.describe(x.typ), h.describe(y.typ), e.Y)
}
