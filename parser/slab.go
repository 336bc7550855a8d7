package parser

import (
	"sync"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/slab"
)

// slabs hold the commonest nodes, so that many share one allocation.
type slabs struct {
	idents     slab.Of[ast.Ident]
	members    slab.Of[ast.Member]
	calls      slab.Of[ast.Call]
	binaries   slab.Of[ast.Binary]
	ints       slab.Of[ast.IntLit]
	strings    slab.Of[ast.StringLit]
	blocks     slab.Of[ast.Block]
	types      slab.Of[ast.Type]
	typeLists  slab.Of[*ast.Type]
	names      slab.Of[ast.Name]
	nodes      slab.Of[ast.Node]
	args       slab.Of[ast.Arg]
	vars       slab.Of[ast.Var]
	funcs      slab.Of[ast.Func]
	params     slab.Of[ast.Param]
	paramLists slab.Of[*ast.Param]
	lambdas    slab.Of[ast.Lambda]
	bindings   slab.Of[ast.Binding]
	templates  slab.Of[ast.Template]
}

var spareSlabs = sync.Pool{New: func() any { return new(slabs) }}

// anySlab is a slab.Of of any type.
type anySlab interface {
	Reset()
	Keep()
}

// Recycle and Keep implement ast.Memory.
func (s *slabs) Recycle() { s.giveBack(anySlab.Reset) }
func (s *slabs) Keep()    { s.giveBack(anySlab.Keep) }

func (s *slabs) giveBack(release func(anySlab)) {
	for _, each := range [...]anySlab{
		&s.idents, &s.members, &s.calls, &s.binaries, &s.ints, &s.strings, &s.blocks, &s.types, &s.typeLists, &s.names, &s.nodes, &s.args,
		&s.vars, &s.funcs, &s.params, &s.paramLists, &s.lambdas, &s.bindings, &s.templates,
	} {
		release(each)
	}
	spareSlabs.Put(s)
}

func (p *parser) push(node ast.Node) { p.nodeStack = append(p.nodeStack, node) }

func (p *parser) popNodes(mark int) []ast.Node { return p.nodes.Pop(&p.nodeStack, mark) }

// blockOf wraps a body that has no braces.
func (p *parser) blockOf(node ast.Node) *ast.Block {
	stmts := p.nodes.Take(1)
	stmts[0] = node
	return p.blocks.Put(ast.Block{Span: node.Pos(), Stmts: stmts})
}
