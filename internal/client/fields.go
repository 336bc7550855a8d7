package client

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/declare"
)

// field is an exported field of a struct, or of one that it embeds.
type field struct {
	convert.Field
	place   fieldPlace
	note    string // for its doc
	absence error  // why it does not cross, whatever its type is
}

// fieldPlace is where a field is declared.
type fieldPlace struct {
	owner reflect.Type
	index int
}

// qualifiedName returns Type.Field, with the given name for a struct that has none.
func (f *field) qualifiedName(unnamed string) string {
	return cmp.Or(convert.BareName(f.place.owner), unnamed) + "." + f.StructField.Name
}

// fieldsOf returns the fields of a struct, with their names in a script.
func (m *typeMapper) fieldsOf(t reflect.Type) []field {
	fields := m.gather(t, nil, []reflect.Type{t})
	if slices.ContainsFunc(fields, func(f field) bool { return len(f.Index) > 1 }) {
		separateNamesakes(fields)
	}
	names := make([]string, 0, len(fields))
	for _, f := range fields {
		if f.absence == nil {
			names = append(names, f.Property)
		}
	}
	names = declare.Identifiers(names, namesInDefaults...)
	for i := range fields {
		if fields[i].absence == nil {
			fields[i].Property, names = names[0], names[1:]
		}
	}
	return fields
}

func (m *typeMapper) gather(t reflect.Type, way []int, inside []reflect.Type) []field {
	fields := make([]field, 0, t.NumField())
	for i := range t.NumField() {
		declared := t.Field(i)
		declared.Index = append(slices.Clip(way), i)
		f, embedded := newField(declared, fieldPlace{t, i}), pointee(declared.Type)
		switch {
		case m.isFlattened(f):
			canBeSet := declared.IsExported() || declared.Type.Kind() != reflect.Pointer
			if canBeSet && !slices.Contains(inside, embedded) {
				fields = append(fields, m.gather(embedded, declared.Index, append(inside, embedded))...)
			}
		case !declared.IsExported():
		case declared.Tag.Get("protobuf_oneof") != "":
			fields = append(fields, oneofFields(t, f)...)
		default:
			f.absence = m.whyHidden(f)
			fields = append(fields, f)
		}
	}
	return fields
}

func newField(declared reflect.StructField, place fieldPlace) field {
	f := field{Field: convert.Field{StructField: declared, Name: declared.Name}, place: place}
	if name := tagName(declared, "json"); name != "" && !isDashed(declared, "json") {
		f.Name, f.Property, f.Tagged = name, name, true
	} else {
		f.Property = declare.LowerCamel(declared.Name)
	}
	return f
}

// isFlattened reports whether f is an embedded struct whose fields count as its owner's.
func (m *typeMapper) isFlattened(f field) bool {
	t := pointee(f.Type)
	return f.Anonymous && !f.Tagged && !isTaggedOut(f.StructField) && t.Kind() == reflect.Struct &&
		m.adapterOf(t) == nil && scalarName(t) == "" && !m.isPrivate(t)
}

func tagName(f reflect.StructField, key string) string {
	name, _, _ := strings.Cut(f.Tag.Get(key), ",")
	return name
}

func isDashed(f reflect.StructField, key string) bool { return f.Tag.Get(key) == "-" }

// isTaggedOut reports whether a field is kept out of JSON, and is not sent in a form or a query either.
func isTaggedOut(f reflect.StructField) bool {
	isSentAs := func(key string) bool { return tagName(f, key) != "" && !isDashed(f, key) }
	return isDashed(f, "json") && !isSentAs("form") && !isSentAs("url")
}

func (m *typeMapper) whyHidden(f field) (reason error) {
	switch {
	case isTaggedOut(f.StructField):
		reason = errors.New(`it is tagged json:"-"`)
	case len(f.Index) > 1 && !f.Tagged && (isDashed(f.StructField, "form") || isDashed(f.StructField, "url")):
		reason = errors.New("it is a setting of the request, in a struct that others embed")
	default:
		return nil
	}
	for _, pattern := range m.options.Expose {
		if matches(pattern, f.qualifiedName("")) {
			m.exposed[pattern], reason = true, nil
		}
	}
	return reason
}

// separateNamesakes deals with fields of one name. As in Go, a field hides those that are embedded more deeply. Of those
// at one depth, where Go has none, the one whose struct has the shortest name keeps it, and the others get their struct's in front.
func separateNamesakes(fields []field) {
	rank := func(a, b *field) int {
		return cmp.Or(cmp.Compare(len(a.Index), len(b.Index)), cmp.Compare(len(a.place.owner.Name()), len(b.place.owner.Name())))
	}
	first := make(map[string]*field, len(fields))
	for i := range fields {
		if f := &fields[i]; f.absence == nil && (first[f.Property] == nil || rank(f, first[f.Property]) < 0) {
			first[f.Property] = f
		}
	}
	for i := range fields {
		f := &fields[i]
		switch other := first[f.Property]; {
		case f.absence != nil || other == f || other.place.owner == f.place.owner && len(f.Index) == len(other.Index):
		case len(other.Index) < len(f.Index) && other.StructField.Name == f.StructField.Name:
			f.absence = fmt.Errorf("it is hidden by a field of the same name, as in %s", other.place.owner)
		default:
			f.Property = declare.LowerCamel(convert.BareName(f.place.owner)) + f.StructField.Name
			f.Name = f.Property
		}
	}
}

// exportedFields returns those that a struct has or promotes, and none for any other type.
func exportedFields(t reflect.Type) []reflect.StructField {
	if t.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous || !f.IsExported() })
}

func hasJSONTag(t reflect.Type) bool {
	return slices.ContainsFunc(exportedFields(t), func(f reflect.StructField) bool { return tagName(f, "json") != "" && !isDashed(f, "json") })
}

// isOpaque reports whether a struct that writes its own JSON is known better by that than by its fields.
// One with a single untagged field is, since it may be there to hide or to format that field.
func isOpaque(t reflect.Type) bool {
	visible := slices.DeleteFunc(exportedFields(t), isTaggedOut)
	return len(visible) < 2 && !hasJSONTag(t) || t.PkgPath() == wellKnownTypes+"structpb"
}

// embedsTime reports whether a struct has other data beside a time, whose marshalers it has only by promotion.
func embedsTime(t reflect.Type) bool {
	f, found := t.FieldByName("Time")
	return found && f.Anonymous && f.Type == reflect.TypeFor[time.Time]() && len(exportedFields(t)) > 0
}
