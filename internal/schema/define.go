package schema

import (
	"slices"
	"sync"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/graph"
	"github.com/autolang/autolang/internal/wire"
	"github.com/autolang/autolang/types"
)

// lazyLibrary compiles each function and class when a script first names it.
type lazyLibrary struct {
	*Library
	name, object string
	groups       map[*class]*classGroup
}

// classGroup is classes that each lead to all the others, and so are compiled together.
type classGroup struct {
	compile func() (*types.Module, error)
}

func (l *Library) define(name, object, doc string, tools []*tool) build.Definition {
	lazy := &lazyLibrary{Library: l, name: name, object: object, groups: make(map[*class]*classGroup, len(l.classes))}
	def := build.Definition{Name: name, Core: declare.Object(object, "", ""), Bind: func([]*bytecode.Host) error { return nil }}
	def.Text = func() (string, error) {
		classes, functions := texts(l.classes, tools)
		return classes + declare.Object(object, doc, functions), nil
	}
	isGrouped := func(c *class) bool { return lazy.groups[c] != nil }
	for _, c := range l.classes {
		graph.Cycles(c, (*class).uses, isGrouped, lazy.group)
		qualified := lazy.deferred(c) // for a script that imports two libraries with that name
		qualified.Owner = []string{object}
		def.Deferred = append(def.Deferred, lazy.deferred(c), qualified)
	}
	compilers := make([]func() (*types.Module, error), len(tools))
	for i, t := range tools {
		compilers[i] = sync.OnceValues(func() (*types.Module, error) { return lazy.compileFunction(t) })
		def.Deferred = append(def.Deferred, types.Deferred{Owner: []string{object}, Name: t.key, Load: loader(compilers[i], t.key)})
	}
	def.Outlines = sync.OnceValue(func() []*bytecode.Host {
		outlines := make([]*bytecode.Host, len(tools))
		for i, t := range tools {
			outlines[i] = lazy.outline(t, compilers[i])
		}
		return outlines
	})
	return def
}

func loader(compile func() (*types.Module, error), name string) func() (*types.Module, string, error) {
	return func() (*types.Module, string, error) {
		module, err := compile()
		return module, name, err
	}
}

func (l *lazyLibrary) deferred(c *class) types.Deferred {
	return types.Deferred{Name: c.name, IsClass: true, Load: loader(l.groups[c].compile, c.name)}
}

// uses returns the classes that a class's parameters name.
func (c *class) uses() (used []*class) {
	b := c.bodies[0]
	for _, f := range slices.Concat(b.fields, c.added) {
		used = f.shape.appendClass(used)
	}
	return b.rest.appendClass(used)
}

// appendClass adds the class that a shape's type names, if there is one. s may be nil.
func (s *shape) appendClass(classes []*class) []*class {
	for ; s != nil; s = s.item {
		if s.kind == record {
			return append(classes, s.class)
		}
	}
	return classes
}

func (l *lazyLibrary) group(classes []*class) {
	classes = slices.Clone(classes)
	g := new(classGroup)
	g.compile = sync.OnceValues(func() (*types.Module, error) {
		var used []*class
		for _, c := range classes {
			used = append(used, c.uses()...)
		}
		text, _ := texts(classes, nil)
		module, err := l.compile(text, slices.DeleteFunc(used, func(c *class) bool { return l.groups[c] == g }))
		if err == nil {
			annotate(classes, module.Class)
		}
		return module, err
	})
	for _, c := range classes {
		l.groups[c] = g
	}
}

// compile takes care of the classes that a text uses first, so that a long chain of them does not nest a checker for each.
func (l *lazyLibrary) compile(text string, used []*class) (*types.Module, error) {
	part := build.Part{Library: l.name, Text: text}
	listed := map[*class]bool{}
	for _, c := range used {
		if _, err := l.groups[c].compile(); err != nil {
			return nil, err
		}
		if !listed[c] {
			listed[c], part.Uses = true, append(part.Uses, l.deferred(c))
		}
	}
	return part.Compile()
}

func (l *lazyLibrary) compileFunction(t *tool) (*types.Module, error) {
	_, text := texts(nil, []*tool{t})
	module, err := l.compile(text, t.output.appendClass(t.input.class.uses()))
	if err == nil {
		module.Natives[0].Name = l.object + "." + t.key
		l.Bind(module.Natives[0])
	}
	return module, err
}

// outline returns what a policy and a model's catalog need to know about a function.
func (l *lazyLibrary) outline(t *tool, compile func() (*types.Module, error)) *bytecode.Host {
	params := &wire.Type{Form: wire.AsRecord}
	for _, p := range t.input.class.params {
		params.Fields = append(params.Fields, wire.Field{Name: p.Name})
	}
	host := &bytecode.Host{Library: l.name, Name: l.object + "." + t.key, Key: t.key}
	host.Function = l.function(host, params)
	host.Compile = func() (*bytecode.Host, error) {
		module, err := compile()
		if err != nil {
			return nil, err
		}
		return module.Natives[0], nil
	}
	return host
}
