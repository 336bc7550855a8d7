package parser

import "github.com/autolang/autolang/internal/ast"

// slabs hold the commonest nodes, so that many share one allocation.
type slabs struct {
	idents   slab[ast.Ident]
	members  slab[ast.Member]
	calls    slab[ast.Call]
	binaries slab[ast.Binary]
	ints     slab[ast.IntLit]
	strings  slab[ast.StringLit]
	blocks   slab[ast.Block]
	types    slab[ast.Type]
	names    slab[ast.Name]
	nodes    slab[ast.Node]
	args     slab[ast.Arg]
}

// slab hands out values from chunks that double in size, so a short script wastes little.
type slab[T any] struct {
	chunk []T
	used  int
}

const firstChunk, largestChunk = 4, 32

func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.chunk) {
		s.chunk, s.used = make([]T, max(n, firstChunk, min(2*len(s.chunk), largestChunk))), 0
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

func (s *slab[T]) put(value T) *T {
	slot := &s.take(1)[0]
	*slot = value
	return slot
}

// pop moves what a stack has gained since mark into the slab.
func (s *slab[T]) pop(stack *[]T, mark int) []T {
	gained := (*stack)[mark:]
	if len(gained) == 0 {
		return nil
	}
	kept := s.take(len(gained))
	copy(kept, gained)
	clear(gained)
	*stack = (*stack)[:mark]
	return kept
}

func (p *parser) push(node ast.Node) { p.nodeStack = append(p.nodeStack, node) }

func (p *parser) popNodes(mark int) []ast.Node { return p.nodes.pop(&p.nodeStack, mark) }

// blockOf wraps a body that has no braces.
func (p *parser) blockOf(node ast.Node) *ast.Block {
	stmts := p.nodes.take(1)
	stmts[0] = node
	return p.blocks.put(ast.Block{Span: node.Pos(), Stmts: stmts})
}
