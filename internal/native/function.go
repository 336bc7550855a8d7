// Package native calls a host's Go function with arguments that have crossed as a tree of [wire.Value].
package native

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/autolang/autolang/internal/wire"
)

// Signature is a Go function's type, apart from its context and error.
type Signature struct {
	TakesContext bool
	Params       []reflect.Type
	Result       reflect.Type // or nil
	ReturnsError bool
}

// IsContext reports whether t is context.Context.
func IsContext(t reflect.Type) bool { return t == reflect.TypeFor[context.Context]() }

// SignatureOf takes the type of fn apart.
func SignatureOf(fn any) (s Signature, err error) {
	t := reflect.TypeOf(fn)
	if t == nil || t.Kind() != reflect.Func || reflect.ValueOf(fn).IsNil() {
		return s, errors.New("it is nil, or not a function")
	}
	s.TakesContext = t.NumIn() > 0 && IsContext(t.In(0))
	for i := range t.NumIn() {
		if i > 0 || !s.TakesContext {
			s.Params = append(s.Params, t.In(i))
		}
	}
	results := t.NumOut()
	s.ReturnsError = results > 0 && t.Out(results-1) == reflect.TypeFor[error]()
	if s.ReturnsError {
		results--
	}
	if results > 1 {
		return s, errors.New("it must return a result, an error, or a result and then an error")
	}
	if results == 1 {
		s.Result = t.Out(0)
	}
	return s, nil
}

type function struct {
	Signature
	params  *wire.Type
	call    func([]reflect.Value) []reflect.Value
	direct  wire.Direct
	mapping *Mapping
}

// Bind makes fn the body of a function whose Params were planned for its signature. direct and mapping may be nil.
func Bind(into *wire.Function, fn any, signature Signature, direct wire.Direct, mapping *Mapping) {
	f := &function{Signature: signature, params: into.Params, call: reflect.ValueOf(fn).Call, direct: direct, mapping: mapping}
	if reflect.TypeOf(fn).IsVariadic() {
		f.call = reflect.ValueOf(fn).CallSlice
	}
	into.Prepare = f.prepare
	if direct != nil {
		into.Prepare = f.prepareDirect
	}
}

type reflectedCall struct {
	*function
	args   []reflect.Value  // the first is left for the context
	buffer [3]reflect.Value // backs args when they are few
}

func (f *function) prepare(m wire.Meter, args []wire.Value) (wire.Call, error) {
	const reflectionCost, argumentCost = 20, 4
	m.Charge(int64(reflectionCost+argumentCost*len(args)), 0)
	c := &reflectedCall{function: f}
	c.args = slices.Grow(c.buffer[:0], 1+len(args))[:1+len(args)]
	for i, arg := range args {
		param := &f.params.Fields[i]
		c.args[1+i] = reflect.New(f.Params[i]).Elem()
		if err := (storer{m, f.mapping}).store(arg, param.Type, c.args[1+i]); err != nil {
			return nil, prependStep(param.Name, err)
		}
	}
	return c.run, nil
}

func (c *reflectedCall) run(ctx context.Context) (answer reflect.Value, err error) {
	args := c.args[1:]
	if c.TakesContext {
		held := ctx // only this branch allocates it
		args, c.args[0] = c.args, reflect.ValueOf(&held).Elem()
	}
	results := c.call(args)
	if c.Result != nil {
		answer = results[0]
	}
	if c.ReturnsError && !results[len(results)-1].IsNil() {
		err = results[len(results)-1].Interface().(error)
	}
	return answer, err
}
