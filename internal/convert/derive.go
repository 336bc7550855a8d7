package convert

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/wire"
)

// Deriver finds the script's types for Go's, and declares the classes that they need.
type Deriver struct {
	// Doc, if set, returns the doc of a Go type by its name.
	Doc func(goName string) string

	scope   declare.Scope
	names   map[reflect.Type]string
	inside  []reflect.Type // the types being followed since the last struct
	classes strings.Builder
}

// Classes returns the declarations of the classes that have been named.
func (d *Deriver) Classes() string { return d.classes.String() }

// Reserve keeps a name from being given to a class.
func (d *Deriver) Reserve(name string) { d.scope.Claim(name) }

// Name gives t a class of its own, which the caller declares.
func (d *Deriver) Name(t reflect.Type, hint string) string {
	if d.names == nil {
		d.names = map[reflect.Type]string{}
	}
	d.names[t] = d.scope.ClaimClass(cmp.Or(bareName(t), hint))
	return d.names[t]
}

// bareName returns the name of t without packages, so that Page[shop.Order] is Page_Order.
func bareName(t reflect.Type) string {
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
	if name := cmp.Or(d.names[t], ScalarName(t)); name != "" {
		return name, nil
	}
	if slices.Contains(d.inside, t) {
		return "", wire.Mismatchf("Go's %s cannot cross, as it contains itself with no struct between", t)
	}
	outer := d.inside
	defer func() { d.inside = outer }()
	d.inside = append(slices.Clip(outer), t)
	switch t.Kind() {
	case reflect.Pointer:
		target, bad := d.TypeOf(t.Elem(), hint)
		return declare.Nullable(target), bad
	case reflect.Slice, reflect.Array:
		item, bad := d.TypeOf(t.Elem(), declare.Singular(hint))
		return "List<" + item + ">", bad.In("[]")
	case reflect.Map:
		if !IsKey(t.Key()) {
			return "", wire.Mismatchf("Go's %s cannot cross, as its keys are not strings, integers or text marshalers", t)
		}
		item, bad := d.TypeOf(t.Elem(), hint)
		return "Map<" + ScalarName(t.Key()) + ", " + item + ">", bad.In("[]")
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

func (d *Deriver) class(t reflect.Type, hint string) (string, *wire.Mismatch) {
	fields := Fields(t)
	if len(fields) == 0 && t.NumField() > 0 {
		return "", wire.Mismatchf("Go's %s has no field that can cross; bindings.Handle can make it a handle", t)
	}
	name, params := d.Name(t, hint), make([]declare.Param, len(fields))
	for i, f := range fields {
		typ, bad := d.TypeOf(f.Type, name+"_"+f.Property)
		if bad != nil {
			return "", bad.In("." + f.StructField.Name)
		}
		params[i] = declare.Param{Name: f.Property, Type: typ, Default: defaultOf(f, typ), Doc: f.Tag.Get("doc")}
	}
	doc := ""
	if d.Doc != nil {
		doc = d.Doc(t.Name())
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
