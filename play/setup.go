package play

import (
	"fmt"
	"strings"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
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
		source, _, err := (*build.Library)(lib).Syntax()
		if err != nil {
			return setup{}, err
		}
		fmt.Fprintf(&declarations, "// %s\n%s\n\n", importOf(lib), strings.TrimRight(source.Text, " \t\r\n"))
	}
	return setup{
		Examples: examples, Declarations: declarations.String(), Prompt: tool.Description,
		Limits: autolang.Usage{Ops: l.Ops, Memory: l.Memory, Calls: l.Calls, Output: int64(l.Output), Duration: l.Timeout},
	}, nil
}

func importOf(lib *bindings.Library) string { return `@import("` + lib.Name() + `")` }
