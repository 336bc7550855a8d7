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
	// following chains the entries of a shelf: it holds the index of the next, or 0.
	following     []int16
	types, values map[string]*shelf
	// traits has, for each name, the traits of all its entries. It is for when no function has been chosen.
	traits map[string]builtin.Traits

	mu     sync.Mutex
	module Module
	opened []*shelf
	needed []*function

	any, nothing, unit, boolean, integer, long, double, char, text, mixed *typ
}

// shelf is the entries with one name and one receiver. A name such as filter has many receivers,
// and only the shelves for those that a script uses are parsed.
type shelf struct {
	on      string // as builtin.Heading has it
	next    *shelf // with the same name
	named   *named
	first   int16
	isAlias bool
	onAlias bool // on names a typealias
	ready   atomic.Bool
}

// NewStandard indexes the standard library by name.
func NewStandard(entries []builtin.Entry, parse func(*diag.Source) (*ast.File, diag.List), compile func([]*ir.Func)) *Standard {
	s := &Standard{
		parse: parse, compile: compile, entries: entries, following: make([]int16, len(entries)),
		types: make(map[string]*shelf, 200), values: make(map[string]*shelf, len(entries)/3), traits: map[string]builtin.Traits{},
	}
	s.module.standard, s.module.arena = true, new(arena)
	s.module.arena.nodes.Start(&s.module.Output, lower.StandardLibrary)
	shelves := make([]shelf, len(entries))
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
			s.following[i], later.first = later.first, int16(i)
		} else {
			shelves[i] = shelf{on: heading.On, next: others, first: int16(i), isAlias: heading.IsAlias}
			index[heading.Name] = &shelves[i]
		}
	}
	for i := range shelves {
		if on := shelves[i].on; len(on) > 1 {
			named := s.types[on]
			shelves[i].onAlias = named != nil && named.isAlias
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
	c.locked = true
	work(c)
	c.finishDeclarations()
	funcs, opened, needed := s.module.Funcs, s.opened, s.needed
	s.module.Funcs, s.opened, s.needed = nil, nil, nil
	for _, d := range c.mistakes {
		err = errors.Join(err, fmt.Errorf("standard library: %s; %s", d.Message, d.Hint))
	}
	if err != nil {
		return err
	}
	s.compile(funcs)
	for _, each := range opened {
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
	for _, index := range []map[string]*shelf{s.types, s.values} {
		for _, name := range slices.Sorted(maps.Keys(index)) {
			for each := index[name]; each != nil; each = each.next {
				err = errors.Join(err, s.load(func(c *checker) { c.needAll(c.open(each, name)) }))
			}
		}
	}
	return err
}

func (c *checker) needAll(n *named) {
	funcs := slices.Clone(n.funcs)
	for _, v := range n.extensions {
		funcs = append(funcs, v.getter)
	}
	c.finishDeclarations()
	if n.class != nil {
		funcs = append(funcs, n.class.functions...)
	}
	for _, f := range funcs {
		c.need(f)
	}
}

// Class returns a class of the library, ready to run.
func (s *Standard) Class(name string) *value.Class {
	if found := s.types[name]; found != nil && found.ready.Load() && found.named.class != nil {
		return found.named.class.runtime.Runtime()
	}
	return newChecker(s, &s.module, maxWork).standardClass(name).runtime.Runtime()
}
