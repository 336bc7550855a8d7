package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
)

// operand is a checked expression. expr is nil for the name of a class or package.
// It is kept to four words, the most that Go passes in registers.
type operand struct {
	expr ir.Expr
	typ  *typ
	info *operandInfo
}

// operandInfo is what smart casts need to know of an operand.
type operandInfo struct {
	path  *path // if it reads a variable or property
	extra *operandExtra
}

func (x operand) path() *path {
	if x.info == nil {
		return nil
	}
	return x.info.path
}

func (x operand) extra() *operandExtra {
	if x.info == nil {
		return nil
	}
	return x.info.extra
}

// operandExtra is what few operands need, kept apart so that the rest stay small.
type operandExtra struct {
	branches  bool   // it is a test, so yes and no are set
	yes, no   flow   // what is known if it is true, and if it is false
	ifNotNull []fact // what is known if it is not null, as for a?.b

	static *class      // it names a class, and may not be a value
	pkg    string      // it names a package
	lambda *ir.Closure // it is a lambda literal
	joined ir.Expr     // it is a + on strings, which the next + can extend

	// alternative is other code for the same source, which is good while the operand's own code is still alternativeTo.
	// For a smart cast of a Json it gives the Json, and for j?.f() it is j.f().
	alternative, alternativeTo ir.Expr
}

func (x operand) alternative() ir.Expr {
	if x.extra() == nil || x.extra().alternativeTo != x.expr {
		return nil
	}
	return x.extra().alternative
}

func (x operand) isStable() bool { return x.path() != nil && x.path().stable }

// checkedNode lets an operand stand in a syntax tree, so that one construct can be checked as another.
type checkedNode struct {
	diag.Span
	operand
}

// prechecked wraps x as a node of the syntax tree, at the position of where.
func prechecked(x operand, where ast.Node) *checkedNode { return &checkedNode{where.Pos(), x} }
