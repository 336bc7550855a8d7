// Package lower turns checked constructs into the nodes of package ir.
//
// It is the only place that picks instructions and lays out classes. The checker calls it in the same
// pass that checks each construct, with operands that are already lowered. It looks up no name, knows
// a static type only as a [Kind] or as the run-time type to test for, and reports no mistakes.
package lower

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/slab"
)

// Output is a lowered script or library.
type Output struct {
	Funcs   []*ir.Func // to compile, after which they may be dropped
	Main    *bytecode.Func
	Globals int // how many slots it and the session's earlier scripts use
	// Natives and Inputs are the @native functions and external vals that a library declares.
	Natives []*bytecode.Host
	Inputs  []bytecode.Input
}

// Target is what is being lowered.
type Target uint8

// The targets. Only a script's globals get numbered slots.
const (
	Script Target = iota
	Library
	StandardLibrary
)

// Builder makes the nodes of one script or library. Call [Builder.Start] first.
//
// The commonest nodes come from slabs. Bytecode refers to none of them, so they can be reused once it is written.
type Builder struct {
	out      *Output
	target   Target
	varCount int32
	copies   map[*ir.Var]*ir.Var // see CapturedCopy

	exprs     slab.Of[ir.Expr]
	vars      slab.Of[ir.Var]
	varLists  slab.Of[*ir.Var]
	calls     slab.Of[ir.Call]
	fields    slab.Of[ir.Field]
	checks    slab.Of[ir.Check]
	consts    slab.Of[ir.Const]
	prims     slab.Of[ir.Prim]
	seqs      slab.Of[ir.Seq]
	blocks    slab.Of[ir.Block]
	declares  slab.Of[ir.Declare]
	templates slab.Of[ir.Template]
	lambdas   slab.Of[lambdaNodes]
}

// Start makes b add what it lowers to out.
func (b *Builder) Start(out *Output, target Target) { b.out, b.target = out, target }

// IsLibrary reports whether b lowers a library that a host has declared.
func (b *Builder) IsLibrary() bool { return b.target == Library }

// Reset lets b reuse its memory. No node that it has made may be used afterwards.
func (b *Builder) Reset() {
	for _, each := range [...]interface{ Reset() }{
		&b.exprs, &b.vars, &b.varLists, &b.calls, &b.fields, &b.checks, &b.consts,
		&b.prims, &b.seqs, &b.blocks, &b.declares, &b.templates, &b.lambdas,
	} {
		each.Reset()
	}
	b.out, b.varCount, b.copies = nil, 0, nil
}

// Exprs returns an empty list with room for n nodes.
func (b *Builder) Exprs(n int) []ir.Expr { return b.exprs.Take(n)[:0] }

// Vars returns an empty list with room for n variables.
func (b *Builder) Vars(n int) []*ir.Var { return b.varLists.Take(n)[:0] }

// Append is the built-in append, for a short list of nodes.
func (b *Builder) Append(list []ir.Expr, e ir.Expr) []ir.Expr { return b.exprs.Append(list, e) }
