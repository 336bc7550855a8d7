package schema

import (
	"maps"
	"slices"
	"strings"
)

// flat returns the schema with its references followed.
func (s source) flat() node {
	if s.document == nil {
		return nil
	}
	n, _ := s.document.flatten(s.schema, 0)
	return n
}

func (s source) within(schema any) source { return source{schema, s.document} }

func choicesOf(n node) []any { return slices.Concat(as[[]any](n["anyOf"]), as[[]any](n["oneOf"])) }

// options returns the shapes of a union, with those of the unions in it.
func (s source) options() (options []shape) {
	const mostOptions, deepest = 100, 4
	var visit func(schema any, depth int)
	visit = func(schema any, depth int) {
		n := s.within(schema).flat()
		switch choices, types := choicesOf(n), as[[]any](n["type"]); {
		case len(options) >= mostOptions || depth > deepest:
		case len(choices) > 0 && len(as[node](n["properties"])) == 0:
			for _, choice := range choices {
				visit(choice, depth+1)
			}
		case len(types) > 1:
			for _, typ := range types {
				visit(merge(n, node{"type": typ, "$ref": nil, "allOf": nil}), depth+1)
			}
		case depth > 0:
			options = append(options, s.document.shapeOf(schema, 1))
		}
	}
	visit(s.schema, 0)
	return options
}

// branchProperties returns the schemas of each property of an object, in whatever branch of it they are.
func (s source) branchProperties() map[string][]any {
	found, followed := map[string][]any{}, map[string]bool{}
	var visit func(schema any, depth int)
	visit = func(schema any, depth int) {
		n := as[node](schema)
		if n == nil || !s.document.step(n, depth) {
			return
		}
		for key, property := range s.document.withoutOmitted(as[node](n["properties"])) {
			if property != false {
				found[key] = append(found[key], property)
			}
		}
		parts := slices.Concat(as[[]any](n["allOf"]), choicesOf(n), []any{n["then"], n["else"]})
		dependent := as[node](n["dependentSchemas"])
		for _, key := range slices.Sorted(maps.Keys(dependent)) {
			parts = append(parts, dependent[key])
		}
		if ref, isRef := n["$ref"].(string); isRef && !followed[ref] {
			followed[ref], parts = true, append(parts, s.document.resolve(ref))
		}
		for _, part := range parts {
			visit(part, depth+1)
		}
	}
	visit(s.schema, 0)
	return found
}

// requiredSets says which properties the branches of an object require, if each of them requires some.
func (s source) requiredSets() string {
	const mostShown = 20
	var sets []string
	for _, choice := range choicesOf(s.flat()) {
		var keys []string
		for _, key := range as[[]any](s.within(choice).flat()["required"]) {
			keys = append(keys, as[string](key))
		}
		if len(keys) == 0 {
			return ""
		}
		if set := strings.Join(keys, " and "); !slices.Contains(sets, set) {
			sets = append(sets, set)
		}
	}
	if len(sets) < 2 || len(sets) > mostShown {
		return ""
	}
	return " (needs " + strings.Join(sets, ", or ") + ")"
}
