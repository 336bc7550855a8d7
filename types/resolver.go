package types

import (
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
	"github.com/autolang/autolang/internal/lower"
)

// resolver enters declarations, resolves written types and looks up names. It never checks an expression:
// it queues each body and initializer for the [checker].
type resolver struct {
	relations
	context
	queues
	suspects
	out     *lower.Builder
	module  *Module
	granted Granted
	session *Session
	locked  bool     // the module is the standard library, whose lock is held
	main    *context // of the script's statements

	memberImports []ast.PackageImport // of the members of a class
	renamed       map[string]string   // by `import a.B as C`
	quietNames    bool                // so an unknown name is probably one of that library's

	onDemand int         // how many top-level variables are being checked ahead of their statements
	skipped  []diag.Span // text that the parser dropped
	top      diag.Span   // the first thing in the script, before which an import can go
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

func (r *resolver) errorf(at ast.Node, code diag.Code, format string, args ...any) *diag.Diagnostic {
	if len(r.mistakes) == maxMistakes {
		panic(gaveUp{})
	}
	for _, arg := range args {
		if t, ok := arg.(*typ); ok && t.broken {
			return new(diag.Diagnostic) // the type's own mistake has been reported
		}
	}
	if r.locked {
		format += " (in " + strings.ReplaceAll(firstLine(r.scope.file.source, at.Pos()), "%", "%%") + ")"
	}
	d := r.mistakes.Addf(at.Pos(), code, format, args...)
	for _, arg := range args {
		if t, ok := arg.(*typ); ok {
			r.noteType(d, t)
		}
	}
	return d
}

// within runs work in another context.
func (r *resolver) within(other context, work func()) {
	const weight = 12 // of a declaration checked on demand, in levels of an expression
	saved, at := r.context, r.at
	r.context = other
	r.depth += weight
	r.descend()
	work()
	r.depth -= weight + 1
	r.context, r.at = saved, at
}

// text returns a node as it was written, or a stand-in if that is too long for a message.
func (r *resolver) text(n ast.Node) string { return hint.Quote(r.scope.file.source, n, "the value") }

func firstLine(source *diag.Source, span diag.Span) string {
	return strings.TrimSpace(source.LineText(source.Line(span.Start)))
}
