package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

func (c *checker) literalType(e ast.Expr, preferred *typ) *typ {
	switch e := e.(type) {
	case *ast.IntLit:
		if e.Long || preferred != nil && preferred.prim == longClass {
			return c.std.long
		}
		return c.std.integer
	case *ast.FloatLit:
		return c.std.double
	case *ast.StringLit:
		return c.std.text
	case *ast.CharLit:
		return c.std.char
	case *ast.BoolLit:
		return c.std.boolean
	}
	return c.std.nothing.orNull()
}

func (c *checker) template(e *ast.Template) operand {
	parts := c.out.Exprs(len(e.Parts))
	for i, part := range e.Parts {
		x := c.expr(part)
		if i < len(e.Parts)-1 {
			parts = append(parts, c.eagerText(x, part))
		} else {
			parts = append(parts, x.expr)
		}
	}
	return operand{expr: c.out.Template(at(e), parts), typ: c.std.text}
}

// eagerText converts a part of a string to text at once, because a later part could change the object. A scalar cannot
// change, so it is left as it is.
func (c *checker) eagerText(x operand, where ast.Node) ir.Expr {
	if x.typ.prim > anyClass {
		return x.expr
	}
	return c.out.Text(at(where), x.expr)
}

// collection checks [1, 2], {1, 2} and {"a": 1}.
func (c *checker) collection(e *ast.Collection, preferred *typ) operand {
	name, through, arity := "Array", "Iterable", 1
	switch e.Kind {
	case ast.SetLiteral:
		name = "MutableSet"
	case ast.MapLiteral:
		name, through, arity = "MutableMap", "Map", 2
	}
	wants, joined := make([]want, arity), make([]*typ, arity)
	for i := range wants {
		if len(e.TypeArgs) == arity {
			wants[i] = want{typ: c.resolveType(e.TypeArgs[i]), strict: true}
		} else if preferred != nil && c.asStandard(preferred, through) != nil {
			t := c.asStandard(preferred, through).args[i]
			wants[i] = want{typ: t, strict: !t.hasUnknown}
		}
	}
	items := make([]ir.Expr, len(e.Items))
	for i, item := range e.Items {
		x := c.check(item, wants[i%arity])
		items[i], joined[i%arity] = x.expr, c.join(joined[i%arity], x.typ)
	}
	for i, w := range wants {
		if w.strict {
			joined[i] = w.typ
		} else if joined[i] == nil {
			joined[i] = unknown
		}
	}
	return operand{expr: lower.Collection(at(e), e.Kind, items), typ: c.bounded(c.standardOf(name, joined...), e.Span)}
}
