package client

import (
	"errors"
	"io"
	"reflect"

	"github.com/autolang/autolang/internal/wire"
)

// sequence is a Go result that a script reads one element at a time.
type sequence struct {
	element reflect.Type
	each    func(ctx, source reflect.Value, yield func(reflect.Value) bool) error
}

// sequenceOf returns how to read an iterator, a pager or a stream of messages. For any other type it returns nil.
func sequenceOf(t reflect.Type) *sequence {
	switch {
	case t.Kind() == reflect.Func:
		return iterator(t)
	case t.Kind() != reflect.Pointer && t.Kind() != reflect.Interface, len(exportedFields(pointee(t))) > 0:
		return nil
	case hasMethods(t, "All"):
		return pager(boundMethodType(t, "All"))
	case hasMethods(t, "Recv") && !hasMethods(t, "Send"):
		return receiver(boundMethodType(t, "Recv"))
	}
	return nil
}

// iterator is for iter.Seq, iter.Seq2, and functions of the same shape.
func iterator(t reflect.Type) *sequence {
	if t.Kind() != reflect.Func || !t.CanSeq() && !t.CanSeq2() {
		return nil
	}
	loopBody := t.In(0)
	element, hasError := loopBody.In(0), t.CanSeq2() && loopBody.In(1) == reflect.TypeFor[error]()
	isPairs := t.CanSeq2() && !hasError
	if isPairs {
		element = tuple([]reflect.Type{loopBody.In(0), loopBody.In(1)}, nil)
	}
	return &sequence{element, func(_, source reflect.Value, yield func(reflect.Value) bool) (err error) {
		source.Call([]reflect.Value{reflect.MakeFunc(loopBody, func(got []reflect.Value) []reflect.Value {
			if hasError && err == nil {
				err = errorIn(got[1])
			}
			if isPairs {
				got[0] = structOf(element, got)
			}
			return []reflect.Value{reflect.ValueOf(err == nil && yield(got[0]))}
		})})
		return err
	}}
}

// pager is for a value whose method All, of the given type, returns an iterator.
func pager(all reflect.Type) *sequence {
	if all.NumOut() != 1 || all.NumIn() > 1 || all.NumIn() == 1 && !takesContext(all) {
		return nil
	}
	inner := iterator(all.Out(0))
	if inner == nil {
		return nil
	}
	return &sequence{inner.element, func(ctx, source reflect.Value, yield func(reflect.Value) bool) error {
		return inner.each(ctx, source.MethodByName("All").Call([]reflect.Value{ctx}[:all.NumIn()])[0], yield)
	}}
}

// receiver is for a value whose method Recv, of the given type, returns each message and then io.EOF, as in gRPC.
func receiver(recv reflect.Type) *sequence {
	results, returnsError := resultsOf(recv)
	if recv.NumIn() > 0 || len(results) != 1 || !returnsError {
		return nil
	}
	return &sequence{results[0], func(_, source reflect.Value, yield func(reflect.Value) bool) error {
		for next := source.MethodByName("Recv"); ; {
			got := next.Call(nil)
			switch err := errorIn(got[1]); {
			case errors.Is(err, io.EOF):
				return nil
			case err != nil || !yield(got[0]):
				return err
			}
		}
	}}
}

// stream returns the stream of a method's result. A nil result has no elements.
func (s *sequence) stream(ctx, source reflect.Value) wire.Stream {
	end := reflect.Zero(reflect.SliceOf(s.element))
	return wire.Stream{End: end, Each: func(yield func(reflect.Value) bool) error {
		if source.IsNil() {
			return nil
		}
		return s.each(ctx, source, func(element reflect.Value) bool { return yield(reflect.Append(end, element)) })
	}}
}
