package client

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/gonames"
	"github.com/autolang/autolang/internal/wire"
)

// function is a method that a script can call.
type function struct {
	*method
	goSignature signature
	params      []param
	// answer is the Go type of the result, or of an element of its sequence. It is nil if there is none.
	answer   reflect.Type
	result   scriptType // of answer
	sequence *sequence  // or nil
	readOnly bool
	compile  func() (compiled, error)
}

type param struct {
	name string
	scriptType
}

// newFunction returns the function for a method, or why it is left out.
func (l *library) newFunction(m *method, c conventions) (*function, error) {
	s := signatureOf(m.fn.Type(), c)
	if err := whyPrivate(m, s, c); err != nil && !anyMatches(l.Expose, m.path) {
		return nil, err
	}
	if last := len(s.params) - 1; last >= 0 && l.isUnusableOptions(s.params[last]) {
		s.params, s.nilOptions = s.params[:last], s.params[last]
	}
	f := &function{method: m, goSignature: s, readOnly: anyMatches(l.ReadOnly, m.path)}
	f.compile = sync.OnceValues(func() (compiled, error) { return l.compile(f) })
	source := l.sourceOf(m)
	for i, name := range source.ParamNames(len(s.params), s.takesContext) {
		typ, bad := l.paramType(s.params[i], s.isVariadic && i == len(s.params)-1, fmt.Sprint(m.goName, "_arg", i+1))
		if bad != nil {
			return nil, bad.In(name)
		}
		f.params = append(f.params, param{name, typ})
	}
	if bad := l.addResult(f, source); bad != nil {
		return nil, bad.In("result")
	}
	return f, nil
}

// isUnusableOptions reports whether t points to options of which a script can set none, and which it can do without.
func (l *library) isUnusableOptions(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer || !strings.HasSuffix(t.Elem().Name(), "Options") {
		return false
	}
	_, bad := l.types.typeOf(t, "")
	return bad != nil
}

// sourceOf returns what the generated names say about a method.
func (l *library) sourceOf(m *method) gonames.Entry {
	return l.Names.Method(m.service.declared, m.service.value.Type(), m.goName)
}

func (l *library) paramType(t reflect.Type, isVariadic bool, hint string) (scriptType, *wire.Mismatch) {
	if isVariadic {
		t = t.Elem()
	}
	switch t { // a script can then pass what it has, and need not make a Json of it
	case reflect.TypeFor[any]():
		return scriptType{text: "Any?"}, nil
	case reflect.TypeFor[map[string]any]():
		return scriptType{text: "Map<String, Any?>"}, nil
	}
	typ, bad := l.types.typeOf(t, hint)
	if bad == nil && typ.cannotBeGiven {
		bad = wire.Mismatchf("a script cannot make Go's %s", t)
	}
	return typ, bad
}

func (l *library) addResult(f *function, source gonames.Entry) (bad *wire.Mismatch) {
	switch results := f.goSignature.results; len(results) {
	case 0:
		return nil
	case 1:
		f.answer = results[0]
	default:
		if f.answer, bad = l.tupleOf(results, source.Results); bad != nil {
			return bad
		}
	}
	if l.Adapters[f.answer] == nil {
		f.sequence = sequenceOf(f.answer)
	}
	if f.sequence != nil {
		f.answer = f.sequence.element
		f.result, bad = l.types.elementType(f.answer, f.goName+"_element")
	} else {
		f.result, bad = l.types.typeOf(f.answer, f.goName+"_result")
	}
	if bad == nil && f.result.cannotBeRead {
		bad = wire.Mismatchf("a script cannot read Go's %s", f.answer)
	}
	return bad
}

// tupleOf returns a struct that holds several results, all of which can cross.
func (l *library) tupleOf(results []reflect.Type, names []string) (reflect.Type, *wire.Mismatch) {
	for _, t := range results {
		if _, bad := l.types.typeOf(t, "result"); bad != nil {
			return nil, bad
		}
	}
	return tuple(results, names), nil
}

// tuple returns a struct with a field for each type. One that has no name is called as in Kotlin's Pair and Triple.
func tuple(types []reflect.Type, names []string) reflect.Type {
	ordinals := []string{"first", "second", "third"}
	fields := make([]reflect.StructField, len(types))
	for i, t := range types {
		name := fmt.Sprint("value", i+1)
		if i < len(names) && names[i] != gonames.Unnamed {
			name = names[i]
		} else if i < len(ordinals) {
			name = ordinals[i]
		}
		fields[i] = reflect.StructField{Name: fmt.Sprint("Value", i+1), Type: t, Tag: reflect.StructTag(fmt.Sprintf("json:%q", name))}
	}
	return reflect.StructOf(fields)
}

// nameParams gives the parameters their final names. Its error is the host's mistake.
func (l *library) nameParams(f *function) error {
	names := l.Docs[f.path].Params
	switch {
	case !l.sourceOf(f.method).Fits(f.fn.Type(), 0):
		return gonames.ErrStale
	case len(names) == 0:
		for _, p := range f.params {
			names = append(names, p.name)
		}
	case len(names) != len(f.params):
		return fmt.Errorf("its Doc names %d parameters, but it has %d", len(names), len(f.params))
	}
	for i, name := range declare.Identifiers(names) {
		f.params[i].name = name
	}
	return nil
}

// scriptName returns the name that a script calls the function by.
func (f *function) scriptName() string { return strings.Join(append(f.service.objects(), f.name), ".") }
