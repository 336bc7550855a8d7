package types

import "github.com/autolang/autolang/internal/ast"

func (n *named) first() *access {
	switch {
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

func (n *named) module() *Module { return n.first().scope.file.module }

func (n *named) isPublic() bool { return !n.first().mods.Has(ast.Private) }

// named is all that one name means in one scope.
type named struct {
	name       string
	variable   *variable
	extensions []*variable // properties with a receiver
	funcs      []*function
	class      *class
	alias      *alias
}

func (n *named) isDeclared() bool {
	return n.variable != nil || n.isType() || len(n.funcs)+len(n.extensions) > 0
}

// table is a set of names. It stays a slice while scanning is quicker than hashing.
type table struct {
	list  []*named
	index map[string]*named
	seen  uint64 // the bit of each name, as most searches are of tables that lack it
}

func bitOf(name string) uint64 {
	if name == "" {
		return 1
	}
	return 1 << ((uint(name[0]) + 5*uint(name[len(name)-1]) + 11*uint(len(name))) % 64)
}

func (t *table) find(name string) *named {
	if t.seen&bitOf(name) == 0 {
		return nil
	}
	return t.search(name)
}

func (t *table) search(name string) *named {
	if t.index != nil {
		return t.index[name]
	}
	for _, n := range t.list {
		if n.name == name {
			return n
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
func (a *arena) enter(t *table, name string) *named {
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
		t.index = make(map[string]*named, 2*len(t.list))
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

func (n *named) isType() bool { return n.class != nil || n.alias != nil }
