package jsonvalue

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytesvalue"
	"github.com/autolang/autolang/internal/decimalvalue"
	"github.com/autolang/autolang/internal/timevalue"
	"github.com/autolang/autolang/internal/value"
)

type decoder struct {
	run   *builtin.Run
	root  *JSON
	steps []value.Value // the keys and indexes from root to here
	// isCast lets null through for Any, as Kotlin's unchecked cast to Map<String, Any> does.
	isCast bool
}

// Decode returns a copy of j as type t, or throws with the path of what does not fit. Unknown keys
// are ignored. A missing one takes its parameter's default, or else null if that is allowed.
func (j *JSON) Decode(r *builtin.Run, t *value.Type) value.Value {
	if isAlready(j.kind(), t) {
		return j.Tree(r)
	}
	if array, isText := j.asText(value.List); isText && isListOfJSON(t) {
		return j.elements(r, array)
	}
	d := decoder{run: r, root: j}
	return d.value(j.part(r), t)
}

// isAlready reports whether a scalar of some kind decodes to itself.
func isAlready(kind value.Kind, t *value.Type) bool {
	if kind == value.Null {
		return t.Nullable
	}
	return (kind == value.Bool || kind == value.Int || kind == value.String) && t.Class != nil && t.Class.Kinds == 1<<kind
}

func isListOfJSON(t *value.Type) bool {
	item := typeArgument(t, 0)
	return t.Class != nil && t.Class.Kinds == 1<<value.List && !item.Nullable && item.Class != nil && item.Class.Standard && item.Class.Name == "Json"
}

// Cast is Decode for is, as and as?. With orNull, it returns null for the wrong kind of JSON, which is
// cheaper than throwing. It still throws for a part that does not fit.
func (j *JSON) Cast(r *builtin.Run, t *value.Type, orNull bool) value.Value {
	d := decoder{run: r, root: j, isCast: true}
	if !orNull {
		return d.value(j.part(r), t)
	}
	if v := d.attempt(j.part(r), t); v.IsSet() {
		return v
	}
	return value.NullValue()
}

func (d *decoder) path() path {
	here := at(value.NullValue(), d.root.path)
	for _, step := range d.steps {
		here = at(value.NullValue(), here.pathTo(d.run, step))
	}
	return here.path
}

func (d *decoder) fail(format string, args ...any) value.Value {
	return d.run.Throw(Exception, "$%s: %s", d.path().text(d.run), fmt.Sprintf(format, args...))
}

// child decodes the value under a key or index, with that step on the path for messages.
func (d *decoder) child(step value.Value, p part, t *value.Type) value.Value {
	d.run.Descend()
	d.steps = append(d.steps, step)
	v := d.value(p, t)
	d.steps = d.steps[:len(d.steps)-1]
	d.run.Ascend()
	return v
}

func (d *decoder) value(p part, t *value.Type) value.Value {
	if v := d.attempt(p, t); v.IsSet() {
		return v
	}
	found := p.at(d.run, path{})
	if len(d.steps) == 0 {
		found = *d.root
	}
	return d.fail("expected %s, found %s", t, found.describe(d.run))
}

// attempt returns Unset for the wrong kind of JSON, as do the functions after it.
func (d *decoder) attempt(p part, t *value.Type) value.Value {
	d.run.Work(6)
	switch c := t.Class; {
	case p.kind() == value.Null && (t.Nullable || t.Param > 0 || d.isCast && c == nil):
		return p.tree
	case c == nil || c == d.run.Class("Any"):
		return d.untyped(p)
	case c.Shape == value.Enum:
		return d.enumEntry(p.tree, c)
	case c.External || c.Kinds != 0:
		return d.standard(p, t)
	case c.Internal:
		return d.fail("JSON cannot be decoded as %s, which is abstract, local or an object", t)
	case p.kind() == value.Map:
		return d.object(p, t)
	}
	return value.Value{}
}

// untyped decodes to Any.
func (d *decoder) untyped(p part) value.Value {
	switch p.kind() {
	case value.Null:
		return value.Value{}
	case value.Native:
		return d.double(p.tree)
	case value.List:
		return d.list(p, &value.Type{})
	case value.Map:
		return d.table(p, &value.Type{})
	}
	return p.tree
}

func typeArgument(t *value.Type, i int) *value.Type {
	if i < len(t.Args) {
		return t.Args[i]
	}
	return &value.Type{Nullable: true}
}

// standard decodes to a class of the standard library.
func (d *decoder) standard(p part, t *value.Type) value.Value {
	switch t.Class.Name {
	case "Json":
		return wrap(d.run, p.at(d.run, d.path()))
	case "Int", "Long":
		return d.integer(p.tree)
	case "Double":
		return d.double(p.tree)
	case "BigDecimal", "BigInteger":
		return d.big(p.tree, t.Class.Name == "BigInteger")
	case "Set", "MutableSet":
		return d.set(p, t)
	case "Map", "MutableMap":
		return d.table(p, t)
	case "List", "MutableList", "Array", "ArrayDeque", "Collection", "MutableCollection", "Iterable":
		return d.list(p, t)
	case "Boolean", "String", "Number", "Comparable":
		if p.kind() == value.List || p.kind() == value.Map {
			break
		}
		if v := d.untyped(p); v.IsSet() && t.Has(v) {
			return v
		}
	default:
		if p.kind() == value.String {
			return d.fromText(p.tree, t.Class.Name)
		}
	}
	return value.Value{}
}

