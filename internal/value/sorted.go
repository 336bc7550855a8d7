package value

// The methods in this file are only for a table whose Order is set.

// Root returns the position at which a search starts, or NoPosition.
func (t *Table) Root() int {
	if t.tree == nil {
		return NoPosition
	}
	return int(t.tree.root)
}

// Child returns the position at which a search goes on, for a key on one side of the entry at a position, or NoPosition.
func (t *Table) Child(at int, side Side) int { return int(t.tree.nodes[at].children[side]) }

// Neighbour returns the position of the entry that comes just before or after the one at a position, or NoPosition.
func (t *Table) Neighbour(at int, side Side) int { return int(t.tree.neighbour(int32(at), side)) }

// Insert adds a key where a search for it ended: on one side of parent, which is NoPosition in an empty table.
func (t *Table) Insert(parent int, side Side, e Entry) {
	t.Append(e)
	t.tree.add(int32(parent), side)
}

func (t *Table) removeSorted(at int) (next int) {
	next = t.Neighbour(at, After)
	if t.Child(at, Before) != NoPosition && t.Child(at, After) != NoPosition {
		t.Entries[at] = t.Entries[next] // the next has at most one child, so its node is the one to go
		at, next = next, at
	}
	t.Entries[at] = Entry{}
	t.tree.remove(int32(at))
	return next
}

func (t *Table) nextSorted(at int) int {
	if at >= len(t.Entries) || !t.Entries[at].Key.IsSet() {
		return NoPosition
	}
	return t.Neighbour(at, After)
}
