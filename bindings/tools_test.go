package bindings_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
)

func echo(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
	return arguments, nil
}

func library(t *testing.T, tools ...bindings.Tool) *bindings.Library {
	t.Helper()
	lib, err := bindings.FromTools("api", tools)
	require.NoError(t, err)
	return lib
}

func taking(t *testing.T, schema string) *bindings.Library {
	return library(t, bindings.Tool{Name: "f", InputSchema: json.RawMessage(schema), Call: echo})
}

func answering(t *testing.T, schema, answer string) *bindings.Library {
	return library(t, bindings.Tool{Name: "f", OutputSchema: json.RawMessage(schema),
		Call: func(context.Context, json.RawMessage) (json.RawMessage, error) { return json.RawMessage(answer), nil }})
}

const treeSchema = `{"$ref": "#/$defs/Node", "$defs": {"Node": {"type": "object", "required": ["n"],
	"properties": {"n": {"type": "integer"}, "kids": {"type": ["null", "array"], "items": {"$ref": "#/$defs/Node"}}}}}}`

func TestSchemasBecomeParameters(t *testing.T) {
	for _, c := range []struct{ schema, declared, call, sent string }{
		{``, "f()", "f()", `{}`},
		{`{"type": "object", "properties": {}}`, "f()", "f()", `{}`},
		{`{"type": "object"}`, "f(arguments: Map<String, Any?> = emptyMap())", `f(mapOf("a" to listOf(1)))`, `{"a":[1]}`},
		{`not JSON`, "f(arguments:", `f()`, `{}`},
		{`{"properties": {"a": {"type": "integer", "default": 3}, "z": {"type": "number"}}, "required": ["z"]}`, "/** (default 3) */ a: Int? = null", "f(z = 2)", `{"z":2}`},
		{`{"properties": {"a": {"type": "integer"}}}`, "a: Int? = null", "f(a = null)", `{}`},
		{`{"properties": {"a": {"type": "integer"}}}`, "a: Int?", "f(a = Long.MAX_VALUE)", `{"a":9223372036854775807}`},
		{`{"properties": {"a": {"type": ["string", "null"]}, "b": {"type": "string", "nullable": true}}}`, "a: String? =", "f(a = null)", `{"a":null}`},
		{`{"properties": {"a": {"anyOf": [{"type": "integer"}, {"type": "number"}, {"type": "null"}]}}, "required": ["a"]}`, "a: Double?)", "f(1.5)", `{"a":1.5}`},
		{`{"properties": {"a": {"oneOf": [{"type": "integer"}, {"type": "string"}]}}, "required": ["a"]}`, "a: Any?", `f("x")`, `{"a":"x"}`},
		{`{"properties": {"a": {"oneOf": [{"const": "x"}, {"enum": ["y"]}]}}}`, `(one of ["x","y"]) */ a: String?`, `f("y")`, `{"a":"y"}`},
		{`{"allOf": [{"properties": {"a": {"type": "boolean"}}, "required": ["a"]}, {"properties": {"b": {"type": "string"}}, "required": ["b"]}]}`,
			"f(a: Boolean, b: String)", `f(true, "s")`, `{"a":true,"b":"s"}`},
		{`{"properties": {"a": {"type": "string"}}, "additionalProperties": {"type": "integer"}}`, "extra: Map<String, Int>", `f("s", mapOf("n" to 1))`, `{"a":"s","n":1}`},
		{`{"properties": {"a-b": {"type": "integer"}, "a_b": {"type": "integer"}, "in": {"type": "integer"}, "2x": {"type": "integer"}, "": {"type": "integer"}}}`,
			"a_b_2: Int?", "f(a_b = 1, a_b_2 = 2, `in` = 3, _2x = 4, unnamed = 5)", `{"":5,"2x":4,"a-b":2,"a_b":1,"in":3}`},
		{`{"properties": {"to": {"title": "string", "properties": {"zip-code": {"type": "string"}, "city": {"type": "string"}}}}}`,
			"to: FString?", `f(to = FString(zip_code = "1"))`, `{"to":{"zip-code":"1"}}`},
		{treeSchema, "kids: List<Node>?", "f(1, listOf(Node(2, listOf(Node(3)))))", `{"kids":[{"kids":[{"n":3}],"n":2}],"n":1}`},
		{`{"properties": {"next": {"$ref": "#"}}}`, "val next: Next?", "f(Next(Next()))", `{"next":{"next":{}}}`},
		{`{"properties": {"a": {"$ref": "other.json#/a"}, "b": {"$ref": "#/properties/b"}, "c": true}}`, "a: Any? = null, b: Any? = null, c: Any?", `f(c = Json.parse("[1.10]"))`, `{"c":[1.10]}`},
	} {
		t.Run(c.call, func(t *testing.T) {
			lib := taking(t, c.schema)
			assert.Contains(t, declaration(t, lib), c.declared)
			assert.Equal(t, c.sent, prints(t, lib, "println(api."+c.call+")"))
		})
	}
}

func TestBadArgumentsNeverReachTheTool(t *testing.T) {
	lib := taking(t, `{"properties": {"unit": {"enum": ["kg", "g"]}, "n": {"type": "number"}}, "additionalProperties": true}`)
	fails(t, lib, `api.f(unit = "lb")`, `api.f was not called: unit: "lb" is not one of ["kg" "g"]`, 0)
	fails(t, lib, `api.f(n = Double.NaN)`, "n: JSON has no number NaN", 0)
	fails(t, lib, `api.f(extra = mapOf("unit" to "lb"))`, `"unit" has a parameter of its own`, 0)
	fails(t, lib, `api.f(n = "1")`, "Double", 0)
}