// fromText decodes a class whose JSON form is a string.
func (d *decoder) fromText(text value.Value, class string) value.Value {
	d.run.Pay(builtin.Cost{Ops: 100, Bytes: int64(96 + 2*len(text.Str()))})
	if format, ok := timevalue.ISOFormatter(timevalue.Kind(class)); ok {
		moment, problem := format.Parse(d.run, timevalue.Kind(class), text.Str())
		if problem != "" {
			d.fail("%s", problem)
		}
		return value.OfNative(moment)
	}
	switch class {
	case "Char":
		if text.Length() == 1 {
			return value.OfChar(d.run.Text.CharAt(text, 0))
		}
	case "Duration":
		if duration, ok := timevalue.ParseDuration(text.Str()); ok {
			return value.OfNative(duration)
		}
	case "Bytes":
		if data, err := base64.StdEncoding.DecodeString(text.Str()); err == nil {
			return value.OfNative(&bytesvalue.Bytes{Data: data})
		}
	}
	return d.fail("expected %s, found %.60q", class, text.Str())
}

func (d *decoder) double(tree value.Value) value.Value {
	switch tree.Kind() {
	case value.Int:
		return value.OfRounded(tree.Int())
	case value.Native:
		text := value.As[numeral](tree)
		if f := text.float(d.run); !math.IsInf(f, 0) {
			return value.OfFloat(f)
		}
		d.fail("%.60s is too large for a Double", text)
	}
	return value.Value{}
}

// integer takes 3.0 and 1e3 too, but never rounds.
func (d *decoder) integer(tree value.Value) value.Value {
	if tree.IsInt() {
		return tree
	}
	if tree.Kind() != value.Native {
		return value.Value{}
	}
	whole := value.As[*decimalvalue.Number](d.big(tree, true)).Unscaled()
	if !whole.IsInt64() {
		d.fail("%.60s needs over 64 bits", value.As[numeral](tree))
	}
	return value.OfInt(whole.Int64())
}

// big takes a number or a string, as money is often sent in one.
func (d *decoder) big(tree value.Value, integer bool) value.Value {
	var text string
	switch tree.Kind() {
	case value.Native:
		text = string(value.As[numeral](tree))
	case value.Int, value.String:
		text = builtin.ToString(d.run, tree).Str()
	default:
		return value.Value{}
	}
	n, _ := decimalvalue.Parse(d.run, text)
	if n == nil {
		return d.fail("expected a number, found %.60q", text)
	}
	if integer {
		n = n.Strip(d.run, 0)
		if n.Scale() > 0 {
			d.fail("expected an integer, found %.60s", text)
		}
		n = decimalvalue.NewInteger(d.run, n.Rescale(d.run, 0, decimalvalue.Down).Unscaled())
	}
	return value.OfNative(n)
}

func (d *decoder) list(p part, t *value.Type) value.Value {
	if p.kind() != value.List {
		return value.Value{}
	}
	list, element := builtin.NewList(d.run, p.len()), typeArgument(t, 0)
	for item := range p.items(d.run) {
		builtin.AddItem(d.run, list, d.child(value.OfInt(len(list.Items)), item, element))
	}
	return value.OfList(list)
}

func (d *decoder) set(p part, t *value.Type) value.Value {
	list := d.list(p, t)
	if !list.IsSet() {
		return list
	}
	set := builtin.NewTable(d.run, 0)
	for _, item := range list.List().Items {
		builtin.Put(d.run, set, item, value.UnitValue())
	}
	return value.OfSet(set)
}

func (d *decoder) table(p part, t *value.Type) value.Value {
	if p.kind() != value.Map {
		return value.Value{}
	}
	to := builtin.NewTable(d.run, p.len())
	for key, item := range p.members(d.run) {
		builtin.Put(d.run, to, d.key(key, typeArgument(t, 0)), d.child(key, item, typeArgument(t, 1)))
	}
	return value.OfMap(to)
}

func (d *decoder) key(text value.Value, t *value.Type) value.Value {
	if t.Class != nil && t.Class.Kinds == 1<<value.Int {
		d.run.Work(5 + len(text.Str())>>2)
		if n, err := strconv.ParseInt(text.Str(), 10, 64); err == nil {
			return value.OfInt(n)
		}
	}
	return d.child(text, part{tree: text}, t)
}

func (d *decoder) enumEntry(tree value.Value, enum *value.Class) value.Value {
	if tree.Kind() != value.String {
		return value.Value{}
	}
	entries := d.run.Call(enum.Entries)
	for _, entry := range entries.List().Items {
		d.run.Work(2)
		if builtin.Equal(d.run, entry.Field(value.EnumName), tree) {
			return entry
		}
	}
	return d.fail("%s has no entry %.60q", enum.Name, tree.Str())
}

func (d *decoder) object(p part, t *value.Type) value.Value {
	d.run.Work(4 * len(t.Class.Params))
	args := make([]value.Value, len(t.Class.Params))
	for i, param := range t.Class.Params {
		name, want := value.OfString(param.Name), param.Type.In(t)
		switch member, has := p.member(d.run, name); {
		case has:
			args[i] = d.child(name, member, want)
		case param.Optional:
		case want.Nullable:
			args[i] = value.NullValue()
		default:
			d.steps = append(d.steps, name)
			d.fail("missing, but %s needs it; found %s", t, describeObject(d.run, p))
		}
	}
	object := d.run.Construct(t.Class, args...)
	if t.Class.Init.IsSet() {
		d.run.Keep(object)
	}
	return object
}
