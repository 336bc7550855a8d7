package bindings

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/schema"
)

// Tool is a function that takes and returns JSON.
type Tool struct {
	Name, Description string
	// InputSchema and OutputSchema are JSON Schemas. Without the first, the tool takes no arguments.
	// Without the second, its answer is a Json.
	InputSchema, OutputSchema json.RawMessage
	// Call gets the arguments as one object. Runs may call it from many goroutines at once.
	Call func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error)
	// ReadOnly says that the tool changes nothing, as the option [ReadOnly] does.
	ReadOnly bool
	// Idempotent says that a call does no harm if it is made twice, as the option [Idempotent] does.
	Idempotent bool
}

// FromTools derives a library from JSON Schema tools. As with [FromFuncs], they are members of an object that
// is named after the library. No schema is refused: what cannot be typed is dynamic.
func FromTools(name string, tools []Tool, opts ...Option) (*Library, error) {
	s := settingsOf(opts)
	if _, describesLibrary := s.docs[""]; len(s.handles) > 0 || len(s.docs) > 1 || len(s.docs) == 1 && !describesLibrary {
		return nil, libraryError(name, errors.New(`tools have their own docs and no handles, so only Doc("", ...) applies`))
	}
	if len(s.names) > 0 || len(s.adapters) > 0 {
		return nil, libraryError(name, errors.New("tools have no Go types, so Names and Convert do not apply"))
	}
	described := make([]schema.Tool, len(tools))
	for i, tool := range tools {
		described[i] = schema.Tool(tool)
		if tool.Call == nil {
			return nil, libraryError(name, fmt.Errorf("tool %q has no Call", tool.Name))
		}
	}
	lib := schema.Declare(declare.Namespace(name), s.docs[""].Text, described)
	former := func(context.Context) iter.Seq[string] { return slices.Values(lib.Former()) }
	return newLibrary(build.Definition{Name: name, Text: fixed(lib.Text), Annotate: lib.Annotate, Former: former}, lib.ToolNames(), s, func(host *bytecode.Host) error {
		lib.Bind(host)
		return nil
	})
}

// ParseTools reads a JSON array of tool definitions in the format of OpenAI (Chat Completions or Responses),
// Anthropic or MCP. Each tool calls call with its own name.
func ParseTools(definitions []byte, call func(ctx context.Context, name string, arguments json.RawMessage) (json.RawMessage, error)) ([]Tool, error) {
	type definition struct {
		Name, Description                     string
		Parameters, InputSchema, OutputSchema json.RawMessage
		SnakeInput                            json.RawMessage `json:"input_schema"`
		SnakeOutput                           json.RawMessage `json:"output_schema"`
		Function                              *definition
		Annotations                           struct{ ReadOnlyHint, IdempotentHint bool }
	}
	var list []definition
	if err := schema.Unmarshal(definitions, &list); err != nil {
		return nil, fmt.Errorf("bindings: tool definitions must be a JSON array of objects: %w", err)
	}
	tools := make([]Tool, len(list))
	for i, d := range list {
		if d.Function != nil {
			d = *d.Function
		}
		if d.Name == "" {
			return nil, fmt.Errorf("bindings: tool definition %d has no name; a tool that the provider runs cannot be called from a script", i+1)
		}
		tools[i] = Tool{
			Name: d.Name, Description: d.Description, ReadOnly: d.Annotations.ReadOnlyHint, Idempotent: d.Annotations.IdempotentHint,
			InputSchema: firstGiven(d.Parameters, d.SnakeInput, d.InputSchema), OutputSchema: firstGiven(d.SnakeOutput, d.OutputSchema),
			Call: func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
				return call(ctx, d.Name, arguments)
			},
		}
	}
	return tools, nil
}

func firstGiven(schemas ...json.RawMessage) json.RawMessage {
	for _, s := range schemas {
		if len(s) > 0 && string(s) != "null" {
			return s
		}
	}
	return nil
}
