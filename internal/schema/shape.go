// Package schema makes typed host functions of tools that JSON Schema describes.
//
// It keeps of a schema what a type can say, and the values of a string enum. Whatever it cannot
// type, or cannot read, it leaves dynamic, so no schema is refused.
package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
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
	source
}

// source is a schema as it was written, and the document that it is in.
type source struct {
	schema   any
	document *reader
}

type body struct {
	name    string // that the schema suggests
	fields  []field
	rest    *shape // of the properties that are not listed, if the schema asks for them
	restDoc string
	origin  source
	class   *class // that declares it, or that holds the parameters of its function

	isComponent bool // of a Shared document, which gives it the first claim to its name

	// From members, once the declaration is complete.
	once   sync.Once
	all    []field
	restAt int
	byKey  map[string]int
}

type field struct {
	key      string
	doc      string // from formerDoc
	required bool
	shape    shape
	// tellsNull is set on an optional parameter that can be null. Elsewhere only a null that the script wrote is sent.
	tellsNull bool
	isLocal   bool // it is no property of the schema, and is never sent
}

func (r *reader) shapeOf(schema any, depth int) shape {
	n, ref := r.flatten(schema, depth)
	var options []shape
	if choices := choicesOf(n); len(choices) > 0 && n["properties"] == nil {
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
	s.source = source{schema, r}
	if s.kind == record && s.origin.document == nil {
		s.origin = s.source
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
	if r.shared != nil {
		return r.sharedObject(n, ref, depth)
	}
	return r.newObject(n, ref, depth)
}

func (r *reader) newObject(n node, ref string, depth int) shape {
	if b := r.records[ref]; b != nil {
		return shape{kind: record, body: b}
	}
	properties, others := r.withoutOmitted(as[node](n["properties"])), n["additionalProperties"]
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
	if name, ok := componentName(ref); ok && r.shared != nil {
		b.name, b.isComponent = name, true
	}
	if ref != "" {
		r.records[ref] = b
	}
	keys, required := orderedKeys(properties, as[[]any](n["required"]))
	for i, key := range keys {
		s := r.shapeOf(properties[key], depth)
		flat, _ := r.flatten(properties[key], depth)
		b.fields = append(b.fields, field{key: key, doc: formerDoc(flat, s), required: i < required, shape: s})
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
