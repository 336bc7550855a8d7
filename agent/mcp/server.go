package mcp

import (
	"context"
	"runtime/debug"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/agent"
)

// NewServer returns an MCP server that offers tool. Run it on any of the SDK's transports.
// When the policy asks about a call, the server asks the client's user, and refuses the call if it cannot.
// When the tools behind it change, so does its description.
func NewServer(tool *agent.Tool) *sdk.Server {
	p := &publisher{server: sdk.NewServer(implementation(), nil), handler: &handler{tool: tool}}
	p.publish(tool)
	p.server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			switch method {
			case "tools/list":
				p.refresh(ctx)
			case "tools/call":
				defer func() { go p.refresh(context.WithoutCancel(ctx)) }()
			}
			return next(ctx, method, request)
		}
	})
	return p.server
}

// publisher keeps a server's description of its tool up to date.
type publisher struct {
	server  *sdk.Server
	handler *handler
	tool    atomic.Pointer[agent.Tool]
}

func (p *publisher) publish(tool *agent.Tool) {
	p.tool.Store(tool)
	p.server.AddTool(&sdk.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema}, p.handler.call)
}

func (p *publisher) refresh(ctx context.Context) {
	published := p.tool.Load()
	if tool := published.Refreshed(ctx); tool != published {
		p.publish(tool)
	}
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

func resultOf(reply agent.Reply) *sdk.CallToolResult {
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: reply.Text}}, IsError: reply.Err != nil}
	for _, image := range reply.Images() {
		result.Content = append(result.Content, &sdk.ImageContent{MIMEType: image.MIMEType, Data: image.Data})
	}
	return result
}
