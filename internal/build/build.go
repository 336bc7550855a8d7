// Package build is the pipeline from source text to bytecode.
package build

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/autolang/autolang/compiler"
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/session"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/parser"
	"github.com/autolang/autolang/stdlib"
	"github.com/autolang/autolang/types"
)

// standard is indexed on first use, and shared by the whole process.
var standard = sync.OnceValue(func() *types.Standard {
	return types.NewStandard(stdlib.Entries(), parser.Parse, func(funcs []*ir.Func) { compiler.Compile(funcs, false) })
})

// Warm loads what nearly every script needs, for a process that has other work to do first.
func Warm() {
	go parser.Parse(&diag.Source{Text: "class A { fun a() {} }"}) // builds the grammar of the library's classes while that is indexed
	_, _, _ = Compile(Script{Source: &diag.Source{Text: "println()"}})
}

// StandardClass returns a class of the standard library.
func StandardClass(name string) *value.Class { return standard().Class(name) }

// Script is a script to compile.
type Script struct {
	Source    *diag.Source
	Libraries []*Library
	// Session keeps the script's variables for later ones. Earlier is the script before it, as [Program.AfterRun] returned it.
	Session bool
	Earlier *Program
	// KeepUses has [Program.Uses] worked out at once, which a script of a session needs.
	KeepUses bool
	// Inspect, if set, is called with the program while its functions still have their trees.
	Inspect func(*Program)
	// KeepListing has a guest send the listing of the bytecode.
	KeepListing bool
	// Plain turns off the compiler's optimizations.
	Plain bool
	// Context and LibraryWait bound the wait for an imported library that is being updated.
	// They are needed only if a library has a Definition.Current.
	Context     context.Context
	LibraryWait time.Duration
	// Stopped is as in [types.Input]. The mistakes of a check that it has ended mean nothing.
	Stopped func() bool
}

// Program is a compiled script. It is immutable.
type Program struct {
	Source  *diag.Source
	Main    value.Value
	Globals int
	Funcs   []*bytecode.Func // the script's own
	Inputs  []bytecode.Input // of the libraries that need no import

	// Libraries is those that were granted, as they were then.
	Libraries []*Library
	// MayCallHost is false only if no run can reach a host function.
	MayCallHost bool
	// Summary is set if a guest has the code. Main, Globals and Funcs are then zero.
	Summary *Summary
	uses    *atomic.Pointer[Uses] // worked out on first use, as most programs never have a journal

	// For a script of a session:
	module         *types.Module
	state          session.State // before the script ran, or after if hasRun is set
	hasRun         bool
	earlierGlobals int
}

// Bug is a panic of ours, met while compiling.
type Bug struct {
	Cause any
	Stack []byte
}

func (b *Bug) Error() string { return fmt.Sprint("internal error: ", b.Cause) }

// RecoverAsBug turns a panic into a [Bug]. It must be deferred.
func RecoverAsBug(err *error) {
	if cause := recover(); cause != nil {
		*err = &Bug{cause, debug.Stack()}
	}
}

// Compile returns a program, or the script's mistakes, or an error that is not the script's fault.
func Compile(s Script) (program *Program, mistakes diag.List, err error) {
	defer RecoverAsBug(&err)
	file, mistakes := parser.Parse(s.Source)
	granted, err := newGrantedSet(Current(s.Context, s.Libraries, s.LibraryWait, func(name string) bool { return s.imports(file, name) }))
	if err != nil {
		return nil, nil, err
	}
	in := types.Input{Standard: standard(), Source: s.Source, File: file, Granted: granted, Stopped: s.Stopped, KeepUses: s.KeepUses}
	if s.Earlier != nil {
		in.Session = &types.Session{Earlier: s.Earlier.module, State: s.Earlier.state}
	} else if s.Session {
		in.Session = new(types.Session)
	}
	module, more := types.Check(in)
	if !s.Session {
		defer file.Memory.Recycle()
		defer module.Recycle()
	}
	mistakes = append(mistakes, more...)
	if len(mistakes) > 0 {
		return nil, mistakes.Sorted(), nil
	}
	funcs, mistakes := compiler.Compile(module.Funcs, s.Plain)
	module.Funcs = nil
	if len(mistakes) > 0 {
		return nil, mistakes.Sorted(), nil
	}
	program = &Program{Source: s.Source, Main: module.Main.Closure(), Globals: module.Globals, Funcs: funcs, Libraries: granted.libraries}
	program.MayCallHost, program.uses = s.Session || granted.linkedNatives, new(atomic.Pointer[Uses])
	if s.KeepUses {
		program.uses.Store(usesOf(file, module))
	}
	if s.Session {
		program.module, program.state = module, in.Session.State
	}
	if s.Earlier != nil {
		program.earlierGlobals = s.Earlier.Globals
	}
	for _, m := range granted.implicit {
		program.Inputs = append(program.Inputs, m.Inputs...)
	}
	if s.Inspect != nil {
		s.Inspect(program)
	}
	if !s.Session {
		for _, f := range funcs {
			f.Tree = nil
		}
	}
	return program, nil, nil
}

// imports reports whether a script, or one before it in its session, imports a library.
func (s Script) imports(file *ast.File, library string) bool {
	return slices.ContainsFunc(file.Imports, func(name ast.Name) bool { return name.Text == library }) ||
		s.Earlier != nil && s.Earlier.module.Imports(library)
}
