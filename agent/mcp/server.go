package mcp

import (
	"runtime/debug"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/agent"
)

// NewServer returns an MCP server that offers tool. Run it on any of the SDK's transports.
// When the policy asks about a call, the server asks the client's user, and refuses the call if it cannot.
func NewServer(tool *agent.Tool) *sdk.Server {
	server := sdk.NewServer(implementation(), nil)
	server.AddTool(&sdk.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema}, (&handler{tool: tool}).call)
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
