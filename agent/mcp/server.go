package mcp

import (
	"context"
	"runtime/debug"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/agent"
)

// NewServer returns an MCP server that offers tool. Run it on any of the SDK's transports.
func NewServer(tool *agent.Tool) *sdk.Server {
	server := sdk.NewServer(implementation(), nil)
	server.AddTool(&sdk.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema},
		func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			reply := tool.Call(ctx, string(request.Params.Arguments))
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: reply.Text}}, IsError: reply.Err != nil}, nil
		})
	return server
}

func implementation() *sdk.Implementation {
	self := &sdk.Implementation{Name: "autolang", Version: "(devel)"}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/autolang/autolang" && module.Version != "" {
				self.Version = module.Version
			}
		}
	}
	return self
}
