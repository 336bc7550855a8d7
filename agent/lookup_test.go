package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

func libraryOf(t *testing.T, name string, tools []bindings.Tool, opts ...bindings.Option) *bindings.Library {
	t.Helper()
	for i := range tools {
		tools[i].Call = func(context.Context, json.RawMessage) (json.RawMessage, error) { return nil, nil }
	}
	lib, err := bindings.FromTools(name, tools, opts...)
	require.NoError(t, err)
	return lib
}

func numberedTools(count int) []bindings.Tool {
	tools := make([]bindings.Tool, count)
	for i := range tools {
		tools[i] = bindings.Tool{Name: fmt.Sprint("list_kind_", i), Description: "Lists the records of one kind that match a filter, newest first."}
	}
	return tools
}

func lookUp(t *testing.T, tool *agent.Tool, key string, value any, opts ...autolang.Option) string {
	t.Helper()
	arguments, err := json.Marshal(map[string]any{key: value})
	require.NoError(t, err)
	reply := tool.Call(t.Context(), string(arguments), opts...)
	require.NoError(t, reply.Err)
	return reply.Text
}

func TestManyToolsAreLookedUp(t *testing.T) {
	tools := make([]bindings.Tool, 500)
	for i := range tools {
		tools[i] = bindings.Tool{
			Name: fmt.Sprint("get_report_", i), Description: "Returns a report.",
			OutputSchema: fmt.Appendf(nil, `{"properties": {"rows": {"items": {"properties": {"cell%d": {"type": "integer"}}}}}}`, i),
			Call: func(context.Context, json.RawMessage) (json.RawMessage, error) {
				return []byte(`{"rows": [{"cell321": 7}]}`), nil
			},
		}
	}
	tools[321].Description = "Returns the report of overdue invoices."
	lib, err := bindings.FromTools("erp", tools)
	require.NoError(t, err)
	tool := newTool(t, lib)
	assert.Less(t, len(tool.Description), 2000)
	assert.Contains(t, tool.Description, `"erp": 500 functions`)
	assert.Contains(t, tool.Schema["properties"], "search")

	found := tool.Call(t.Context(), `{"search": "Invoice reports"}`).Text
	assert.True(t, strings.HasPrefix(found, "erp.get_report_321: Returns the report of overdue invoices.\n"), found)
	assert.Contains(t, tool.Call(t.Context(), `{"search": "zebra"}`).Text, "No function matches")
	assert.Equal(t, `Nothing is named "nope"; try "search".

@import("erp")
object erp {
  /** Returns the report of overdue invoices. */
  fun get_report_321(): GetReport321Result
}
data class GetReport321Result(val rows: List<GetReport321ResultRow>? = null)
data class GetReport321ResultRow(val cell321: Int? = null)`, tool.Call(t.Context(), `{"describe": ["erp.get_report_321", "nope"]}`).Text)
	assert.Equal(t, "value: 7", tool.Call(t.Context(), script(`@import("erp") erp.get_report_321().rows!![0].cell321`)).Text)
}

func TestSearchPutsTheRightFunctionFirst(t *testing.T) {
	tool := newTool(t, libraryOf(t, "git", []bindings.Tool{
		{Name: "repos/get-ruleset", Description: "Get a repository ruleset."}, {Name: "repos/get", Description: "Get a repository."},
		{Name: "listBranches", Description: "List the branches of a repository."}, {Name: "merge", Description: "Merging closes the request."},
		{Name: "weather", Description: "查询城市天气"},
	}))
	for query, want := range map[string]string{
		"get repository": "repos_get:", "branch listing": "listBranches:", "merged": "merge:", "rules": "repos_get_ruleset:", "天气": "weather:",
	} {
		assert.Regexp(t, "^git."+want, lookUp(t, tool, "search", query), query)
	}
}

// objectOf returns the schema of an object with so many properties, given that of each.
func objectOf(count int, property func(i int) (key, schema string)) string {
	members := make([]string, count)
	for i := range members {
		key, schema := property(i)
		members[i] = fmt.Sprintf("%q: %s", key, schema)
	}
	return `{"properties": {` + strings.Join(members, ", ") + "}}"
}

