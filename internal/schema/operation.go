package schema

import (
	"context"
	"encoding/json"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/wire"
)

// Operation is a [Tool] whose schemas are part of a [Shared] document, and that can refuse its arguments before it is called.
type Operation struct {
	Name, Description string
	// Input and Output are decoded schemas. Input lists at most [MaxParams] properties.
	Input, Output any
	Answer        Answer
	ReadOnly      bool
	// Request gets the arguments as one object, and charges m for what it makes of them.
	Request func(m wire.Meter, arguments json.RawMessage) (Send, *wire.Mismatch)
}

// MaxParams is the most parameters that a function can have.
const MaxParams = maxFields

// Send makes a call whose arguments are ready.
type Send = func(context.Context) (json.RawMessage, error)

// Answer says how the JSON that an operation returns becomes a script's value.
type Answer uint8

// The kinds of Answer.
const (
	TypedAnswer Answer = iota // by the Output schema
	NoAnswer                  // Unit
	BytesAnswer               // Bytes, from a string of Base64
)

// Define returns a library with the operations as the functions of one object. It names every class now, since a
// name must not depend on what scripts have used, and compiles none. It keeps nothing of the document's text or tree.
func (d *Shared) Define(name, doc string, operations []Operation) (build.Definition, error) {
	object := declare.Namespace(name)
	names := make([]string, len(operations))
	for i, o := range operations {
		names[i] = o.Name
	}
	l := &Library{tools: map[string]*tool{}, keys: map[string][]string{}}
	w := &writer{byFields: map[string]*class{}, shared: d}
	w.scope.Claim(object)
	w.startExtending() // no release has declared these, so every class is a new one
	for i, key := range declare.Functions(names) {
		w.scope.Reserve(key) // a function is compiled at the top level, beside the classes that it uses
		t := d.read(operations[i], key)
		l.tools[key], l.keys[t.Name], w.tools = t, append(l.keys[t.Name], key), append(w.tools, t)
	}
	if err := d.Err(); err != nil {
		return build.Definition{}, err
	}
	for _, t := range w.tools { // first, so that a component that differs by direction has its plain name in answers
		w.declareResult(t)
		switch t.answer {
		case NoAnswer:
			t.result = ""
		case BytesAnswer:
			t.result = "Bytes"
		}
	}
	for _, t := range w.tools {
		w.declareParams(t)
	}
	w.extend()
	if err := d.Err(); err != nil {
		return build.Definition{}, err
	}
	l.classes = w.classes
	l.forgetSchemas()
	return l.define(name, object, doc, w.tools), nil
}

func (d *Shared) read(o Operation, key string) *tool {
	t := &tool{Tool: Tool{Name: o.Name, Description: o.Description, ReadOnly: o.ReadOnly}, key: key, answer: o.Answer, request: o.Request}
	d.startSchema()
	t.input = paramsOf(d.requests.shapeOf(o.Input, 0), as[node](o.Input))
	t.output = d.responses.shapeOf(o.Output, 0)
	return t
}

// forgetSchemas lets the decoded document be collected. Only declaring reads it.
func (l *Library) forgetSchemas() {
	forget := func(c *class) {
		for _, b := range c.bodies {
			b.origin = source{}
			b.rest.forgetSchema()
			for i := range b.fields {
				b.fields[i].doc = ""
				b.fields[i].shape.forgetSchema()
			}
		}
		for i := range c.added {
			c.added[i].shape.forgetSchema()
		}
	}
	for _, c := range l.classes {
		forget(c)
	}
	for _, t := range l.tools {
		forget(t.input.class)
		t.output.forgetSchema()
	}
}

func (s *shape) forgetSchema() {
	for ; s != nil; s = s.item {
		s.source = source{}
	}
}
