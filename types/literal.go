package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

func (c *checker) literalType(e ast.Expr, hint *typ) *typ {
	switch e := e.(type) {
	case *ast.IntLit:
		if e.Long || hint != nil && hint.prim == longClass {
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
		if x := c.expr(part); i < len(e.Parts)-1 {
			parts = append(parts, c.textNow(x, part))
		} else {
			parts = append(parts, x.expr)
		}
	}
	return operand{expr: c.out.Template(at(e), parts), typ: c.std.text}
}

// textNow turns x to text at once, unless nothing evaluated later could change how it prints.
func (c *checker) textNow(x operand, where ast.Node) ir.Expr {
	if x.typ.prim > anyClass {
		return x.expr
	}
	return c.out.Text(at(where), x.expr)
}

// collection checks [1, 2], {1, 2} and {"a": 1}.
func (c *checker) collection(e *ast.Collection, hint *typ) operand {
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
		} else if hint != nil && c.asStandard(hint, through) != nil {
			t := c.asStandard(hint, through).args[i]
			wants[i] = want{typ: t, strict: !t.partial}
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
