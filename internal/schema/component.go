package schema

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
)

// sharedObject gives each object that a reference names bounds of its own,
// so that its class does not depend on the way by which it was first reached.
func (r *reader) sharedObject(n node, ref string, depth int) shape {
	ref = cmp.Or(r.shared.original(n), ref)
	if ref == "" || r.records[ref] != nil || len(as[node](n["properties"])) == 0 {
		return r.newObject(n, ref, depth)
	}
	if r.nesting == maxNesting {
		return shape{}
	}
	steps := r.steps
	r.steps = 0
	r.nesting++
	s := r.newObject(n, ref, 1)
	r.nesting--
	r.steps = steps
	return s
}

// original returns the reference of the component that n has the title of and is a copy of, or "".
// OpenAPI 3.0 cannot make a reference nullable, so generators copy the schema instead.
func (d *Shared) original(n node) string {
	ref := d.components[spelling(as[string](n["title"]))]
	if ref == "" {
		return ""
	}
	component := as[node](d.Resolve(ref))
	for _, keyword := range [...]string{"properties", "required", "additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf"} {
		if !reflect.DeepEqual(component[keyword], n[keyword]) {
			return ""
		}
	}
	return ref
}

// withoutOmitted returns the properties that travel in the reader's direction.
func (r *reader) withoutOmitted(properties node) node {
	if r.omits == "" {
		return properties
	}
	kept := maps.Clone(properties)
	maps.DeleteFunc(kept, func(_ string, schema any) bool {
		flat, _ := r.flatten(schema, 0)
		return flat[r.omits] == true
	})
	return kept
}

// Object is the schema of a request's body, as properties that can be parameters.
type Object struct {
	// Properties has those of each alternative too, and none that is read-only.
	Properties map[string]any
	Required   []string
	// Rest is the schema of other properties, if it asks for them. IsClosed says that it forbids them.
	Rest     any
	IsClosed bool
	// Needs says which properties the alternatives require, for a doc.
	Needs string
	// Others is the alternatives that list no properties.
	Others []any
}

// Object returns what a request's schema says about properties.
func (d *Shared) Object(schema any) Object {
	d.startSchema()
	s := source{schema, d.requests}
	n := s.flat()
	if n["properties"] == nil {
		n = s.withOnlyChoice()
	}
	o := Object{Properties: node{}, Needs: s.requiredSets(), IsClosed: n["additionalProperties"] == false}
	for key, schemas := range s.branchProperties() {
		o.Properties[key] = eitherOf(schemas)
	}
	own := as[node](n["properties"])
	maps.DeleteFunc(o.Properties, func(key string, _ any) bool { return own[key] != nil })
	maps.Copy(o.Properties, d.requests.withoutOmitted(own))
	maps.DeleteFunc(o.Properties, func(_ string, schema any) bool { return schema == false || schema == nil })
	for _, key := range as[[]any](n["required"]) {
		if key := as[string](key); o.Properties[key] != nil && !slices.Contains(o.Required, key) {
			o.Required = append(o.Required, key)
		}
	}
	if n["patternProperties"] != nil {
		o.Rest = true
	} else if !o.IsClosed {
		o.Rest = n["additionalProperties"]
	}
	for _, option := range s.options() {
		if option.kind != record && option.kind != null {
			o.Others = append(o.Others, option.schema)
		}
	}
	return o
}

// Flat returns a schema with the keywords of those that its $ref and allOf name.
func (d *Shared) Flat(schema any) map[string]any {
	d.startSchema()
	return source{schema, d.responses}.flat()
}
