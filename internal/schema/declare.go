package schema

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/declare"
)

// Tool is a function that takes and returns JSON.
type Tool struct {
	Name, Description         string
	InputSchema, OutputSchema json.RawMessage
	Call                      func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error)
	ReadOnly                  bool
}

// Library is the declaration of some tools.
type Library struct {
	Text  string
	tools map[string]*tool    // by the key of the native
	keys  map[string][]string // of each tool, by its own name. One that is listed twice has two.
}

// ToolNames returns the name of each native's tool.
func (l *Library) ToolNames() map[string]string {
	names := make(map[string]string, len(l.tools))
	for key, t := range l.tools {
		names[key] = t.Name
	}
	return names
}

// Declare returns tools as the functions of one object.
func Declare(object, doc string, tools []Tool) *Library {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	l := &Library{tools: map[string]*tool{}, keys: map[string][]string{}}
	w := &writer{seen: map[*body]*class{}, byFields: map[string]string{}}
	w.scope.Claim(object)
	var members strings.Builder
	for i, name := range declare.Functions(names) {
		t := &tool{Tool: tools[i], input: inputOf(tools[i].InputSchema)}
		t.output, _ = read(tools[i].OutputSchema)
		l.keys[t.Name] = append(l.keys[t.Name], name)
		l.tools[name], w.unknown = t, "Any?"
		params := w.params(t.input, name, true)
		w.unknown = "Json"
		members.WriteString(declare.Native(name, name, tools[i].Description, params, w.typeOf(t.output, hint{"", name + "_result"})))
	}
	l.Text = w.classes.String() + declare.Object(object, doc, members.String())
	return l
}

// inputOf returns a tool's parameters. If the schema does not list them, they are the rest.
func inputOf(schema json.RawMessage) *body {
	s, n := read(schema)
	switch {
	case s.kind == record:
		params := &body{fields: slices.Clone(s.fields), rest: s.rest} // the schema may also be a class inside itself
		for i, f := range params.fields {
			params.fields[i].tellsNull = f.shape.nullable
		}
		return params
	case s.kind == table:
		return &body{rest: s.item}
	case len(schema) == 0, string(schema) == "null", takesNothing(n):
		return new(body)
	}
	return &body{rest: new(shape), restDoc: docOf(n, shape{})}
}

func takesNothing(n node) bool {
	properties, listed := n["properties"].(node)
	others := n["additionalProperties"]
	return len(properties) == 0 && n["patternProperties"] == nil && (others == false || listed && others == nil)
}

type writer struct {
	scope declare.Scope
	// unknown is the type of what is dynamic. A script can pass anything for it, and gets a Json.
	unknown  string
	seen     map[*body]*class
	byFields map[string]string // so that what one tool returns can be given to another
	classes  strings.Builder
}

// hint names a class by its key, and by its owner too if that name is taken.
type hint struct{ owner, key string }

func (w *writer) typeOf(s shape, h hint) (typ string) {
	switch s.kind {
	case dynamic, null:
		return w.unknown
	case boolean:
		typ = "Boolean"
	case integer:
		typ = "Int"
	case number:
		typ = "Double"
	case text:
		typ = "String"
	case list:
		typ = "List<" + w.typeOf(*s.item, hint{h.owner, declare.Singular(h.key)}) + ">"
	case table:
		typ = "Map<String, " + w.typeOf(*s.item, hint{h.owner, declare.Singular(h.key)}) + ">"
	case record:
		typ = w.class(s.body, h)
	}
	if s.nullable {
		return typ + "?"
	}
	return typ
}

func (w *writer) class(b *body, h hint) string {
	c, begun := w.seen[b]
	if !begun {
		c = &class{hint: hint{h.owner, cmp.Or(b.name, h.key)}}
		w.seen[b] = c
		fields := w.params(b, c.key, false)
		signature := b.name + declare.Params(fields, "")
		if twin := w.byFields[signature]; twin != "" && c.name == "" {
			c.name = twin
			return twin
		}
		w.byFields[signature] = w.name(c)
		w.classes.WriteString(declare.Class(c.name, "", fields))
	}
	return w.name(c)
}

// class gets its name as late as it can, since it may turn out to be the twin of another.
type class struct {
	hint
	name string
}

func (w *writer) name(c *class) string {
	if c.name == "" {
		c.name = w.scope.ClaimClass(c.key, c.owner+"_"+c.key)
	}
	return c.name
}

// params returns one parameter for each field, and a last one for the rest.
func (w *writer) params(b *body, owner string, ofFunction bool) []declare.Param {
	var keys []string
	var params []declare.Param
	for _, f := range b.fields {
		p := declare.Param{Type: w.typeOf(f.shape, hint{owner, f.key}), Doc: f.doc}
		if !f.required {
			p.Type, p.Default = declare.Nullable(p.Type), "null"
			if f.tellsNull {
				p.Default = declare.Absent
			}
		}
		keys, params = append(keys, f.key), append(params, p)
	}
	if b.rest != nil {
		rest := declare.Param{Type: "Map<String, " + w.typeOf(*b.rest, hint{owner, "extra"}) + ">", Default: "emptyMap()", Doc: b.restDoc}
		keys, params = append(keys, "extra"), append(params, rest)
		if ofFunction && len(b.fields) == 0 {
			keys[0] = "arguments"
		}
	}
	for i, name := range declare.Identifiers(keys) {
		params[i].Name = name
	}
	return params
}
