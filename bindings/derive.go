package bindings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/client"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/gonames"
	"github.com/autolang/autolang/internal/native"
	"github.com/autolang/autolang/internal/wire"
)

// Doc describes a part of a derived library, and names a function's parameters, which Go does not keep.
// name is a key given to [FromFuncs], a Go method, a Go type, "Type.Method" of a [Handle], or "" for the library.
// For [FromClient], a method or a service has its whole path, as in "Issues.Get".
// A struct's field is described by its tag, as in `doc:"In cents."`.
func Doc(name, text string, params ...string) Option {
	return func(s *settings) {
		if s.docs == nil {
			s.docs = map[string]client.Doc{}
		}
		s.docs[name] = client.Doc{Text: text, Params: params}
	}
}

type handle struct {
	goType  reflect.Type
	methods []string
}

// Handle makes values of Go type T, in a derived library, cross without being copied.
// A script can pass one back and call the listed methods, and can see nothing else of it.
func Handle[T any](methods ...string) Option {
	return func(s *settings) { s.handles = append(s.handles, handle{reflect.TypeFor[T](), methods}) }
}

// FromFuncs derives a library from Go functions, each under its key. They are members of an object that is named
// after the last part of the library's name: "refund" in "company/pay" is called as pay.refund(...).
func FromFuncs(name string, funcs Natives, opts ...Option) (*Library, error) {
	s := settingsOf(opts)
	var members []member
	for _, key := range slices.Sorted(maps.Keys(funcs)) {
		members = append(members, member{goName: key, name: key, fn: funcs[key], source: s.names.Func(funcs[key])})
	}
	return derive(name, members, s)
}

// FromMethods is [FromFuncs] for every method of S, with ListOrders spelled listOrders.
// To grant only some of a service's methods, let S be an interface that has just those.
func FromMethods[S any](name string, service S, opts ...Option) (*Library, error) {
	receiver := reflect.ValueOf(service)
	if !receiver.IsValid() || receiver.Kind() == reflect.Pointer && receiver.IsNil() {
		return nil, libraryError(name, errors.New("the service is nil"))
	}
	granted := reflect.TypeFor[S]()
	if granted == reflect.TypeFor[any]() {
		granted = receiver.Type()
	}
	s := settingsOf(opts)
	var members []member
	for i := range granted.NumMethod() {
		if m := granted.Method(i); m.IsExported() {
			members = append(members, member{
				goName: m.Name, name: declare.LowerCamel(m.Name), fn: receiver.MethodByName(m.Name).Interface(),
				source: s.names.Method(granted, receiver.Type(), m.Name),
			})
		}
	}
	if len(members) == 0 {
		return nil, libraryError(name, fmt.Errorf("%s has no exported methods; they may be on a pointer to it", granted))
	}
	return derive(name, members, s)
}

// member is a Go function to declare.
type member struct {
	goName, name string
	fn           any
	receivers    int // how many of its parameters are not declared
	source       gonames.Entry
}

type deriver struct {
	types   convert.Deriver
	docs    map[string]client.Doc
	names   gonames.Tables
	used    map[string]bool // of docs
	natives Natives
	goNames map[string]string // of the natives, by key
}

func derive(name string, members []member, s *settings) (*Library, error) {
	d := &deriver{docs: s.docs, names: s.names, used: map[string]bool{}, natives: Natives{}, goNames: map[string]string{}}
	d.types.Doc = func(t reflect.Type) string {
		if t.Name() == "" {
			return ""
		}
		return cmp.Or(d.doc(t.Name()).Text, s.names.Type(t).Doc)
	}
	d.types.FieldDoc = func(of reflect.Type, name string) string { return s.names.Member(of, name).Doc }
	d.types.Mapping = s.mapping()
	decl, err := d.library(declare.Namespace(name), members, s.handles)
	if err != nil {
		return nil, libraryError(name, err)
	}
	lib, err := newLibrary(build.Definition{Name: name, Text: fixed(decl), Deferred: d.types.Shared()}, d.goNames, s, goBinder(d.natives, d.types.Mapping))
	if built := (*build.Library)(lib); err == nil && len(built.Definition().Deferred) > 0 {
		unshared := built.Definition() // the first release gave each library its own classes
		unshared.Deferred = nil
		built.SetReleased(func() *build.Library { return build.NewLibrary(unshared) })
	}
	return lib, err
}

func (d *deriver) doc(name string) client.Doc {
	d.used[name] = true
	return d.docs[name]
}

