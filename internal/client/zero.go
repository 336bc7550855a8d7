package client

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/autolang/autolang/internal/hostcode"
	"github.com/autolang/autolang/internal/wire"
)

// zero is the default of a field, which stands for Go's zero value.
type zero struct {
	source string
	value  wire.Value // as in [wire.Field.Default]
}

// scalarType returns the type with a name that [scalarName] gives.
func scalarType(name string) scriptType {
	t := scriptType{text: name}
	switch name {
	case "Boolean":
		t.zero = zero{"false", wire.Bool(false)}
	case "Int":
		t.zero = zero{"0", wire.Int(0)}
	case "Double":
		t.zero = zero{"0.0", wire.Float(0)}
	case "String":
		t.zero = zero{`""`, wire.Text("")}
	case "Bytes":
		t.zero = zero{"Bytes()", wire.Bytes(nil)}
	case "BigDecimal":
		t.zero = zero{"BigDecimal.ZERO", wire.JSON("0")}
	case "BigInteger":
		t.zero = zero{"BigInteger.ZERO", wire.JSON("0")}
	case "Duration":
		t.zero = zero{"0.seconds", wire.Duration{}}
	case "Instant":
		t.zero = zero{`Instant.parse("0001-01-01T00:00:00Z")`, wire.Time{}}
	default:
		return t.orNull()
	}
	return t
}

// namesInDefaults is what a property must not hide from the defaults of those after it.
var namesInDefaults = []string{"BigDecimal", "BigInteger", "Instant"}

// zeroOf returns what Go's zero value of t is converted to, if that is a plain literal, and otherwise the zero of the proxy.
func (a *adapter) zeroOf(t reflect.Type, ofProxy zero) zero {
	var proxy reflect.Value
	err := hostcode.RunMethod(t, func() (err error) {
		proxy, err = a.ToProxy(reflect.Zero(t))
		return err
	})
	if err != nil {
		return ofProxy
	}
	needsEscape := func(c rune) bool { return !unicode.IsPrint(c) || strings.ContainsRune("\"\\$\uFFFD", c) }
	switch a.Proxy {
	case reflect.TypeFor[string]():
		if text := proxy.String(); !strings.ContainsFunc(text, needsEscape) {
			return zero{`"` + text + `"`, wire.Text(text)}
		}
	case reflect.TypeFor[bool]():
		return zero{strconv.FormatBool(proxy.Bool()), wire.Bool(proxy.Bool())}
	case reflect.TypeFor[int](), reflect.TypeFor[int32](), reflect.TypeFor[int64]():
		if n := proxy.Int(); n > math.MinInt64 {
			return zero{strconv.FormatInt(n, 10), wire.Int(n)}
		}
	case reflect.TypeFor[float64]():
		if f := proxy.Float(); f != 0 && !math.IsInf(f, 0) && !math.IsNaN(f) {
			return zero{strconv.FormatFloat(f, 'e', -1, 64), wire.Float(f)}
		}
	}
	return ofProxy
}
