package convert

import (
	"encoding"
	"reflect"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Writer plans the way from a script value of type t to Go data of type into. An Unset value leaves it zero.
func (p *Planner) Writer(t *value.Type, into reflect.Type) (Writer, *Mismatch) {
	defer func() { p.depth-- }()
	if bad := p.enter(); bad != nil {
		return nil, bad
	}
	if t.Nullable && !nilable(into) {
		return nil, Mismatchf("Go's %s cannot hold the null of %s; use a pointer", into, t)
	}
	write, bad := p.presentWriter(t, into)
	form := FormOf(t)
	return func(r *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
		switch {
		case !v.IsSet(), v.IsNull() && t.Nullable:
			return nil
		case form == Float && v.IsInt():
			v = value.OfFloat(float64(v.Int()))
		case !t.Has(v):
			return WrongKind(v, t)
		}
		return write(r, v, into)
	}, bad
}

// presentWriter is Writer for a value that is known to be a t, and not null.
func (p *Planner) presentWriter(t *value.Type, into reflect.Type) (Writer, *Mismatch) {
	form := FormOf(t)
	switch {
	case form == Handle:
		return handleWriter(t), nil
	case into.Kind() == reflect.Interface && into.NumMethod() == 0:
		return writeAny, nil
	case into.Kind() == reflect.Pointer:
		return p.pointerWriter(t, into.Elem())
	}
	var write Writer
	switch form {
	case List, Set:
		return p.listWriter(t, into)
	case Map:
		return p.mapWriter(t, into)
	case Object:
		return p.objectWriter(t, into)
	case Standard:
		write = standardWriter(into, t)
	case String:
		write = textWriter(into)
	case Enum:
		write = enumWriter(into)
	default:
		write = scalarWriter(form, into.Kind())
	}
	if write == nil {
		return nil, unfit(into, t)
	}
	return write, nil
}

func (p *Planner) pointerWriter(t *value.Type, target reflect.Type) (Writer, *Mismatch) {
	present := *t
	present.Nullable = false
	write, bad := p.Writer(&present, target)
	return func(r *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
		r.Alloc(int(target.Size()) + value.SlotSize)
		into.Set(reflect.New(target))
		return write(r, v, into.Elem())
	}, bad
}

func scalarWriter(form Form, k reflect.Kind) Writer {
	switch {
	case form == Bool && k == reflect.Bool:
		return func(_ *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
			into.SetBool(v.Bool())
			return nil
		}
	case form == Int && (isSigned(k) || isUnsigned(k)), form == Char && k == reflect.Int32:
		return writeInteger
	case form == Float && isFloat(k):
		return writeFloat
	}
	return nil
}

func writeInteger(_ *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
	switch n := v.Int(); {
	case into.CanInt() && !into.OverflowInt(n):
		into.SetInt(n)
	case into.CanUint() && n >= 0 && !into.OverflowUint(uint64(n)):
		into.SetUint(uint64(n))
	default:
		return Mismatchf("%d is out of range for %s", n, into.Kind())
	}
	return nil
}

func writeFloat(_ *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
	if into.OverflowFloat(v.Float()) {
		return Mismatchf("%g is out of range for %s", v.Float(), into.Kind())
	}
	into.SetFloat(v.Float())
	return nil
}

func textWriter(into reflect.Type) Writer {
	switch {
	case reflect.PointerTo(into).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return func(r *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
			r.Pay(builtin.Bytes(len(v.Str())).Plus(builtin.Ops(methodCost)))
			text := []byte(v.Str())
			return inHost(into.Type(), func() error { return pointerTo(into).(encoding.TextUnmarshaler).UnmarshalText(text) })
		}
	case into.Kind() == reflect.String:
		return func(r *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
			r.Alloc(len(v.Str())) // it is shared here, but a host that encodes it will repeat it
			into.SetString(v.Str())
			return nil
		}
	}
	return nil
}

func enumWriter(into reflect.Type) Writer {
	writeName := textWriter(into)
	if writeName == nil {
		return nil
	}
	return func(r *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
		return writeName(r, v.Field(value.EnumName), into)
	}
}

func (p *Planner) listWriter(t *value.Type, into reflect.Type) (Writer, *Mismatch) {
	if into.Kind() != reflect.Slice && into.Kind() != reflect.Array {
		return nil, unfit(into, t)
	}
	writeItem, bad := p.Writer(argument(t, 0), into.Elem())
	each := builtin.Bytes(int(into.Elem().Size())).Plus(builtin.Ops(2))
	return func(r *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
		r.Descend()
		items := builtin.Items(r, v)
		r.Pay(each.Times(int64(len(items))).Plus(builtin.Ops(4)))
		if into.Kind() == reflect.Slice {
			into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		} else if into.Len() != len(items) {
			return Mismatchf("got %d elements, want %d", len(items), into.Len())
		}
		for i, item := range items {
			if bad := writeItem(r, item, into.Index(i)); bad != nil {
				return bad.At(i)
			}
		}
		r.Ascend()
		return nil
	}, bad.In("[]")
}

func (p *Planner) mapWriter(t *value.Type, into reflect.Type) (Writer, *Mismatch) {
	if into.Kind() != reflect.Map || !IsKey(into.Key()) {
		return nil, unfit(into, t)
	}
	writeKey, bad := p.Writer(argument(t, 0), into.Key())
	if bad != nil {
		return nil, bad.In("[key]")
	}
	writeItem, bad := p.Writer(argument(t, 1), into.Elem())
	each := builtin.Bytes(2 * int(into.Key().Size()+into.Elem().Size())).Plus(builtin.Ops(6))
	return func(r *builtin.Run, v value.Value, into reflect.Value) *Mismatch {
		const mapSize = 350
		r.Descend()
		r.Pay(each.Times(int64(v.Table().Len())).Plus(builtin.Bytes(mapSize)))
		into.Set(reflect.MakeMapWithSize(into.Type(), v.Table().Len()))
		goKey, goItem := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
		for key, item := range v.Table().All {
			goKey.SetZero()
			goItem.SetZero()
			if bad := writeKey(r, key, goKey); bad != nil {
				return bad.In("[key]")
			}
			if bad := writeItem(r, item, goItem); bad != nil {
				return bad.In("[" + builtin.ToString(r, key).Str() + "]")
			}
			into.SetMapIndex(goKey, goItem)
		}
		r.Ascend()
		return nil
	}, bad.In("[]")
}
