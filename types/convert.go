package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// This file makes a value fit the type that its place wants.

// convert returns x as a t, which it must fit or convert to.
func (c *checker) convert(x operand, t *typ, where ast.Node) operand {
	switch {
	case t == nil || !converts(x.typ, t):
		return x
	case x.typ.platform && !t.nullable:
		return c.convert(c.assertPlatformNotNull(x, where), t, where)
	case t.prim == stringClass:
		return operand{expr: c.out.Text(at(where), x.expr), typ: c.std.text}
	}
	return operand{expr: lower.ToDouble(x.expr), typ: c.std.double.withNull(x.typ.nullable)}
}

// accepts reports whether coerce would succeed.
func (c *checker) accepts(x operand, t *typ) bool {
	return c.fits(x.typ, t) || converts(x.typ, t) || c.convertsResult(x, t)
}

// convertsResult reports whether x is a lambda literal that gives an integer where t wants one that gives a Double.
func (c *checker) convertsResult(x operand, t *typ) bool {
	return x.extra() != nil && x.extra().lambda != nil && t.kind == funcKind && t.result().prim == doubleClass &&
		converts(x.typ.result(), t.result()) && c.fits(x.typ, c.funcType(t.params(), unknown, false))
}

// coerce returns x as a t, or reports that it is not one.
func (c *checker) coerce(x operand, t *typ, where ast.Node) operand {
	switch {
	case x.typ.platform && !t.nullable && !t.isUnresolved():
		return c.coerce(c.assertPlatformNotNull(x, where), t, where)
	case x.typ.kind == unknownKind: // it fits anywhere, so only the run can tell
		return operand{expr: c.guarded(x.expr, t, where.Pos()), typ: x.typ}
	case x.typ.wasJSON() && t.isJSON() && c.fits(x.typ, t):
		return c.backToJSON(x, where)
	case x.typ.class.collection() != nil && t.isCollection() && c.fits(x.typ, t):
		c.refuseIfOverriding(x, t, where)
		return c.innerCollection(x, where)
	case c.fits(x.typ, t):
		return x
	case converts(x.typ, t):
		return c.convert(x, t, where)
	case c.convertsResult(x, t):
		lower.ResultToDouble(x.extra().lambda)
		return operand{expr: x.expr, typ: t}
	}
	if t.kind == classKind && t.class.mods.Has(ast.FunInterface) && x.typ.kind == funcKind && c.fits(x.typ, c.asFunction(t)) {
		return operand{expr: x.expr, typ: t.nonNull()}
	}
	if t.isStandard("Array") && isLibraryList(x.expr) && c.fits(x.typ, c.standardOf("List", t.args[0])) {
		// In Autolang, map and filter give an Array where Kotlin's give a List. Both spellings are accepted, by copying.
		array := lower.List(at(where))
		lower.AppendItem(array, x.expr, true)
		return operand{expr: array, typ: t}
	}
	c.mismatch(x, t, where)
	return operand{expr: x.expr, typ: invalid}
}

// isLibraryList reports whether e is the result of a standard function, other than one that makes a read-only list.
func isLibraryList(e ir.Expr) bool {
	traits, ok := lower.StandardCall(e)
	return ok && !traits.Has(builtin.ReadOnlyResult)
}
