package door

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytesvalue"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/jsonvalue"
	"github.com/autolang/autolang/internal/timevalue"
	"github.com/autolang/autolang/internal/value"
)

// viewer copies arguments, as the host will get them, into the Go data that policies and audits read.
//
// It runs no script code. It also notices any value for which the real conversion would run some,
// since that code could answer differently, or change an argument that has already been checked.
type viewer struct {
	*builtin.Run
	unstable string // the type of such a value
}

// target is where a value is going.
type target struct {
	declared *value.Type  // nil where anything goes
	goType   reflect.Type // nil if the host gets JSON
	widens   bool         // an integer becomes a Go float
}

func (t target) form() convert.Form {
	if t.declared == nil || t.goType != nil && t.goType.Kind() == reflect.Interface {
		return convert.Dynamic
	}
	return convert.FormOf(t.declared)
}

func targetOf(declared *value.Type, goType reflect.Type) target {
	for goType != nil && goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	return target{declared, goType, goType != nil && declared != nil && convert.FormOf(declared) == convert.Float}
}

// loose is the target of the parts of a value that has no declared shape.
func (t target) loose() target {
	if t.goType == nil || t.form() == convert.Standard {
		return target{}
	}
	return target{goType: reflect.TypeFor[any]()}
}

// element is the target of the items of a list or map, whose type is argument i.
func (t target) element(i int) target {
	if form := t.form(); form != convert.List && form != convert.Set && form != convert.Map {
		return t.loose()
	}
	var declared *value.Type
	if i < len(t.declared.Args) {
		declared = t.declared.Args[i]
	}
	if t.goType == nil {
		return target{declared: declared}
	}
	return targetOf(declared, t.goType.Elem())
}

// scalar returns the view of a value that has no parts.
func (t target) scalar(v value.Value) (_ any, ok bool) {
	switch v.Kind() {
	case value.Unset, value.Null, value.Unit:
		return nil, true
	case value.Bool:
		return v.Bool(), true
	case value.String:
		return v.Str(), true
	case value.Char:
		return string(v.Char()), true
	case value.Int:
		if t.widens {
			return t.float(float64(v.Int())), true
		}
		return v.Int(), true
	case value.Float:
		return t.float(v.Float()), true
	}
	return nil, false
}

func (t target) float(f float64) any {
	if t.goType != nil && t.goType.Kind() == reflect.Float32 {
		f = float64(float32(f))
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return json.RawMessage(strconv.Quote(string(builtin.AppendFloat(nil, f))))
	}
	return f
}

// arguments overwrites the view of an earlier call. Boxing is most of the cost, so it keeps a string that has not changed.
func (w *viewer) arguments(earlier []any, args []value.Value, targets []target) []any {
	seen := slices.Grow(earlier[:0], len(args))[:len(args)]
	for i, arg := range args {
		if text, isText := seen[i].(string); isText && arg.Kind() == value.String && text == arg.Str() {
			w.payForText(text)
		} else {
			seen[i] = w.view(arg, targets[i])
		}
	}
	return seen
}

// payForText pays for a scalar, whose text a constraint may search.
func (w *viewer) payForText(text string) { w.Work(2 + len(text)>>4) }

func (w *viewer) view(v value.Value, t target) any {
	if data, ok := t.scalar(v); ok {
		text, _ := data.(string)
		w.payForText(text)
		return data
	}
	return w.nested(v, t)
}

func (w *viewer) nested(v value.Value, t target) any {
	w.Descend()
	defer w.Ascend()
	switch v.Kind() {
	case value.List, value.Set:
		items, each := builtin.Items(w.Run, v), t.element(0)
		w.Pay(builtin.Slots(len(items) + 2))
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = w.item(item, each)
		}
		return list
	case value.Map:
		return w.table(v.Table(), t.element(1))
	case value.Object:
		return w.object(v, t)
	case value.Native:
		return w.native(v, t)
	}
	if t.form() != convert.Dynamic { // a lambda can stand for a sequence
		w.unstable = v.TypeName()
	}
	return nil
}

// item is view for an element, of which a rule may test or sum any number.
func (w *viewer) item(v value.Value, t target) any {
	const testCost, decimalSumCost, boxSize = 4, 100, 24
	if w.Pay(builtin.Cost{Ops: testCost, Bytes: boxSize}); v.Kind() == value.Float {
		w.Work(decimalSumCost)
	}
	return w.view(v, t)
}

func (w *viewer) newMap(size int) map[string]any {
	const mapSize = 350
	w.Pay(builtin.Bytes(value.EntrySize).Times(int64(size)).Plus(builtin.Bytes(mapSize)))
	return make(map[string]any, size)
}

func (w *viewer) table(table *value.Table, each target) map[string]any {
	entries := w.newMap(table.Len())
	for key, item := range table.All {
		entries[w.text(key)] = w.item(item, each)
	}
	if len(entries) < table.Len() && w.unstable == "" {
		w.unstable = "Map whose keys print alike"
	}
	return entries
}

