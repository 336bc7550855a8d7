package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/lazy"
	"github.com/autolang/autolang/stdlib"
)

// ContentKey is the key, in a tool's answer, of what it sent beside its structured content or in place of it.
const ContentKey = "_content"

// extend is the second pass. It may declare more classes, which it then extends in their turn.
func (w *writer) extend() {
	w.startExtending()
	for _, t := range w.tools {
		for _, document := range []*reader{t.input.origin.document, t.output.document} {
			if document != nil {
				document.steps = 0
			}
		}
	}
	for _, t := range w.tools {
		w.extendClass(t.input.class)
		w.inInput = false
		if alternatives := w.alternatives(t.output, hint{"", t.key + "_result"}, 0); alternatives != "" {
			t.input.class.doc += " (result: " + alternatives + ")"
		}
	}
	for i := 0; i < len(w.classes); i++ {
		w.extendClass(w.classes[i])
	}
}

func (w *writer) startExtending() {
	w.extending = true
	for _, entry := range stdlib.Entries() { // a new class must hide nothing that a script may be using
		if name := entry.Heading().Name; name[0] < 'a' {
			w.scope.Reserve(name)
		}
	}
}

func (w *writer) extendClass(c *class) {
	if w.shared != nil {
		w.shared.startSchema()
	}
	w.inInput = c.inInput
	first := c.bodies[0]
	for i, f := range first.fields {
		c.params[i].Doc = w.keyNote(c.params[i].Name, f.key) + w.doc(f.shape, hint{c.key, f.key})
		if c.isAdded && f.required && len(f.shape.values) == 1 && plainText().MatchString(f.shape.values[0]) {
			c.params[i].Default = `"` + f.shape.values[0] + `"`
		}
	}
	if first.rest != nil {
		c.params[len(first.fields)].Doc = w.doc(*first.rest, hint{c.key, "extra"})
	}
	if c.isAdded || c.isFunction && len(first.fields) == 0 {
		c.doc = first.origin.description()
	}
	c.doc += first.origin.requiredSets()
	w.addParams(c, conditionalFields(c))
}

// keyNote gives a key that its name has lost a part of, since "Date<" and "Date>" may differ in nothing else.
// It comes first, as a long doc is cut short for a model.
func (w *writer) keyNote(name, key string) string {
	if w.shared == nil || name == strings.ReplaceAll(key, "-", "_") && !strings.HasPrefix(key, "-") {
		return ""
	}
	return fmt.Sprintf("(key %q) ", key)
}

var plainText = lazy.Regexp(`^[\w .:/-]{1,80}$`)

func (w *writer) addParams(c *class, added []field) {
	var taken, keys []string
	for _, p := range c.params {
		taken = append(taken, p.Name)
	}
	isContent := func(f field) bool { return f.key == ContentKey }
	if c.isResult && !slices.ContainsFunc(slices.Concat(c.bodies[0].fields, added), isContent) {
		added = append(added, field{key: ContentKey, isLocal: true})
	}
	for _, f := range added {
		keys = append(keys, f.key)
	}
	for i, name := range declare.Identifiers(keys, taken...) {
		p := w.param(added[i], c)
		p.Name, p.Doc = name, w.keyNote(name, added[i].key)+w.doc(added[i].shape, hint{c.key, added[i].key})
		if added[i].isLocal {
			p.Type = "Json?"
		}
		c.params = append(c.params, p)
	}
	c.added = added
}

// conditionalFields returns the properties that only some branch of a class's schemas has, by key.
func conditionalFields(c *class) (fields []field) {
	shapes := map[string]shape{}
	for _, b := range c.bodies {
		for key, schemas := range b.origin.branchProperties() {
			_, seen := shapes[key]
			if !seen && !slices.ContainsFunc(b.fields, func(f field) bool { return f.key == key }) {
				shapes[key] = b.origin.document.shapeOf(eitherOf(schemas), 1)
			}
		}
	}
	keys := slices.Sorted(maps.Keys(shapes))
	for _, key := range keys[:min(len(keys), maxFields)] {
		fields = append(fields, field{key: key, shape: shapes[key], tellsNull: c.isFunction && shapes[key].nullable})
	}
	return fields
}

func eitherOf(schemas []any) any {
	if len(schemas) == 1 {
		return schemas[0]
	}
	return node{"anyOf": schemas}
}

// alternatives lists the types that a dynamic shape, or its items, may have, and declares their classes.
func (w *writer) alternatives(s shape, h hint, depth int) string {
	const deepest = 3
	switch {
	case depth > deepest:
		return ""
	case s.kind == list || s.kind == table:
		if ofItems := w.alternatives(*s.item, h.ofItem(), depth+1); ofItems != "" {
			return "each " + ofItems
		}
		return ""
	case s.kind != dynamic:
		return ""
	}
	options, records := s.options(), 0
	for _, option := range options {
		if option.kind == record {
			records++
		}
	}
	var types []string
	for _, option := range options {
		named := h
		if records > 1 {
			named.key = option.tag() + "_" + h.key
		}
		if typ := w.alternative(option, named, depth); option.kind != null && !slices.Contains(types, typ) {
			types = append(types, typ)
		}
	}
	if len(types) == 0 {
		return ""
	}
	return "one of " + strings.Join(types, " | ")
}

func (w *writer) alternative(option shape, h hint, depth int) string {
	typ := w.typeOf(option, h)
	if option.kind == dynamic && option.flat()["type"] == "object" {
		typ = "Map<String, " + typ + ">"
	}
	return strings.TrimSpace(strings.TrimSuffix(typ, "?") + " " + w.notes(option, h, depth+1))
}

// tag returns a word that tells a record from the others of its union, or "".
func (s shape) tag() string {
	if s.kind != record {
		return ""
	}
	for _, f := range s.fields {
		if len(f.shape.values) == 1 {
			return f.shape.values[0]
		}
	}
	if s.fields[0].required || len(s.fields) == 1 {
		return s.fields[0].key
	}
	return ""
}
