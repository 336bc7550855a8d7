//go:build integration

package openapi_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

type object = map[string]any

func as[T any](v any) T {
	t, _ := v.(T)
	return t
}

func jsonText(v any) string {
	text, _ := json.Marshal(v) // it was decoded from JSON
	return string(text)
}

// tally counts what a document's examples showed.
type tally struct {
	functions, answers int
	values             int // that scripts read from the answers: the scalars, and the parts with no type
	bodies             int // that arrived as the example has them

	// Where an example contradicts its schema:
	unwrapped, quotedNumbers  int // are read all the same
	ofAnotherType, undeclared int // are not
	otherBodies               int
}

// tryExamples calls every function, sends each JSON example of a body, and reads each value in each of a success.
func tryExamples(t *testing.T, a *api, text []byte) (counts tally) {
	var d description
	require.NoError(t, json.Unmarshal(text, &d))
	counts.functions = compileAll(t, a.lib)
	outlines, err := build.Natives([]*build.Library{(*build.Library)(a.lib)})
	require.NoError(t, err)
	operations := d.operations()
	for _, outline := range outlines {
		function, err := outline.Compile()
		require.NoError(t, err)
		o := operations[outline.Key]
		call := "api." + outline.Key + "(" + arguments(function, d.leastArguments(o)) + ")"
		a.answer(418, "")
		if _, err := a.run(call); !assert.ErrorContains(t, err, "HTTP 418", call) {
			continue
		}
		for _, example := range d.examples(o["requestBody"]) {
			if example != nil {
				counts.sendBody(a, function, d.requiredParameters(o), example)
			}
		}
		for status, response := range as[object](o["responses"]) {
			for _, example := range d.examples(response) {
				if status[0] == '2' && status != "204" && status != "205" {
					counts.readAnswer(t, a, call, function.Result, example)
				}
			}
		}
	}
	return counts
}

func (c *tally) sendBody(a *api, function *bytecode.Host, given object, example any) {
	for key, member := range as[object](example) {
		if slices.ContainsFunc(function.Params, func(p value.Field) bool { return p.Name == "body_"+key }) {
			key = "body_" + key
		}
		given[key] = member
	}
	isWhole := func(p value.Field) bool { return p.Name == "body" && className(p.Type) == "Map" }
	if as[object](example) == nil || slices.ContainsFunc(function.Params, isWhole) {
		given["body"] = example
	}
	_, _ = a.run("api." + function.Key + "(" + arguments(function, given) + ")") // what arrives is what counts
	sent := a.received()
	var got any
	if len(sent) == 1 && json.Unmarshal([]byte(sent[0].body), &got) == nil && assert.ObjectsAreEqual(example, got) {
		c.bodies++
	} else {
		c.otherBodies++
	}
}

func (c *tally) readAnswer(t *testing.T, a *api, call string, typ *value.Type, example any) {
	c.answers++
	a.answer(200, jsonText(example))
	if className(typ) == "List" && as[object](example) != nil {
		c.unwrapped++
		example = []any{example}
	}
	var reads []string
	var want []any
	c.walk("a", typ, example, func(expression string, v any) {
		reads, want = append(reads, "Json.from("+expression+")"), append(want, v)
	})
	c.values += len(want)
	result, err := a.run("val a = " + call + "\nlistOf<Any?>(" + strings.Join(reads, ",\n") + ")")
	if assert.NoError(t, err, call) && len(want) > 0 {
		assert.JSONEq(t, jsonText(want), jsonText(result.Value), call)
	}
}

// walk gives visit an expression for each value of an example that has its declared type.
func (c *tally) walk(expression string, typ *value.Type, v any, visit func(string, any)) {
	members, isObject := v.(object)
	items, isList := v.([]any)
	inner := expression
	if typ.Nullable {
		inner += "!!"
	}
	switch name := className(typ); {
	case name == "Json", v == nil && typ.Nullable, isScalarOf(name, v):
		visit(expression, v)
	case isScalarOf(name, numberIn(v)):
		c.quotedNumbers++
		visit(expression, numberIn(v))
	case name == "List" && isList:
		for i, item := range items {
			c.walk(fmt.Sprintf("%s[%d]", inner, i), typ.Args[0], item, visit)
		}
	case name == "Map" && isObject:
		for key, member := range members {
			c.walk(inner+".getValue("+quoted(key)+")", typ.Args[1], member, visit)
		}
	case isObject && typ.Class.Record != nil:
		for key, member := range members {
			fields := typ.Class.Record.Members
			if at := slices.IndexFunc(fields, func(f value.Member) bool { return f.Key == key && !f.IsRest }); at >= 0 {
				c.walk(inner+".`"+typ.Class.Params[at].Name+"`", typ.Class.Params[at].Type, member, visit)
			} else if at := slices.IndexFunc(fields, func(f value.Member) bool { return f.IsRest }); at >= 0 {
				c.walk(inner+"."+typ.Class.Params[at].Name, typ.Class.Params[at].Type, object{key: member}, visit)
			} else {
				c.undeclared++
			}
		}
	default:
		c.ofAnotherType++
	}
}

func className(typ *value.Type) string {
	if typ.Class == nil {
		return "Any"
	}
	return typ.Class.Name
}

func isScalarOf(class string, v any) bool {
	switch v := v.(type) {
	case string:
		return class == "String"
	case bool:
		return class == "Boolean"
	case float64:
		return class == "Double" || class == "Int" && v == float64(int64(v))
	}
	return false
}

// numberIn returns the number that a string holds, or nil.
func numberIn(v any) any {
	if number, err := strconv.ParseFloat(as[string](v), 64); err == nil {
		return number
	}
	return nil
}

func quoted(text string) string { return strings.ReplaceAll(jsonText(text), "$", `\$`) }

// arguments writes those of the given values that the function has a parameter for.
func arguments(function *bytecode.Host, given object) string {
	var written []string
	for i, p := range function.Params {
		if v, isGiven := given[function.Function.Params.Fields[i].Key]; isGiven {
			written = append(written, "`"+p.Name+"` = "+literal(p.Type, v))
		}
	}
	return strings.Join(written, ", ")
}

// literal writes decoded JSON as an expression of a type. It makes a map where the type is a union.
func literal(typ *value.Type, v any) string {
	inner := &value.Type{Nullable: true}
	if len(typ.Args) > 0 {
		inner = typ.Args[len(typ.Args)-1]
	}
	var parts []string
	switch v := v.(type) {
	case string:
		return quoted(v)
	case []any:
		for _, item := range v {
			parts = append(parts, literal(inner, item))
		}
		return "listOf(" + strings.Join(parts, ", ") + ")"
	case object:
		if typ.Class == nil || typ.Class.Record == nil {
			for key, member := range v {
				parts = append(parts, quoted(key)+" to "+literal(inner, member))
			}
			return "mapOf<String, " + inner.String() + ">(" + strings.Join(parts, ", ") + ")"
		}
		for i, f := range typ.Class.Record.Members {
			if member, isGiven := v[f.Key]; isGiven {
				parts = append(parts, "`"+typ.Class.Params[i].Name+"` = "+literal(typ.Class.Params[i].Type, member))
			}
		}
		return typ.Class.Name + "(" + strings.Join(parts, ", ") + ")"
	}
	return jsonText(v)
}
