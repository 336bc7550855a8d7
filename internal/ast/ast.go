// Package ast is the syntax tree that the parser hands to the checker.
//
// Autolang's spellings are folded into Kotlin's wherever they mean the same. Where the text had
// a mistake the tree holds a [Bad] node, or is marked Broken, and the parser has reported it.
package ast

import "github.com/autolang/autolang/internal/diag"

// Node is a declaration, a statement or an expression.
type Node interface{ Pos() diag.Span }

// Expr is a node in a place that wants a value.
type Expr = Node

// File is a script or a library.
type File struct {
	Imports  []Name // the path of each @import, with the span of its string
	Packages []PackageImport
	Stmts    []Node
	// Assigned lists, in source order, each bare name that is the target of =, an
	// operator assignment, ++ or --. It tells the checker which smart casts a loop undoes.
	Assigned []Name
	Memory   Memory
	// Skipped lists the text that was left out of the tree after a mistake. A name that
	// occurs in it may have been declared there.
	Skipped []diag.Span
}

// Memory holds many of a tree's nodes. One of its methods may be called, once.
type Memory interface {
	// Recycle ends the life of the tree, and lets later ones use its memory.
	Recycle()
	// Keep lets later trees use the room that is left. It is for a tree that lives as long as the process.
	Keep()
}

// PackageImport is `import kotlin.math.abs`, `import java.time.*` or `import a.B as C`.
type PackageImport struct {
	diag.Span
	Path  []string // the last is "*" for a wildcard
	Alias string
}

// Name is an identifier, without back quotes. An absent name has empty Text.
type Name struct {
	diag.Span
	Text string
}

// Type is a type as written. Exactly one of Path, Func, Star and Bad is set.
type Type struct {
	diag.Span
	Path     []Name  // Map.Entry, java.time.LocalDate
	Args     []*Type // of the last part of Path
	Func     *FuncType
	Variance Variance // of a type argument: Array<out T>
	Star     bool
	Bad      bool
	Nullable bool
}

// FuncType is `Receiver.(Params) -> Result`.
type FuncType struct {
	Receiver *Type // or nil
	Params   []*Type
	Result   *Type
}

// Variance is `in`, `out` or neither.
type Variance uint8

// The variances.
const (
	Invariant Variance = iota
	In
	Out
)

// Block is statements in braces. A body without braces is a Block of one statement.
type Block struct {
	diag.Span
	Stmts []Node
	// Broken says that text in the block was skipped after a mistake.
	Broken bool
}

// Assign is `Target = Value`, or `Target += Value` when Op is Add, and so on.
type Assign struct {
	diag.Span
	Op     Op // NoOp for a plain assignment
	Target Expr
	Value  Expr
}

// For is a loop over a collection or range.
type For struct {
	diag.Span
	Label string
	Var   Binding
	Over  Expr
	Body  *Block
}

// While is a while loop, or a do-while loop when BodyFirst is set.
type While struct {
	diag.Span
	Label     string
	Cond      Expr
	Body      *Block
	BodyFirst bool
}

// Binding is `name`, `name: Type` or `(a, b)`. A name may be "_".
type Binding struct {
	Name  Name // with Parts, only its span is set
	Type  *Type
	Parts []Binding
}
