package types

import (
	"sync"

	"github.com/autolang/autolang/internal/lower"
	"github.com/autolang/autolang/internal/slab"
)

// arena holds the commonest things that a check makes. Bytecode refers to none of them, so a
// script's arena is used again once it is compiled. A library or session keeps its own.
type arena struct {
	types      slab.Of[typ]
	typeLists  slab.Of[*typ]
	locals     slab.Of[variable]
	functions  slab.Of[function]
	params     slab.Of[param]
	paramLists slab.Of[*param]
	bodies     slab.Of[body]
	loops      slab.Of[loop]
	names      slab.Of[nameEntry]
	nameLists  slab.Of[*nameEntry]
	scopes     slab.Of[scope]
	operands   slab.Of[operand]
	infos      slab.Of[operandInfo]
	extras     slab.Of[operandExtra]
	paths      slab.Of[path]
	written    slab.Of[writtenType]
	candidates slab.Of[candidate]
	arguments  slab.Of[argument]
	matches    slab.Of[match]
	bounds     slab.Of[bounds]
	ints       slab.Of[int]

	nodes lower.Builder
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// Recycle lets later checks use the memory of a script that has been compiled and is not part of a session.
// Only Main and Globals may be used afterwards.
func (m *Module) Recycle() {
	a := m.arena
	for _, each := range [...]interface{ Reset() }{
		&a.types, &a.typeLists, &a.locals, &a.functions, &a.params, &a.paramLists, &a.bodies, &a.loops, &a.names, &a.nameLists,
		&a.scopes, &a.operands, &a.infos, &a.extras, &a.paths, &a.written, &a.nodes,
	} {
		each.Reset()
	}
	a.resetCalls()
	m.arena = nil
	arenas.Put(a)
}

// resetCalls frees the memory that overload resolution has used. It must not be called while a call is being checked.
func (a *arena) resetCalls() {
	a.candidates.Reset()
	a.arguments.Reset()
	a.matches.Reset()
	a.bounds.Reset()
	a.ints.Reset()
}

func (a *arena) childScope(of *scope) *scope {
	return a.scopes.Put(scope{parent: of, file: of.file})
}

func (a *arena) newInfo(p *path, extra *operandExtra) *operandInfo {
	return a.infos.Put(operandInfo{p, extra})
}

func (a *arena) newExtra(extra operandExtra) *operandInfo { return a.newInfo(nil, a.extras.Put(extra)) }
