package schema

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"reflect"
	"slices"

	"github.com/autolang/autolang/internal/wire"
)

type tool struct {
	Tool
	input  *body
	output shape
}

// prepare checks the arguments against the schema, and encodes them.
func (t *tool) prepare(m wire.Meter, params *wire.Type, args []wire.Value) (wire.Call, error) {
	const callCost = 50
	m.Charge(callCost, 0)
	data, bad := jsonObject(m, t.input, wire.Record{Type: params, Fields: args})
	if bad != nil {
		return nil, bad
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(data); err != nil {
		return nil, wire.Mismatchf("%v", err)
	}
	return func(ctx context.Context) (reflect.Value, error) {
		answer, err := t.Call(ctx, bytes.TrimSpace(encoded.Bytes()))
		return reflect.ValueOf(answer), err
	}, nil
}

// The bytes that Go's untyped data takes.
const (
	boxSize   = 24
	mapSize   = 350
	entrySize = 56
)

// jsonObject returns a record's data for encoding/json, without what was left out.
func jsonObject(m wire.Meter, b *body, record wire.Record) (_ map[string]any, bad *wire.Mismatch) {
	m.Charge(0, mapSize)
	object, declared, last := map[string]any{}, record.Type.Fields, len(b.fields)
	if b.rest != nil {
		rest, _ := record.Fields[last].(wire.Map)
		if object, bad = jsonTable(m, *b.rest, rest); bad != nil {
			return nil, bad.In("." + declared[last].Name)
		}
	}
	for i, f := range b.fields {
		m.Charge(0, int64(len(f.key))+entrySize)
		if _, twice := object[f.key]; twice {
			return nil, wire.Mismatchf("%q has a parameter of its own", f.key).In("." + declared[last].Name)
		}
		v := record.Fields[i]
		// Only a parameter that defaults to absence can tell null from being left out.
		if _, omitted := v.(wire.Omitted); omitted || v == nil && !f.required && !f.tellsNull {
			continue
		}
		if object[f.key], bad = jsonValue(m, f.shape, v); bad != nil {
			return nil, bad.In("." + declared[i].Name)
		}
	}
	return object, nil
}

func jsonValue(m wire.Meter, s shape, v wire.Value) (any, *wire.Mismatch) {
	const encodeCost = 8
	m.Charge(encodeCost, boxSize)
	switch v := v.(type) {
	case wire.JSON:
		return json.RawMessage(v), nil
	case wire.Float:
		if f := float64(v); math.IsNaN(f) || math.IsInf(f, 0) {
			return nil, wire.Mismatchf("JSON has no number %v", f)
		}
	case wire.Text:
		m.Charge(0, int64(len(v)))
		return v, s.admit(m, string(v))
	case wire.List:
		return jsonArray(m, *s.item, v)
	case wire.Map:
		return jsonTable(m, *s.item, v)
	case wire.Record:
		return jsonObject(m, s.body, v)
	case wire.Omitted:
		return nil, nil
	}
	return v, nil
}

func jsonArray(m wire.Meter, item shape, list wire.List) (_ []any, bad *wire.Mismatch) {
	items := make([]any, len(list))
	for i, v := range list {
		if items[i], bad = jsonValue(m, item, v); bad != nil {
			return nil, bad.At(i)
		}
	}
	return items, nil
}

func jsonTable(m wire.Meter, item shape, entries wire.Map) (_ map[string]any, bad *wire.Mismatch) {
	m.Charge(0, entrySize*int64(len(entries)))
	object := make(map[string]any, len(entries))
	for _, e := range entries {
		m.Charge(0, int64(len(e.Name)))
		if object[e.Name], bad = jsonValue(m, item, e.Value); bad != nil {
			return nil, bad.In("[" + e.Name + "]")
		}
	}
	return object, nil
}

// admit checks a string against the values that its schema lists.
func (s shape) admit(m wire.Meter, text string) *wire.Mismatch {
	const mostShown = 20
	m.Charge(int64(len(s.values)), 0)
	switch {
	case len(s.values) == 0 || slices.Contains(s.values, text):
		return nil
	case len(s.values) > mostShown:
		return wire.Mismatchf("%.60q is not among its %d values", text, len(s.values))
	}
	return wire.Mismatchf("%.60q is not one of %q", text, s.values)
}
