package build

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/autolang/autolang/compiler"
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/internal/wire"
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
	// Bind gives each @native function its body, or says why it cannot.
	Bind func([]*bytecode.Host) error
	// Annotate, if set, adds to the compiled classes what their declarations cannot express. class finds one by name.
	Annotate func(class func(name string) *value.Class)

	// These two let a journal of the first release be resumed. It has the hash of each library's declaration.
	// Former, if set, yields the texts that the release may have generated for this library, cheapest first.
	Former func(context.Context) iter.Seq[string]
	// Released, if set, returns the library as the release had it, where a script could tell the two apart.
	Released func() *Library

	// Deferred is the classes and functions that are compiled apart from the rest, each when it is first named.
	// A top-level class among them takes the place of the one in Text.
	Deferred []types.Deferred
	// Core, if set, is compiled in place of Text, which is then parsed only to be shown.
	// Outlines then returns the functions in Deferred, each as far as it is known without being compiled.
	Core     string
	Outlines func() []*bytecode.Host
	// LeftOut is what the host offered, and the library could not have.
	LeftOut []LeftOut

	// Mounts, if set, returns the folders that the library's paths can lead into.
	Mounts func() []Mount

	// Current, if set, makes the library a placeholder for one that changes; of the other fields only Name applies.
	// It returns the latest version, and may wait for an update under way until the context ends.
	Current func(context.Context) *Library
	// Module, if set, returns the library compiled already, as a guest has it; of the other fields only Name and AutoImport apply.
	Module func() (*types.Module, error)
	// Unavailable says that Text fails for now, so which functions there are is not known.
	Unavailable bool
	// First, if set, is the library as it first was. A policy may go on naming the functions that it had.
	First *Library
}

// LeftOut is a method or a field of the host's that a library does not have.
type LeftOut struct{ Name, Reason string }

// Mount is a folder of the host's, by the name that scripts use.
type Mount struct {
	Name     string
	Writable bool
}

// WithLeftOut adds the first few reasons to the error of a library that has no function.
func WithLeftOut(err error, leftOut []LeftOut) error {
	const mostShown = 5
	for _, each := range leftOut[:min(len(leftOut), mostShown)] {
		err = fmt.Errorf("%w\n%s: %s", err, each.Name, each.Reason)
	}
	return err
}

// Library is a declaration that scripts can import. It is safe for concurrent use.
//
// What a library's own imports mean depends on what is granted beside it, so it is checked
// and compiled once for each set of libraries that they turn out to name.
type Library struct {
	def Definition
	*sources

	mu     sync.Mutex
	linked []linked
}

// sources is a library's text and trees, each made on first use.
type sources struct {
	text       func() (string, error)
	parseWhole func() (*parsed, error)
	parse      func() (*parsed, error) // what is compiled
}

type parsed struct {
	source *diag.Source
	file   *ast.File
}

// linked is the result of compiling a library against one set of imports.
type linked struct {
	imports []*types.Module
	module  *types.Module
	err     error
}

// NewLibrary returns a library that has not been read yet.
func NewLibrary(d Definition) *Library {
	s := &sources{text: sync.OnceValues(d.Text)}
	s.parseWhole = sync.OnceValues(func() (*parsed, error) {
		text, err := s.text()
		if err != nil {
			return nil, err
		}
		return parse(d.Name, text)
	})
	s.parse = s.parseWhole
	if d.Core != "" {
		s.parse = sync.OnceValues(func() (*parsed, error) { return parse(d.Name, d.Core) })
	}
	return &Library{def: d, sources: s}
}

func parse(name, text string) (*parsed, error) {
	source := &diag.Source{Name: name, Text: text}
	file, mistakes := parser.Parse(source)
	return &parsed{source, file}, mistakesAsError(source, mistakes)
}

// Definition returns what the library was made from.
func (l *Library) Definition() Definition { return l.def }

// Syntax returns the declaration and its tree.
func (l *Library) Syntax() (*diag.Source, *ast.File, error) {
	p, err := l.parseWhole()
	if err != nil {
		return nil, nil, err
	}
	return p.source, p.file, nil
}

