package convert

import (
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytesvalue"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/jsonvalue"
	"github.com/autolang/autolang/internal/timevalue"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/internal/wire"
)

// AppendRecorded writes, as JSON that loses nothing, a value that was read while r was Recording.
//
// An object is the array of its constructor's arguments, in which {} is one that was left out. An enum's
// entry is its name. What JSON has no form for is an object whose one key is the type.
func AppendRecorded(r *builtin.Run, b []byte, v value.Value) []byte {
	if v.IsLeftOut() {
		return r.Text.Append(b, `{"Nil":0}`)
	}
	switch v.Kind() {
	case value.Unset:
		return r.Text.Append(b, "{}")
	case value.Float:
		return r.Text.Append(b, recordedFloat(v.Float()))
	case value.Char:
		return r.Text.Append(b, fmt.Sprintf(`{"Char":%d}`, v.Char()))
	case value.List:
		return appendRecordedList(r, b, builtin.List(r, v).Items)
	case value.Map:
		var flat []value.Value
		for key, item := range v.Table().All {
			flat = append(flat, key, item)
		}
		return r.Text.Append(appendRecordedList(r, r.Text.Append(b, `{"Map":`), flat), "}")
	case value.Object:
		args := make([]value.Value, len(v.Class().Params))
		for i, param := range v.Class().Params {
			args[i] = v.Field(param.Slot)
		}
		return appendRecordedList(r, b, args)
	case value.Native:
		return r.Text.Append(b, recordedNative(r, v))
	}
	text := jsonvalue.Encode(r, v, 0).Str()
	r.Release(len(text))
	return r.Text.Append(b, text)
}

func appendRecordedList(r *builtin.Run, b []byte, items []value.Value) []byte {
	b = r.Text.Append(b, "[")
	for i, item := range items {
		if i > 0 {
			b = r.Text.Append(b, ",")
		}
		b = AppendRecorded(r, b, item)
	}
	return r.Text.Append(b, "]")
}

