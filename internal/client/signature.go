package client

import (
	"reflect"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/native"
)

// signature is a method's type, apart from what a script does not give or get.
type signature struct {
	takesContext bool
	params       []reflect.Type
	isVariadic   bool // the last of params is
	// nilOptions is the type of a last parameter that is always given nil, or else nil.
	nilOptions reflect.Type

	results       []reflect.Type
	dropsResponse bool
	returnsError  bool
}

// conventions is what all of a client's methods show about each one. It does not depend on which the host has chosen.
type conventions struct {
	usesContexts bool
	responses    map[reflect.Type]bool // the types that describe an answer's transport
}

func conventionsOf(root *service) conventions {
	c := conventions{responses: map[reflect.Type]bool{}}
	for s := range root.all {
		for _, m := range s.methods {
			t := m.fn.Type()
			c.usesContexts = c.usesContexts || takesContext(t)
			if results, _ := resultsOf(t); len(results) > 1 && isResponse(results[len(results)-1]) {
				c.responses[results[len(results)-1]] = true
			}
		}
	}
	return c
}

func takesContext(fn reflect.Type) bool { return fn.NumIn() > 0 && native.IsContext(fn.In(0)) }

func resultsOf(fn reflect.Type) (results []reflect.Type, returnsError bool) {
	for i := range fn.NumOut() {
		if returnsError = i == fn.NumOut()-1 && fn.Out(i) == reflect.TypeFor[error](); !returnsError {
			results = append(results, fn.Out(i))
		}
	}
	return results, returnsError
}

// isResponse reports whether a result that follows the data describes how it came.
func isResponse(t reflect.Type) bool {
	return pointee(t).Kind() == reflect.Struct && strings.HasSuffix(pointee(t).Name(), "Response") || embedsHTTPResponse(t)
}

func embedsHTTPResponse(t reflect.Type) bool {
	if pointee(t).Kind() != reflect.Struct {
		return false
	}
	field, found := pointee(t).FieldByName("Response")
	return found && field.Anonymous && pointee(field.Type).PkgPath() == "net/http"
}

func signatureOf(fn reflect.Type, c conventions) (s signature) {
	s.takesContext, s.isVariadic = takesContext(fn), fn.IsVariadic()
	for i := range fn.NumIn() {
		if i > 0 || !s.takesContext {
			s.params = append(s.params, fn.In(i))
		}
	}
	if last := len(s.params) - 1; s.isVariadic && isOption(s.params[last].Elem()) {
		s.params, s.isVariadic = s.params[:last], false
	}
	s.results, s.returnsError = resultsOf(fn)
	if last := len(s.results) - 1; last >= 0 && (c.responses[s.results[last]] || embedsHTTPResponse(s.results[last])) {
		s.results, s.dropsResponse = s.results[:last], true
	}
	return s
}

// isOption reports whether trailing arguments of type t adjust the call, and are not its data.
func isOption(t reflect.Type) bool {
	t = pointee(t)
	switch t.Kind() {
	case reflect.Func:
		return true
	case reflect.Interface:
		return t.NumMethod() > 0 && strings.Contains(t.Name(), "Opt")
	case reflect.Struct:
		name := words(t.Name())
		return slices.Contains([]string{"option", "opt"}, name[len(name)-1]) && !hasJSONTag(t)
	}
	return false
}
