// Package mcp joins autolang to the Model Context Protocol, both ways.
//
// [Connect] and [Library] make the tools of MCP servers into libraries, and [NewServer] offers
// an agent's one tool to any MCP host.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/bindings"
)

// Library returns the tools that a session's server has now, as [bindings.FromTools] makes them.
// The context bounds only the listing. The session must stay open while scripts run.
func Library(ctx context.Context, name string, session *sdk.ClientSession, opts ...bindings.Option) (*bindings.Library, error) {
	listed, err := listTools(ctx, session)
	if err != nil {
		return nil, fmt.Errorf("mcp: listing the tools of %q: %w", name, err)
	}
	tools := make([]bindings.Tool, len(listed))
	for i, tool := range listed {
		tools[i] = bindings.Tool{Name: tool.Name, Description: cmp.Or(tool.Description, tool.Title), Call: caller(session, name, tool)}
		input, inputErr := json.Marshal(tool.InputSchema)
		output, outputErr := json.Marshal(tool.OutputSchema)
		if err := errors.Join(inputErr, outputErr); err != nil {
			return nil, fmt.Errorf("mcp: tool %q of %q: %w", tool.Name, name, err)
		}
		tools[i].InputSchema, tools[i].OutputSchema = input, output
	}
	return bindings.FromTools(name, tools, opts...)
}

// maxPages stops a server that makes up new cursors for ever.
const maxPages = 10_000

func listTools(ctx context.Context, session *sdk.ClientSession) (tools []*sdk.Tool, err error) {
	if initialized := session.InitializeResult(); initialized != nil && initialized.Capabilities != nil && initialized.Capabilities.Tools == nil {
		return nil, nil
	}
	seen := map[string]bool{}
	for cursor := ""; len(seen) < maxPages; seen[cursor] = true {
		page, err := session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, err
		}
		for _, tool := range page.Tools {
			if tool != nil {
				tools = append(tools, tool)
			}
		}
		cursor = page.NextCursor
		if cursor == "" {
			return tools, nil
		}
		if seen[cursor] {
			return nil, fmt.Errorf("the server repeats the cursor %.60q", cursor)
		}
	}
	return nil, fmt.Errorf("the list passes the limit of %d pages", maxPages)
}

func caller(session *sdk.ClientSession, server string, tool *sdk.Tool) func(context.Context, json.RawMessage) (json.RawMessage, error) {
	return func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: tool.Name, Arguments: arguments})
		switch {
		case err != nil:
			return nil, fmt.Errorf("MCP server %q, tool %q: %w", server, tool.Name, err)
		case result.IsError:
			return nil, errors.New(cmp.Or(errorText(result), tool.Name+" failed, and did not say why"))
		case result.StructuredContent != nil:
			return json.Marshal(result.StructuredContent)
		}
		return contentJSON(result.Content)
	}
}

func errorText(result *sdk.CallToolResult) string {
	var lines []string
	for _, content := range result.Content {
		if text, ok := content.(*sdk.TextContent); ok {
			lines = append(lines, text.Text)
		}
	}
	if len(lines) == 0 && result.StructuredContent != nil {
		if data, err := json.Marshal(result.StructuredContent); err == nil {
			return string(data)
		}
	}
	return strings.Join(lines, "\n")
}

// contentJSON returns null for no content, the value of one block, or an array of several.
func contentJSON(blocks []sdk.Content) (json.RawMessage, error) {
	values := make([]any, len(blocks))
	for i, block := range blocks {
		values[i] = block
		if text, ok := block.(*sdk.TextContent); ok {
			values[i] = textValue(text.Text)
		}
	}
	switch len(values) {
	case 0:
		return json.Marshal(nil)
	case 1:
		return json.Marshal(values[0])
	}
	return json.Marshal(values)
}

// textValue returns the object or array that text holds, or else text itself: "1.10" may be a version.
func textValue(text string) any {
	if trimmed := strings.TrimSpace(text); strings.IndexAny(trimmed, "{[") == 0 && json.Valid([]byte(trimmed)) {
		return json.RawMessage(trimmed)
	}
	return text
}
