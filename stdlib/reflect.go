package stdlib

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// checkerFuncs are what the checker turns a few constructs into.
var checkerFuncs = []builtin.Func{
	{
		Decl: "private fun simpleNameOf(value: Any?): String",
		Doc:  "What value::class.simpleName gives.",
		Cost: builtin.Metered,
		Body: func(a builtin.Args) value.Value { return a.NewString(a.At(0).TypeName()) },
	},
	{
		Decl: "private fun inheritedText(value: Any): String",
		Doc:  "What super.toString() gives when no superclass overrides it.",
		Cost: builtin.Metered,
		Body: func(a builtin.Args) value.Value { return a.Finish(a.AppendObject(a.Buffer(), a.At(0))) },
	},
}
