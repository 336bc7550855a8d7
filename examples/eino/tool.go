// Package eino plugs the script tool into Eino's agents.
package eino

import (
	"context"
	"encoding/json"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/autolang/autolang/agent"
)

// Tool returns scripts as a tool of Eino's.
func Tool(scripts *agent.Tool) tool.InvokableTool { return adapter{scripts} }

type adapter struct{ *agent.Tool }

func (a adapter) Info(context.Context) (*schema.ToolInfo, error) {
	var params jsonschema.Schema
	data, err := json.Marshal(a.Schema)
	if err == nil {
		err = json.Unmarshal(data, &params)
	}
	return &schema.ToolInfo{Name: a.Name, Desc: a.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&params)}, err
}

// InvokableRun returns a failed script as text. An error would end the agent, and the model could not mend the script.
func (a adapter) InvokableRun(ctx context.Context, arguments string, _ ...tool.Option) (string, error) {
	return a.Call(ctx, arguments).Text, ctx.Err()
}
