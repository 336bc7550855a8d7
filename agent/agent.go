// Package agent offers libraries to a model as one tool, which runs a script.
//
// One script takes the place of many tool calls, and only its result reaches the model.
// The tool belongs to no framework: its name, description, schema and handler plug into any.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

// Tool is what a model is given. Any number of goroutines may call it at once.
type Tool struct {
	// Name is "run_script". A host may change it.
	Name string
	// Description is a primer on the language, and the declarations of the libraries. When those are
	// long, it lists only the libraries, and the tool also takes "search" and "describe".
	Description string
	// Schema is the JSON Schema of the tool's arguments.
	Schema map[string]any

	libs    []*bindings.Library
	opts    []autolang.Option
	catalog catalog
	session *autolang.Session
}

// New returns a tool whose scripts can import libs. The options apply to every run.
func New(libs []*bindings.Library, opts ...autolang.Option) (*Tool, error) {
	// A script that imports everything finds what is wrong with the host's part now, not in front of a model.
	var imports strings.Builder
	for _, lib := range libs {
		if lib != nil {
			fmt.Fprintf(&imports, "@import(\"%s\")\n", lib.Name())
		}
	}
	probe, err := autolang.Compile(imports.String(), libs, append(slices.Clip(opts), autolang.WithLimits(autolang.Limits{Source: autolang.Unlimited}))...)
	if err != nil {
		return nil, fmt.Errorf("agent: %w", err)
	}
	t := &Tool{Name: "run_script", libs: slices.Clone(libs), opts: append(slices.Clip(opts), autolang.KeepOutput())}
	t.catalog, err = newCatalog(libs)
	if err != nil {
		return nil, fmt.Errorf("agent: %w", err)
	}
	if err := t.catalog.restrict(libs, probe.Policy()); err != nil {
		return nil, fmt.Errorf("agent: %w", err)
	}
	t.Description, t.Schema = prompt(t.catalog, probe.Inputs())
	return t, nil
}

// Reply is the answer to one use of the tool.
type Reply struct {
	// Text is for the model, whether or not the script failed. It has at most 10,000 characters.
	Text string
	// Err is why the script failed or the arguments were refused, or nil.
	Err error
	// Result is nil if the arguments held no script.
	Result *autolang.Result
}

// Call handles the JSON arguments that a model sent. The context reaches each native, and the
// options apply to this run only, after those of [New].
func (t *Tool) Call(ctx context.Context, arguments string, opts ...autolang.Option) Reply {
	var request struct {
		Script   string
		Search   string
		Describe []string
	}
	if err := json.Unmarshal([]byte(arguments), &request); err != nil {
		return refusal(fmt.Errorf(`the arguments must be a JSON object such as {"script": "println(1)"}: %w`, err))
	}
	var found []string
	if request.Search != "" {
		found = append(found, t.catalog.search(request.Search))
	}
	if len(request.Describe) > 0 {
		found = append(found, t.catalog.describe(request.Describe))
	}
	switch {
	case request.Script != "" && len(found) > 0:
		return refusal(errors.New(`nothing was run: send "script" alone, without "search" or "describe"`))
	case len(found) > 0:
		return Reply{Text: cut(strings.Join(found, "\n"), maxReply)}
	case request.Script == "":
		return refusal(errors.New(`the arguments have no "script"`))
	}
	result, err := t.run(ctx, request.Script, opts)
	return Reply{Text: replyText(result, err), Err: err, Result: result}
}

func (t *Tool) run(ctx context.Context, script string, opts []autolang.Option) (*autolang.Result, error) {
	if t.session != nil {
		return t.session.Run(ctx, script, opts...)
	}
	return autolang.RunContext(ctx, script, t.libs, slices.Concat(t.opts, opts)...)
}

// InSession returns a copy of the tool whose scripts share one new [autolang.Session], and whose
// description says so. Make one for each conversation.
func (t *Tool) InSession() *Tool {
	with := *t
	with.session = autolang.NewSession(t.libs, t.opts...)
	with.Description = strings.Replace(t.Description, nothingIsKept, allIsKept, 1)
	return &with
}

func refusal(err error) Reply { return Reply{Text: cut("error: "+err.Error(), maxReply), Err: err} }
