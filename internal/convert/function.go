package convert

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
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
	if s.ReturnsError = results > 0 && t.Out(results-1) == reflect.TypeFor[error](); s.ReturnsError {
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

// function is a Go function that is called by reflection.
type function struct {
	Signature
	host    *bytecode.Host
	call    func([]reflect.Value) []reflect.Value
	writers []Writer
	read    Reader
}

// Bind makes fn the body of host, or says why it does not fit.
func Bind(host *bytecode.Host, fn any) error {
	signature, err := SignatureOf(fn)
	if err != nil {
		return err
	}
	f := &function{Signature: signature, host: host, call: reflect.ValueOf(fn).Call}
	if reflect.TypeOf(fn).IsVariadic() {
		f.call = reflect.ValueOf(fn).CallSlice
	}
	if bad := f.plan(new(Planner)); bad != nil {
		return errors.New(bad.String())
	}
	host.Invoke, host.Direct = f, direct(host, fn)
	return nil
}

func (f *function) plan(p *Planner) (bad *Mismatch) {
	if len(f.Params) != len(f.host.Params) {
		counting := ""
		if f.host.Receiver {
			counting = ", counting the receiver"
		}
		return Mismatchf("it takes %d arguments, but is given %d%s", len(f.Params), len(f.host.Params), counting)
	}
	f.writers = make([]Writer, len(f.Params))
	for i, param := range f.host.Params {
		if f.writers[i], bad = p.Writer(param.Type, f.Params[i]); bad != nil {
			return bad.In(param.Name)
		}
	}
	switch isUnit := FormOf(f.host.Result) == Unit; {
	case f.Result == nil && !isUnit:
		return Mismatchf("it returns no %s", f.host.Result)
	case f.Result != nil && isUnit:
		return Mismatchf("it returns %s, but no result is declared", f.Result)
	case f.Result != nil:
		f.read, bad = p.Reader(f.Result, f.host.Result)
	}
	return bad.In("result")
}

type reflectedCall struct {
	*function
	args   []reflect.Value // the first is left for the context
	answer reflect.Value
	room   [3]reflect.Value
}

func (f *function) Prepare(r *builtin.Run, args []value.Value) bytecode.HostCall {
	const reflectionCost, argumentCost = 20, 4
	r.Work(reflectionCost + argumentCost*len(args))
	c := &reflectedCall{function: f}
	c.args = slices.Grow(c.room[:0], 1+len(args))[:1+len(args)]
	for i, write := range f.writers {
		c.args[1+i] = reflect.New(f.Params[i]).Elem()
		if bad := write(r, args[i], c.args[1+i]); bad != nil {
			bad.In(f.host.Params[i].Name).ThrowArgument(r, f.host.Name)
		}
	}
	return c
}

func (c *reflectedCall) Do(ctx context.Context) error {
	args := c.args[1:]
	if c.TakesContext {
		held := ctx // only this branch allocates it
		args, c.args[0] = c.args, reflect.ValueOf(&held).Elem()
	}
	results := c.call(args)
	if c.Result != nil {
		c.answer = results[0]
	}
	if c.ReturnsError && !results[len(results)-1].IsNil() {
		return results[len(results)-1].Interface().(error)
	}
	return nil
}

func (c *reflectedCall) Finish(r *builtin.Run) value.Value {
	if c.read == nil {
		return value.UnitValue()
	}
	answer, bad := c.read(r, c.answer)
	if bad != nil {
		bad.ThrowAnswer(r, c.host.Name)
	}
	return answer
}

// Describe returns a host function's signature as its library declares it.
func Describe(host *bytecode.Host) string {
	params := ""
	for i, p := range host.Params {
		if i > 0 {
			params += ", "
		}
		params += fmt.Sprintf("%s: %s", p.Name, p.Type)
	}
	return fmt.Sprintf("%s(%s): %s", host.Name, params, host.Result)
}
