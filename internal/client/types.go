package client

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/goclass"
	"github.com/autolang/autolang/internal/native"
	"github.com/autolang/autolang/internal/wire"
)

// scriptType is what a Go type is in a script.
type scriptType struct {
	text  string // in which goclass.Placeholder stands for class
	class *class // or nil
	zero  zero
	doc   string
	// A type that crosses only one way can still be that of a field, which then fails if it is used the other way.
	cannotBeGiven, cannotBeRead bool
}

func (t scriptType) isNullable() bool { return strings.HasSuffix(t.text, "?") }

func (t scriptType) orNull() scriptType {
	t.text, t.zero = declare.Nullable(t.text), zero{source: "null"}
	return t
}

// typeMapper finds the script's types for Go's. Once a library has been defined, only its mapping may be used.
type typeMapper struct {
	options  Options
	services map[reflect.Type]bool
	adapters sync.Map // reflect.Type to *adapter, which may be nil

	mu      sync.Mutex // guards the rest, for the mapping
	known   map[reflect.Type]scriptType
	classes map[reflect.Type]*class
	inside  []reflect.Type  // the types being followed since the last struct
	exposed map[string]bool // the patterns that have exposed a field
}

func newTypeMapper(root *service, options Options) *typeMapper {
	m := &typeMapper{
		options: options, services: map[reflect.Type]bool{},
		known: map[reflect.Type]scriptType{}, classes: map[reflect.Type]*class{}, exposed: map[string]bool{},
	}
	for s := range root.all {
		m.services[pointee(s.value.Type())] = s == root || len(s.methods) > 0
	}
	return m
}

// mapping returns how values cross. It may meet further types, inside Go's any.
func (m *typeMapper) mapping() *convert.Mapping {
	return &convert.Mapping{
		Mapping: native.Mapping{KeepsNil: true, Adapter: func(t reflect.Type) *wire.Adapter {
			if a := m.adapterOf(t); a != nil {
				return &a.Adapter
			}
			return nil
		}},
		Fields: m.crossingFields,
	}
}

// isPrivate reports whether t is a client or a part of one, which is never data.
func (m *typeMapper) isPrivate(t reflect.Type) bool {
	return m.services[t] || holdsTransport(t) || t.Kind() != reflect.Pointer && isFrom(t, secretPackages) && convert.ScalarName(t) != "Int"
}

// typeOf returns the script's type for t. A struct with no name is named after hint.
func (m *typeMapper) typeOf(t reflect.Type, hint string) (scriptType, *wire.Mismatch) {
	if known, found := m.known[t]; found {
		return known, nil
	}
	if slices.Contains(m.inside, t) {
		return scriptType{}, wire.Mismatchf("Go's %s contains itself, and only a struct can", t)
	}
	m.inside = append(m.inside, t)
	typ, bad := m.newType(t, hint)
	m.inside = m.inside[:len(m.inside)-1]
	if bad == nil {
		m.known[t] = typ
	}
	return typ, bad
}

func (m *typeMapper) newType(t reflect.Type, hint string) (scriptType, *wire.Mismatch) {
	if a := m.adapterOf(t); a != nil {
		return m.adaptedType(t, a, hint)
	}
	if m.isPrivate(t) {
		return scriptType{}, wire.Mismatchf("Go's %s belongs to the client or its transport", t)
	}
	if name := scalarName(t); name != "" {
		return scalarType(name), nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		target, bad := m.typeOf(t.Elem(), hint)
		return target.orNull(), bad
	case reflect.Slice, reflect.Array:
		list, bad := m.elementType(t.Elem(), declare.Singular(hint))
		list.text, list.zero = "List<"+list.text+">", zero{"emptyList()", wire.List(nil)}
		return list, bad.In("[]")
	case reflect.Map:
		return m.mapType(t, hint)
	case reflect.Struct:
		return m.classType(t, hint)
	case reflect.Interface:
		if t.NumMethod() == 0 {
			return scalarType("Json"), nil
		}
	}
	return scriptType{}, wire.Mismatchf("Go's %s cannot cross", t)
}

// scalarName returns the script's type for a Go type that has no adapter and is not made of others, or "".
func scalarName(t reflect.Type) string {
	name := cmp.Or(convert.BigNumberName(t), convert.ScalarName(t))
	if t.Kind() == reflect.Struct && (name == "Json" && !isOpaque(t) || name == "String" && embedsTime(t)) {
		return ""
	}
	return name
}

// elementType is typeOf for an element of a list or a sequence. Clients point to a struct there to save a copy, and not to allow nil.
func (m *typeMapper) elementType(t reflect.Type, hint string) (scriptType, *wire.Mismatch) {
	if t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct && m.adapterOf(t) == nil {
		t = t.Elem()
	}
	return m.typeOf(t, hint)
}

func (m *typeMapper) mapType(t reflect.Type, hint string) (scriptType, *wire.Mismatch) {
	keyType := t.Key()
	if a := m.adapterOf(keyType); a != nil {
		keyType = a.Proxy
	}
	key, bad := m.typeOf(t.Key(), hint)
	if bad != nil || !convert.IsKey(keyType) || !slices.Contains([]string{"String", "Int", "Boolean", "Instant"}, key.text) {
		return scriptType{}, wire.Mismatchf("Go's %s cannot cross, as its keys are not strings, integers or text marshalers", t)
	}
	table, bad := m.typeOf(t.Elem(), hint)
	if t.Elem() == reflect.TypeFor[any]() {
		table.text = "Json" // a missing key is null already
	}
	table.text, table.zero = "Map<"+key.text+", "+table.text+">", zero{"emptyMap()", wire.Map(nil)}
	table.cannotBeGiven, table.cannotBeRead = table.cannotBeGiven || key.cannotBeGiven, table.cannotBeRead || key.cannotBeRead
	return table, bad.In("[]")
}

func (m *typeMapper) adaptedType(t reflect.Type, a *adapter, hint string) (typ scriptType, bad *wire.Mismatch) {
	switch {
	case a.Proxy != t:
		typ, bad = m.typeOf(a.Proxy, cmp.Or(convert.BareName(t), hint))
	case convert.BigNumberName(t) != "":
		typ = scalarType(convert.BigNumberName(t))
	default:
		return typ, wire.Mismatchf("Go's %s is converted to itself", t)
	}
	typ.doc = cmp.Or(a.doc, typ.doc)
	typ.cannotBeGiven, typ.cannotBeRead = typ.cannotBeGiven || a.cannotBeGiven, typ.cannotBeRead || a.cannotBeRead
	if convert.HoldsNull(t) {
		return typ.orNull(), bad
	}
	if !typ.isNullable() {
		typ.zero = a.zeroOf(t, typ.zero)
	}
	return typ, bad
}

func (m *typeMapper) classType(t reflect.Type, hint string) (scriptType, *wire.Mismatch) {
	c := m.classOf(t, hint)
	if c.isUnusable {
		return scriptType{}, wire.Mismatchf("Go's %s has no field that can cross", t)
	}
	return scriptType{text: goclass.Placeholder, class: c, zero: zero{goclass.Placeholder + "()", wire.Record{}}}, nil
}
