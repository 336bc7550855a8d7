package native

import (
	"reflect"

	"github.com/autolang/autolang/internal/hostcode"
	"github.com/autolang/autolang/internal/wire"
)

// Mapping changes how arguments become Go data.
type Mapping struct {
	// Adapter returns the adapter of a Go type, or nil.
	Adapter func(reflect.Type) *wire.Adapter
	// KeepsNil leaves as Go's zero value whatever the script left out.
	KeepsNil bool
}

func (s storer) storeAdapted(v wire.Value, t *wire.Type, into reflect.Value, adapter *wire.Adapter) error {
	const adapterCost = 20
	s.Charge(adapterCost, int64(adapter.Proxy.Size()))
	proxy, fill := reflect.New(adapter.Proxy).Elem(), s.store
	if adapter.Proxy == into.Type() {
		fill = s.storeUnadapted
	}
	if err := fill(v, t, proxy); err != nil {
		return err
	}
	err := hostcode.Run("the conversion to "+into.Type().String(), func() error { return adapter.FromProxy(proxy, into) })
	if err == nil || hostcode.IsPanic(err) {
		return err
	}
	return wire.Mismatchf("%v", err)
}

func (s storer) storeField(v wire.Value, field *wire.Field, into reflect.Value) error {
	switch {
	case field.Adapter == nil:
		return s.store(v, field.Type, into)
	case !into.IsZero():
		return wire.Mismatchf("it is one of a set of fields of which only one can be given")
	}
	return s.storeAdapted(v, field.Type, into, field.Adapter)
}

// isDefault reports whether v is what a field has when the script leaves it out.
func isDefault(v wire.Value, field *wire.Field) bool {
	if v == nil || field.Default == nil {
		return v == nil
	}
	switch v := v.(type) {
	case wire.List, wire.Map:
		return isLeftOut(v)
	case wire.Bytes:
		return len(v) == 0
	case wire.Time:
		return v.At.IsZero()
	case wire.Duration:
		return v.Length == 0
	case wire.Record:
		for i, part := range v.Fields {
			if !isDefault(part, &v.Type.Fields[i]) {
				return false
			}
		}
		return true
	case wire.Bool, wire.Int, wire.Float, wire.Text, wire.JSON:
		return v == field.Default
	}
	return false
}
