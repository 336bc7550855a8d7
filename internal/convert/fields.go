package convert

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/wire"
)

// Field is a field of a Go struct that can cross.
type Field struct {
	reflect.StructField        // Index is the whole way to it
	Name                string // in its json tag, or else in Go
	Tagged              bool
	Property            string // its name in a derived class

	// A [Mapping] may set these, which are as in [wire.Field].
	Adapter *wire.Adapter
	Default wire.Value
}

// Owner returns the struct that declares f, which is in or is embedded in it.
func (f Field) Owner(in reflect.Type) reflect.Type {
	if len(f.Index) > 1 {
		in = in.FieldByIndex(f.Index[:len(f.Index)-1]).Type
	}
	if in.Kind() == reflect.Pointer {
		return in.Elem()
	}
	return in
}

// Fields returns the fields of a struct that encoding/json would see, those of embedded structs too.
func Fields(t reflect.Type) []Field {
	all := gather(t, nil, []reflect.Type{t})
	fields := slices.DeleteFunc(slices.Clone(all), func(f Field) bool {
		return slices.ContainsFunc(all, func(other Field) bool { return other.hides(f) })
	})
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
		if !f.Tagged {
			names[i] = declare.LowerCamel(f.Name)
		}
	}
	for i, name := range declare.Identifiers(names) {
		fields[i].Property = name
	}
	return fields
}

func (f Field) hides(other Field) bool {
	if f.Name != other.Name || slices.Equal(f.Index, other.Index) {
		return false
	}
	return len(f.Index) < len(other.Index) || len(f.Index) == len(other.Index) && (f.Tagged || !other.Tagged)
}

func gather(t reflect.Type, way []int, inside []reflect.Type) (fields []Field) {
	for i := range t.NumField() {
		f := t.Field(i)
		f.Index = append(slices.Clone(way), i)
		tag := f.Tag.Get("json")
		name, _, _ := strings.Cut(tag, ",")
		embedded := f.Type
		if embedded.Kind() == reflect.Pointer {
			embedded = embedded.Elem()
		}
		switch {
		case tag == "-":
		case f.Anonymous && name == "" && embedded.Kind() == reflect.Struct && ScalarName(embedded) == "":
			if !slices.Contains(inside, embedded) {
				fields = append(fields, gather(embedded, f.Index, append(inside, embedded))...)
			}
		case f.IsExported():
			fields = append(fields, Field{StructField: f, Name: cmp.Or(name, f.Name), Tagged: name != ""})
		}
	}
	return fields
}

// findField returns the field with the given name, or else the one whose name differs only in case and separators.
func findField(fields []Field, name string) (Field, bool) {
	for _, matches := range []func(Field) bool{
		func(f Field) bool { return f.Property == name },
		func(f Field) bool { return f.Name == name },
		func(f Field) bool { return loosely(f.Name) == loosely(name) },
		func(f Field) bool { return loosely(f.StructField.Name) == loosely(name) },
	} {
		if at := slices.IndexFunc(fields, matches); at >= 0 {
			return fields[at], true
		}
	}
	return Field{}, false
}

func loosely(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

// get returns the field of a struct. Behind a nil embedded pointer it is zero.
func (f *Field) get(of reflect.Value) reflect.Value {
	if field, err := of.FieldByIndexErr(f.Index); err == nil {
		return field
	}
	return reflect.Zero(f.Type)
}

// settable reports whether each embedded pointer on the way to f can be set.
func (f *Field) settable(in reflect.Type) bool {
	for n := 1; n < len(f.Index); n++ {
		if step := in.FieldByIndex(f.Index[:n]); step.Type.Kind() == reflect.Pointer && !step.IsExported() {
			return false
		}
	}
	return true
}

// omitsWhenEmpty reports whether the field's tag lets encoding/json leave it out.
func (f *Field) omitsWhenEmpty() bool {
	_, options, _ := strings.Cut(f.Tag.Get("json"), ",")
	return strings.Contains(options, "omitempty") || strings.Contains(options, "omitzero")
}

// omitsNil reports whether the field can be nil, and encoding/json then leaves it out.
func (f *Field) omitsNil() bool { return nilable(f.Type) && f.omitsWhenEmpty() }