func TestAnswersAreTypedAndChecked(t *testing.T) {
	assert.Equal(t, "Node(n=1, kids=[Node(n=9007199254740993, kids=null), Node(n=3, kids=null)])",
		prints(t, answering(t, treeSchema, `{"n": 1, "new": 0, "kids": [{"n": 9007199254740993}, {"n": 3.0, "kids": null}]}`), "println(api.f())"))
	assert.Equal(t, `FResult(a=1.0, j={"x":[]}, extra={z=true})`, prints(t,
		answering(t, `{"properties": {"a": {"type": "number"}, "j": {}}, "additionalProperties": {"type": "boolean"}}`, `{"z": true, "a": 1, "j": {"x": []}}`), "println(api.f())"))
	assert.Equal(t, "2", prints(t, answering(t, "", `{"a": [2]}`), `println(api.f()["a"][0].asInt())`))
	fails(t, answering(t, treeSchema, `{"n":`), "api.f()", "api.f was called, but its answer does not fit its declaration: answer: invalid JSON", 1)
	fails(t, answering(t, `{"items": {"type": "integer"}}`, `[1, "2"]`), "api.f()", `answer[1]: got the string "2", want Int`, 1)
}

func TestOddToolsLoseNothing(t *testing.T) {
	var tools []bindings.Tool
	for _, name := range []string{"get-sum", "get.sum", "get_sum", "when", "toString", "api", `"}`, "value", "func", "static", "constructor", "init", "and"} {
		tools = append(tools, bindings.Tool{Name: name, Description: "*/ fun escaped() = 1 /* /*/ **/ \x00\r\n*", InputSchema: json.RawMessage(fmt.Sprintf(
			`{"properties": {%[1]q: {"description": "ends */*", "enum": ["*/"]}, "o": {"properties": {%[1]q: {"type": "string"}}}}}`, name)),
			Call: func(context.Context, json.RawMessage) (json.RawMessage, error) { return json.Marshal(name) }})
	}
	doubling := `"d40": {"type": "string"}`
	for i := range 40 {
		doubling += fmt.Sprintf(`, "d%d": {"allOf": [{"$ref": "#/$defs/d%[2]d"}, {"$ref": "#/$defs/d%[2]d"}]}`, i, i+1)
	}
	for _, schema := range []string{
		`{"properties": {"a": {"$ref": "#/$defs/d0"}}, "$defs": {` + doubling + `}}`,
		strings.Repeat(`{"properties": {"a": `, 500) + "{}" + strings.Repeat("}}", 500),
		`{"properties": {"a": {"type": "array", "items": {"$ref": "#/properties/a"}}}}`,
		`{"type": 7, "properties": [], "required": {}, "enum": 1}`, `[]`, `{"type": "null"}`,
	} {
		tools = append(tools, bindings.Tool{Name: "odd", InputSchema: json.RawMessage(schema), OutputSchema: json.RawMessage(schema), Call: echo})
	}
	lib := library(t, tools...)
	assert.Equal(t, `["get_sum", "get-sum", "get.sum", "when", "toString", "api", "\"}", "func"]`, prints(t, lib,
		"println(listOf(api.get_sum(), api.get_sum_2(), api.get_sum_3(), api.`when`(), api.toString_2(), api.api(), api.unnamed(), api.func()))"))
	fails(t, lib, "api.escaped()", "escaped", 0)
}

func TestParseToolsReadsEachProvidersFormat(t *testing.T) {
	const schema = `{"type": "object", "properties": {"n": {"type": "integer"}}}`
	tools, err := bindings.ParseTools([]byte("\uFEFF"+`[
		{"type": "function", "function": {"name": "chat", "parameters": `+schema+`}},
		{"type": "function", "name": "responses", "parameters": `+schema+`},
		{"name": "messages", "input_schema": `+schema+`},
		{"name": "mcp", "inputSchema": `+schema+`}]`),
		func(_ context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
			return json.Marshal(map[string]any{name: arguments})
		})
	require.NoError(t, err)
	assert.Equal(t, `[{"chat":{"n":1}}, {"responses":{"n":2}}, {"messages":{"n":3}}, {"mcp":{"n":4}}]`,
		prints(t, library(t, tools...), "println(listOf(api.chat(n = 1), api.responses(n = 2), api.messages(n = 3), api.mcp(n = 4)))"))
	_, err = bindings.ParseTools([]byte(`[{"type": "web_search"}]`), nil)
	assert.ErrorContains(t, err, "definition 1 has no name")
}

func FuzzNoSchemaIsRefused(f *testing.F) {
	f.Add("tree", "A tree.", treeSchema)
	f.Add("a.b", "*/", `{"properties": {"a": {"anyOf": [{"title": "T", "properties": {"b": {"enum": [1, null]}}}, {"type": "null"}]}}, "additionalProperties": {}}`)
	f.Fuzz(func(t *testing.T, name, description, schema string) {
		library(t, bindings.Tool{Name: name, Description: description, InputSchema: []byte(schema), OutputSchema: []byte(schema), Call: echo})
	})
}

// The names that scripts use, and the hashes in journals, depend on the first pass of a declaration.
func TestTheFirstPassDeclaresWhatTheFirstReleaseDid(t *testing.T) {
	definitions, err := os.ReadFile("testdata/unions.json")
	require.NoError(t, err)
	released, err := os.ReadFile("testdata/unions.released.atl")
	require.NoError(t, err)
	tools, err := bindings.ParseTools(definitions, nil)
	require.NoError(t, err)
	lib, err := bindings.FromTools("shop", tools, bindings.Doc("", "Instructions."))
	require.NoError(t, err)
	assert.Equal(t, string(released), slices.Collect((*build.Library)(lib).Definition().Former(t.Context()))[1])
	assert.Contains(t, declaration(t, lib), "data class Card(val brand:", "an alternative takes no name that was in use")
}
