package mcp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent/mcp"
	"github.com/autolang/autolang/bindings"
)

const rowsInAnswer = 14_000

// largeAnswer is about 2 MB of JSON.
func largeAnswer() string {
	const row = `{"id":1234567,"title":"Crash in \"export\" for Zoë","state":"open","comments":2,"user":{"login":"ana","id":42},"labels":["bug","p1"],"body":null}`
	return `{"rows":[` + strings.Repeat(row+",", rowsInAnswer-1) + row + "]}"
}

// servePrepared answers with text that is ready, so that the time of a call is the client's.
func servePrepared() {
	answer := largeAnswer()
	quoted, _ := json.Marshal(answer)
	text := fmt.Sprintf(`"content":[{"type":"text","text":%s}]`, quoted)
	const schema = `"inputSchema":{"type":"object"}`
	results := map[string]string{
		"initialize":           `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}`,
		"tools/list":           `"result":{"tools":[{"name":"text",` + schema + `},{"name":"structured",` + schema + `},{"name":"both",` + schema + `}]}`,
		"tools/calltext":       `"result":{` + text + `}`,
		"tools/callstructured": `"result":{"content":[],"structuredContent":` + answer + `}`,
		"tools/callboth":       `"result":{` + text + `,"structuredContent":` + answer + `}`,
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ Name string }
		}
		if json.Unmarshal(lines.Bytes(), &request) != nil || request.ID == nil {
			continue
		}
		result, isKnown := results[request.Method+request.Params.Name]
		if !isKnown {
			result = `"error":{"code":-32601,"message":"no such method"}`
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.ID, result)
	}
}

// BenchmarkFromPipeToScript sums a field of a large answer. Its copies are the bytes allocated, over those of the answer.
func BenchmarkFromPipeToScript(b *testing.B) {
	config, err := json.Marshal(map[string]any{"mcpServers": overStdio("prepared")})
	require.NoError(b, err)
	servers, err := mcp.Connect(b.Context(), config)
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, servers.Close()) })
	answer := json.RawMessage(largeAnswer())
	inProcess, err := bindings.FromFuncs("pay", map[string]any{"direct": func() json.RawMessage { return answer }})
	require.NoError(b, err)

	for _, tool := range []string{"direct", "text", "structured", "both"} {
		libs := servers.Libraries
		if tool == "direct" {
			libs = []*bindings.Library{inProcess}
		}
		b.Run(tool, func(b *testing.B) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for b.Loop() {
				result, err := autolang.Run(`@import("pay") pay.`+tool+`()["rows"].asList().sumOf { it["comments"].asInt() }`, libs)
				require.NoError(b, err)
				require.EqualValues(b, 2*rowsInAnswer, result.Value)
			}
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*len(answer)), "copies")
		})
	}
}
