package client

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/goclass"
)

// class is a Go struct that crosses field by field.
type class struct {
	goclass.Class
	nameHints  []string
	goFields   []fieldPlace // for each of Fields
	uses       []*class
	leftOut    []build.LeftOut
	isUnusable bool
}

// newClassScope returns a scope in which no class hides one that defaults, sequences or the handling of errors need.
func newClassScope() (scope declare.Scope) {
	for _, name := range []string{"BigDecimal", "BigInteger", "HostException", "IllegalStateException", "Iterator", "NoSuchElementException"} {
		scope.Reserve(name)
	}
	return scope
}

func (m *typeMapper) classOf(t reflect.Type, hint string) *class {
	if c := m.classes[t]; c != nil {
		return c
	}
	c, outer := &class{Class: goclass.Class{GoType: t}, nameHints: []string{hint}}, m.inside
	defer func() { m.inside = outer }()
	m.classes[t], m.inside = c, nil
	if t.Name() != "" {
		pkg, _, _ := strings.Cut(t.String(), ".")
		c.nameHints = []string{convert.BareName(t), pkg + "_" + convert.BareName(t)}
	}
	scope := newClassScope()
	c.OwnName = scope.ClaimClass(c.nameHints...)
	m.addFields(c)
	c.isUnusable = len(c.Fields) == 0 && !isEmpty(c.GoType)
	return c
}

func (m *typeMapper) addFields(c *class) {
	fields := m.fieldsOf(c.GoType)
	c.Fields, c.goFields = make([]goclass.Field, 0, len(fields)), make([]fieldPlace, 0, len(fields))
	for _, f := range fields {
		typ, err := m.fieldType(f, c.OwnName)
		if err != nil {
			c.leftOut = append(c.leftOut, build.LeftOut{Name: f.qualifiedName(c.OwnName), Reason: err.Error()})
			continue
		}
		declared := goclass.Field{Param: declare.Param{Name: f.Property, Type: typ.text, Default: typ.zero.source, Doc: typ.doc}}
		if typ.class != nil {
			declared.Class, c.uses = &typ.class.Class, append(c.uses, typ.class)
		}
		c.Fields, c.goFields = append(c.Fields, declared), append(c.goFields, f.place)
	}
}

// fieldType returns the type of a field of the class with the given name, or why it is left out.
func (m *typeMapper) fieldType(f field, class string) (scriptType, error) {
	if f.absence != nil {
		return scriptType{}, f.absence
	}
	t := f.Type
	if f.Adapter != nil {
		t = f.Adapter.Proxy
	}
	typ, bad := m.typeOf(t, class+"_"+f.Property)
	if bad != nil {
		return typ, bad
	}
	if f.note != "" {
		typ.doc = strings.TrimSpace(typ.doc + " " + f.note)
	}
	return typ, nil
}

// crossingFields returns the fields of a struct that its class has, or would have.
func (m *typeMapper) crossingFields(t reflect.Type) (fields []convert.Field) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.isPrivate(t) {
		return nil
	}
	for _, f := range m.fieldsOf(t) {
		if typ, err := m.fieldType(f, cmp.Or(t.Name(), "Data")); err == nil {
			f.Default = typ.zero.value
			fields = append(fields, f.Field)
		}
	}
	return fields
}

// isEmpty reports whether a struct has no data at all, as opposed to none that can cross.
func isEmpty(t reflect.Type) bool {
	for i := range t.NumField() {
		f := t.Field(i)
		isEmbeddedStruct := f.Anonymous && f.Type.Kind() == reflect.Struct && (isEmpty(f.Type) || len(exportedFields(f.Type)) > 0)
		if f.Name != "_" && !isBookkeeping(t, f) && !isEmbeddedStruct {
			return false
		}
	}
	return true
}
