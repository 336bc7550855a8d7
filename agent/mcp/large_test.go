package mcp_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
)

// largeServer has tools that send 30,000 rows as structured content, with different text beside it.
func largeServer() *sdk.Server {
	const row = `{"z":1,"a":"<é>"}`
	rows := "[" + strings.Repeat(row+",", 29_999) + row + "]"
	object := `{"rows":` + rows + "}"
	server := sdk.NewServer(&sdk.Implementation{Name: "s"}, nil)
	for name, text := range map[string]string{"whole": object, "item": row, "summary": "30,000 rows", "failure": ""} {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type": "object"}`)},
			func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				if text == "" {
					return &sdk.CallToolResult{StructuredContent: json.RawMessage(object), IsError: true}, nil
				}
				return &sdk.CallToolResult{StructuredContent: json.RawMessage(object), Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil
			})
	}
	return server
}

func TestALargeStructuredAnswerStaysText(t *testing.T) {
	overHTTP := func(isJSON bool) map[string]any {
		server := largeServer()
		web := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{JSONResponse: isJSON}))
		t.Cleanup(web.Close)
		return map[string]any{"url": web.URL}
	}
	for name, server := range map[string]map[string]any{"stdio": overStdio("large")["pay"].(map[string]any), "events": overHTTP(false), "body": overHTTP(true)} {
		t.Run(name, func(t *testing.T) {
			g := newGateway(t).start(server)
			// A Go map would have sorted the keys.
			assert.Equal(t, `{"z":1,"a":"<é>"}`, g.value(`s.whole()["rows"][29_999].toString()`))
			assert.Equal(t, "[[rows] [rows] [_content rows]]", g.value(`listOf(s.whole(), s.item(), s.summary()).map { it.keys() }`))
			_, err := g.run("s.failure()")
			assert.ErrorContains(t, err, `{"rows":[{"z":1`)
		})
	}
}
