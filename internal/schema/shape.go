// Package schema makes typed host functions of tools that JSON Schema describes.
//
// It keeps of a schema what a type can say, and the values of a string enum. Whatever it cannot
// type, or cannot read, it leaves dynamic, so no schema is refused.
package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

type kind uint8

const (
	dynamic kind = iota
	null
	boolean
	integer
	number
	text
	list
	table // an object whose keys are data
	record
)

// shape is a schema as a type.
type shape struct {
	kind     kind
	nullable bool
	values   []string // that a text may have, if they are listed
	item     *shape   // of a list or table
	*body             // of a record; a pointer, as it may contain itself
}

type body struct {
	name    string // that the schema suggests
	fields  []field
	rest    *shape // of the properties that are not listed, if the schema asks for them
	restDoc string
}

type field struct {
	key      string
	doc      string
	required bool
	shape    shape
	// tellsNull is set on an optional parameter that can be null. Elsewhere a null that is not required is left out.
	tellsNull bool
}

// node is a schema that has been decoded.
type node = map[string]any

// These bound the work on one schema, whose references can expand without end. What is past them is dynamic.
const (
	maxDepth  = 32
	maxSteps  = 50_000
	maxFields = 1000
)

type reader struct {
	root    any
	records map[string]*body // by the reference that led to them
	steps   int
}

// read returns the shape of a schema, and the schema itself with its outermost references followed.
func read(raw json.RawMessage) (shape, node) {
	r := &reader{records: map[string]*body{}}
	decoder := json.NewDecoder(bytes.NewReader(withoutBOM(raw)))
	decoder.UseNumber()
	if decoder.Decode(&r.root) != nil {
		return shape{}, nil
	}
	flat, _ := r.flatten(r.root, 0)
	return r.shapeOf(node{"$ref": "#"}, 0), flat
}

func as[T any](v any) T {
	t, _ := v.(T)
	return t
}

// flatten merges a schema with those that its $ref and allOf name. If that adds nothing to one reference, it returns that too.
func (r *reader) flatten(schema any, depth int) (flat node, ref string) {
	n := as[node](schema)
	r.steps += 1 + len(as[node](n["properties"]))
	if depth > maxDepth || r.steps > maxSteps {
		return nil, ""
	}
	flat, parts := node{}, as[[]any](n["allOf"])
	if target, ok := n["$ref"].(string); ok {
		flat, ref = r.flatten(r.resolve(target), depth+1)
		ref = cmp.Or(ref, target)
	}
	for _, part := range parts {
		more, partRef := r.flatten(part, depth+1)
		flat, ref = merge(flat, more), ""
		if len(parts) == 1 && n["$ref"] == nil {
			ref = partRef
		}
	}
	if n["properties"] != nil || n["required"] != nil {
		ref = ""
	}
	return merge(flat, n), ref
}

