package goclass

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/graph"
	"github.com/autolang/autolang/types"
)

// group is classes that each lead to all the others, and so are one module. Groups form no cycle,
// so compiling one can wait for those that it uses.
type group struct {
	id      int
	compile func() (*types.Module, error)
}

// groups has each group that a library still holds, by all that decides what it compiles to.
// Its lock also guards the group of each Class.
var groups = struct {
	sync.Mutex
	byKey  map[string]weak.Pointer[group]
	lastID int
}{byKey: map[string]weak.Pointer[group]{}}

// groupOf returns the group that declares a class, and its name there.
func groupOf(c *Class) (*group, string) {
	groups.Lock()
	defer groups.Unlock()
	graph.Cycles(c, (*Class).uses, func(c *Class) bool { return c.group != nil }, join)
	return c.group, c.nameInGroup
}

// uses returns the classes that a class's fields name.
func (c *Class) uses() (used []*Class) {
	for _, f := range c.Fields {
		if f.Class != nil {
			used = append(used, f.Class)
		}
	}
	return used
}

// join puts classes in a group. All others that they use have theirs.
func join(classes []*Class) {
	slices.SortFunc(classes, func(a, b *Class) int { // so that it does not matter which was met first
		return cmp.Or(cmp.Compare(a.OwnName, b.OwnName), cmp.Compare(a.GoType.PkgPath(), b.GoType.PkgPath()))
	})
	w := groupWriter{names: map[*Class]string{}}
	for _, c := range classes {
		c.nameInGroup = w.scope.Claim(c.OwnName)
		w.names[c] = c.nameInGroup
	}
	for _, c := range classes {
		w.declare(c)
	}
	g := intern(w.key.String()+w.text.String(), build.Part{Library: "Go's " + classes[0].GoType.String(), Text: w.text.String(), Uses: w.uses})
	for _, c := range classes {
		c.group = g
	}
}

// groupWriter writes a group with names of its own, which do not depend on the library.
type groupWriter struct {
	scope declare.Scope
	names map[*Class]string
	uses  []types.Deferred
	text  strings.Builder
	key   strings.Builder // what the text does not say
}

func (w *groupWriter) declare(c *Class) {
	params := make([]declare.Param, len(c.Fields))
	for i, f := range c.Fields {
		params[i] = f.Named(w.nameOf(f.Class))
		params[i].Doc = ""
	}
	w.text.WriteString(declare.Class(c.nameInGroup, "", params))
	fmt.Fprintf(&w.key, "%p\n", c.GoType) // Go never frees or moves a type
}

func (w *groupWriter) nameOf(c *Class) string {
	if c == nil || w.names[c] != "" {
		return w.names[c]
	}
	w.names[c] = w.scope.Claim(c.OwnName)
	g, name := c.group, c.nameInGroup // and not c, which would keep its whole library alive
	w.uses = append(w.uses, types.Deferred{Name: w.names[c], IsClass: true, Load: func() (*types.Module, string, error) {
		module, err := g.compile()
		return module, name, err
	}})
	fmt.Fprintln(&w.key, g.id, name)
	return w.names[c]
}

// intern returns the group with a key, which it makes of part if there is none.
func intern(key string, part build.Part) *group {
	if g := groups.byKey[key].Value(); g != nil {
		return g
	}
	groups.lastID++
	g := &group{groups.lastID, sync.OnceValues(part.Compile)}
	groups.byKey[key] = weak.Make(g)
	runtime.AddCleanup(g, forget, key)
	return g
}

func forget(key string) {
	groups.Lock()
	defer groups.Unlock()
	if groups.byKey[key].Value() == nil {
		delete(groups.byKey, key)
	}
}
