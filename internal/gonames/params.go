package gonames

import (
	"errors"
	"fmt"
	"reflect"
)

// ErrStale is the error for an entry that was written from another version of its function.
var ErrStale = errors.New("its generated names do not fit its signature; run go generate again")

// Fits reports whether the entry can describe a function of type fn, which has so many receivers among its parameters.
func (e Entry) Fits(fn reflect.Type, receivers int) bool {
	return !e.IsFunc || len(e.Params) == fn.NumIn()-receivers && len(e.Results) == fn.NumOut()
}

// ParamNames returns names for count parameters, after a context if there is one. Those with no name are arg1, arg2 and so on.
func (e Entry) ParamNames(count int, afterContext bool) []string {
	known := e.Params
	if afterContext && len(known) > 0 {
		known = known[1:]
	}
	names := make([]string, count)
	for i := range names {
		if i < len(known) && known[i] != Unnamed {
			names[i] = known[i]
		} else {
			names[i] = fmt.Sprint("arg", i+1)
		}
	}
	return names
}
