package jsonvalue

import (
	"iter"
	"slices"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// part is a value inside a Json: a tree, or a list or map that is still text. Walking one builds only its scalars.
type part struct {
	tree value.Value
	node Node // set in place of tree
}

func partAt(r *builtin.Run, n Node) part {
	if n.isContainer() && !n.asBuilt().IsSet() && (n.Kind() == value.List || n.hasFewDistinctKeys(r)) {
		return part{node: n}
	}
	return part{tree: n.Build(r)}
}

func (j *JSON) part(r *builtin.Run) part {
	if j.pastMissing > 0 {
		return part{tree: value.NullValue()}
	}
	return j.heldPart(r)
}

// heldPart is part, but for a missing key it gives the object that lacks it.
func (j *JSON) heldPart(r *builtin.Run) part {
	if j.node.doc != nil {
		return partAt(r, j.node)
	}
	return part{tree: j.held[0]}
}

func (p part) isText() bool { return p.node.doc != nil }

func (p part) kind() value.Kind {
	if p.isText() {
		return p.node.Kind()
	}
	return p.tree.Kind()
}

// at returns it as a Json with a path.
func (p part) at(r *builtin.Run, path path) JSON {
	if p.isText() {
		return atNode(r, p.node, path)
	}
	return at(p.tree, path)
}

// len returns how many items or members a list or map has.
func (p part) len() int {
	switch {
	case p.isText():
		return p.node.Len()
	case p.kind() == value.List:
		return p.tree.List().Len()
	}
	return p.tree.Table().Len()
}

func (p part) items(r *builtin.Run) iter.Seq[part] {
	return func(yield func(part) bool) {
		if !p.isText() {
			builtin.Each(r, p.tree, func(item value.Value) bool { return yield(part{tree: item}) })
			return
		}
		for _, item := range p.node.Items {
			r.Work(1)
			if !yield(partAt(r, item)) {
				return
			}
		}
	}
}

func (p part) members(r *builtin.Run) iter.Seq2[value.Value, part] {
	return func(yield func(value.Value, part) bool) {
		if !p.isText() {
			p.tree.Table().All(func(key, member value.Value) bool { return yield(key, part{tree: member}) })
			return
		}
		p.node.Members(func(key, member Node) bool { return yield(key.Build(r), partAt(r, member)) })
	}
}

func (p part) keys(r *builtin.Run) iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		r.Work(p.len())
		if !p.isText() {
			p.tree.Table().All(func(key, _ value.Value) bool { return yield(key) })
			return
		}
		p.node.Members(func(key, _ Node) bool { return yield(key.Build(r)) })
	}
}

func (p part) member(r *builtin.Run, key value.Value) (_ part, has bool) {
	if !p.isText() {
		found := builtin.Lookup(r, p.tree.Table(), key)
		return part{tree: found}, found.IsSet()
	}
	if found, has := p.node.member(r, key.Str()); has {
		return partAt(r, found), true
	}
	return part{}, false
}

// hasFewDistinctKeys reports whether an object can be walked as text: a repeated key needs a table.
func (n Node) hasFewDistinctKeys(r *builtin.Run) bool {
	if n.Len() > mostSearched {
		return false
	}
	var room [16]string
	keys := room[:0]
	for key := range n.Members {
		text := key.Text(r)
		r.Work(1 + len(keys)>>2*(1+len(text)>>6))
		if slices.Contains(keys, text) {
			return false
		}
		keys = append(keys, text)
	}
	return true
}
