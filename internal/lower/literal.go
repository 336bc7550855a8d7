package lower

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// Constants that have one node each, so they can be recognized with ==.
var (
	Unit ir.Expr = constant(value.UnitValue())
	Null ir.Expr = constant(value.NullValue())
	// Omitted is an argument that was left out. The callee puts its default in its place.
	Omitted ir.Expr = constant(value.Value{})
)

// absent, as the default of a @native function's parameter, tells the host that the argument was left out.
const absent = "__ABSENT__"

func constant(v value.Value) *ir.Const { return &ir.Const{Value: v} }

// Int returns an integer constant.
func Int(n int) ir.Expr { return constant(value.OfInt(n)) }

// Text returns a string constant.
func Text(s string) ir.Expr { return constant(value.OfString(s)) }

// True returns the constant true.
func True() ir.Expr { return constant(value.OfBool(true)) }

// Constant returns the value of e, if that is known at compile time.
func Constant(e ir.Expr) (v value.Value, ok bool) {
	if k, ok := e.(*ir.Const); ok {
		return k.Value, true
	}
	return v, false
}

// IsLiteral reports whether e is a literal number, character, string, Boolean or null.
func IsLiteral(e ast.Expr) bool {
	_, ok := literalValue(e)
	return ok
}

// Literal returns the constant that e is, or nil if it is no literal. With asDouble, an integer is converted.
func (b *Builder) Literal(e ast.Expr, asDouble bool) ir.Expr {
	switch v, ok := literalValue(e); {
	case !ok:
		return nil
	case v.IsNull():
		return Null
	case !v.IsSet():
		return Omitted
	case v.IsInt() && asDouble:
		return b.consts.Put(ir.Const{Value: value.OfRounded(v.Int())})
	default:
		return b.consts.Put(ir.Const{Value: v})
	}
}

func literalValue(e ast.Expr) (v value.Value, ok bool) {
	switch e := e.(type) {
	case *ast.IntLit:
		return value.OfInt(e.Value), true
	case *ast.FloatLit:
		return value.OfFloat(e.Value), true
	case *ast.StringLit:
		return value.OfString(e.Value), true
	case *ast.CharLit:
		return value.OfChar(e.Value), true
	case *ast.BoolLit:
		return value.OfBool(e.Value), true
	case *ast.NullLit:
		return value.NullValue(), true
	case *ast.Ident:
		return v, e.Text == absent
	}
	return v, false
}

// Template joins the text of parts.
func (b *Builder) Template(at ir.At, parts []ir.Expr) ir.Expr {
	if len(parts) == 0 {
		parts = []ir.Expr{Text("")}
	}
	return b.templates.Put(ir.Template{At: at, Parts: parts})
}

// Text returns x as a string.
func (b *Builder) Text(at ir.At, x ir.Expr) ir.Expr { return b.Template(at, b.exprs.List(x)) }

// AppendText adds a part to what Template or Text returned, so that a + b + c builds one string.
func AppendText(template, part ir.Expr) {
	t := template.(*ir.Template)
	t.Parts = append(t.Parts, part)
}

// Collection makes a list, a set, or a map of alternate keys and values.
func Collection(at ir.At, kind ast.LiteralKind, items []ir.Expr) ir.Expr {
	if kind == ast.ArrayLiteral {
		return &ir.List{At: at, Items: items}
	}
	return &ir.Table{At: at, IsSet: kind == ast.SetLiteral, Items: items}
}

// List makes a list.
func List(at ir.At, items ...ir.Expr) ir.Expr { return Collection(at, ast.ArrayLiteral, items) }

// AppendItem adds an item to what List returned. With spread, it adds each element of the item.
func AppendItem(list, item ir.Expr, spread bool) {
	if spread {
		item = &ir.Spread{X: item}
	}
	l := list.(*ir.List)
	l.Items = append(l.Items, item)
}
