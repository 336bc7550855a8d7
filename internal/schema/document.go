package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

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

	// For the schemas of a Shared document.
	shared  *Shared
	omits   string // the keyword that marks a property as one to leave out
	nesting int    // of the references that are being read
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

// step counts the work of reading n, and reports whether that is within the bounds.
func (r *reader) step(n node, depth int) bool {
	r.steps += 1 + len(as[node](n["properties"]))
	return depth <= maxDepth && r.steps <= maxSteps && (r.shared == nil || r.shared.step(n))
}

// flatten merges a schema with those that its $ref and allOf name. If that adds nothing to one reference, it returns that too.
func (r *reader) flatten(schema any, depth int) (flat node, ref string) {
	n := as[node](schema)
	if !r.step(n, depth) {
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
	if r.shared != nil {
		return r.shared.Resolve(ref)
	}
	return resolve(r.root, ref)
}

func resolve(root any, ref string) any {
	pointer, err := url.PathUnescape(ref)
	steps := strings.Split(pointer, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	at := root
	for depth, step := range steps[1:] {
		if text, isUnread := at.(*unread); isUnread {
			at = text.opened(depth)
		}
		items := as[[]any](at)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			at = items[i]
		} else {
			at = as[node](at)[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		}
	}
	if text, isUnread := at.(*unread); isUnread {
		return text.decoded()
	}
	return at
}
