// Package types checks a syntax tree and lowers it to a program that is ready to compile.
//
// Checking is bidirectional: the expected type flows into lambdas, literals and generic calls.
// Each node is checked once, every independent mistake is reported, and the work is bounded.
// A checked [Module] is immutable, so any number of later checks may import it at once.
package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// Input is a script or library to check.
type Input struct {
	Standard *Standard
	Source   *diag.Source
	File     *ast.File
	Library  string // its name, or empty for a script
	Granted  Granted
	// Session is set for a script of a session, whose top-level variables are kept for later ones.
	Session *Session
}

// Granted is the libraries that may be imported.
type Granted interface {
	// Import returns a library, or nil if there is none of that name. The error says why it cannot be used.
	Import(name string) (*Module, error)
	// Implicit returns the libraries that need no @import.
	Implicit() []*Module
	// Names lists the libraries. It is called only to word a hint.
	Names() []string
}

// Module is a checked script or library.
type Module struct {
	lower.Output

	name     string
	standard bool
	names    table
	imports  []*Module
	earlier  *Module
	arena    *arena
}

// Check checks a script or library. The module is usable only if there are no diagnostics.
func Check(in Input) (*Module, diag.List) {
	c := newChecker(in, maxWork)
	c.run(in)
	return c.module, c.blame(in)
}

func newChecker(in Input, work int) *checker {
	module := &Module{name: in.Library}
	if in.Library == "" && in.Session == nil {
		module.arena = arenas.Get().(*arena)
	} else {
		module.arena = new(arena)
	}
	if in.Session != nil && in.Session.Earlier != nil {
		earlier := in.Session.Earlier
		module.earlier, module.Globals, module.imports = earlier, earlier.Globals, slices.Clone(earlier.imports)
	}
	if in.Library == "" {
		module.arena.nodes.Start(&module.Output, lower.Script)
	} else {
		module.arena.nodes.Start(&module.Output, lower.Library)
	}
	c := &checker{std: in.Standard, module: module, mem: module.arena, out: &module.arena.nodes, granted: in.Granted, session: in.Session, work: work, skipped: in.File.Skipped}
	c.scope = &scope{file: &file{source: in.Source, assigned: in.File.Assigned, module: module}}
	if len(in.File.Stmts) > 0 {
		c.top = in.File.Stmts[0].Pos()
	}
	return c
}

func (c *checker) run(in Input) {
	defer func() {
		if cause := recover(); cause != nil && cause != errGaveUp {
			panic(cause)
		}
	}()
	c.imports(in.File)
	c.topLevel(in.File.Stmts)
}

// checker is the state of checking one module, or one batch of the standard library.
type checker struct {
	context
	queues
	suspects
	mem      *arena
	out      *lower.Builder
	std      *Standard
	module   *Module
	granted  Granted
	session  *Session
	locked   bool // it holds the standard library's lock
	mistakes diag.List
	main     *context // of the script's statements

	memberImports []ast.PackageImport // of the members of a class
	renamed       map[string]string   // by `import a.B as C`
	quietNames    bool                // an import failed, so unknown names are probably its
	widened       int                 // counts each fit of an Int to a Long or back, to rank overloads

	onDemand int         // how many top-level variables are being checked ahead of their statements
	skipped  []diag.Span // text that the parser dropped
	top      diag.Span   // the first thing in the script, before which an import can go
	nullUses []nullUse

	// The last answer of asSuper. One call asks the same of its receiver for each overload and each step.
	lastSub, lastSuper *typ

	work, depth int
	at          diag.Span // of the statement being checked
}

// queues hold what is declared but not yet resolved or checked.
type queues struct {
	classes   []*class
	aliases   []*alias
	functions []*function
	variables []*variable
	bodies    []*function
}

// context is where the checker is. Checking a declaration on demand swaps it.
type context struct {
	scope *scope
	body  *body
	flow  flow
}

// Limits that keep a check under a second, and well within the Go stack.
const (
	maxWork     = 12_000_000
	maxDepth    = 12_000
	maxMistakes = 200
)

type gaveUp struct{ _ byte }

var errGaveUp = new(gaveUp)

func (c *checker) spend(work int) {
	c.work -= work
	if c.work < 0 {
		c.giveUp("the script takes too much work to check")
	}
}

// descend counts a level of recursion. The caller undoes it with c.depth--.
func (c *checker) descend() {
	c.spend(2)
	c.depth++
	if c.depth > maxDepth {
		c.giveUp("expressions or types depend on one another too deeply here")
	}
}

func (c *checker) giveUp(message string) {
	c.mistakes.Addf(c.at, diag.TooComplex, "%s", message).Hintf("write the types of functions and variables, and split long expressions")
	panic(errGaveUp)
}

func (c *checker) errorf(at ast.Node, code diag.Code, format string, args ...any) *diag.Diagnostic {
	if len(c.mistakes) == maxMistakes {
		panic(errGaveUp)
	}
	for _, arg := range args {
		if t, ok := arg.(*typ); ok && t.broken {
			return new(diag.Diagnostic) // the type's own mistake has been reported
		}
	}
	if c.locked {
		format += " (in " + escapePercent(firstLine(c.scope.file.source, at.Pos())) + ")"
	}
	d := c.mistakes.Addf(at.Pos(), code, format, args...)
	for _, arg := range args {
		if t, ok := arg.(*typ); ok {
			c.noteType(d, t)
		}
	}
	return d
}

// within runs work in another context.
func (c *checker) within(other context, work func()) {
	const weight = 12 // of a declaration checked on demand, in levels of an expression
	saved, at := c.context, c.at
	c.context = other
	c.depth += weight
	c.descend()
	work()
	c.depth -= weight + 1
	c.context, c.at = saved, at
}

// text returns a node as it was written, or a stand-in if that is too long for a message.
func (c *checker) text(n ast.Node) string { return hint.Quote(c.scope.file.source, n, "the value") }

func at(n ast.Node) ir.At { return ir.At(n.Pos().Start) }