// merge returns a schema with the keywords of both. The properties and required names add up.
func merge(a, b node) node {
	both := node{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	if a["properties"] != nil && b["properties"] != nil {
		properties := node{}
		maps.Copy(properties, as[node](a["properties"]))
		for key, schema := range as[node](b["properties"]) {
			if first, twice := properties[key]; twice {
				schema = node{"allOf": []any{first, schema}}
			}
			properties[key] = schema
		}
		both["properties"] = properties
	}
	if a["required"] != nil && b["required"] != nil {
		both["required"] = slices.Concat(as[[]any](a["required"]), as[[]any](b["required"]))
	}
	return both
}

// resolve follows a JSON Pointer within the document. Nothing is ever fetched.
func (r *reader) resolve(ref string) any {
	pointer, err := url.PathUnescape(ref)
	steps := strings.Split(pointer, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	at := r.root
	for _, step := range steps[1:] {
		items := as[[]any](at)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			at = items[i]
		} else {
			at = as[node](at)[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		}
	}
	return at
}

func (r *reader) shapeOf(schema any, depth int) shape {
	n, ref := r.flatten(schema, depth)
	var options []shape
	if choices := slices.Concat(as[[]any](n["anyOf"]), as[[]any](n["oneOf"])); len(choices) > 0 && n["properties"] == nil {
		for _, choice := range choices {
			options = append(options, r.shapeOf(choice, depth+1))
		}
	}
	s := union(options)
	if s.kind == dynamic {
		options = nil
		for _, typ := range typesOf(n) {
			options = append(options, r.typed(typ, n, ref, depth+1))
		}
		if len(options) > 0 {
			s = union(options)
		}
	}
	s.nullable = s.nullable || n["nullable"] == true
	if s.kind == null && depth == 0 {
		return shape{}
	}
	return s
}

// typesOf returns the types that a schema lists, or else those that its other keywords imply.
func typesOf(n node) (types []any) {
	switch {
	case as[string](n["type"]) != "":
		return []any{n["type"]}
	case n["type"] != nil:
		return as[[]any](n["type"])
	case n["properties"] != nil:
		return []any{"object"}
	case n["items"] != nil:
		return []any{"array"}
	}
	for _, v := range listed(n) {
		var typ string
		switch v := v.(type) {
		case nil:
			typ = "null"
		case bool:
			typ = "boolean"
		case string:
			typ = "string"
		case json.Number:
			typ = "integer"
			if strings.ContainsAny(string(v), ".eE") {
				typ = "number"
			}
		default:
			return nil
		}
		if !slices.Contains(types, any(typ)) {
			types = append(types, typ)
		}
	}
	return types
}

// listed returns the values of enum or const.
func listed(n node) []any {
	if only, ok := n["const"]; ok {
		return []any{only}
	}
	return as[[]any](n["enum"])
}

func (r *reader) typed(typ any, n node, ref string, depth int) shape {
	switch as[string](typ) {
	case "null":
		return shape{kind: null, nullable: true}
	case "boolean":
		return shape{kind: boolean}
	case "integer":
		return shape{kind: integer}
	case "number":
		return shape{kind: number}
	case "string":
		s := shape{kind: text}
		for _, v := range listed(n) {
			if name, ok := v.(string); ok {
				s.values = append(s.values, name)
			}
		}
		return s
	case "array":
		var item shape
		if n["prefixItems"] == nil {
			item = r.shapeOf(n["items"], depth)
		}
		return shape{kind: list, item: &item}
	case "object":
		return r.object(n, ref, depth)
	}
	return shape{}
}

func (r *reader) object(n node, ref string, depth int) shape {
	if b := r.records[ref]; b != nil {
		return shape{kind: record, body: b}
	}
	properties, others := as[node](n["properties"]), n["additionalProperties"]
	if len(properties) == 0 || len(properties) > maxFields {
		if len(properties) == 0 && n["patternProperties"] == nil {
			if item := r.shapeOf(others, depth); item.kind > null {
				return shape{kind: table, item: &item}
			}
		}
		return shape{}
	}
	b := &body{name: as[string](n["title"])}
	if dir, name, ok := strings.Cut(strings.TrimPrefix(ref, "#/"), "/"); ok && (dir == "$defs" || dir == "definitions") {
		b.name = name
	}
	if ref != "" {
		r.records[ref] = b
	}
	keys, required := orderedKeys(properties, as[[]any](n["required"]))
	for i, key := range keys {
		s := r.shapeOf(properties[key], depth)
		flat, _ := r.flatten(properties[key], depth)
		b.fields = append(b.fields, field{key: key, doc: docOf(flat, s), required: i < required, shape: s})
	}
	if n["patternProperties"] != nil {
		b.rest = new(shape)
	} else if others != nil && others != false {
		rest := r.shapeOf(others, depth)
		b.rest = &rest
	}
	return shape{kind: record, body: b}
}

// orderedKeys puts the required keys first, as they are listed, and the others in alphabetical order.
// The order of a JSON object does not survive most decoders, and a declaration must not depend on it.
func orderedKeys(properties node, names []any) (keys []string, required int) {
	left := maps.Clone(properties)
	for _, name := range names {
		if _, ok := left[as[string](name)]; ok {
			keys = append(keys, as[string](name))
			delete(left, as[string](name))
		}
	}
	return append(keys, slices.Sorted(maps.Keys(left))...), len(keys)
}

// union returns one shape that holds each of options.
func union(options []shape) (all shape) {
	nullable := false
	for i, s := range options {
		nullable = nullable || s.nullable
		switch {
		case i == 0 || all.kind == null:
			all = s
		case s.kind == null:
		case all.kind == text && s.kind == text:
			if len(all.values) == 0 || len(s.values) == 0 {
				all.values = nil
			} else {
				all.values = append(all.values, s.values...)
			}
		case min(all.kind, s.kind) == integer && max(all.kind, s.kind) == number:
			all.kind = number
		case all.kind != s.kind || all.kind >= list:
			all = shape{}
		}
	}
	all.nullable = nullable
	return all
}

// docOf returns a schema's description, and what it says that the type does not.
func docOf(n node, s shape) string {
	notes := []string{as[string](n["description"])}
	note := func(label string, v any) {
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		if encoder.Encode(v) == nil {
			notes = append(notes, fmt.Sprintf("(%s %.2000s)", label, strings.TrimSpace(encoded.String())))
		}
	}
	switch {
	case len(s.values) > 0:
		note("one of", s.values)
	case s.kind == list && len(s.item.values) > 0:
		note("each one of", s.item.values)
	case len(listed(n)) > 0:
		note("one of", listed(n))
	}
	keywords := []string{"default", "minimum", "maximum", "format"}
	if s.kind == dynamic {
		keywords = append(keywords, "anyOf", "oneOf")
	}
	if s.kind == dynamic && len(as[[]any](n["type"])) > 1 {
		note("type", n["type"])
	}
	for _, keyword := range keywords {
		// Zod bounds every integer by JavaScript's safe range, which tells a reader nothing.
		if v := n[keyword]; v != nil && !strings.HasSuffix(string(as[json.Number](v)), "9007199254740991") {
			note(keyword, v)
		}
	}
	return strings.TrimSpace(strings.Join(notes, " "))
}
