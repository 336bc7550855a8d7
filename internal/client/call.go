package client

import (
	"context"
	"reflect"
	"slices"

	"github.com/autolang/autolang/internal/wire"
)

// native returns the method as a Go function of a context and the script's arguments, which returns the answer and an error.
func (f *function) native() any {
	in := slices.Insert(slices.Clone(f.goSignature.params), 0, reflect.TypeFor[context.Context]())
	var out []reflect.Type
	switch {
	case f.sequence != nil:
		out = append(out, reflect.TypeFor[wire.Stream]())
	case f.answer != nil:
		out = append(out, f.answer)
	}
	out = append(out, reflect.TypeFor[error]())
	return reflect.MakeFunc(reflect.FuncOf(in, out, false), func(args []reflect.Value) []reflect.Value {
		results, err := f.callMethod(args)
		failure := reflect.ValueOf(&err).Elem()
		switch {
		case f.answer == nil:
			return []reflect.Value{failure}
		case err != nil:
			return []reflect.Value{reflect.Zero(out[0]), failure}
		}
		return []reflect.Value{f.answerOf(args[0], results), failure}
	}).Interface()
}

// callMethod returns the results that a script gets. The first of args is the context.
func (f *function) callMethod(args []reflect.Value) ([]reflect.Value, error) {
	s, call := f.goSignature, f.fn.Call
	if !s.takesContext {
		args = args[1:]
	}
	if last := len(args) - 1; s.isVariadic {
		call = f.fn.CallSlice
		if args[last].Len() == 0 {
			args[last] = reflect.Zero(args[last].Type()) // as in a call from Go
		}
	}
	if s.nilOptions != nil {
		args = append(slices.Clip(args), reflect.Zero(s.nilOptions))
	}
	results := call(args)
	if s.returnsError {
		if err := errorIn(results[len(results)-1]); err != nil {
			return nil, err
		}
	}
	return results[:len(s.results)], nil
}

func (f *function) answerOf(ctx reflect.Value, results []reflect.Value) reflect.Value {
	switch {
	case f.sequence != nil:
		return reflect.ValueOf(f.sequence.stream(ctx, results[0]))
	case len(results) > 1:
		return structOf(f.answer, results)
	}
	return results[0]
}

func structOf(t reflect.Type, fields []reflect.Value) reflect.Value {
	made := reflect.New(t).Elem()
	for i, field := range fields {
		made.Field(i).Set(field)
	}
	return made
}

// errorIn returns the error in a value of that type, with its HTTP status if it has one.
func errorIn(v reflect.Value) error {
	err, _ := v.Interface().(error)
	return withStatus(err)
}
