package client

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/hostcode"
	"github.com/autolang/autolang/internal/wire"
)

// Protobuf's generated code is read by reflection, so that a host which has none does not link it.

const wellKnownTypes = "google.golang.org/protobuf/types/known/"

// isBookkeeping reports whether a field is one that a message has for protobuf's own use.
func isBookkeeping(in reflect.Type, f reflect.StructField) bool {
	isMessage := strings.HasPrefix(in.Field(0).Type.PkgPath(), "google.golang.org/protobuf/")
	return isMessage && slices.Contains([]string{"state", "sizeCache", "unknownFields"}, f.Name) || strings.HasPrefix(f.Name, "XXX_")
}

// callNamed returns the first result of a method. It panics if there is no such method.
func callNamed(v reflect.Value, method string, args ...reflect.Value) reflect.Value {
	return v.MethodByName(method).Call(args)[0]
}

// wellKnownAdapter is for the messages that stand for a time, a duration or one optional value.
func wellKnownAdapter(t reflect.Type) *wire.Adapter {
	setParts := func(into reflect.Value, seconds, nanos int64) error {
		into.FieldByName("Seconds").SetInt(seconds)
		into.FieldByName("Nanos").SetInt(nanos)
		return nil
	}
	switch pkg := t.PkgPath(); {
	case pkg == wellKnownTypes+"timestamppb" && t.Name() == "Timestamp":
		return adapt(func(from reflect.Value) (time.Time, error) {
			return convert.PointerTo(from).(interface{ AsTime() time.Time }).AsTime(), nil
		}, func(at time.Time, into reflect.Value) error { return setParts(into, at.Unix(), int64(at.Nanosecond())) })
	case pkg == wellKnownTypes+"durationpb" && t.Name() == "Duration":
		return adapt(func(from reflect.Value) (time.Duration, error) {
			return convert.PointerTo(from).(interface{ AsDuration() time.Duration }).AsDuration(), nil
		}, func(d time.Duration, into reflect.Value) error {
			return setParts(into, int64(d/time.Second), int64(d%time.Second))
		})
	case pkg == wellKnownTypes+"wrapperspb":
		value, _ := t.FieldByName("Value")
		return presentAdapter([]reflect.StructField{value})
	}
	return nil
}

// enumAdapter makes an enum cross as the name of its value, or as the digits of one that has no name.
func enumAdapter(t reflect.Type) *adapter {
	if t.Kind() != reflect.Int32 || !hasMethods(t, "Descriptor", "Number", "String") {
		return nil
	}
	names, numbers, err := enumValues(t)
	if err != nil {
		return nil
	}
	choices := "one of " + strings.Join(names, ", ")
	a := complete(t, adapt(func(from reflect.Value) (string, error) {
		return convert.PointerTo(from).(fmt.Stringer).String(), nil
	}, func(name string, into reflect.Value) error {
		if at := slices.Index(names, name); at >= 0 {
			into.SetInt(numbers[at])
			return nil
		}
		number, err := strconv.ParseInt(name, 10, 32)
		if err != nil || slices.Contains(numbers, number) { // a policy that refuses a name must not miss its number
			return fmt.Errorf("%.60q is not %s", name, choices)
		}
		into.SetInt(number)
		return nil
	}))
	a.doc = "It is " + choices + "."
	return a
}

func enumValues(t reflect.Type) (names []string, numbers []int64, err error) {
	err = hostcode.RunMethod(t, func() error {
		values := callNamed(callNamed(reflect.Zero(t), "Descriptor"), "Values")
		for i := range int(callNamed(values, "Len").Int()) {
			each := callNamed(values, "Get", reflect.ValueOf(i))
			names, numbers = append(names, callNamed(each, "Name").String()), append(numbers, callNamed(each, "Number").Int())
		}
		return nil
	})
	return names, numbers, err
}

// oneofFields returns a nullable field for each alternative of a oneof. Go has each as a wrapper with one field.
func oneofFields(message reflect.Type, oneof field) (fields []field) {
	var names []string
	for _, wrapper := range oneofWrappers(message) {
		if !wrapper.Implements(oneof.Type) {
			continue
		}
		member := wrapper.Elem().Field(0)
		_, name, _ := strings.Cut(member.Tag.Get("protobuf"), "name=")
		name, _, _ = strings.Cut(name, ",")
		f := oneof
		f.Name, f.Property, f.Adapter, f.place = name, name, oneofAdapter(wrapper), fieldPlace{wrapper.Elem(), 0}
		fields, names = append(fields, f), append(names, name)
	}
	if fields == nil {
		oneof.absence = errors.New("the alternatives of the oneof cannot be found")
		return []field{oneof}
	}
	for i := range fields {
		fields[i].note = "Set no more than one: " + strings.Join(names, ", ") + "."
	}
	return fields
}

// oneofWrappers returns the pointer types that the oneofs of a message can hold, or none if they are not where they have always been.
func oneofWrappers(message reflect.Type) (wrappers []reflect.Type) {
	_ = hostcode.RunMethod(message, func() error {
		info := callNamed(callNamed(reflect.New(message), "ProtoReflect"), "Type").Elem().Elem()
		for _, wrapper := range info.FieldByName("OneofWrappers").Interface().([]any) {
			wrappers = append(wrappers, reflect.TypeOf(wrapper))
		}
		return nil
	})
	return wrappers
}

func oneofAdapter(wrapper reflect.Type) *wire.Adapter {
	proxy := reflect.PointerTo(wrapper.Elem().Field(0).Type)
	return &wire.Adapter{
		Proxy: proxy,
		ToProxy: func(from reflect.Value) (reflect.Value, error) {
			if chosen := from.Elem(); chosen.Type() == wrapper && !chosen.IsNil() {
				return chosen.Elem().Field(0).Addr(), nil
			}
			return reflect.Zero(proxy), nil
		},
		FromProxy: func(proxy, into reflect.Value) error {
			chosen := reflect.New(wrapper.Elem())
			chosen.Elem().Field(0).Set(proxy.Elem())
			into.Set(chosen)
			return nil
		},
	}
}
