package schema

import (
	"reflect"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/internal/wire"
)

// Bind gives a function of the declaration its body.
func (l *Library) Bind(host *bytecode.Host) {
	t := l.tools[host.Key]
	params := wireTypes{}.record(t.input, host.Params)
	host.Function = &wire.Function{
		Library: host.Library, Name: host.Name, Path: host.Path(), Params: params,
		Prepare: func(m wire.Meter, args []wire.Value) (wire.Call, error) { return t.prepare(m, params, args) },
	}
	host.Function.ReadOnly = true
	for _, key := range l.keys[t.Name] {
		host.Function.ReadOnly = host.Function.ReadOnly && l.tools[key].ReadOnly
		if key != host.Key {
			host.Function.Aliases = append(host.Function.Aliases, strings.TrimSuffix(host.Function.Path, host.Key)+key)
		}
	}
	host.ReadAnswer = func(r *builtin.Run, answer reflect.Value) (value.Value, *wire.Mismatch) {
		return readAnswer(r, t.output, host.Result, answer.Bytes())
	}
}

// wireTypes holds the form of each record that has been met, as one may contain itself.
type wireTypes map[*body]*wire.Type

func (w wireTypes) of(s shape, t *value.Type) *wire.Type {
	switch s.kind {
	case dynamic, null:
		return &wire.Type{Form: wire.AsJSON}
	case number:
		return &wire.Type{Form: wire.AsNumber}
	case list:
		return &wire.Type{Form: wire.AsList, Item: w.of(*s.item, t.Args[0])}
	case table:
		return &wire.Type{Form: wire.AsMap, Key: &wire.Type{Form: wire.AsScalar}, Item: w.of(*s.item, t.Args[1])}
	case record:
		return w.record(s.body, t.Class.Params)
	}
	return &wire.Type{Form: wire.AsScalar}
}

func (w wireTypes) record(b *body, declared []value.Field) *wire.Type {
	if w[b] != nil {
		return w[b]
	}
	form := &wire.Type{Form: wire.AsRecord, Fields: make([]wire.Field, len(declared))}
	w[b] = form
	for i, param := range declared {
		field := wire.Field{Name: param.Name, Slot: i, IsRest: i == len(b.fields)}
		if field.IsRest {
			field.Type = w.of(shape{kind: table, item: b.rest}, param.Type)
		} else {
			field.Key, field.Type = b.fields[i].key, w.of(b.fields[i].shape, param.Type)
		}
		form.Fields[i] = field
	}
	return form
}
