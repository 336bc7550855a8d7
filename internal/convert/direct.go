package convert

import (
	"context"
	"math/bits"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// direct returns a way to call fn without reflection, if it has one of the common signatures.
// Each is compiled in, so the list trades the size of the binary against how many functions are quick.
func direct(host *bytecode.Host, fn any) bytecode.Direct {
	if bits.UintSize < 64 || !isPlain(host.Result) && FormOf(host.Result) != Unit {
		return nil
	}
	for _, p := range host.Params {
		if !isPlain(p.Type) || p.Optional && FormOf(p.Type) == String { // an Unset string cannot be read
			return nil
		}
	}
	switch FormOf(host.Result) {
	case Int:
		return first(fn, returning[int], returning[int64])
	case Float:
		return returning[float64](fn)
	case String:
		return returning[string](fn)
	case Bool:
		return returning[bool](fn)
	}
	return first(fn, action0, action1[int], action1[int64], action1[string], action2[int, int], action2[string, string], action2[string, int])
}

func isPlain(t *value.Type) bool {
	form := FormOf(t)
	return !t.Nullable && (form == Int || form == Float || form == String || form == Bool)
}

func first(fn any, matchers ...func(any) bytecode.Direct) bytecode.Direct {
	for _, match := range matchers {
		if call := match(fn); call != nil {
			return call
		}
	}
	return nil
}

func returning[R scalar](fn any) bytecode.Direct {
	return first(fn, query0[R], query1[int, R], query1[int64, R], query1[float64, R], query1[string, R], query1[bool, R],
		query2[int, int, R], query2[int64, int64, R], query2[float64, float64, R], query2[string, string, R],
		query2[string, int, R], query2[int, string, R], query2[float64, int, R], query2[int, float64, R], query2[string, float64, R],
		query2[string, int64, R], query2[int, bool, R], query2[string, bool, R], query3[int, R], query3[int64, R], query3[float64, R], query3[string, R])
}

type scalar interface {
	int | int64 | float64 | string | bool
}

func get[T scalar](v value.Value) (x T) {
	switch p := any(&x).(type) {
	case *int:
		*p = int(v.Int())
	case *int64:
		*p = v.Int()
	case *float64:
		*p = v.Float()
	case *string:
		*p = v.Str()
	case *bool:
		*p = v.Bool()
	}
	return x
}

func put[T scalar](x T, err error) (v value.Value, _ error) {
	switch p := any(&x).(type) {
	case *int:
		v = value.OfInt(*p)
	case *int64:
		v = value.OfInt(*p)
	case *float64:
		v = value.OfFloat(*p)
	case *string:
		v = value.OfCounted(*p, 0)
	case *bool:
		v = value.OfBool(*p)
	}
	return v, err
}

type (
	ctx  = context.Context
	args = []value.Value
)

func query0[R scalar](fn any) bytecode.Direct {
	switch f := fn.(type) {
	case func() R:
		return func(ctx, args) (value.Value, error) { return put(f(), nil) }
	case func() (R, error):
		return func(ctx, args) (value.Value, error) { return put(f()) }
	case func(ctx) R:
		return func(c ctx, _ args) (value.Value, error) { return put(f(c), nil) }
	case func(ctx) (R, error):
		return func(c ctx, _ args) (value.Value, error) { return put(f(c)) }
	}
	return nil
}

func query1[A, R scalar](fn any) bytecode.Direct {
	switch f := fn.(type) {
	case func(A) R:
		return func(_ ctx, a args) (value.Value, error) { return put(f(get[A](a[0])), nil) }
	case func(A) (R, error):
		return func(_ ctx, a args) (value.Value, error) { return put(f(get[A](a[0]))) }
	case func(ctx, A) R:
		return func(c ctx, a args) (value.Value, error) { return put(f(c, get[A](a[0])), nil) }
	case func(ctx, A) (R, error):
		return func(c ctx, a args) (value.Value, error) { return put(f(c, get[A](a[0]))) }
	}
	return nil
}

func query2[A, B, R scalar](fn any) bytecode.Direct {
	switch f := fn.(type) {
	case func(A, B) R:
		return func(_ ctx, a args) (value.Value, error) { return put(f(get[A](a[0]), get[B](a[1])), nil) }
	case func(A, B) (R, error):
		return func(_ ctx, a args) (value.Value, error) { return put(f(get[A](a[0]), get[B](a[1]))) }
	case func(ctx, A, B) R:
		return func(c ctx, a args) (value.Value, error) { return put(f(c, get[A](a[0]), get[B](a[1])), nil) }
	case func(ctx, A, B) (R, error):
		return func(c ctx, a args) (value.Value, error) { return put(f(c, get[A](a[0]), get[B](a[1]))) }
	}
	return nil
}

func query3[A, R scalar](fn any) bytecode.Direct {
	switch f := fn.(type) {
	case func(A, A, A) R:
		return func(_ ctx, a args) (value.Value, error) { return put(f(get[A](a[0]), get[A](a[1]), get[A](a[2])), nil) }
	case func(A, A, A) (R, error):
		return func(_ ctx, a args) (value.Value, error) { return put(f(get[A](a[0]), get[A](a[1]), get[A](a[2]))) }
	case func(ctx, A, A, A) R:
		return func(c ctx, a args) (value.Value, error) {
			return put(f(c, get[A](a[0]), get[A](a[1]), get[A](a[2])), nil)
		}
	case func(ctx, A, A, A) (R, error):
		return func(c ctx, a args) (value.Value, error) { return put(f(c, get[A](a[0]), get[A](a[1]), get[A](a[2]))) }
	}
	return nil
}

func action0(fn any) bytecode.Direct {
	switch f := fn.(type) {
	case func():
		return func(ctx, args) (value.Value, error) { f(); return value.UnitValue(), nil }
	case func() error:
		return func(ctx, args) (value.Value, error) { return value.UnitValue(), f() }
	case func(ctx):
		return func(c ctx, _ args) (value.Value, error) { f(c); return value.UnitValue(), nil }
	case func(ctx) error:
		return func(c ctx, _ args) (value.Value, error) { return value.UnitValue(), f(c) }
	}
	return nil
}

func action1[A scalar](fn any) bytecode.Direct {
	switch f := fn.(type) {
	case func(A):
		return func(_ ctx, a args) (value.Value, error) { f(get[A](a[0])); return value.UnitValue(), nil }
	case func(A) error:
		return func(_ ctx, a args) (value.Value, error) { return value.UnitValue(), f(get[A](a[0])) }
	case func(ctx, A):
		return func(c ctx, a args) (value.Value, error) { f(c, get[A](a[0])); return value.UnitValue(), nil }
	case func(ctx, A) error:
		return func(c ctx, a args) (value.Value, error) { return value.UnitValue(), f(c, get[A](a[0])) }
	}
	return nil
}

func action2[A, B scalar](fn any) bytecode.Direct {
	switch f := fn.(type) {
	case func(A, B):
		return func(_ ctx, a args) (value.Value, error) { f(get[A](a[0]), get[B](a[1])); return value.UnitValue(), nil }
	case func(A, B) error:
		return func(_ ctx, a args) (value.Value, error) { return value.UnitValue(), f(get[A](a[0]), get[B](a[1])) }
	case func(ctx, A, B):
		return func(c ctx, a args) (value.Value, error) {
			f(c, get[A](a[0]), get[B](a[1]))
			return value.UnitValue(), nil
		}
	case func(ctx, A, B) error:
		return func(c ctx, a args) (value.Value, error) { return value.UnitValue(), f(c, get[A](a[0]), get[B](a[1])) }
	}
	return nil
}
