//go:build integration

package openapi_test

import (
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/declare"
)

// description is a document as encoding/json reads it, so that the test does not rely on the code that it checks.
type description object

func (d description) follow(v any) object {
	ref, isRef := as[object](v)["$ref"].(string)
	if !isRef {
		return as[object](v)
	}
	at := object(d)
	for _, key := range strings.Split(ref, "/")[1:] {
		at = as[object](at[key])
	}
	return d.follow(at)
}

// operations returns each by the name of its function.
func (d description) operations() map[string]object {
	all := map[string]object{}
	for _, item := range as[object](d["paths"]) {
		for _, o := range as[object](item) {
			if id, isOperation := as[object](o)["operationId"].(string); isOperation {
				all[declare.Identifier(id)] = as[object](o)
			}
		}
	}
	return all
}

// examples returns the JSON examples of a response.
func (d description) examples(response any) (all []any) {
	media := as[object](as[object](d.follow(response)["content"])["application/json"])
	if example, found := media["example"]; found {
		all = append(all, example)
	}
	for _, example := range as[object](media["examples"]) {
		if example, found := d.follow(example)["value"]; found {
			all = append(all, d.inlined(example))
		}
	}
	return all
}

// inlined replaces the references to other examples that GitHub writes inside an example.
func (d description) inlined(v any) any {
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			v[i] = d.inlined(item)
		}
	case object:
		if strings.HasPrefix(as[string](v["$ref"]), "#/components/examples/") {
			return d.inlined(d.follow(v)["value"])
		}
		for key, member := range v {
			v[key] = d.inlined(member)
		}
	}
	return v
}

// requiredParameters returns a value for each.
func (d description) requiredParameters(o object) object {
	given := object{}
	for _, p := range as[[]any](o["parameters"]) {
		if p := d.follow(p); p["required"] == true {
			given[as[string](p["name"])] = d.sample(p["schema"])
		}
	}
	return given
}

// leastArguments adds to those the required properties of the body.
func (d description) leastArguments(o object) object {
	given := d.requiredParameters(o)
	if body := d.follow(o["requestBody"]); body["required"] == true {
		content := as[object](body["content"])
		sample := d.sample(as[object](content[slices.Min(slices.Collect(maps.Keys(content)))])["schema"])
		for key, member := range as[object](sample) {
			if given[key] != nil {
				key = "body_" + key
			}
			given[key] = member
		}
		if len(as[object](sample)) == 0 && given["body"] == nil {
			given["body"] = sample
		}
	}
	return given
}

// sample returns a small value that fits a schema.
func (d description) sample(schema any) any {
	s := d.follow(schema)
	if values := as[[]any](s["enum"]); len(values) > 0 {
		return values[0]
	}
	if choices := slices.Concat(as[[]any](s["oneOf"]), as[[]any](s["anyOf"]), as[[]any](s["allOf"])); s["properties"] == nil && len(choices) > 0 {
		return d.sample(choices[0])
	}
	switch s["type"] {
	case "string":
		return "x1"
	case "integer", "number":
		return 1
	case "boolean":
		return true
	case "array":
		return []any{d.sample(s["items"])}
	}
	members := object{}
	for _, key := range as[[]any](s["required"]) {
		members[as[string](key)] = d.sample(as[object](s["properties"])[as[string](key)])
	}
	return members
}