// Prepare checks and compiles the library now. If it imports others, only its syntax can be checked yet.
func (l *Library) Prepare() (err error) {
	defer RecoverAsBug(&err)
	p, err := l.parse()
	if err != nil || slices.ContainsFunc(p.file.Imports, func(name ast.Name) bool { return !types.IsAlwaysGranted(name.Text) }) {
		return err
	}
	_, err = new(grantedSet).link(l)
	return err
}

// SetFormer sets Definition.Former. It is for before the library is shared.
func (l *Library) SetFormer(texts func(context.Context) iter.Seq[string]) { l.def.Former = texts }

// SetReleased sets Definition.Released, and has it called at most once. It is for before the library is shared.
func (l *Library) SetReleased(build func() *Library) { l.def.Released = sync.OnceValue(build) }

// SetMounts sets Definition.Mounts. It is for before the library is shared.
func (l *Library) SetMounts(list func() []Mount) { l.def.Mounts = list }

// Native returns the function declared @native(key) in a library that is prepared and imports no other.
// The caller may change it before the library is shared. Native clears its Direct, which would bypass such a change.
func (l *Library) Native(key string) *wire.Function {
	hosts := l.linked[0].module.Natives
	host := hosts[slices.IndexFunc(hosts, func(host *bytecode.Host) bool { return host.Key == key })]
	host.Direct = nil
	return host.Function
}

// Natives returns the host functions of each of a set of libraries. A deferred one is only an outline.
func Natives(libraries []*Library) (natives []*bytecode.Host, err error) {
	defer RecoverAsBug(&err)
	g, err := newGrantedSet(libraries)
	if err != nil {
		return nil, err
	}
	for _, l := range libraries {
		if l.def.Unavailable {
			continue
		}
		m, err := g.link(l)
		if err != nil {
			return nil, fmt.Errorf("library %q: %w", l.def.Name, err)
		}
		natives = append(natives, m.Natives...)
		if l.def.Outlines != nil {
			natives = append(natives, l.def.Outlines()...)
		}
	}
	return natives, nil
}

// compiled returns the library compiled against a set of imports, from a cache of the latest few sets.
func (l *Library) compiled(p *parsed, with libraryImports) (*types.Module, error) {
	const mostKept = 16
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, each := range l.linked {
		if slices.Equal(each.imports, with) {
			return each.module, each.err
		}
	}
	module, err := compileLibrary(&types.Recipe{Source: p.source, Imports: with, Deferred: l.def.Deferred}, p.file)
	if err == nil && l.def.Annotate != nil {
		l.def.Annotate(module.Class)
	}
	if err == nil {
		err = l.def.Bind(module.Natives)
	}
	if err != nil {
		module = nil
	}
	l.linked = append(l.linked[max(len(l.linked)-mostKept, 0):], linked{with, module, err})
	return module, err
}

// CompileRecipe parses, checks and compiles a module. The caller annotates its classes and binds its natives.
func CompileRecipe(recipe *types.Recipe) (_ *types.Module, err error) {
	defer RecoverAsBug(&err)
	file, mistakes := parser.Parse(recipe.Source)
	if len(mistakes) > 0 {
		return nil, mistakesAsError(recipe.Source, mistakes)
	}
	return compileLibrary(recipe, file)
}

func compileLibrary(recipe *types.Recipe, file *ast.File) (*types.Module, error) {
	module, mistakes := types.Check(types.Input{
		Standard: standard(), Source: recipe.Source, File: withoutDeferred(file, recipe.Deferred), Library: recipe.Source.Name,
		Granted: libraryImports(recipe.Imports), Deferred: recipe.Deferred, LenientResults: recipe.LenientResults,
	})
	if len(mistakes) == 0 {
		_, mistakes = compiler.Compile(module.Funcs, false)
	}
	module.Funcs, module.Recipe = nil, recipe
	return module, mistakesAsError(recipe.Source, mistakes)
}

func mistakesAsError(source *diag.Source, mistakes diag.List) (err error) {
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
