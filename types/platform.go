package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/lower"
)

// Kotlin does not know whether a Java method can return null, so it lets queue.poll() be used
// either way. Here such a result is nullable, and gets a !! wherever it is used as if it were not.

func (t *typ) asPlatform() *typ {
	with := *t
	with.platform = t.nullable
	return &with
}

// makeResultsLenient treats each top-level @native function as a Java method.
func (c *checker) makeResultsLenient() {
	for _, n := range c.module.names.list {
		for _, f := range n.funcs {
			if f.decl.Native != nil {
				f.code.Traits |= builtin.JavaNull
			}
		}
	}
}

// assertPlatformNotNull applies !! to x if it is the result of a Java method, and otherwise returns it unchanged.
func (c *checker) assertPlatformNotNull(x operand, where ast.Node) operand {
	if !x.typ.platform {
		return x
	}
	if plain := x.alternative(); plain != nil {
		return operand{expr: plain, typ: x.typ.nonNull()}
	}
	return operand{expr: lower.NotNull(at(where), x.expr, c.text(where)), typ: x.typ.nonNull(), info: c.mem.newInfo(x.path(), nil)}
}

// afterLenientSafeCall returns the type of x?.name where x may be used as if it were not null. The result may be too.
func afterLenientSafeCall(member *typ) *typ {
	if member.nullable {
		return member
	}
	return member.orNull().asPlatform()
}

// asReceiver prepares x for x.name. It asserts that x is not null, unless name takes null, as orEmpty does.
func (c *checker) asReceiver(x operand, e *ast.Member) operand {
	if !x.typ.platform {
		return x
	}
	probe, nullable := callSite{name: e.Name}, operand{expr: x.expr, typ: x.typ.nonNull().orNull()}
	c.gatherOn(&probe, &nullable)
	if c.anyReceiverFits(&probe) && c.property(x.typ, e.Name.Text) == nil && !c.hasMemberFunction(x.typ, e.Name.Text) {
		return x
	}
	return c.assertPlatformNotNull(x, e.X)
}

func (c *checker) hasMemberFunction(t *typ, name string) (found bool) {
	c.member(t, name, func(n *nameEntry, _ *typ) { found = found || len(n.funcs) > 0 })
	return found
}
