package schema

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/jsonvalue"
	"github.com/autolang/autolang/internal/value"
)

type tool struct {
	host   *bytecode.Host
	input  *body
	output shape
	call   func(context.Context, json.RawMessage) (json.RawMessage, error)
}

type toolCall struct {
	*tool
	arguments, answer json.RawMessage
}

func (t *tool) Prepare(r *builtin.Run, args []value.Value) bytecode.HostCall {
	const callCost = 50
	r.Work(callCost)
	data, bad := exportFields(r, t.input, args, t.host.Params)
	if bad != nil {
		bad.ThrowArgument(r, t.host.Name)
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(data); err != nil {
		convert.Mismatchf("%v", err).ThrowArgument(r, t.host.Name)
	}
	return &toolCall{tool: t, arguments: bytes.TrimSpace(encoded.Bytes())}
}

func (c *toolCall) Do(ctx context.Context) (err error) {
	c.answer, err = c.call(ctx, c.arguments)
	return err
}

func (c *toolCall) Finish(r *builtin.Run) value.Value {
	answer, bad := readAnswer(r, c.output, c.host.Result, c.answer)
	if bad != nil {
		bad.ThrowAnswer(r, c.host.Name)
	}
	return answer
}

// exportFields returns a JSON object, without what was left out.
func exportFields(r *builtin.Run, b *body, values []value.Value, declared []value.Field) (map[string]any, *convert.Mismatch) {
	const mapSize = 350
	r.Alloc(mapSize)
	object, last := map[string]any{}, len(b.fields)
	if b.rest != nil {
		rest, bad := export(r, shape{kind: table, item: b.rest}, values[last], declared[last].Type)
		if bad != nil {
			return nil, bad.In("." + declared[last].Name)
		}
		object = rest.(map[string]any)
	}
	for i, f := range b.fields {
		r.Alloc(len(f.key) + value.EntrySize)
		if _, twice := object[f.key]; twice {
			return nil, convert.Mismatchf("%q has a parameter of its own", f.key).In("." + declared[last].Name)
		}
		// Only a parameter that defaults to absence can tell null from being left out.
		if v := values[i]; !v.IsSet() || v.IsNull() && !f.required && !f.tellsNull {
			continue
		}
		var bad *convert.Mismatch
		if object[f.key], bad = export(r, f.shape, values[i], declared[i].Type); bad != nil {
			return nil, bad.In("." + declared[i].Name)
		}
	}
	return object, nil
}

func export(r *builtin.Run, s shape, v value.Value, t *value.Type) (any, *convert.Mismatch) {
	const encodeCost = 8
	r.Work(encodeCost)
	switch {
	case s.kind <= null:
		return json.RawMessage(jsonvalue.Encode(r, v, 0).Str()), nil
	case v.IsNull() && s.nullable, s.kind == number && v.IsInt():
	case v.IsNull() || !t.Has(v):
		return nil, convert.WrongKind(v, t)
	case s.kind == number && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return nil, convert.Mismatchf("JSON has no number %v", v.Float())
	case s.kind == text:
		if bad := s.admit(r, v.Str()); bad != nil {
			return nil, bad
		}
	case s.kind >= list:
		r.Descend()
		defer r.Ascend()
		return exportNested(r, s, v, t)
	}
	return convert.Export(r, v), nil
}

func exportNested(r *builtin.Run, s shape, v value.Value, t *value.Type) (_ any, bad *convert.Mismatch) {
	switch s.kind {
	case list:
		r.Pay(builtin.Slots(len(v.List().Items)))
		items := make([]any, len(v.List().Items))
		for i, item := range slices.Clone(v.List().Items) { // a toString that runs on the way could change the list
			if items[i], bad = export(r, *s.item, item, t.Args[0]); bad != nil {
				return nil, bad.At(i)
			}
		}
		return items, nil
	case table:
		r.Pay(builtin.Bytes(value.EntrySize).Times(int64(v.Table().Len())))
		object := make(map[string]any, v.Table().Len())
		for key, item := range v.Table().All {
			r.Alloc(len(key.Str()))
			if object[key.Str()], bad = export(r, *s.item, item, t.Args[1]); bad != nil {
				return nil, bad.In("[" + key.Str() + "]")
			}
		}
		return object, nil
	}
	return exportFields(r, s.body, v.AppendFields(nil), t.Class.Params)
}

// admit checks a string against the values that its schema lists.
func (s shape) admit(r *builtin.Run, text string) *convert.Mismatch {
	const mostShown = 20
	if r.Work(len(s.values)); len(s.values) == 0 || slices.Contains(s.values, text) {
		return nil
	}
	if len(s.values) > mostShown {
		return convert.Mismatchf("%.60q is not among its %d values", text, len(s.values))
	}
	return convert.Mismatchf("%.60q is not one of %q", text, s.values)
}
