package types

import (
	"sync"

	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/slab"
)

// arena holds the commonest things that a check makes. Bytecode refers to none of them, so a
// script's arena is used again once it is compiled. A library or session keeps its own.
type arena struct {
	types      slab.Of[typ]
	typeLists  slab.Of[*typ]
	locals     slab.Of[local]
	functions  slab.Of[function]
	params     slab.Of[param]
	paramLists slab.Of[*param]
	bodies     slab.Of[body]
	loops      slab.Of[loop]
	names      slab.Of[named]
	nameLists  slab.Of[*named]
	scopes     slab.Of[scope]
	operands   slab.Of[operand]
	notes      slab.Of[notes]
	extras     slab.Of[extra]
	paths      slab.Of[path]
	lambdas    slab.Of[lambdaParts]
	candidates slab.Of[candidate]
	arguments  slab.Of[argument]
	attempts   slab.Of[attempt]
	bounds     slab.Of[bounds]
	ints       slab.Of[int]

	exprs     slab.Of[ir.Expr]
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
}

// local is a variable and its storage.
type local struct {
	variable
	storage ir.Var
}

// lambdaParts is all that one lambda needs.
type lambdaParts struct {
	body    body
	block   ir.Block
	fn      ir.Func
	funcs   [1]*ir.Func
	params  [2]*ir.Var
	env     ir.Env
	closure ir.Closure
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// Recycle lets later checks use the memory of a script that has been compiled and is not part of a session.
// Only Main and Globals may be used afterwards.
func (m *Module) Recycle() {
	a := m.arena
	for _, each := range [...]interface{ Reset() }{
		&a.types, &a.typeLists, &a.locals, &a.functions, &a.params, &a.paramLists, &a.bodies, &a.loops, &a.names, &a.nameLists,
		&a.scopes, &a.operands, &a.notes, &a.extras, &a.paths, &a.lambdas,
		&a.exprs, &a.varLists, &a.calls, &a.fields, &a.checks, &a.consts, &a.prims, &a.seqs, &a.blocks, &a.declares, &a.templates,
	} {
		each.Reset()
	}
	a.forgetCalls()
	m.arena = nil
	arenas.Put(a)
}

// forgetCalls takes back what choosing among overloads has used. No call may be being checked.
func (a *arena) forgetCalls() {
	a.candidates.Reset()
	a.arguments.Reset()
	a.attempts.Reset()
	a.bounds.Reset()
	a.ints.Reset()
}

func (c *checker) childScope(of *scope) *scope {
	return c.mem.scopes.Put(scope{parent: of, file: of.file})
}

func (c *checker) seq(items []ir.Expr) *ir.Seq { return c.mem.seqs.Put(ir.Seq{Items: items}) }

func (c *checker) labelled(label *ir.Label, body ir.Expr) *ir.Block {
	return c.mem.blocks.Put(ir.Block{Label: label, Body: body})
}
