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
	arguments := bytes.TrimSpace(encoded.Bytes())
	send := func(ctx context.Context) (json.RawMessage, error) { return t.Call(ctx, arguments) }
	if t.request != nil {
		if send, bad = t.request(m, arguments); bad != nil {
			return nil, bad
		}
	}
	return func(ctx context.Context) (reflect.Value, error) {
		answer, err := send(ctx)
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
	object, declared := map[string]any{}, record.Type.Fields
	fields, rest := b.members()
	if rest >= 0 {
		if object, bad = jsonRest(m, *b.rest, record.Fields[rest]); bad != nil {
			return nil, bad.In("." + declared[rest].Name)
		}
	}
	for i, f := range fields {
		m.Charge(0, int64(len(f.key))+entrySize)
		inRest, twice := object[f.key]
		switch {
		case i == rest:
			continue
		case twice && !declared[i].IsAdded:
			return nil, wire.Mismatchf("%q has a parameter of its own", f.key).In("." + declared[rest].Name)
		case !f.sends(record.Fields[i]):
			continue
		}
		if object[f.key], bad = jsonValue(m, f.shape, record.Fields[i]); bad != nil {
			return nil, bad.In("." + declared[i].Name)
		}
		if twice && !isSameJSON(inRest, object[f.key]) { // an answer has it in both
			return nil, wire.Mismatchf("%q is also given as %s, with another value", f.key, declared[i].Name).In("." + declared[rest].Name)
		}
	}
	return object, nil
}

func (f field) sends(v wire.Value) bool {
	switch v.(type) {
	case wire.Omitted:
		return false
	case wire.WrittenNull:
		return f.required || f.shape.nullable
	case nil: // only a parameter that defaults to absence can tell null from being left out
		return f.required || f.tellsNull
	}
	return !f.isLocal
}

func jsonRest(m wire.Meter, item shape, rest wire.Value) (map[string]any, *wire.Mismatch) {
	text, isFlawed := rest.(wire.JSON)
	if !isFlawed {
		entries, _ := rest.(wire.Map)
		return jsonTable(m, item, entries)
	}
	m.Charge(int64(len(text)), entrySize*int64(len(text))/4)
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte(text), &members) // it is the rest of an object that was parsed
	object := make(map[string]any, len(members))
	for key, member := range members {
		object[key] = member
	}
	return object, nil
}

func isSameJSON(a, b any) bool {
	decoded := func(data any) (plain any) {
		text, _ := json.Marshal(data) // a failure is reported when the whole is encoded
		_ = json.Unmarshal(text, &plain)
		return plain
	}
	return reflect.DeepEqual(decoded(a), decoded(b))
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
		m.Charge(int64(len(v)>>3), wire.EncodedSize(string(v)))
		return v, s.admit(m, string(v))
	case wire.List:
		return jsonArray(m, *s.item, v)
	case wire.Map:
		return jsonTable(m, *s.item, v)
	case wire.Record:
		return jsonObject(m, s.body, v)
	case wire.Omitted, wire.WrittenNull:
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
		m.Charge(int64(len(e.Name)>>3), wire.EncodedSize(e.Name))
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
