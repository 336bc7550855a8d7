package mcp_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/agent/mcp"
	"github.com/autolang/autolang/bindings"
)

// replyTo returns what the model gets for a script, when a tool named s.f has the given result.
func replyTo(t *testing.T, script, outputSchema, result string) []sdk.Content {
	tool := &sdk.Tool{Name: "f", InputSchema: json.RawMessage(`{"type": "object"}`)}
	if outputSchema != "" {
		tool.OutputSchema = json.RawMessage(outputSchema)
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "s"}, nil)
	server.AddTool(tool, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		answer := new(sdk.CallToolResult)
		return answer, json.Unmarshal([]byte(result), answer)
	})
	lib, err := mcp.Library(t.Context(), "s", inMemory(t, server), bindings.AutoImport())
	require.NoError(t, err)
	offered, err := agent.New([]*bindings.Library{lib})
	require.NoError(t, err)
	reply, err := inMemory(t, mcp.NewServer(offered)).CallTool(t.Context(), &sdk.CallToolParams{Name: offered.Name, Arguments: map[string]string{"script": script}})
	require.NoError(t, err)
	return reply.Content
}

func TestContentBesideStructuredContentStaysReachable(t *testing.T) {
	const counted = `{"type": "object", "properties": {"n": {"type": "number"}}}`
	for _, c := range []struct{ schema, structured, text, want string }{
		{"", `{}`, "the body", `"the body"`},
		{"", `{"n": 1}`, "the body", `{"_content":"the body","n":1}`},
		{counted, `{"n": 1}`, "the body", `{"_content":"the body","n":1}`},
		{counted, `{}`, "the body", `{"_content":"the body","n":null}`},
		{counted, `{"n": 1}`, `{ "n": 1.0 }`, `{"n":1}`},
		{"", `{"result": "the body"}`, "the body", `{"result":"the body"}`},
		{"", `{"result": [5]}`, "5", `{"result":[5]}`},
	} {
		text, _ := json.Marshal(c.text)
		reply := replyTo(t, "s.f()", c.schema, `{"structuredContent": `+c.structured+`, "content": [{"type": "text", "text": `+string(text)+`}]}`)
		assert.Equal(t, []sdk.Content{&sdk.TextContent{Text: "value: " + c.want}}, reply, c)
	}
}

func TestAnImageReachesTheModelAsOne(t *testing.T) {
	reply := replyTo(t, "s.f()", "", `{"content": [{"type": "text", "text": "Saved."}, {"type": "image", "mimeType": "image/png", "data": "QUJD"}]}`)
	assert.Equal(t, []sdk.Content{
		&sdk.TextContent{Text: `value: ["Saved.","[image 1: image/png, 3 bytes]"]`}, &sdk.ImageContent{MIMEType: "image/png", Data: []byte("ABC")},
	}, reply)
}

func TestAnErrorHasTheStatusThatItQuotes(t *testing.T) {
	for text, want := range map[string]string{
		"429 Too Many Requests": "429",
		"failed to get issue 500: GET https://example.com/issues/500: 404 Not Found []": "404",
		"Request failed with status code 503":                                           "503",
		`{"object": "error", "status": 429, "code": "x"}`:                               "429",
		"HTTP Error 403: Forbidden":                                                     "403",
		"Order 404 not found":                                                           "null",
		"the limit is 500 rows, status 5000":                                            "null",
	} {
		quoted, _ := json.Marshal(text)
		reply := replyTo(t, "try { s.f() } catch (e: HostException) { print(e.status) }", "", `{"isError": true, "content": [{"type": "text", "text": `+string(quoted)+`}]}`)
		assert.Equal(t, want, strings.Fields(reply[0].(*sdk.TextContent).Text)[0], text)
	}
}