// text returns v as it prints, if that is certain to need no script code.
func (w *viewer) text(v value.Value) string {
	if !printsByItself(v) {
		w.unstable = v.TypeName()
		return ""
	}
	text := builtin.ToString(w.Run, v).Str()
	w.Alloc(len(text))
	return text
}

func printsByItself(v value.Value) bool {
	switch v.Kind() {
	case value.List, value.Set, value.Map, value.Func:
		return false
	case value.Native:
		_, holds := v.Native().(value.Holder)
		return !holds
	case value.Object:
		class := v.Class()
		return class.Shape == value.Range || class.Shape == value.Throwable && class.Standard || class.Shape == value.Enum && !class.ToString.IsSet()
	}
	return true
}

func (w *viewer) object(v value.Value, t target) any {
	class, form := v.Class(), t.form()
	encoded := form == convert.Dynamic && t.goType == nil // by jsonvalue.Encode, and not convert.Export
	switch {
	case class.Shape == value.Enum:
		return w.text(v.Field(value.EnumName))
	case (form == convert.List || encoded) && class.Shape == value.Range:
		return w.view(value.OfList(&value.ListData{Items: builtin.Items(w.Run, v)}), t)
	case form == convert.Object && t.declared.Has(v):
		return w.declaredFields(v, t)
	case form != convert.Dynamic, encoded && w.Class("Iterable").Has(v):
		w.unstable = class.Name
		return nil
	case !encoded && (class.Shape == value.Range || class.Shape == value.Throwable):
		return w.text(v)
	}
	fields := w.newMap(len(class.Fields))
	for i, field := range class.Fields {
		if !field.Hidden {
			fields[field.Name] = w.item(v.Field(i), t.loose())
		}
	}
	return fields
}

// declaredFields leaves out what a subclass adds, and what the host's struct has no place for.
func (w *viewer) declaredFields(v value.Value, t target) map[string]any {
	fields := w.newMap(len(t.declared.Class.Fields))
	for slot, field := range t.declared.Class.Fields {
		if to, crosses := t.property(field); crosses {
			fields[field.Name] = w.item(v.Field(slot), to)
		}
	}
	return fields
}

func (t target) property(field value.Field) (_ target, crosses bool) {
	if field.Hidden || field.Type == nil {
		return target{}, false
	}
	if t.goType == nil {
		return target{declared: field.Type.In(t.declared)}, true
	}
	goType := convert.PropertyTarget(t.goType, field.Name)
	return targetOf(field.Type.In(t.declared), goType), goType != nil
}

func (w *viewer) native(v value.Value, t target) any {
	asJSON := t.goType == nil
	switch data := v.Native().(type) {
	case *jsonvalue.JSON:
		return w.view(data.Tree(), t.loose())
	case *bytesvalue.Bytes:
		if t.form() == convert.Standard {
			w.Alloc(len(data.Data))
			return bytes.Clone(data.Data)
		}
	case timevalue.Duration:
		data.Kotlin = data.Kotlin && !asJSON
		return w.text(value.OfNative(data))
	case *decimalvalue.Number:
		if asJSON {
			return w.number(w.text(v))
		}
	}
	if v.TypeName() == "Double" { // in a Json, as it was written
		if asJSON {
			return w.number(jsonvalue.Encode(w.Run, v, 0).Str())
		}
		f, _ := strconv.ParseFloat(jsonvalue.Encode(w.Run, v, 0).Str(), 64) // too large is infinite, which is handled
		return t.float(f)
	}
	return w.text(v)
}

// number returns a JSON number as one that can be compared only if every decoder will agree on its value.
func (w *viewer) number(text string) any {
	const parseCost, longest = 50, 40
	if w.Work(parseCost + len(text)); len(text) > longest {
		return json.RawMessage(text)
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && digitsOf(text) == digitsOf(strconv.FormatFloat(f, 'e', -1, 64)) {
		return f
	}
	return json.RawMessage(text)
}

func digitsOf(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}

// has reports whether a value that goes to t can have anything at the given steps.
func (t target) has(steps []string) bool {
	if len(steps) == 0 || t.declared == nil {
		return true
	}
	switch step := steps[0]; convert.FormOf(t.declared) {
	case convert.Dynamic:
		return true
	case convert.Standard:
		return t.declared.Class.Name == "Json"
	case convert.List, convert.Set:
		_, err := strconv.ParseUint(step, 10, 31)
		return (step == "*" || err == nil) && t.element(0).has(steps[1:])
	case convert.Map:
		return t.element(1).has(steps[1:])
	case convert.Object:
		if t.form() == convert.Dynamic {
			t.goType = nil
		}
		for _, field := range t.declared.Class.Fields {
			if to, crosses := t.property(field); crosses && (step == field.Name || step == "*") && to.has(steps[1:]) {
				return true
			}
		}
	}
	return false
}
