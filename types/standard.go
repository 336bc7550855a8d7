package types

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
	"github.com/autolang/autolang/internal/value"
)

// Standard is the standard library. Each name is parsed and resolved when it is first looked up,
// and each function compiled when it is first called, under one lock. After that, neither takes a lock.
type Standard struct {
	parse   func(*diag.Source) (*ast.File, diag.List)
	compile func([]*ir.Func)
	entries []builtin.Entry
	// nextInGroup chains the entries of a group: it holds the index of the next, or 0.
	nextInGroup   []int16
	types, values map[string]*entryGroup
	// traits has, for each name, the traits of all its entries. It is for when no function has been chosen.
	traits map[string]builtin.Traits

	// mu guards loading. What is in loading and needed is marked ready once the whole batch is compiled.
	mu      sync.Mutex
	module  Module
	loading []*entryGroup
	needed  []*function

	any, nothing, unit, boolean, integer, long, double, char, text, mixed *typ
}

// entryGroup is the entries with one name and one receiver. A name such as filter has many receivers, and only the groups
// for those that a script uses are parsed.
type entryGroup struct {
	on       string      // the receiver, as in builtin.Heading
	next     *entryGroup // with the same name
	declared *nameEntry  // nil until it is loaded
	first    int16       // the index of its first entry
	isAlias  bool
	onAlias  bool        // on names a typealias
	ready    atomic.Bool // declared is complete, and can be read without the lock
}

// NewStandard indexes the standard library by name.
func NewStandard(entries []builtin.Entry, parse func(*diag.Source) (*ast.File, diag.List), compile func([]*ir.Func)) *Standard {
	s := &Standard{
		parse: parse, compile: compile, entries: entries, nextInGroup: make([]int16, len(entries)),
		types: make(map[string]*entryGroup, 200), values: make(map[string]*entryGroup, len(entries)/3), traits: map[string]builtin.Traits{},
	}
	s.module.standard, s.module.arena = true, new(arena)
	s.module.arena.nodes.Start(&s.module.Output, lower.StandardLibrary)
	groups := make([]entryGroup, len(entries))
	for i := len(entries) - 1; i >= 0; i-- {
		heading, index := entries[i].Heading(), s.values
		if heading.IsType {
			index = s.types
		}
		if traits := entries[i].Traits(); traits != 0 {
			s.traits[heading.Name] |= traits
		}
		others := index[heading.Name]
		if later := others.find(heading.On); later != nil {
			s.nextInGroup[i], later.first = later.first, int16(i)
		} else {
			groups[i] = entryGroup{on: heading.On, next: others, first: int16(i), isAlias: heading.IsAlias}
			index[heading.Name] = &groups[i]
		}
	}
	for i := range groups {
		if on := groups[i].on; len(on) > 1 {
			named := s.types[on]
			groups[i].onAlias = named != nil && named.isAlias
		}
	}
	s.mustLoad((*checker).loadPrimitives)
	return s
}

var primitives = [...]string{
	anyClass: "Any", nothingClass: "Nothing", unitClass: "Unit", boolClass: "Boolean", numberClass: "Number",
	intClass: "Int", longClass: "Long", doubleClass: "Double", charClass: "Char", stringClass: "String",
}

func (c *checker) loadPrimitives() {
	s := c.std
	var number *typ
	for i, place := range []**typ{&s.any, &s.nothing, &s.unit, &s.boolean, &number, &s.integer, &s.long, &s.double, &s.char, &s.text} {
		k := c.standardClass(primitives[anyClass+primitive(i)])
		k.self.prim = anyClass + primitive(i)
		k.orNull.prim, *place = k.self.prim, k.self
	}
	mixed := c.newClass(&ast.Class{Mods: ast.External, Name: ast.Name{Text: "Number"}}, number.class.scope, nil)
	mixed.header, mixed.supers, mixed.ancestors = finished, []*typ{number}, []*typ{number}
	mixed.self.prim, mixed.orNull.prim, s.mixed = mixedClass, mixedClass, mixed.self
}

// load runs work under the lock, finishes all that it began, and then publishes it.
func (s *Standard) load(work func(*checker)) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := newChecker(s, &s.module, maxWork)
	c.inStandard = true
	work(c)
	c.finishDeclarations()
	funcs, loading, needed := s.module.Funcs, s.loading, s.needed
	s.module.Funcs, s.loading, s.needed = nil, nil, nil
	for _, d := range c.mistakes {
		err = errors.Join(err, fmt.Errorf("standard library: %s; %s", d.Message, d.Hint))
	}
	if err != nil {
		return err
	}
	s.compile(funcs)
	for _, each := range loading {
		each.ready.Store(true)
	}
	for _, f := range needed {
		f.ready.Store(true)
	}
	return nil
}

func (s *Standard) mustLoad(work func(*checker)) {
	if err := s.load(work); err != nil {
		panic(err)
	}
}

// LoadAll checks and compiles the whole library, and returns its mistakes.
func (s *Standard) LoadAll() (err error) {
	for _, index := range []map[string]*entryGroup{s.types, s.values} {
		for _, name := range slices.Sorted(maps.Keys(index)) {
			for each := index[name]; each != nil; each = each.next {
				err = errors.Join(err, s.load(func(c *checker) { c.requireAllCode(c.loadGroup(each, name)) }))
			}
		}
	}
	return err
}

func (c *checker) requireAllCode(n *nameEntry) {
	funcs := slices.Clone(n.funcs)
	for _, v := range n.extensions {
		funcs = append(funcs, v.getter)
	}
	c.finishDeclarations()
	if n.class != nil {
		funcs = append(funcs, n.class.functions...)
	}
	for _, f := range funcs {
		c.requireCode(f)
	}
}

// Class returns a class of the library, ready to run.
func (s *Standard) Class(name string) *value.Class {
	if found := s.types[name]; found != nil && found.ready.Load() && found.declared.class != nil {
		return found.declared.class.runtime.Runtime()
	}
	return newChecker(s, &s.module, maxWork).standardClass(name).runtime.Runtime()
}
