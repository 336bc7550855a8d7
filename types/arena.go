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
	names      slab.Of[named]
	scopes     slab.Of[scope]
	extras     slab.Of[extra]
	paths      slab.Of[path]
	lambdas    slab.Of[lambdaParts]
	candidates slab.Of[candidate]
	arguments  slab.Of[argument]
	attempts   slab.Of[attempt]
	bounds     slab.Of[bounds]
	ints       slab.Of[int]
	calls      slab.Of[ir.Call]
	fields     slab.Of[ir.Field]
	checks     slab.Of[ir.Check]
	exprs      slab.Of[ir.Expr]
}

// local is a variable and its storage.
type local struct {
	variable
	storage ir.Var
}

// lambdaParts is all that one lambda needs.
type lambdaParts struct {
	body    body
	label   ir.Label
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
		&a.types, &a.typeLists, &a.locals, &a.names, &a.scopes, &a.extras, &a.paths, &a.lambdas, &a.candidates,
		&a.arguments, &a.attempts, &a.bounds, &a.ints, &a.calls, &a.fields, &a.checks, &a.exprs,
	} {
		each.Reset()
	}
	m.arena = nil
	arenas.Put(a)
}

func (c *checker) childScope(of *scope) *scope {
	return c.mem.scopes.Put(scope{parent: of, file: of.file})
}
