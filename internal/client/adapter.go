package client

import (
	"encoding"
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"time"

	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/wire"
)

// adapter makes a Go type cross as another. Both of its functions are set, though one may always fail.
type adapter struct {
	wire.Adapter
	doc                         string
	cannotBeGiven, cannotBeRead bool
}

// adapt returns an adapter whose proxy is P. set is given a zero value to fill in, and is nil if a script cannot make one.
func adapt[P any](get func(from reflect.Value) (P, error), set func(proxy P, into reflect.Value) error) *wire.Adapter {
	a := &wire.Adapter{Proxy: reflect.TypeFor[P](), ToProxy: func(from reflect.Value) (reflect.Value, error) {
		proxy, err := get(from)
		return reflect.ValueOf(&proxy).Elem(), err
	}}
	if set != nil {
		a.FromProxy = func(proxy, into reflect.Value) error { return set(proxy.Interface().(P), into) }
	}
	return a
}

// adapterOf returns the adapter of a Go type, or nil. Any goroutine may call it.
func (m *typeMapper) adapterOf(t reflect.Type) *adapter {
	found, known := m.adapters.Load(t)
	if !known {
		found, _ = m.adapters.LoadOrStore(t, m.newAdapter(t))
	}
	return found.(*adapter)
}

func (m *typeMapper) newAdapter(t reflect.Type) *adapter {
	if own := m.options.Adapters[t]; own != nil {
		return complete(t, own)
	}
	if t.Kind() == reflect.Pointer || t.PkgPath() == "" || isBuiltIn(t) || m.isPrivate(t) {
		return nil
	}
	if enum := enumAdapter(t); enum != nil {
		return enum
	}
	for _, find := range [...]func(reflect.Type) *wire.Adapter{
		wellKnownAdapter, nullableAdapter, wrapperAdapter, numberAdapter, sqlResultAdapter, urlAdapter, marshalerAdapter,
	} {
		if found := find(t); found != nil {
			return complete(t, found)
		}
	}
	return nil
}

// complete gives an adapter that goes only one way a function that fails for the other.
func complete(t reflect.Type, given *wire.Adapter) *adapter {
	a := &adapter{Adapter: *given, cannotBeGiven: given.FromProxy == nil, cannotBeRead: given.ToProxy == nil}
	if a.cannotBeGiven {
		a.FromProxy = func(_, _ reflect.Value) error { return fmt.Errorf("a script cannot make Go's %s", t) }
	}
	if a.cannotBeRead {
		a.ToProxy = func(from reflect.Value) (reflect.Value, error) {
			if from.IsZero() {
				return reflect.Zero(a.Proxy), nil
			}
			return from, fmt.Errorf("a script cannot read Go's %s", t)
		}
	}
	return a
}

// isBuiltIn reports whether t is a struct that package convert knows.
func isBuiltIn(t reflect.Type) bool {
	return t == reflect.TypeFor[time.Time]() || convert.BigNumberName(t) != ""
}

// wrapperAdapter is for a struct that is nothing but a time, a big number or a nullable value.
func wrapperAdapter(t reflect.Type) *wire.Adapter {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for _, known := range [...]reflect.Type{reflect.TypeFor[time.Time](), decimalType, bigIntType} {
		if t.ConvertibleTo(known) {
			return &wire.Adapter{
				Proxy:     known,
				ToProxy:   func(from reflect.Value) (reflect.Value, error) { return from.Convert(known), nil },
				FromProxy: func(proxy, into reflect.Value) error { into.Set(proxy.Convert(t)); return nil },
			}
		}
	}
	if t.NumField() != 1 {
		return nil
	}
	only := t.Field(0)
	isWrapped := isBuiltIn(only.Type) || only.Anonymous && (isBuiltIn(pointee(only.Type)) || wrapperAdapter(only.Type) != nil)
	if !isWrapped || !only.IsExported() || only.Tag != "" && !only.Anonymous {
		return nil
	}
	return &wire.Adapter{
		Proxy:     only.Type,
		ToProxy:   func(from reflect.Value) (reflect.Value, error) { return from.Field(0), nil },
		FromProxy: func(proxy, into reflect.Value) error { into.Field(0).Set(proxy); return nil },
	}
}

func urlAdapter(t reflect.Type) *wire.Adapter {
	if t != reflect.TypeFor[url.URL]() {
		return nil
	}
	return adapt(func(from reflect.Value) (string, error) {
		return convert.PointerTo(from).(*url.URL).Redacted(), nil
	}, func(text string, into reflect.Value) error {
		return into.Addr().Interface().(*url.URL).UnmarshalBinary([]byte(text))
	})
}

// marshalerAdapter is for a type that is known by its JSON, or that can write its text and not read it.
func marshalerAdapter(t reflect.Type) *wire.Adapter {
	switch name := scalarName(t); {
	case name == "String" && t.Kind() != reflect.String && !implements[encoding.TextUnmarshaler](t):
		return adapt(marshalText, nil)
	case name != "Json" || t == reflect.TypeFor[json.RawMessage]():
		return nil
	}
	a := adapt(func(from reflect.Value) (json.RawMessage, error) {
		return convert.PointerTo(from).(json.Marshaler).MarshalJSON()
	}, func(text json.RawMessage, into reflect.Value) error {
		return json.Unmarshal(text, into.Addr().Interface())
	})
	if t.Kind() == reflect.Struct && !implements[json.Unmarshaler](t) {
		a.FromProxy = nil
	}
	return a
}

func marshalText(from reflect.Value) (string, error) {
	text, err := convert.PointerTo(from).(encoding.TextMarshaler).MarshalText()
	return string(text), err
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}
