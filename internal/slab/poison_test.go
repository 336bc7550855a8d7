//go:build poison

package slab_test

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/slab"
	"github.com/autolang/autolang/parser"
)

// faults asserts that use touches unreadable memory, which would otherwise end the process.
func faults(t *testing.T, use func() bool) {
	t.Helper()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { assert.Implements(t, (*interface{ Addr() uintptr })(nil), recover()) }()
	runtime.KeepAlive(use())
}

func TestAUseAfterResetFaults(t *testing.T) {
	type node struct {
		name     string
		parent   *node
		children []*node
		position ast.Node
		index    int
	}
	var nodes slab.Of[node]
	stale := nodes.Put(node{name: "first", position: new(ast.Ident)})
	nodes.Take(5000) // so that stale would not be in the latest chunk
	nodes.Reset()
	fresh := nodes.Put(node{name: "second"})
	runtime.GC()

	faults(t, func() bool { return stale.name == "first" })
	faults(t, func() bool { return stale.parent.index == 0 })
	faults(t, func() bool { return stale.children[0] == nil })
	faults(t, func() bool { return stale.position.Pos().Start == 0 })
	assert.Negative(t, stale.index)
	assert.Equal(t, node{name: "second"}, *fresh)
}

func TestATreeThatIsReadAfterItsRecyclingFaults(t *testing.T) {
	file, _ := parser.Parse(&diag.Source{Text: "total"})
	name := file.Stmts[0].(*ast.Ident)
	assert.Equal(t, "total", name.Text)
	file.Memory.Recycle()
	faults(t, func() bool { return name.Text == "total" })
}
