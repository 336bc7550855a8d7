package play

import (
	"context"
	"fmt"
	"strings"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/declare"
)

// setup is the part of the page that no script changes.
type setup struct {
	Examples     []Example `json:"examples"`
	Declarations string    `json:"declarations"`
	Prompt       string    `json:"prompt"`
	// Limits has the most that each kind of usage may be, or Unlimited.
	Limits autolang.Usage `json:"limits"`
}

func newSetup(libs []*bindings.Library, opts []autolang.Option, examples []Example) (setup, error) {
	tool, err := agent.New(libs, opts...)
	if err != nil {
		return setup{}, err
	}
	empty, err := autolang.Compile("", libs, opts...)
	if err != nil {
		return setup{}, err
	}
	l := empty.Limits()
	var declarations strings.Builder
	for _, lib := range libs {
		fmt.Fprintf(&declarations, "// %s\n%s\n\n", importOf(lib), declarationOf(lib))
	}
	return setup{
		Examples: examples, Declarations: declarations.String(), Prompt: tool.Description,
		Limits: autolang.Usage{Ops: l.Ops, Memory: l.Memory, Calls: l.Calls, Output: int64(l.Output), Duration: l.Timeout},
	}, nil
}

func importOf(lib *bindings.Library) string { return `@import("` + lib.Name() + `")` }

// declarationOf returns a library's text, or why it has none now.
func declarationOf(lib *bindings.Library) string {
	current := build.Current(context.Background(), []*build.Library{(*build.Library)(lib)}, 0, func(string) bool { return false })
	source, _, err := current[0].Syntax()
	if err != nil {
		return declare.Comment(err.Error())
	}
	return strings.TrimRight(source.Text, " \t\r\n")
}
