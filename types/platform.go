package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/lower"
)

// Kotlin does not know whether a Java method can return null, so it lets queue.poll() be used
// either way. Here such a result is nullable, and gets a !! wherever it is used as if it were not.

func (t *typ) asPlatform() *typ {
	with := *t
	with.platform = t.nullable
	return &with
}

// assertPlatformNotNull applies !! to x if it is the result of a Java method, and otherwise returns it unchanged.
func (c *checker) assertPlatformNotNull(x operand, where ast.Node) operand {
	if !x.typ.platform {
		return x
	}
	return operand{expr: lower.NotNull(at(where), x.expr, c.text(where)), typ: x.typ.nonNull(), info: c.mem.newInfo(x.path(), nil)}
}
