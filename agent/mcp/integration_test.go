//go:build integration

package mcp_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func command(t *testing.T, dir, name string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// installServers returns a folder that has the command, and the servers under node_modules/.bin.
func installServers(t *testing.T) (folder string) {
	folder = t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS("testdata/servers")))
	command(t, folder, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	command(t, ".", "go", "build", "-o", folder, "../../cmd/autolang")
	return folder
}

// startGateway runs `autolang mcp` in front of some servers, each of whose commands is the name of one that is installed.
func startGateway(t *testing.T, programs, timeout string, servers map[string]map[string]any) *sdk.ClientSession {
	configured := map[string]any{}
	for name, server := range servers {
		server["command"], server["cwd"] = filepath.Join(programs, "node_modules", ".bin", server["command"].(string)), t.TempDir()
		configured[name] = server
	}
	config := filepath.Join(t.TempDir(), "mcp.json")
	require.NoError(t, os.WriteFile(config, configOf(t, configured), 0o600))
	gateway := exec.Command(filepath.Join(programs, "autolang"), "mcp", "--config", config, "--timeout", timeout)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: gateway}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close()) })
	return session
}

func runScript(ctx context.Context, session *sdk.ClientSession, script string) (*sdk.CallToolResult, error) {
	return session.CallTool(ctx, &sdk.CallToolParams{Name: "run_script", Arguments: map[string]any{"script": script}})
}

func replyText(t *testing.T, session *sdk.ClientSession, script string) string {
	t.Helper()
	result, err := runScript(t.Context(), session, script)
	require.NoError(t, err, script)
	return result.Content[0].(*sdk.TextContent).Text
}

func TestIntegrationWithServersOfOthers(t *testing.T) {
	programs := installServers(t)
	t.Run("reference", func(t *testing.T) { testReferenceServers(t, programs) })
	t.Run("Notion", func(t *testing.T) { testNotion(t, programs) })
	t.Run("Playwright", func(t *testing.T) { testPlaywright(t, programs) })
}

func testReferenceServers(t *testing.T, programs string) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	session := startGateway(t, programs, "5s", map[string]map[string]any{
		"files":      {"command": "mcp-server-filesystem", "args": []string{folder}},
		"memory":     {"command": "mcp-server-memory", "env": map[string]string{"MEMORY_FILE_PATH": filepath.Join(folder, "memory.jsonl")}},
		"everything": {"command": "mcp-server-everything", "args": []string{"stdio"}},
	})
	for _, c := range []struct{ name, script, want string }{
		{"files are written, edited and read", `
			files.write_file(path = "$dir/stock.txt", content = "bolt 4\nnut 9\n")
			files.edit_file(path = "$dir/stock.txt", edits = listOf(Edit(oldText = "4", newText = "5")))
			files.read_text_file(path = "$dir/stock.txt", head = 1).content`, `value: "bolt 5"`},
		{"one server's answer goes to another", `
			val parts = files.read_text_file("$dir/stock.txt").content.trim().lines().map { it.split(" ") }
			memory.create_entities(parts.map { (name, count) -> Entity(name, "part", listOf("$count in stock")) })
			memory.create_relations(listOf(Relation(from = "nut", to = "bolt", relationType = "fits")))
			val graph = memory.read_graph()
			println("${graph.entities.map { it.observations.single() }} ${graph.relations.single().to}")`, "[5 in stock, 9 in stock] bolt"},
		{"isError can be caught", `try { files.read_text_file("$dir/missing") } catch (e: HostException) { println(e.message) }`, "ENOENT"},
		{"plain text", `println(everything.get_sum(a = 2, b = 3).asString())`, "The sum of 2 and 3 is 5."},
		{"structured content", `everything.get_structured_content(location = "Chicago").humidity in 0.0..100.0`, "value: true"},
		{"other content", `everything.get_tiny_image().asList().filter { it.isObject }.map { it["mimeType"].asString() }`, `value: ["image/png"]`},
		{"a slow call is cut off", `everything.trigger_long_running_operation(duration = 8, steps = 1)`, "time limit of 5s"},
		{"and the server still answers", `println(everything.echo("again").asString())`, "Echo: again"},
	} {
		script := fmt.Sprintf("@import(\"files\")\n@import(\"memory\")\n@import(\"everything\")\nval dir = %q\n%s", folder, c.script)
		assert.Contains(t, replyText(t, session, script), c.want, c.name)
	}
}

// stalling returns a site on loopback. A path with "stall" in it calls cancel, and is not answered until the test ends.
func stalling(t *testing.T, cancel func(), serve http.HandlerFunc) string {
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, "stall") {
			serve(w, r)
			return
		}
		cancel()
		<-t.Context().Done()
	}))
	t.Cleanup(web.Close)
	return web.URL
}

func testNotion(t *testing.T, programs string) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	api := stalling(t, cancel, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"request": "%s %s", "token": %q, "body": %s}`, r.Method, r.URL.Path, r.Header.Get("Authorization"), cmp.Or(string(body), "null"))
	})
	t.Setenv("TEST_NOTION_TOKEN", "ours")
	session := startGateway(t, programs, "30s", map[string]map[string]any{
		"notion": {"command": "notion-mcp-server", "env": map[string]string{"NOTION_TOKEN": "${TEST_NOTION_TOKEN}", "BASE_URL": api}},
	})
	listed, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.NotContains(t, listed.Tools[0].Description, "$ref")
	assert.Contains(t, listed.Tools[0].Description[:2048], `"describe"`)

	assert.Equal(t, `value: {"body":{"children":[{"paragraph":{"rich_text":[{"text":{"content":"Hi","link":null}}]}}]},`+
		`"request":"PATCH /v1/blocks/b1/children","token":"Bearer ours"}`, replyText(t, session, `@import("notion")
		val line = RichTextRequest(Text("Hi", link = null))
		notion.API_patch_block_children(block_id = "b1", children = listOf(ParagraphBlockRequest(Paragraph(listOf(line)))))`))

	_, err = runScript(ctx, session, `@import("notion") notion.API_retrieve_a_page(page_id = "stall")`)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, `value: {"filter":{"property":"object","value":"page"}}`,
		replyText(t, session, `@import("notion") notion.API_post_search(filter = Filter(property = "object", value = "page"))["body"]`))
}

func testPlaywright(t *testing.T, programs string) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	site := stalling(t, cancel, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<html><title>Stock</title><h1>4 bolts</h1></html>")
	})
	chromium, err := exec.LookPath("chromium")
	require.NoError(t, err)
	session := startGateway(t, programs, "90s", map[string]map[string]any{
		"web": {"command": "playwright-mcp", "args": []string{"--headless", "--isolated", "--no-sandbox", "--executable-path", chromium}},
	})
	assert.Contains(t, replyText(t, session, fmt.Sprintf(`@import("web") web.browser_navigate(%q); web.browser_snapshot()`, site)), "4 bolts")

	shot, err := runScript(t.Context(), session, `@import("web") web.browser_take_screenshot(scale = "css")`)
	require.NoError(t, err)
	require.Len(t, shot.Content, 2, shot.Content[0])
	assert.Equal(t, "PNG", string(shot.Content[1].(*sdk.ImageContent).Data[1:4]))

	_, err = runScript(ctx, session, `@import("web") web.browser_evaluate("async () => { await fetch('/stall') }")`)
	require.ErrorIs(t, err, context.Canceled)
	assert.Contains(t, replyText(t, session, `@import("web") web.browser_evaluate("() => document.title")`), "Stock")
}
