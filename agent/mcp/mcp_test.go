package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/agent/mcp"
	"github.com/autolang/autolang/bindings"
)

// TestMain lets the test binary stand in for a server that is started over stdio.
func TestMain(m *testing.M) {
	switch os.Getenv("AUTOLANG_TEST_SERVER") {
	case "":
		os.Exit(m.Run())
	case "unruly":
		serveUnruly()
	case "large":
		_ = largeServer().Run(context.Background(), &sdk.StdioTransport{}) // a test sees any failure
	case "prepared":
		servePrepared()
	case "broken":
		fmt.Fprintln(os.Stderr, "PAY_TOKEN is not set")
	default:
		if payServer().Run(context.Background(), &sdk.StdioTransport{}) != nil {
			os.Exit(1)
		}
	}
}

func addTool(server *sdk.Server, name string, answer func(context.Context) []sdk.Content) {
	server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type": "object", "properties": {}}`)},
		func(ctx context.Context, _ *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: answer(ctx)}, nil
		})
}

func payServer() *sdk.Server {
	type refund struct {
		ID     int `json:"id"`
		Amount int `json:"amount"`
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "pay"}, &sdk.ServerOptions{PageSize: 2})
	sdk.AddTool(server, &sdk.Tool{Name: "refund"}, func(_ context.Context, _ *sdk.CallToolRequest, in refund) (*sdk.CallToolResult, refund, error) {
		if in.Amount > 100 {
			return nil, in, fmt.Errorf("%d is too much", in.Amount)
		}
		return nil, in, nil
	})
	for name, content := range map[string][]sdk.Content{
		"json": {&sdk.TextContent{Text: ` {"id": 9007199254740993}`}}, "plain-text": {&sdk.TextContent{Text: "1.10"}}, "nothing": {},
		"mixed": {&sdk.TextContent{Text: "[draft"}, &sdk.ImageContent{Data: []byte{1}, MIMEType: "image/png"}},
	} {
		addTool(server, name, func(context.Context) []sdk.Content { return content })
	}
	return server
}

func configOf(t *testing.T, servers map[string]any) []byte {
	config, err := json.Marshal(map[string]any{"mcpServers": servers})
	require.NoError(t, err)
	return config
}

func connect(t *testing.T, servers map[string]any) []*bindings.Library {
	t.Helper()
	connected, err := mcp.Connect(t.Context(), configOf(t, servers))
	require.NoError(t, err)
	t.Cleanup(func() { _ = connected.Close() }) // some tests have made the server die
	return connected.Libraries
}

func overStdio(mode string) map[string]any {
	return map[string]any{"pay": map[string]any{"command": os.Args[0], "env": map[string]string{"AUTOLANG_TEST_SERVER": mode}}}
}

func overHTTP(t *testing.T, server *sdk.Server) (map[string]any, *httptest.Server) {
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer test", r.Header.Get("Authorization"))
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	return map[string]any{"pay": map[string]any{"url": web.URL, "headers": map[string]string{"Authorization": "Bearer test"}}}, web
}

func inMemory(t *testing.T, server *sdk.Server) *sdk.ClientSession {
	near, far := sdk.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), far, nil)
	require.NoError(t, err)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close()) })
	return session
}

func TestEveryKindOfResultOnBothTransports(t *testing.T) {
	web, _ := overHTTP(t, payServer())
	for _, servers := range []map[string]any{overStdio("working"), web} {
		result, err := autolang.Run(`@import("pay")
			println(pay.refund(id = 7, amount = 40).amount + 1)
			println(pay.json()["id"].asInt())
			println(pay.plain_text().asString())
			println(pay.nothing().isNull)
			println(pay.mixed())
			try { pay.refund(id = 7, amount = 400) } catch (e: HostException) { println(e.message) }`, connect(t, servers))
		require.NoError(t, err)
		assert.Equal(t, "41\n9007199254740993\n1.10\ntrue\n"+`["[draft",{"type":"image","mimeType":"image/png","data":"AQ=="}]`+"\n400 is too much\n", result.Output)
	}
}

func TestCancellationReachesTheServer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	noticed, server := make(chan bool, 1), payServer()
	addTool(server, "wait", func(call context.Context) []sdk.Content {
		cancel()
		select {
		case <-call.Done():
			noticed <- true
		case <-time.After(20 * time.Second):
			noticed <- false
		}
		return nil
	})
	web, _ := overHTTP(t, server)
	_, err := autolang.RunContext(ctx, `@import("pay") pay.wait()`, connect(t, web))
	assert.ErrorIs(t, err, context.Canceled)
	assert.True(t, <-noticed)
}

func TestADeadServerIsAnError(t *testing.T) {
	_, err := mcp.Connect(t.Context(), configOf(t, overStdio("broken")))
	assert.ErrorContains(t, err, `connecting to "pay"`)
	assert.ErrorContains(t, err, "PAY_TOKEN is not set")

	servers, web := overHTTP(t, payServer())
	libs := connect(t, servers)
	web.Close()
	_, err = autolang.Run(`@import("pay") pay.json()`, libs)
	assert.ErrorContains(t, err, `HostException: MCP server "pay", tool "json": it was not called`)
}

func TestACursorThatRepeatsEndsTheListing(t *testing.T) {
	server := payServer()
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if method == "tools/list" {
				return &sdk.ListToolsResult{NextCursor: "again"}, nil
			}
			return next(ctx, method, request)
		}
	})
	_, err := mcp.Library(t.Context(), "pay", inMemory(t, server))
	assert.ErrorContains(t, err, `repeats the cursor "again"`)
}

func TestServingTheTool(t *testing.T) {
	pay, err := mcp.Library(t.Context(), "pay", inMemory(t, payServer()))
	require.NoError(t, err)
	tool, err := agent.New([]*bindings.Library{pay})
	require.NoError(t, err)
	host := inMemory(t, mcp.NewServer(tool))
	listed, err := host.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, listed.Tools, 1)
	assert.Contains(t, listed.Tools[0].Description, "fun refund(id: Int, amount: Int): RefundResult")
	for amount, want := range map[int]string{40: `value: {"amount":40,"id":7}`, 400: "400 is too much"} {
		result, err := host.CallTool(t.Context(), &sdk.CallToolParams{
			Name: "run_script", Arguments: map[string]any{"script": fmt.Sprintf(`@import("pay") pay.refund(7, %d)`, amount)},
		})
		require.NoError(t, err)
		assert.Equal(t, amount > 100, result.IsError)
		assert.Contains(t, result.Content[0].(*sdk.TextContent).Text, want)
	}
}
