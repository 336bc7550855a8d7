//go:build integration

package mcp_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

// startGateway runs `autolang mcp` in front of the reference servers, which work on the folder that it returns.
func startGateway(t *testing.T) (*sdk.ClientSession, string) {
	programs := t.TempDir()
	folder, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(programs, os.DirFS("testdata/servers")))
	command(t, programs, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	command(t, ".", "go", "build", "-o", programs, "../../cmd/autolang")

	server := func(name string) string { return filepath.Join(programs, "node_modules", ".bin", "mcp-server-"+name) }
	config := filepath.Join(programs, "mcp.json")
	require.NoError(t, os.WriteFile(config, configOf(t, map[string]any{
		"files":      map[string]any{"command": server("filesystem"), "args": []string{folder}},
		"memory":     map[string]any{"command": server("memory"), "env": map[string]string{"MEMORY_FILE_PATH": filepath.Join(folder, "memory.jsonl")}},
		"everything": map[string]any{"command": server("everything"), "args": []string{"stdio"}},
	}), 0o600))
	gateway := exec.Command(filepath.Join(programs, "autolang"), "mcp", "--config", config, "--timeout", "5s")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: gateway}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close()) })
	return session, folder
}

func TestIntegrationWithReferenceServers(t *testing.T) {
	session, folder := startGateway(t)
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
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "run_script", Arguments: map[string]any{"script": script}})
		require.NoError(t, err, c.name)
		assert.Contains(t, result.Content[0].(*sdk.TextContent).Text, c.want, c.name)
	}
}
