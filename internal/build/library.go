package build

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/autolang/autolang/compiler"
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/parser"
	"github.com/autolang/autolang/types"
)

// Definition says what a library is.
type Definition struct {
	// Name is what scripts import. One that starts with a parenthesis is never shown in a hint.
	Name string
	// Text returns the declaration. It is called once, when the library is first needed.
	Text       func() (string, error)
	AutoImport bool
	// Bind sets the Invoke of each @native function, or says why it cannot.
	Bind func([]*bytecode.Host) error
}

// Library is a declaration that scripts can import. It is safe for concurrent use.
//
// What a library's own imports mean depends on what is granted beside it, so it is checked
// and compiled once for each set of libraries that they turn out to name.
type Library struct {
	def   Definition
	parse func() (*parsed, error)

	mu     sync.Mutex
	linked []linked
}

type parsed struct {
	source *diag.Source
	file   *ast.File
}

type linked struct {
	imports []*types.Module
	module  *types.Module
	err     error
}

// NewLibrary returns a library that has not been read yet.
func NewLibrary(d Definition) *Library {
	return &Library{def: d, parse: sync.OnceValues(func() (*parsed, error) {
		text, err := d.Text()
		if err != nil {
			return nil, err
		}
		source := &diag.Source{Name: d.Name, Text: text}
		file, mistakes := parser.Parse(source)
		return &parsed{source, file}, describe(source, mistakes)
	})}
}

// Definition returns what the library was made from.
func (l *Library) Definition() Definition { return l.def }

// Syntax returns the declaration and its tree.
func (l *Library) Syntax() (*diag.Source, *ast.File, error) {
	p, err := l.parse()
	if err != nil {
		return nil, nil, err
	}
	return p.source, p.file, nil
}

// Prepare checks and compiles the library now. If it imports others, only its syntax can be checked yet.
func (l *Library) Prepare() (err error) {
	defer contain(&err)
	p, err := l.parse()
	if err != nil || slices.ContainsFunc(p.file.Imports, func(name ast.Name) bool { return !types.IsAlwaysGranted(name.Text) }) {
		return err
	}
	_, err = new(granted).link(l)
	return err
}

// Natives returns the host functions of each of a set of libraries.
func Natives(libraries []*Library) (natives []*bytecode.Host, err error) {
	defer contain(&err)
	g, err := grant(libraries)
	if err != nil {
		return nil, err
	}
	for _, l := range libraries {
		m, err := g.link(l)
		if err != nil {
			return nil, fmt.Errorf("library %q: %w", l.def.Name, err)
		}
		natives = append(natives, m.Natives...)
	}
	return natives, nil
}

// granted is the libraries of one compile.
type granted struct {
	libraries []*Library
	implicit  []*types.Module
	linking   []string // the chain of imports being followed
	done      map[*Library]*types.Module
}

func grant(libraries []*Library) (*granted, error) {
	g := &granted{libraries: libraries}
	for i, l := range libraries {
		if l == nil || l.parse == nil {
			return nil, fmt.Errorf("library %d of %d is nil, or was not made by package bindings", i+1, len(libraries))
		}
		if other := g.find(l.def.Name); other != l {
			return nil, fmt.Errorf("two libraries are named %q", l.def.Name)
		}
	}
	for _, l := range libraries {
		if l.def.AutoImport {
			m, err := g.link(l)
			if err != nil {
				return nil, fmt.Errorf("library %q: %w", l.def.Name, err)
			}
			g.implicit = append(g.implicit, m)
		}
	}
	return g, nil
}

func (g *granted) find(name string) *Library {
	for _, l := range g.libraries {
		if l != nil && l.def.Name == name {
			return l
		}
	}
	return nil
}

func (g *granted) Import(name string) (*types.Module, error) {
	if l := g.find(name); l != nil {
		return g.link(l)
	}
	return nil, nil
}

func (g *granted) Implicit() []*types.Module { return g.implicit }

func (g *granted) Names() []string {
	var names []string
	for _, l := range g.libraries {
		if !strings.HasPrefix(l.def.Name, "(") {
			names = append(names, l.def.Name)
		}
	}
	return names
}

func (g *granted) link(l *Library) (*types.Module, error) {
	if m := g.done[l]; m != nil {
		return m, nil
	}
	p, err := l.parse()
	if err != nil {
		return nil, err
	}
	imports, err := g.linkImports(l, p.file)
	if err != nil {
		return nil, err
	}
	m, err := l.compiled(p, imports)
	if len(imports.modules) > 0 && err == nil {
		if g.done == nil {
			g.done = map[*Library]*types.Module{}
		}
		g.done[l] = m
	}
	return m, err
}

func (g *granted) linkImports(l *Library, file *ast.File) (imports, error) {
	var found imports
	if len(file.Imports) == 0 {
		return found, nil
	}
	if slices.Contains(g.linking, l.def.Name) {
		return found, fmt.Errorf("libraries import one another in a cycle: %s -> %s", strings.Join(g.linking, " -> "), l.def.Name)
	}
	g.linking = append(g.linking, l.def.Name)
	defer func() { g.linking = g.linking[:len(g.linking)-1] }()
	for _, name := range file.Imports {
		if types.IsAlwaysGranted(name.Text) {
			continue
		}
		m, err := g.Import(name.Text)
		if err != nil {
			return found, err
		}
		if m == nil {
			return found, fmt.Errorf("%q imports %q, which is not granted", l.def.Name, name.Text)
		}
		found.names, found.modules = append(found.names, name.Text), append(found.modules, m)
	}
	return found, nil
}

// imports is what one library may import: just what it names.
type imports struct {
	names   []string
	modules []*types.Module
}

func (i imports) Implicit() []*types.Module { return nil }
func (i imports) Names() []string           { return i.names }

func (i imports) Import(name string) (*types.Module, error) {
	if at := slices.Index(i.names, name); at >= 0 {
		return i.modules[at], nil
	}
	return nil, nil
}

func (l *Library) compiled(p *parsed, with imports) (*types.Module, error) {
	const mostKept = 16
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, each := range l.linked {
		if slices.Equal(each.imports, with.modules) {
			return each.module, each.err
		}
	}
	module, mistakes := types.Check(types.Input{Standard: standard(), Source: p.source, File: p.file, Library: l.def.Name, Granted: with})
	if len(mistakes) == 0 {
		_, mistakes = compiler.Compile(module.Funcs, false)
	}
	err := describe(p.source, mistakes)
	if err == nil {
		err = l.def.Bind(module.Natives)
	}
	module.Funcs = nil
	if err != nil {
		module = nil
	}
	l.linked = append(l.linked[max(len(l.linked)-mostKept, 0):], linked{with.modules, module, err})
	return module, err
}

func describe(source *diag.Source, mistakes diag.List) (err error) {
	for _, d := range mistakes.Sorted() {
		line, column := source.Position(d.Span.Start)
		text := fmt.Sprintf("%s:%d:%d: %s", source.Name, line, column, d.Message)
		if d.Hint != "" {
			text += " (" + d.Hint + ")"
		}
		err = errors.Join(err, errors.New(text))
	}
	return err
}
