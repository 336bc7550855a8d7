package convert

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/goclass"
	"github.com/autolang/autolang/internal/wire"
	"github.com/autolang/autolang/types"
)

// Deriver finds the script's types for Go's, and declares the classes that they need.
type Deriver struct {
	// Doc and FieldDoc, if set, return the doc of a Go type, and of a field that a struct declares.
	Doc      func(t reflect.Type) string
	FieldDoc func(of reflect.Type, name string) string
	// Mapping, if set, has the host's conversions.
	Mapping *Mapping

	scope   declare.Scope
	byName  map[string]*goclass.Class // that of a handle has no Go type
	names   map[reflect.Type]string
	inside  []reflect.Type // the types being followed since the last struct
	classes strings.Builder
}

// Classes returns the declarations of the classes that have been named.
func (d *Deriver) Classes() string { return d.classes.String() }

// Shared returns those of the classes that other libraries can have too, which is all that hold no handle.
func (d *Deriver) Shared() (shared []types.Deferred) {
	for _, name := range slices.Sorted(maps.Keys(d.byName)) {
		if class := d.byName[name]; !holdsHandle(class, map[*goclass.Class]bool{}) {
			shared = append(shared, class.Deferred())
		}
	}
	return shared
}

func holdsHandle(class *goclass.Class, seen map[*goclass.Class]bool) bool {
	seen[class] = true
	return class.GoType == nil || slices.ContainsFunc(class.Fields, func(f goclass.Field) bool {
		return f.Class != nil && !seen[f.Class] && holdsHandle(f.Class, seen)
	})
}

// field returns a property with the class that its type ends in, if it has one.
func (d *Deriver) field(p declare.Param) goclass.Field {
	end := len(strings.TrimRight(p.Type, "?>"))
	start := strings.LastIndexAny(p.Type[:end], "< ") + 1
	class := d.byName[p.Type[start:end]]
	if class != nil {
		p.Type = p.Type[:start] + goclass.Placeholder + p.Type[end:]
	}
	return goclass.Field{Param: p, Class: class}
}

// Reserve keeps a name from being given to a class.
func (d *Deriver) Reserve(name string) { d.scope.Claim(name) }

// Name gives t a class of its own, which the caller declares.
func (d *Deriver) Name(t reflect.Type, hint string) string {
	if d.names == nil {
		d.names, d.byName = map[reflect.Type]string{}, map[string]*goclass.Class{}
	}
	name := d.scope.ClaimClass(cmp.Or(BareName(t), hint))
	d.names[t], d.byName[name] = name, &goclass.Class{Name: name, OwnName: name}
	return name
}

// BareName returns the name of t without packages, so that Page[shop.Order] is Page_Order.
func BareName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	parts := strings.FieldsFunc(t.Name(), func(c rune) bool { return strings.ContainsRune("[],*", c) })
	for i, part := range parts {
		part, _, _ = strings.Cut(part, "·") // the compiler's number for a local type
		parts[i] = part[strings.LastIndexByte(part, '.')+1:]
	}
	return strings.Join(parts, "_")
}

// TypeOf returns the script's type for t. A struct with no name is named after hint.
func (d *Deriver) TypeOf(t reflect.Type, hint string) (string, *wire.Mismatch) {
	adapter := d.Mapping.adapter(t)
	if name := cmp.Or(d.names[t], ScalarName(t)); name != "" && adapter == nil {
		return name, nil
	}
	if slices.Contains(d.inside, t) {
		return "", wire.Mismatchf("Go's %s cannot cross, as it contains itself with no struct between", t)
	}
	outer := d.inside
	defer func() { d.inside = outer }()
	d.inside = append(slices.Clip(outer), t)
	if adapter != nil {
		return d.converted(t, adapter.Proxy, hint)
	}
	switch t.Kind() {
	case reflect.Pointer:
		target, bad := d.TypeOf(t.Elem(), hint)
		return declare.Nullable(target), bad
	case reflect.Slice, reflect.Array:
		item, bad := d.TypeOf(t.Elem(), declare.Singular(hint))
		return "List<" + item + ">", bad.In("[]")
	case reflect.Map:
		if !IsKey(d.Mapping.keyType(t)) {
			return "", wire.Mismatchf("Go's %s cannot cross, as its keys are not strings, integers or text marshalers", t)
		}
		item, bad := d.TypeOf(t.Elem(), hint)
		return "Map<" + ScalarName(d.Mapping.keyType(t)) + ", " + item + ">", bad.In("[]")
	case reflect.Struct:
		d.inside = nil
		return d.class(t, hint)
	case reflect.Interface:
		if t.NumMethod() == 0 {
			return "Json", nil
		}
	}
	return "", wire.Mismatchf("Go's %s cannot cross", t)
}

// converted returns the script's type for t, which the host converts to proxy. A big number is a number there.
func (d *Deriver) converted(t, proxy reflect.Type, hint string) (typ string, bad *wire.Mismatch) {
	switch {
	case BigNumberName(proxy) != "":
		typ = BigNumberName(proxy)
	case proxy.Kind() == reflect.Pointer && BigNumberName(proxy.Elem()) != "":
		typ = BigNumberName(proxy.Elem()) + "?"
	case proxy == t:
		return "", wire.Mismatchf("Go's %s is converted to itself", t)
	default:
		typ, bad = d.TypeOf(proxy, hint)
	}
	if HoldsNull(t) {
		typ = declare.Nullable(typ)
	}
	return typ, bad
}

func (d *Deriver) class(t reflect.Type, hint string) (string, *wire.Mismatch) {
	fields := Fields(t)
	if len(fields) == 0 && t.NumField() > 0 {
		return "", wire.Mismatchf("Go's %s has no field that can cross; bindings.Handle can make it a handle", t)
	}
	name, params := d.Name(t, hint), make([]declare.Param, len(fields))
	class := d.byName[name]
	class.GoType = t
	for i, f := range fields {
		typ, bad := d.TypeOf(f.Type, name+"_"+f.Property)
		if bad != nil {
			return "", bad.In("." + f.StructField.Name)
		}
		params[i] = declare.Param{Name: f.Property, Type: typ, Default: defaultOf(f, typ), Doc: f.Tag.Get("doc")}
		if d.FieldDoc != nil {
			params[i].Doc = cmp.Or(params[i].Doc, d.FieldDoc(f.Owner(t), f.StructField.Name))
		}
		class.Fields = append(class.Fields, d.field(params[i]))
	}
	doc := ""
	if d.Doc != nil {
		doc = d.Doc(t)
	}
	d.classes.WriteString(declare.Class(name, doc, params))
	return name, nil
}

// defaultOf lets a script leave out a field that JSON could leave out.
func defaultOf(f Field, typ string) string {
	switch k := f.Type.Kind(); {
	case strings.HasSuffix(typ, "?"):
		return "null"
	case !f.omitsWhenEmpty():
	case typ == "String" && k == reflect.String:
		return `""`
	case typ == "Int":
		return "0"
	case typ == "Double":
		return "0.0"
	case typ == "Boolean":
		return "false"
	case strings.HasPrefix(typ, "List<") && k == reflect.Slice:
		return "emptyList()"
	case strings.HasPrefix(typ, "Map<"):
		return "emptyMap()"
	}
	return ""
}
