package bindings

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/native"
	"github.com/autolang/autolang/internal/wire"
)

// Convert makes Go's type T cross as S does, wherever it appears. If one of the functions is nil, T crosses only the other way.
// Neither is given a nil or a null. An S of shopspring's decimal.Decimal is a BigDecimal, and one of *big.Int a BigInteger.
//
// An error from toScript is a HostException. One from fromScript is an IllegalArgumentException, and the call is not made.
// Runs may call the functions from many goroutines at once.
func Convert[T, S any](toScript func(T) (S, error), fromScript func(S) (T, error)) Option {
	adapter := &wire.Adapter{Proxy: reflect.TypeFor[S]()}
	if toScript != nil {
		adapter.ToProxy = reflected(toScript)
	}
	if fromScript != nil {
		adapter.FromProxy = func(proxy, into reflect.Value) error {
			converted, err := reflected(fromScript)(proxy)
			into.Set(converted)
			return err
		}
	}
	return func(s *settings) {
		if toScript == nil && fromScript == nil {
			s.mistake = errors.Join(s.mistake, fmt.Errorf("the Convert for %s has no function", reflect.TypeFor[T]()))
		}
		if s.adapters == nil {
			s.adapters = map[reflect.Type]*wire.Adapter{}
		}
		s.adapters[reflect.TypeFor[T]()] = adapter
	}
}

func reflected[A, B any](fn func(A) (B, error)) func(reflect.Value) (reflect.Value, error) {
	return func(from reflect.Value) (reflect.Value, error) {
		given, _ := reflect.TypeAssert[A](from) // it fails only for a nil interface
		result, err := fn(given)
		return reflect.ValueOf(&result).Elem(), err
	}
}

// mapping returns the host's conversions, or nil if it has none.
func (s *settings) mapping() *convert.Mapping {
	if s.adapters == nil {
		return nil
	}
	return &convert.Mapping{Mapping: native.Mapping{Adapter: func(t reflect.Type) *wire.Adapter { return s.adapters[t] }}}
}
