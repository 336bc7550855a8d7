package client

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/declare"
)

// service is the client, or a value with methods that its exported fields lead to.
type service struct {
	parent *service
	goName string // of its field
	path   string // the Go names of the fields on the way to it, with dots
	name   string // of its object in a script
	// value is never an interface. declared is the type whose methods count.
	value    reflect.Value
	declared reflect.Type

	methods   []*method
	services  []*service
	fields    []string // the paths of all its exported fields
	functions []*function
}

// method is an exported method of a service.
type method struct {
	service            *service
	goName, path, name string
	fn                 reflect.Value // bound to the service
}

// findServices returns the tree of a client's services, and the fields that are not in it.
func findServices(name string, client reflect.Value, declared reflect.Type, expose []string) (*service, []build.LeftOut, error) {
	root := newService(client, declared)
	if root == nil {
		return nil, nil, errors.New("the client is nil")
	}
	root.name = name
	search := serviceSearch{expose: expose, queue: []*service{root}}
	for i := 0; i < len(search.queue); i++ { // breadth first, so that a service gets its shortest path
		search.addFields(search.queue[i])
		search.queue[i].addMethods()
	}
	return root, search.leftOut, nil
}

// newService returns nil if there is no value.
func newService(value reflect.Value, declared reflect.Type) *service {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	switch {
	case !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil():
		return nil
	case declared.Kind() == reflect.Interface && declared.NumMethod() > 0:
		return &service{value: value, declared: declared}
	case value.CanAddr() && value.Kind() == reflect.Struct:
		value = value.Addr()
	case value.Kind() == reflect.Struct: // a copy has the methods that take a pointer too
		pointer := reflect.New(value.Type())
		pointer.Elem().Set(value)
		value = pointer
	}
	return &service{value: value, declared: value.Type()}
}

type serviceSearch struct {
	expose  []string
	queue   []*service
	leftOut []build.LeftOut
}

func (search *serviceSearch) addFields(s *service) {
	structure := pointee(s.declared)
	if structure.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(structure) {
		if !field.IsExported() || field.Anonymous {
			continue
		}
		path := s.pathOf(field.Name)
		s.fields = append(s.fields, path)
		inner, err := search.serviceIn(s, field)
		if err != nil {
			search.leftOut = append(search.leftOut, build.LeftOut{Name: path, Reason: err.Error()})
			continue
		}
		inner.parent, inner.goName, inner.path = s, field.Name, path
		s.services, search.queue = append(s.services, inner), append(search.queue, inner)
	}
}

func (search *serviceSearch) serviceIn(s *service, field reflect.StructField) (*service, error) {
	if kind := pointee(field.Type).Kind(); kind != reflect.Struct && field.Type.Kind() != reflect.Interface {
		return nil, errSetting
	}
	value, _ := s.value.Elem().FieldByIndexErr(field.Index) // behind a nil embedded pointer it is not valid
	inner := newService(value, field.Type)
	if !anyMatches(search.expose, s.pathOf(field.Name)) && (isPrivateField(pointee(s.declared), field) || inner != nil && isPlumbing(inner.value.Type())) {
		return nil, errSetting
	}
	if inner == nil {
		return nil, errors.New("it is nil")
	}
	// A second way to a service would get round a pattern or a policy that names the first.
	for outer := s; outer != nil; outer = outer.parent {
		if outer.value.Type() == inner.value.Type() {
			return nil, errors.New("it leads back to the client, or to a service that it is in")
		}
	}
	for _, other := range search.queue {
		if other.parent != s && other.isSameAs(inner) {
			return nil, errors.New("it is the same service as " + other.path)
		}
	}
	return inner, nil
}

func (s *service) isSameAs(other *service) bool {
	return s.value.Type() == other.value.Type() && s.value.Kind() == reflect.Pointer &&
		s.value.Type().Elem().Size() > 0 && s.value.Pointer() == other.value.Pointer()
}

// addMethods lists the methods, and gives them and the inner services their names in a script.
func (s *service) addMethods() {
	var names []string
	for i := range s.declared.NumMethod() {
		m := s.declared.Method(i)
		if !m.IsExported() {
			continue
		}
		if s.declared.Kind() == reflect.Interface {
			m, _ = s.value.Type().MethodByName(m.Name)
		}
		s.methods = append(s.methods, &method{service: s, goName: m.Name, path: s.pathOf(m.Name), fn: s.value.Method(m.Index)})
		names = append(names, declare.LowerCamel(m.Name))
	}
	for _, inner := range s.services {
		names = append(names, declare.LowerCamel(inner.goName))
	}
	for i, name := range declare.Functions(names) {
		if i < len(s.methods) {
			s.methods[i].name = name
		} else {
			s.services[i-len(s.methods)].name = name
		}
	}
}

// embedded returns the fields that a service's struct embeds, at any depth.
func (s *service) embedded() []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(pointee(s.declared)), func(f reflect.StructField) bool { return !f.Anonymous })
}

func (s *service) pathOf(member string) string { return strings.TrimPrefix(s.path+"."+member, ".") }

// all yields s and every service in it.
func (s *service) all(yield func(*service) bool) { s.walk(yield) }

func (s *service) walk(yield func(*service) bool) bool {
	return yield(s) && !slices.ContainsFunc(s.services, func(inner *service) bool { return !inner.walk(yield) })
}

// hasMember reports whether any method or field, at any depth, has a path that is wanted.
func (s *service) hasMember(wanted func(path string) bool) bool {
	return slices.ContainsFunc(s.fields, wanted) ||
		slices.ContainsFunc(s.methods, func(m *method) bool { return wanted(m.path) }) ||
		slices.ContainsFunc(s.services, func(inner *service) bool { return inner.hasMember(wanted) })
}

func (s *service) hasFunctions() bool {
	return len(s.functions) > 0 || slices.ContainsFunc(s.services, (*service).hasFunctions)
}

func (s *service) isOrIsIn(path string) bool {
	return s.path == path || s.parent != nil && s.parent.isOrIsIn(path)
}

// objects returns the names of the service's object and of those around it, outermost first.
func (s *service) objects() []string {
	if s.parent == nil {
		return []string{s.name}
	}
	return append(s.parent.objects(), s.name)
}

// pointee returns what t points to, or else t.
func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
