package types

import "github.com/autolang/autolang/internal/ast"

// firstAccess returns the visibility of the name's first declaration.
func (n *nameEntry) firstAccess() *access {
	switch {
	case n.load != nil:
		return new(access)
	case n.class != nil:
		return &n.class.access
	case n.variable != nil:
		return &n.variable.access
	case len(n.funcs) > 0:
		return &n.funcs[0].access
	case len(n.extensions) > 0:
		return &n.extensions[0].access
	}
	return &access{scope: n.alias.scope}
}

func (n *nameEntry) module() *Module { return n.firstAccess().scope.file.module }

func (n *nameEntry) isPublic() bool { return !n.firstAccess().mods.Has(ast.Private) }

// nameEntry is all that one name means in one scope.
type nameEntry struct {
	name       string
	variable   *variable
	extensions []*variable // properties with a receiver
	funcs      []*function
	class      *class
	alias      *alias
	// load is set in place of all those for a [Deferred] name. A table's list has such entries, and its find never returns one.
	load func() *nameEntry
}

// yields reports whether the same name in another library hides this one.
func (n *nameEntry) yields() bool {
	return n.class != nil && n.class.runtime.Runtime().Record != nil && n.class.runtime.Runtime().Record.Yields
}

func (n *nameEntry) isDeclared() bool {
	return n.variable != nil || n.isType() || len(n.funcs)+len(n.extensions) > 0 || n.load != nil
}

// table is a set of names. It stays a slice while scanning is quicker than hashing.
type table struct {
	list  []*nameEntry
	index map[string]*nameEntry
	seen  uint64 // a Bloom filter of the names, as most searches fail
}

// bitOf hashes a name to one bit of [table.seen].
func bitOf(name string) uint64 {
	if name == "" {
		return 1
	}
	return 1 << ((uint(name[0]) + 5*uint(name[len(name)-1]) + 11*uint(len(name))) % 64)
}

func (t *table) find(name string) *nameEntry {
	if t.seen&bitOf(name) == 0 {
		return nil
	}
	return t.search(name)
}

func (t *table) search(name string) *nameEntry {
	if t.index != nil {
		return t.index[name].loaded()
	}
	for _, n := range t.list {
		if n.name == name {
			return n.loaded()
		}
	}
	return nil
}

// publicNames yields the names in a table that are not private.
func (t *table) publicNames(yield func(string) bool) {
	for _, n := range t.list {
		if n.isDeclared() && n.isPublic() && !yield(n.name) {
			return
		}
	}
}

// enter returns the entry for name, adding it if need be.
func (a *arena) enter(t *table, name string) *nameEntry {
	const scanLimit = 16
	if n := t.find(name); n != nil {
		return n
	}
	n := a.names.New()
	n.name = name
	t.seen |= bitOf(name)
	t.list = a.nameLists.Append(t.list, n)
	if t.index != nil {
		t.index[name] = n
	} else if len(t.list) > scanLimit {
		t.index = make(map[string]*nameEntry, 2*len(t.list))
		for _, each := range t.list {
			t.index[each.name] = each
		}
	}
	return n
}

// scope is a block, a function's parameters or the inside of a class. The outermost has no names of its own.
type scope struct {
	parent     *scope
	file       *file
	names      table
	typeParams []*typeParam
	this       *receiver
	class      *class // whose statics are in scope
}

// receiver is a `this`.
type receiver struct {
	label    string
	variable *variable
	class    *class    // set if it is the instance of a class's member, so super can be used
	inner    *receiver // for the outer instance of an inner class, the one that points to it
}

func (n *nameEntry) isType() bool { return n.class != nil || n.alias != nil }
