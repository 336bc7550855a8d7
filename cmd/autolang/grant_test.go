package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fileWith(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "data.json")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// granted runs a command on a script, and returns all that it wrote.
func granted(t *testing.T, script string, args ...string) (string, int) {
	var out strings.Builder
	status := execute(args, &console{ctx: t.Context(), in: strings.NewReader(script), out: &out, err: &out})
	return out.String(), status
}

func TestInputFilesAreTyped(t *testing.T) {
	const orders = "\uFEFF{\r\n" + `"min-total": 2, "rates": {"2026-01": 1, "2026-02": 1.5}, "mixed": [1, "a"],
		"orders": [{"id": 9007199254740993, "ID": 1, "note": "é", "ship-to": {"zip": "1"}}, {"id": 2, "ID": 3, "ship-to": null}]}`
	for _, c := range []struct {
		input, script, want string
		status              int
	}{
		{orders, `println(orders.sumOf { it.id + it.ID } + min_total)`, "9007199254741001\n", exitOK},
		{orders, `println(orders.map { it.note?.uppercase() ?: it.ship_to?.zip })`, "[É, null]\n", exitOK},
		{orders, `println("${rates.values.sum()} ${mixed[1].asString()}")`, "2.5 a\n", exitOK},
		{orders, `orders[0].note.length`, "null", exitNotCompiled},
		{`[1, 2]`, `println(input.sum())`, "3\n", exitOK},
		{`null`, `println(input)`, "null\n", exitOK},
		{"{\n\"a\": }", ``, "data.json: line 2 is not JSON", exitUsage},
		{`{"n": 99999999999999999999}`, ``, `"n": json: cannot unmarshal number 99999999999999999999`, exitUsage},
		{"{\"a\": \"caf\xe9\"}", ``, "not UTF-8", exitUsage},
	} {
		out, status := granted(t, c.script, "run", "--input", fileWith(t, c.input), "-")
		assert.Contains(t, out, c.want)
		assert.Equal(t, c.status, status, out)
	}
}

func configuredServer(t *testing.T) string {
	type number struct {
		N int `json:"n"`
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "calc"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "double"}, func(_ context.Context, _ *sdk.CallToolRequest, in number) (*sdk.CallToolResult, number, error) {
		return nil, number{2 * in.N}, nil
	})
	web := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	t.Cleanup(web.Close)
	return fileWith(t, `{"mcpServers": {"calc": {"url": "`+web.URL+`"}}}`)
}

const doubling = `@import("calc") println(calc.double(n = 21).n)`

func TestCommandsTakeAConfiguration(t *testing.T) {
	config := configuredServer(t)
	out, _ := granted(t, doubling, "run", "--config", config, "-")
	assert.Equal(t, "42\n", out)
	out, status := granted(t, strings.Replace(doubling, "21", `"21"`, 1), "check", "--config", config, "-")
	assert.Equal(t, exitNotCompiled, status, out)
	out, _ = granted(t, "", "prompt", "--config", config)
	assert.Contains(t, out, "fun double(n: Int): DoubleResult")
}

func TestTheMCPCommandServesUntilItsInputEnds(t *testing.T) {
	args := []string{"mcp", "--config", configuredServer(t)}
	in, requests := io.Pipe()
	answers, out := io.Pipe()
	status := make(chan int)
	go func() { status <- execute(args, &console{ctx: t.Context(), in: in, out: out, err: t.Output()}) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "host"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: answers, Writer: requests}, nil)
	require.NoError(t, err)
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "run_script", Arguments: map[string]any{"script": doubling}})
	require.NoError(t, err)
	assert.Equal(t, "42", result.Content[0].(*sdk.TextContent).Text)
	require.NoError(t, session.Close())
	assert.Equal(t, exitOK, <-status)
}
