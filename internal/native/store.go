package native

import (
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"

	"github.com/autolang/autolang/internal/hostcode"
	"github.com/autolang/autolang/internal/wire"
)

// storer fills in the arguments of one call.
type storer struct {
	wire.Meter
	*Mapping // or nil
}

// store puts v, which has the form t, in Go data that is settable and zero, and charges for that.
// Its error is a *wire.Mismatch, or a *hostcode.Panic.
func (s storer) store(v wire.Value, t *wire.Type, into reflect.Value) error {
	switch v := v.(type) {
	case nil, wire.Omitted:
		return nil
	case wire.Handle:
		return storeHandle(v, into)
	}
	if s.Mapping != nil {
		if adapter := s.Adapter(into.Type()); adapter != nil {
			return s.storeAdapted(v, t, into, adapter)
		}
	}
	return s.storeUnadapted(v, t, into)
}

func (s storer) storeUnadapted(v wire.Value, t *wire.Type, into reflect.Value) error {
	if into.Kind() == reflect.Pointer {
		const leastSize = 16
		s.Charge(0, int64(into.Type().Elem().Size())+leastSize)
		into.Set(reflect.New(into.Type().Elem()))
		return s.store(v, t, into.Elem())
	}
	if s.Mapping != nil && s.KeepsNil && isLeftOut(v) {
		return nil
	}
	switch v := v.(type) {
	case wire.Bool:
		into.SetBool(bool(v))
	case wire.Int:
		return storeInteger(int64(v), into)
	case wire.Char:
		into.SetInt(int64(v))
	case wire.Float:
		return storeFloat(float64(v), into)
	case wire.Text:
		return s.storeText(string(v), t, into)
	case wire.Bytes:
		into.SetBytes(v)
	case wire.Time:
		into.Set(reflect.ValueOf(v.At))
	case wire.Duration:
		into.SetInt(int64(v.Length))
	case wire.Untyped:
		into.Set(reflect.ValueOf(v.Data))
	case wire.JSON:
		return s.unmarshal(into, func(target any) error { return target.(json.Unmarshaler).UnmarshalJSON([]byte(v)) })
	case wire.List:
		return s.storeList(v, t, into)
	case wire.Map:
		return s.storeMap(v, t, into)
	case wire.Record:
		return s.storeRecord(v, into)
	}
	return nil
}

// prependStep puts a step before the path of a mismatch.
func prependStep(step string, err error) error {
	if bad := (*wire.Mismatch)(nil); errors.As(err, &bad) {
		return bad.In(step)
	}
	return err
}

func storeHandle(h wire.Handle, into reflect.Value) error {
	if !reflect.TypeOf(h.Data).AssignableTo(into.Type()) {
		return wire.Mismatchf("this %s holds Go's %T, not %s", h.Class, h.Data, into.Type())
	}
	into.Set(reflect.ValueOf(h.Data))
	return nil
}

func storeInteger(n int64, into reflect.Value) error {
	switch {
	case into.CanInt() && !into.OverflowInt(n):
		into.SetInt(n)
	case into.CanUint() && n >= 0 && !into.OverflowUint(uint64(n)):
		into.SetUint(uint64(n))
	default:
		return wire.Mismatchf("%d is out of range for %s", n, into.Kind())
	}
	return nil
}

func storeFloat(f float64, into reflect.Value) error {
	if into.OverflowFloat(f) {
		return wire.Mismatchf("%g is out of range for %s", f, into.Kind())
	}
	into.SetFloat(f)
	return nil
}

func (s storer) storeText(text string, t *wire.Type, into reflect.Value) error {
	s.Charge(0, int64(len(text))) // even if it is shared here, a host that encodes it will repeat it
	if t.Form == wire.AsParsedText {
		return s.unmarshal(into, func(target any) error { return target.(encoding.TextUnmarshaler).UnmarshalText([]byte(text)) })
	}
	into.SetString(text)
	return nil
}

// unmarshal passes the address of into to call, which runs the host's UnmarshalJSON or UnmarshalText.
// An error from that becomes a *wire.Mismatch.
func (s storer) unmarshal(into reflect.Value, call func(target any) error) error {
	const methodCost = 20
	s.Charge(methodCost, 0)
	err := hostcode.RunMethod(into.Type(), func() error { return call(into.Addr().Interface()) })
	if err == nil || hostcode.IsPanic(err) {
		return err
	}
	return wire.Mismatchf("%v", err)
}

func (s storer) storeList(list wire.List, t *wire.Type, into reflect.Value) error {
	count := int64(len(list))
	s.Charge(4+2*count, count*int64(into.Type().Elem().Size()))
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(list), len(list)))
	} else if into.Len() != len(list) {
		return wire.Mismatchf("got %d elements, want %d", len(list), into.Len())
	}
	for i, item := range list {
		if err := s.store(item, t.Item, into.Index(i)); err != nil {
			return prependStep("["+strconv.Itoa(i)+"]", err)
		}
	}
	return nil
}

func (s storer) storeMap(entries wire.Map, t *wire.Type, into reflect.Value) error {
	const mapSize = 350
	count, goType := int64(len(entries)), into.Type()
	s.Charge(6*count, mapSize+2*count*int64(goType.Key().Size()+goType.Elem().Size()))
	into.Set(reflect.MakeMapWithSize(goType, len(entries)))
	key, item := reflect.New(goType.Key()).Elem(), reflect.New(goType.Elem()).Elem()
	for _, e := range entries {
		key.SetZero()
		item.SetZero()
		if err := s.store(e.Key, t.Key, key); err != nil {
			return prependStep("[key]", err)
		}
		if err := s.store(e.Value, t.Item, item); err != nil {
			return prependStep("["+e.Name+"]", err)
		}
		into.SetMapIndex(key, item)
	}
	return nil
}

func (s storer) storeRecord(record wire.Record, into reflect.Value) error {
	s.Charge(int64(len(record.Fields)), 0)
	for i, v := range record.Fields {
		field := &record.Type.Fields[i]
		if s.Mapping != nil && s.KeepsNil && isDefault(v, field) {
			continue // so that an embedded pointer stays nil too
		}
		if field.OmitsNil && isLeftOut(v) {
			v = nil
		}
		if err := s.storeField(v, field, fieldByIndex(into, field.Index)); err != nil {
			return prependStep("."+field.Name, err)
		}
	}
	return nil
}

func isLeftOut(v wire.Value) bool {
	switch v := v.(type) {
	case wire.List:
		return v == nil
	case wire.Map:
		return v == nil
	}
	return false
}

// fieldByIndex returns a field of a struct, and makes each embedded pointer on the way to it.
func fieldByIndex(of reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		if of.Kind() == reflect.Pointer {
			if of.IsNil() {
				of.Set(reflect.New(of.Type().Elem()))
			}
			of = of.Elem()
		}
		of = of.Field(i)
	}
	return of
}
