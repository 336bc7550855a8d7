package convert

import (
	"math"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/jsonvalue"
	"github.com/autolang/autolang/internal/value"
)

// Export returns v as JSON-shaped Go data. The copy is paid for as held memory, which bounds
// a value that shares its parts, and nesting is bounded as it is for printing.
func Export(r *builtin.Run, v value.Value) any {
	const boxSize = 24
	r.Alloc(boxSize)
	switch v.Kind() {
	case value.Unset, value.Null, value.Unit, value.Func:
		return nil
	case value.Bool:
		return v.Bool()
	case value.Int:
		return v.Int()
	case value.Float:
		if f := v.Float(); !math.IsNaN(f) && !math.IsInf(f, 0) {
			return f
		}
	case value.List, value.Set, value.Map, value.Object:
		r.Descend()
		defer r.Ascend()
		return exportNested(r, v)
	case value.Native:
		if data, ok := v.Native().(*jsonvalue.JSON); ok {
			return Export(r, data.Decode(r, &anything))
		}
		if data, ok := v.Native().(builtin.Exporter); ok {
			return data.Export(r)
		}
	}
	return exportText(r, v)
}

func exportText(r *builtin.Run, v value.Value) string {
	text := builtin.ToString(r, v).Str()
	r.Alloc(len(text)) // it is shared here, but whoever encodes the result will repeat it
	return text
}

func exportNested(r *builtin.Run, v value.Value) any {
	const mapSize, entrySize = 350, 48
	switch v.Kind() {
	case value.List, value.Set:
		list := []any{}
		builtin.Each(r, v, func(item value.Value) bool {
			list = append(list, Export(r, item))
			return true
		})
		return list
	case value.Map:
		r.Alloc(mapSize + entrySize*v.Table().Len())
		entries := make(map[string]any, v.Table().Len())
		for key, item := range v.Table().All {
			entries[exportText(r, key)] = Export(r, item)
		}
		return entries
	}
	class := v.Class()
	if class.Shape == value.Enum {
		return exportText(r, v.Field(value.EnumName))
	}
	if class.Shape == value.Range || class.Shape == value.Throwable {
		return exportText(r, v)
	}
	r.Alloc(mapSize + entrySize*len(class.Fields))
	fields := make(map[string]any, len(class.Fields))
	for i, field := range class.Fields {
		if !field.Hidden {
			r.Alloc(len(field.Name))
			fields[field.Name] = Export(r, v.Field(i))
		}
	}
	return fields
}