func recordedFloat(f float64) string {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return fmt.Sprintf(`{"Double":%d}`, int64(math.Float64bits(f)))
	}
	text := strconv.FormatFloat(f, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

func recordedNative(r *builtin.Run, v value.Value) string {
	switch data := v.Native().(type) {
	case *jsonvalue.JSON:
		return `{"Json":` + jsonvalue.Encode(r, v, 0).Str() + "}"
	case *bytesvalue.Bytes:
		return `{"Bytes":` + jsonvalue.Encode(r, v, 0).Str() + "}"
	case *decimalvalue.Number:
		return fmt.Sprintf(`{"%s":"%s"}`, data.TypeName(), data.Text(r))
	case timevalue.Duration:
		return fmt.Sprintf(`{"Duration":[%d,%d]}`, data.Seconds, data.Nanos)
	case timevalue.Moment:
		return fmt.Sprintf(`{"%s":[%d,%d,%d]}`, data.Kind, data.Wall.Unix(), data.Wall.Nanosecond(), data.Zone.Offset)
	}
	r.Throw(builtin.IllegalState, "a %s cannot be written in a journal", v.TypeName())
	return ""
}

// ReadRecorded pays for and makes the value of type t that [AppendRecorded] wrote. Constructors run now.
func ReadRecorded(r *builtin.Run, text []byte, t *value.Type) (value.Value, *wire.Mismatch) {
	if FormOf(t) == Unit {
		return value.UnitValue(), nil
	}
	root, bad := ScanJSON(r, text)
	if bad != nil {
		return value.Value{}, bad
	}
	return fromRecorded(r, root.Build(r), t)
}

func fromRecorded(r *builtin.Run, tree value.Value, t *value.Type) (v value.Value, bad *wire.Mismatch) {
	r.Work(2)
	v = tree
	switch tree.Kind() {
	case value.Native:
		f, _ := strconv.ParseFloat(jsonvalue.Encode(r, tree, 0).Str(), 64) // the parser has checked it
		v = value.OfFloat(f)
	case value.String:
		if FormOf(t) == Enum {
			v, bad = entryNamed(r, t.Class, tree.Str())
		}
	case value.List:
		v, bad = listFromRecorded(r, tree, t)
	case value.Map:
		if tree.Table().Len() != 1 {
			return v, WrongKind(value.Value{}, t)
		}
		only := tree.Table().Entries[0]
		v, bad = taggedFromRecorded(r, only.Key.Str(), only.Value, t)
	}
	if bad == nil && t.Class != nil && !t.Has(v) {
		bad = WrongKind(v, t)
	}
	return v, bad
}

func listFromRecorded(r *builtin.Run, tree value.Value, t *value.Type) (_ value.Value, bad *wire.Mismatch) {
	items := tree.List().Items
	if FormOf(t) == Object {
		return objectFromRecorded(r, items, t)
	}
	for i := range items {
		if items[i], bad = fromRecorded(r, items[i], argument(t, 0)); bad != nil {
			return tree, bad.At(i)
		}
	}
	if FormOf(t) == Set {
		return setOf(r, items), nil
	}
	return tree, nil
}

func objectFromRecorded(r *builtin.Run, args []value.Value, t *value.Type) (_ value.Value, bad *wire.Mismatch) {
	// The first release stored a tool's answer in this way, without the fields that have been added since.
	for record := t.Class.Record; record != nil && len(args) < len(record.Members) && record.Members[len(args)].IsAdded; {
		args = append(args, value.NullValue())
	}
	if len(args) != len(t.Class.Params) || t.Class.Internal {
		return value.Value{}, wire.Mismatchf("%d values do not make a %s", len(args), t)
	}
	for i, param := range t.Class.Params {
		if param.Optional && args[i].Kind() == value.Map && args[i].Table().Len() == 0 {
			args[i] = value.Value{}
		} else if args[i], bad = fromRecorded(r, args[i], param.Type.In(t)); bad != nil {
			return value.Value{}, bad.In("." + param.Name)
		}
	}
	return r.Construct(t.Class, args...), nil
}

func taggedFromRecorded(r *builtin.Run, tag string, body value.Value, t *value.Type) (value.Value, *wire.Mismatch) {
	switch kind := body.Kind(); {
	case tag == "Json":
		return jsonvalue.Of(r, body), nil
	case tag == "Double" && kind == value.Int:
		return value.OfFloat(math.Float64frombits(uint64(body.Int()))), nil
	case tag == "Char" && kind == value.Int:
		return readChar(r, reflect.ValueOf(body.Int()))
	case tag == "Nil":
		return nilCollection(r, t), nil
	case (tag == "BigDecimal" || tag == "BigInteger") && kind == value.String:
		return parseBigNumber(r, body.Str(), tag == "BigInteger")
	case tag == "Bytes" && kind == value.String:
		if data, err := base64.StdEncoding.DecodeString(body.Str()); err == nil {
			return bytesvalue.Copy(r, data), nil
		}
	case tag == "Map" && kind == value.List && len(body.List().Items)%2 == 0:
		return mapFromRecorded(r, body.List().Items, t)
	case kind == value.List:
		r.Alloc(timeSize)
		if n := body.List().Items; tag == "Duration" && len(n) == 2 {
			return value.OfNative(timevalue.Duration{Seconds: n[0].Int(), Nanos: n[1].Int()}), nil
		} else if len(n) == 3 {
			wall := time.Unix(n[0].Int(), n[1].Int()).UTC()
			return value.OfNative(timevalue.Moment{Kind: timevalue.Kind(tag), Wall: wall, Zone: timevalue.Zone{Offset: n[2].Int()}}), nil
		}
	}
	return value.Value{}, wire.Mismatchf("the journal has no valid %.60s here", tag)
}

func mapFromRecorded(r *builtin.Run, flat []value.Value, t *value.Type) (_ value.Value, bad *wire.Mismatch) {
	pairs, table := slices.Collect(slices.Chunk(flat, 2)), builtin.NewTable(r, len(flat)/2)
	for _, pair := range pairs {
		if pair[0], bad = fromRecorded(r, pair[0], argument(t, 0)); bad != nil {
			return value.Value{}, bad.In("[key]")
		}
	}
	if FormOf(argument(t, 0)) == Enum { // the journal has names, but the order is that of the entries
		slices.SortFunc(pairs, func(a, b []value.Value) int { return compareKeys(a[0], b[0]) })
	}
	for _, pair := range pairs {
		item, bad := fromRecorded(r, pair[1], argument(t, 1))
		if bad != nil {
			return item, bad.In("[" + builtin.ToString(r, pair[0]).Str() + "]")
		}
		builtin.Put(r, table, pair[0], item)
	}
	return value.OfMap(table), nil
}

// HandleIn returns the name of a handle's class that a value of type t can hold, or "".
func HandleIn(t *value.Type, seen map[*value.Class]bool) string {
	if t == nil {
		return ""
	}
	parts := slices.Clone(t.Args)
	switch form := FormOf(t); {
	case form == Handle:
		return t.Class.Name
	case form == Object && !seen[t.Class]:
		seen[t.Class] = true
		for _, field := range slices.Concat(t.Class.Params, t.Class.Fields) {
			parts = append(parts, field.Type)
		}
	}
	for _, part := range parts {
		if name := HandleIn(part, seen); name != "" {
			return name
		}
	}
	return ""
}
