package value

import "math"

// NoPosition is the position before the first entry of a sorted table and after its last.
// It is past the end of any Entries.
const NoPosition = math.MaxInt32

// Side is a direction in a sorted table.
type Side int

// The two sides.
const (
	Before Side = iota
	After
)

func (s Side) opposite() Side { return 1 - s }

// searchTree keeps the positions of a sorted table's entries in order, as an AVL tree. It compares no keys:
// that may run script code, so package builtin finds each place before anything here is changed.
type searchTree struct {
	nodes []treeNode // one for each of the table's Entries
	root  int32
}

type treeNode struct {
	children       [2]int32 // by Side
	parent, height int32
}

// newSearchTree returns a tree of the positions below size, in that order.
func newSearchTree(size, capacity int) *searchTree {
	t := &searchTree{nodes: make([]treeNode, size, capacity)}
	t.root = t.build(0, int32(size), NoPosition)
	return t
}

func (t *searchTree) build(from, to, parent int32) int32 {
	if from == to {
		return NoPosition
	}
	middle := from + (to-from)/2
	t.nodes[middle] = treeNode{parent: parent, children: [2]int32{t.build(from, middle, middle), t.build(middle+1, to, middle)}}
	t.measure(middle)
	return middle
}

// outermost returns the first or last position of a subtree.
func (t *searchTree) outermost(at int32, side Side) int32 {
	for at != NoPosition && t.nodes[at].children[side] != NoPosition {
		at = t.nodes[at].children[side]
	}
	return at
}

func (t *searchTree) neighbour(at int32, side Side) int32 {
	if child := t.nodes[at].children[side]; child != NoPosition {
		return t.outermost(child, side.opposite())
	}
	parent := t.nodes[at].parent
	for parent != NoPosition && t.nodes[parent].children[side] == at {
		at, parent = parent, t.nodes[parent].parent
	}
	return parent
}

// add makes the next position a child of parent, which has none on that side.
func (t *searchTree) add(parent int32, side Side) {
	t.nodes = append(t.nodes, treeNode{children: [2]int32{NoPosition, NoPosition}, height: 1})
	t.link(parent, side, int32(len(t.nodes)-1))
	t.rebalance(parent)
}

// remove takes out a position that has at most one child.
func (t *searchTree) remove(at int32) {
	node := t.nodes[at]
	t.replace(at, min(node.children[Before], node.children[After]))
	t.rebalance(node.parent)
}

func (t *searchTree) link(parent int32, side Side, child int32) {
	if parent == NoPosition {
		t.root = child
	} else {
		t.nodes[parent].children[side] = child
	}
	if child != NoPosition {
		t.nodes[child].parent = parent
	}
}

// replace puts another subtree where the one at a position is.
func (t *searchTree) replace(at, with int32) {
	parent, side := t.nodes[at].parent, Before
	if parent != NoPosition && t.nodes[parent].children[After] == at {
		side = After
	}
	t.link(parent, side, with)
}

// rebalance restores the balance from a position up, after one of its subtrees has grown or shrunk.
func (t *searchTree) rebalance(at int32) {
	for at != NoPosition {
		oldHeight := t.nodes[at].height
		t.measure(at)
		for side := range Side(2) {
			if t.lean(at, side) > 1 {
				if child := t.nodes[at].children[side]; t.lean(child, side) < 0 {
					t.raise(child, side.opposite())
				}
				at = t.raise(at, side)
			}
		}
		if t.nodes[at].height == oldHeight {
			return
		}
		at = t.nodes[at].parent
	}
}

// raise rotates a child into its parent's place, and returns it.
func (t *searchTree) raise(parent int32, side Side) int32 {
	child := t.nodes[parent].children[side]
	t.replace(parent, child)
	t.link(parent, side, t.nodes[child].children[side.opposite()])
	t.link(child, side.opposite(), parent)
	t.measure(parent)
	t.measure(child)
	return child
}

// lean returns how much taller a subtree is on one side than on the other.
func (t *searchTree) lean(at int32, side Side) int32 {
	return t.heightOn(at, side) - t.heightOn(at, side.opposite())
}

func (t *searchTree) measure(at int32) {
	t.nodes[at].height = 1 + max(t.heightOn(at, Before), t.heightOn(at, After))
}

func (t *searchTree) heightOn(at int32, side Side) int32 {
	if child := t.nodes[at].children[side]; child != NoPosition {
		return t.nodes[child].height
	}
	return 0
}
