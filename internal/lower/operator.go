package lower

import (
	"math"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// Kind is as much of a static type as it takes to choose an instruction.
type Kind uint8

// The kinds.
const (
	Object Kind = iota // any type that is not listed here
	Enum
	Boolean
	String
	Char
	Integer
	Double
	IntegerOrDouble
)

func (k Kind) isNumber() bool { return k >= Integer }

// isIntegerOrChar reports whether values of the kind are held as integers, in their own order.
func (k Kind) isIntegerOrChar() bool { return k == Integer || k == Char }

// Operand is a lowered expression and what is known of its type.
type Operand struct {
	Expr     ir.Expr
	Kind     Kind
	Nullable bool
}

func (x Operand) asDouble() ir.Expr {
	if x.Kind == Double {
		return x.Expr
	}
	return ToDouble(x.Expr)
}

// ToDouble converts an integer. It leaves a Double or a null as it is.
func ToDouble(e ir.Expr) ir.Expr {
	if k, ok := Constant(e); ok && k.IsInt() {
		return constant(value.OfRounded(k.Int()))
	}
	return &ir.Prim{Op: bytecode.IntToFloat, X: e}
}

var arithmetic = [...]struct{ onIntegers, onDoubles bytecode.Op }{
	ast.Add: {bytecode.AddInt, bytecode.AddFloat},
	ast.Sub: {bytecode.SubInt, bytecode.SubFloat},
	ast.Mul: {bytecode.MulInt, bytecode.MulFloat},
	ast.Div: {bytecode.DivInt, bytecode.DivFloat},
	ast.Rem: {bytecode.RemInt, bytecode.RemFloat},
}

// Arithmetic lowers + - * / or % on two numbers, and Char ± Int, Char - Char and Char + String.
func (b *Builder) Arithmetic(at ir.At, op ast.Op, x, y Operand) ir.Expr {
	if y.Kind == String {
		return b.Template(at, b.exprs.List(x.Expr, y.Expr))
	}
	prim := b.prims.Put(ir.Prim{At: at, Op: arithmetic[op].onIntegers, X: x.Expr, Y: y.Expr})
	switch {
	case x.Kind == Integer && y.Kind == Integer:
		return fold(prim)
	case x.Kind.isNumber():
		prim.Op, prim.X, prim.Y = arithmetic[op].onDoubles, x.asDouble(), y.asDouble()
	case y.Kind == Integer:
		return &ir.Prim{At: at, Op: bytecode.IntToChar, X: prim}
	}
	return prim
}

// fold works out a sum, difference or product of small constants.
func fold(e *ir.Prim) ir.Expr {
	x, xIsConst := e.X.(*ir.Const)
	y, yIsConst := e.Y.(*ir.Const)
	if !xIsConst || !yIsConst {
		return e
	}
	switch a, b := x.Value.Int(), y.Value.Int(); {
	case a != int64(int32(a)) || b != int64(int32(b)):
	case e.Op == bytecode.AddInt:
		return constant(value.OfInt(a + b))
	case e.Op == bytecode.SubInt:
		return constant(value.OfInt(a - b))
	case e.Op == bytecode.MulInt:
		return constant(value.OfInt(a * b))
	}
	return e
}

// Minus negates a number.
func Minus(at ir.At, x Operand) ir.Expr {
	k, isConstant := Constant(x.Expr)
	if whole, wasRounded := k.Unrounded(); wasRounded {
		return constant(value.OfRounded(-whole))
	}
	switch {
	case x.Kind == Integer && isConstant && k.Int() != math.MinInt64:
		return constant(value.OfInt(-k.Int()))
	case x.Kind == Integer:
		return &ir.Prim{At: at, Op: bytecode.MulInt, X: x.Expr, Y: Int(-1)}
	case x.Kind == Double && isConstant:
		return constant(value.OfFloat(-k.Float()))
	}
	return &ir.Prim{At: at, Op: bytecode.NegFloat, X: x.asDouble()}
}

// Order lowers < <= > or >= on two numbers, two strings, or two of Int and Char.
func Order(at ir.At, op ast.Op, x, y Operand) ir.Expr {
	switch {
	case x.Kind.isIntegerOrChar() && y.Kind.isIntegerOrChar():
		return ordering(at, op, bytecode.JumpLtInt, bytecode.JumpLeInt, x.Expr, y.Expr)
	case x.Kind == String:
		return OrderBySign(at, op, &ir.Prim{At: at, Op: bytecode.Compare, X: x.Expr, Y: y.Expr})
	}
	return ordering(at, op, bytecode.JumpLtFloat, bytecode.JumpLeFloat, x.asDouble(), y.asDouble())
}

// OrderBySign lowers < <= > or >= from the result of a compareTo.
func OrderBySign(at ir.At, op ast.Op, sign ir.Expr) ir.Expr {
	return ordering(at, op, bytecode.JumpLtInt, bytecode.JumpLeInt, sign, Int(0))
}

func ordering(at ir.At, op ast.Op, less, lessOrEqual bytecode.Op, x, y ir.Expr) ir.Expr {
	test := &ir.Compare{At: at, Op: less, X: x, Y: y, Swapped: op == ast.Greater || op == ast.GreaterEqual}
	if op == ast.LessEqual || op == ast.GreaterEqual {
		test.Op = lessOrEqual
	}
	return test
}

// Equal lowers ==, or === with identity. Strings and numbers have no identity, so they are compared by value.
func Equal(at ir.At, x, y Operand, identity bool) ir.Expr {
	test := &ir.Compare{At: at, Op: bytecode.JumpEqual, X: x.Expr, Y: y.Expr}
	switch neverNull := !x.Nullable && !y.Nullable; {
	case neverNull && (x.Kind.isIntegerOrChar() && y.Kind.isIntegerOrChar() || x.Kind == Boolean && y.Kind == Boolean):
		test.Op = bytecode.JumpEqInt
	case x.Kind.isNumber() && y.Kind.isNumber() && (x.Kind != Integer || y.Kind != Integer):
		test.X, test.Y = x.asDouble(), y.asDouble()
		if neverNull {
			test.Op = bytecode.JumpEqFloat
		}
	case y.Kind == Object && !identity && x.Kind != Enum: // y may be a Json
	case identity && x.Kind != String, x.Kind.isIntegerOrChar(), x.Kind == Boolean, x.Kind == Enum:
		test.Op = bytecode.JumpSame
	}
	return test
}

// IsNull tests for null or a JSON null.
func IsNull(x ir.Expr) ir.Expr { return &ir.IsNull{X: x} }

// IsPlainNull tests for null, and is false for a JSON null.
func IsPlainNull(x ir.Expr) ir.Expr { return &ir.Compare{Op: bytecode.JumpSame, X: x, Y: Null} }

// Not negates a Boolean.
func Not(x ir.Expr) ir.Expr { return &ir.Not{X: x} }

// Logic lowers && or ||.
func Logic(op ast.Op, x, y ir.Expr) ir.Expr { return &ir.Logic{IsAnd: op == ast.And, X: x, Y: y} }

// Size gives the length of a string, or the size of a list.
func Size(at ir.At, x Operand) ir.Expr {
	if x.Kind == String {
		return &ir.Prim{At: at, Op: bytecode.Length, X: x.Expr}
	}
	return &ir.Prim{At: at, Op: bytecode.Size, X: x.Expr}
}
