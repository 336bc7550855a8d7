package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
)

// operand is a checked expression. It has four words, the most that Go keeps in registers.
type operand struct {
	expr  ir.Expr
	typ   *typ
	notes *notes
}

type notes struct {
	path *path // if it reads a variable or property
	more *extra
}

func (x operand) path() *path {
	if x.notes == nil {
		return nil
	}
	return x.notes.path
}

func (x operand) more() *extra {
	if x.notes == nil {
		return nil
	}
	return x.notes.more
}

// extra is what few operands need.
type extra struct {
	branches  bool // it is a test, and yes and no are what is known after it
	yes, no   flow
	ifNotNull []fact

	static *class // it names a class, and may not be a value
	pkg    string // it names a package
	lambda *ir.Closure
	joined ir.Expr // it is a + on strings, which the next + can extend
}

func (x operand) isStable() bool { return x.path() != nil && x.path().stable }

// checked lets an operand stand in a syntax tree, so that one construct can be checked as another.
type checked struct {
	diag.Span
	operand
}

func known(x operand, where ast.Node) *checked { return &checked{where.Pos(), x} }
