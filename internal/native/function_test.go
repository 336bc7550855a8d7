package native

import (
	"context"
	"io"
	"net/netip"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/wire"
)

type unmetered struct{}

func (unmetered) Charge(_, _ int64) {}

var plain = &wire.Type{Form: wire.AsScalar}

// prepared binds fn, whose parameters are all named x and have one form.
func prepared(t *testing.T, fn any, direct wire.Direct, form *wire.Type, args ...wire.Value) (wire.Call, error) {
	signature, err := SignatureOf(fn)
	require.NoError(t, err)
	function := &wire.Function{Params: &wire.Type{Form: wire.AsRecord}}
	for range args {
		function.Params.Fields = append(function.Params.Fields, wire.Field{Name: "x", Type: form})
	}
	Bind(function, fn, signature, direct, nil)
	return function.Prepare(unmetered{}, args)
}

func TestADirectCallEqualsAReflectedOne(t *testing.T) {
	for _, test := range []struct {
		fn   any
		args []wire.Value
		want any
	}{
		{func(a, b int64) int64 { return a - b }, []wire.Value{wire.Int(1), wire.Int(3)}, int64(-2)},
		{func(s string, x float64) float64 { return x * float64(len(s)) }, []wire.Value{wire.Text("ab"), wire.Float(1.5)}, 3.0},
		{func(_ context.Context, b bool) (bool, error) { return !b, nil }, []wire.Value{wire.Bool(false)}, true},
		{func(a, b, c string) string { return a + b + c }, []wire.Value{wire.Text("a"), wire.Text("b"), wire.Text("c")}, "abc"},
	} {
		require.Equal(t, reflect.TypeFor[int]().Size() == 8, Direct(test.fn) != nil)
		for _, direct := range []wire.Direct{nil, Direct(test.fn)} {
			call, err := prepared(t, test.fn, direct, plain, test.args...)
			require.NoError(t, err)
			answer, err := call(t.Context())
			require.NoError(t, err)
			assert.Equal(t, test.want, answer.Interface())
		}
	}
}

func TestTheNativesErrorIsReturned(t *testing.T) {
	call, err := prepared(t, func() ([]int, error) { return nil, io.EOF }, nil, plain)
	require.NoError(t, err)
	_, err = call(t.Context())
	assert.Equal(t, io.EOF, err)
}

func TestAnArgumentThatDoesNotFitIsRefusedBeforeTheCall(t *testing.T) {
	list := &wire.Type{Form: wire.AsList, Item: plain}
	for _, test := range []struct {
		fn   any
		form *wire.Type
		arg  wire.Value
		want string
	}{
		{func(uint) {}, plain, wire.Int(-1), "x: -1 is out of range for uint"},
		{func(float32) {}, plain, wire.Float(1e300), "x: 1e+300 is out of range for float32"},
		{func([]int8) {}, list, wire.List{wire.Int(1), wire.Int(128)}, "x[1]: 128 is out of range for int8"},
		{func([2]int) {}, list, wire.List{wire.Int(1)}, "x: got 1 elements, want 2"},
		{func(netip.Addr) {}, &wire.Type{Form: wire.AsParsedText}, wire.Text("nowhere"), `x: ParseAddr("nowhere")`},
		{func(io.Reader) {}, plain, wire.Handle{Class: "Page", Data: 1}, "x: this Page holds Go's int, not io.Reader"},
	} {
		_, err := prepared(t, test.fn, nil, test.form, test.arg)
		assert.ErrorContains(t, err, test.want)
	}
}

func TestOnlyCallableShapesHaveASignature(t *testing.T) {
	for _, fn := range []any{nil, 1, (func())(nil), func() (int, int) { return 0, 0 }} {
		_, err := SignatureOf(fn)
		assert.Error(t, err)
	}
}