func (d *deriver) library(object string, members []member, handles []handle) (string, error) {
	d.types.Reserve(object)
	classes := make([]string, len(handles))
	for i, h := range handles {
		classes[i] = d.types.Name(h.goType, "Handle")
	}
	functions, err := d.functions("", members)
	for i, h := range handles {
		var handleErr error
		classes[i], handleErr = d.handle(classes[i], h)
		err = errors.Join(err, handleErr)
	}
	if err != nil {
		return "", err
	}
	text := d.types.Classes() + strings.Join(classes, "") + declare.Object(object, d.doc("").Text, functions)
	for _, name := range slices.Sorted(maps.Keys(d.docs)) {
		if !d.used[name] {
			err = errors.Join(err, fmt.Errorf("the Doc for %q matches no function or type", name))
		}
	}
	return text, err
}

func (d *deriver) handle(class string, h handle) (string, error) {
	named := h.goType
	if named.Kind() == reflect.Pointer {
		named = named.Elem()
	}
	members := make([]member, len(h.methods))
	for i, name := range h.methods {
		method, ok := h.goType.MethodByName(name)
		if !ok || !method.IsExported() {
			return "", fmt.Errorf("the handle %s has no exported method %s", h.goType, name)
		}
		members[i] = member{
			goName: named.Name() + "." + name, name: declare.LowerCamel(name), fn: methodFunc(h.goType, method), receivers: 1,
			source: d.names.Member(named, name),
		}
	}
	functions, err := d.functions(class+".", members)
	return declare.Line("", d.types.Doc(named), "@js_object class "+class+" {") + functions + "}\n", err
}

// methodFunc returns a method as a native, which takes the context before the receiver.
func methodFunc(receiver reflect.Type, method reflect.Method) any {
	var in, out []reflect.Type
	for i := range method.Type.NumIn() {
		if i > 0 || receiver.Kind() == reflect.Interface { // only a concrete type's method lists its receiver
			in = append(in, method.Type.In(i))
		}
	}
	for i := range method.Type.NumOut() {
		out = append(out, method.Type.Out(i))
	}
	at := 0
	if len(in) > 0 && native.IsContext(in[0]) {
		at = 1
	}
	variadic := method.Type.IsVariadic()
	return reflect.MakeFunc(reflect.FuncOf(slices.Insert(in, at, receiver), out, variadic), func(args []reflect.Value) []reflect.Value {
		bound, rest := args[at].Method(method.Index), slices.Concat(args[:at], args[at+1:])
		if variadic {
			return bound.CallSlice(rest)
		}
		return bound.Call(rest)
	}).Interface()
}

func (d *deriver) functions(keyPrefix string, members []member) (string, error) {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name
	}
	var text strings.Builder
	var all error
	for i, name := range declare.Functions(names) {
		m := members[i]
		params, result, err := d.signature(m)
		if err != nil {
			all = errors.Join(all, fmt.Errorf("%s: %w", m.goName, err))
		}
		d.natives[keyPrefix+name], d.goNames[keyPrefix+name] = m.fn, m.goName
		text.WriteString(declare.Native(keyPrefix+name, name, cmp.Or(d.doc(m.goName).Text, m.source.Doc), params, result))
	}
	return text.String(), all
}

func (d *deriver) signature(m member) (params []declare.Param, result string, err error) {
	s, err := native.SignatureOf(m.fn)
	if err != nil {
		return nil, "", err
	}
	if !m.source.Fits(reflect.TypeOf(m.fn), m.receivers) {
		return nil, "", gonames.ErrStale
	}
	goTypes, names := s.Params[m.receivers:], d.doc(m.goName).Params
	if len(names) == 0 {
		names = m.source.ParamNames(len(goTypes), s.TakesContext)
	}
	if len(names) != len(goTypes) {
		return nil, "", fmt.Errorf("its Doc names %d parameters, but it has %d", len(names), len(goTypes))
	}
	for i, name := range declare.Identifiers(names) {
		param, bad := d.param(name, goTypes[i], i == len(names)-1 && reflect.TypeOf(m.fn).IsVariadic())
		if bad != nil {
			return nil, "", bad.In(name)
		}
		params = append(params, param)
	}
	if s.Result != nil {
		var bad *wire.Mismatch
		if result, bad = d.types.TypeOf(s.Result, m.name+"_result"); bad != nil {
			return nil, "", bad.In("result")
		}
	}
	return params, result, nil
}

func (d *deriver) param(name string, goType reflect.Type, vararg bool) (p declare.Param, bad *wire.Mismatch) {
	p.Name = name
	if vararg {
		p.Modifiers, goType = "vararg ", goType.Elem()
	}
	p.Type, bad = d.types.TypeOf(goType, name)
	if strings.HasSuffix(p.Type, "?") && !vararg {
		p.Default = "null"
	}
	switch goType { // a script can then pass what it has, and need not make a Json of it
	case reflect.TypeFor[any]():
		p.Type = "Any?"
	case reflect.TypeFor[map[string]any]():
		p.Type = "Map<String, Any?>"
	}
	return p, bad
}