func TestDescribeGivesSignaturesFirstAndNamesWhatDoesNotFit(t *testing.T) {
	wordy := fmt.Sprintf(`{"type": "string", "description": %q}`, strings.Repeat("Says a lot. ", 30))
	parts := objectOf(60, func(i int) (string, string) {
		return fmt.Sprint("part", i), objectOf(12, func(j int) (string, string) { return fmt.Sprintf("field_%d_%d", i, j), wordy })
	})
	flat := objectOf(80, func(i int) (string, string) { return fmt.Sprint("option", i), wordy })
	union := `{"properties": {"by": {"oneOf": [{"title": "Card", "properties": {"digits": {}}}, {"type": "string"}]}}}`
	tool := newTool(t, libraryOf(t, "s", append(numberedTools(300),
		bindings.Tool{Name: "create", InputSchema: []byte(parts)}, bindings.Tool{Name: "tune", InputSchema: []byte(flat)}, bindings.Tool{Name: "pay", InputSchema: []byte(union)})))

	create := lookUp(t, tool, "describe", []string{"s.create"})
	assert.Regexp(t, `(?s)^@import\("s"\)\nobject s \{\n  fun create\(.*part9: Part9\? = null\): Json.*class Part0.*describe them by name: .*Part9$`, create)
	assert.Contains(t, lookUp(t, tool, "describe", "Part9"), "field_9_11")
	assert.Regexp(t, `option9: String\? = null\s*\): Json`, lookUp(t, tool, "describe", []string{"tune"}), "its docs are shortened")
	assert.Contains(t, lookUp(t, tool, "describe", []string{"pay"}), "class Card(")
	for _, names := range [][]string{{"s"}, {"create", "tune", "pay"}} {
		assert.NotContains(t, lookUp(t, tool, "describe", names), "[truncated")
	}
}

func TestTheWayToEveryFunctionIsInTheStartOfTheDescription(t *testing.T) {
	const kept = 2048
	for _, size := range []struct{ libraries, functions int }{{1, 20}, {1, 200}, {8, 3}, {25, 10}, {300, 1}} {
		var libs []*bindings.Library
		for i := range size.libraries {
			libs = append(libs, libraryOf(t, fmt.Sprint("server", i), numberedTools(size.functions), bindings.Doc("", strings.Repeat("Amounts are in cents. ", 20))))
		}
		tool, err := agent.New(libs, autolang.WithInput("today", "Monday"))
		require.NoError(t, err)
		for _, tool := range []*agent.Tool{tool, tool.InSession()} {
			require.Greater(t, len(tool.Description), kept)
			start := tool.Description[:kept]
			assert.Regexp(t, fmt.Sprintf(`(?s)"search".*"describe".*(server%d|more, which search covers).*"inputs"`, size.libraries-1), start, size)
			assert.Contains(t, tool.Description, "Amounts are in cents.")
			assert.Contains(t, tool.Schema["properties"], "describe")
		}
		assert.Equal(t, "val today: String", lookUp(t, tool, "describe", []string{"inputs"}))
	}
}

func TestAPolicyGivenToCallHidesFunctions(t *testing.T) {
	tool := newTool(t, libraryOf(t, "s", []bindings.Tool{{Name: "read_note", ReadOnly: true}, {Name: "wipe_note"}, {Name: "read_note", ReadOnly: true}}))
	reads, err := policy.New(policy.Rule{Allow: "**", Effect: policy.Read, MaxCalls: 3})
	require.NoError(t, err)
	assert.Equal(t, "s.read_note\nUse \"describe\" for their declarations.", lookUp(t, tool, "search", "note", autolang.WithPolicy(reads)))
	assert.Contains(t, lookUp(t, tool, "describe", []string{"wipe_note"}, autolang.WithPolicy(reads)), "Nothing is named")
	described := lookUp(t, tool, "describe", []string{"s"}, autolang.WithPolicy(reads))
	assert.NotContains(t, described, "wipe")
	assert.Contains(t, described, "Policy: at most 3 calls")
	assert.Contains(t, lookUp(t, tool, "search", "note"), "wipe_note", "the next use has no such policy")
}

func TestTheSchemaHasAFormForEachProvider(t *testing.T) {
	tool := newTool(t, libraryOf(t, "s", numberedTools(100)))
	assert.Equal(t, []string{"describe", "script", "search"}, tool.StrictSchema()["required"])
	assert.Equal(t, false, tool.StrictSchema()["additionalProperties"])
	assert.NotContains(t, tool.GeminiSchema(), "additionalProperties")
	assert.NotContains(t, tool.Schema, "required")
	for _, arguments := range []string{`{"script": "7", "search": "", "describe": []}`, `{"script": "7", "search": null, "describe": null}`} {
		assert.Equal(t, "value: 7", tool.Call(t.Context(), arguments).Text)
	}
}
