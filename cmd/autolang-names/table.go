package main

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/gonames"
)

// table gathers the entries for some targets, and for the types that they lead to.
type table struct {
	source  *loader
	blocks  map[string]*block
	visited map[visit]bool
}

// block is the entry of a type or a function, with those of its members.
type block struct {
	gonames.Entry
	members map[string]gonames.Entry
}

type visit struct {
	t *types.Named
	role
}

// role is how a type is reached. The methods of data are left out, as scripts do not call them and there can be thousands.
type role uint8

const (
	asData    role = iota
	asService      // a target, or a field of a service
)

func newTable(source *loader) *table {
	return &table{source, map[string]*block{}, map[visit]bool{}}
}

func (t *table) addTarget(object types.Object) {
	if f, isFunc := object.(*types.Func); isFunc {
		t.blockOf(f).Entry = t.function(f)
	} else if named, isNamed := types.Unalias(object.Type()).(*types.Named); isNamed {
		t.addNamed(named, asService)
	} else {
		t.add(object.Type(), asService)
	}
}

func (t *table) blockOf(object types.Object) *block {
	name := object.Pkg().Path() + "." + object.Name()
	if object.Pkg().Name() == "main" { // which is all that reflection knows of its path
		name = "main." + object.Name()
	}
	if t.blocks[name] == nil {
		t.blocks[name] = &block{gonames.Entry{Doc: t.source.commentOf(object)}, map[string]gonames.Entry{}}
	}
	return t.blocks[name]
}

func (t *table) add(typ types.Type, r role) {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		for arg := range typ.TypeArgs().Types() {
			t.add(arg, asData)
		}
		if !t.source.isStandard(typ.Obj()) {
			t.addNamed(typ.Origin(), r)
		}
	case *types.Pointer:
		t.add(typ.Elem(), r)
	case interface{ Elem() types.Type }:
		t.add(typ.Elem(), asData)
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Exported() || field.Embedded() {
				t.add(field.Type(), r)
			}
		}
	case *types.Signature:
		for _, v := range slices.Concat(slices.Collect(typ.Params().Variables()), slices.Collect(typ.Results().Variables())) {
			t.add(v.Type(), asData)
		}
	}
}

func (t *table) addNamed(named *types.Named, r role) {
	if t.visited[visit{named, r}] || named.Obj().Pkg() == nil {
		return
	}
	t.visited[visit{named, r}] = true
	b := t.blockOf(named.Obj())
	if structure, isStruct := named.Underlying().(*types.Struct); isStruct {
		for field := range structure.Fields() {
			if doc := t.source.commentOf(field); field.Exported() && doc != "" {
				b.members[field.Name()] = gonames.Entry{Doc: doc}
			}
		}
	}
	t.add(named.Underlying(), r)
	for _, method := range exportedMethods(named) {
		if r == asService {
			b.members[method.Name()] = t.function(method)
		} else if method.Name() == "All" || method.Name() == "Recv" { // they give the elements of a sequence
			t.add(method.Type(), asData)
		}
	}
	t.addImplementers(named, r)
}

// addImplementers adds the types beside an interface that it can hold. They are all that reflection sees of a
// client which is passed as any, and they are the alternatives of a protobuf oneof.
func (t *table) addImplementers(named *types.Named, r role) {
	iface, isInterface := named.Underlying().(*types.Interface)
	if !isInterface || iface.NumMethods() == 0 || named.TypeParams() != nil {
		return
	}
	scope, declared := named.Obj().Pkg().Scope(), t.blockOf(named.Obj()).members
	for _, name := range scope.Names() {
		object, isType := scope.Lookup(name).(*types.TypeName)
		if !isType {
			continue
		}
		concrete, isNamed := object.Type().(*types.Named)
		if !isNamed || concrete.TypeParams() != nil || !types.Implements(types.NewPointer(concrete), iface) {
			continue
		}
		t.addNamed(concrete, r)
		own := t.blockOf(object).members
		for name, entry := range own {
			entry.Doc = cmp.Or(entry.Doc, declared[name].Doc)
			own[name] = entry
		}
	}
}

// exportedMethods includes those that are promoted, and those that take a pointer.
func exportedMethods(named *types.Named) (methods []*types.Func) {
	var receiver types.Type = named
	if !types.IsInterface(named) {
		receiver = types.NewPointer(named)
	}
	for selection := range types.NewMethodSet(receiver).Methods() {
		if selection.Obj().Exported() {
			methods = append(methods, selection.Obj().(*types.Func))
		}
	}
	return methods
}

func (t *table) function(f *types.Func) gonames.Entry {
	t.add(f.Type(), asData)
	return gonames.Entry{Doc: t.source.commentOf(f), IsFunc: true, Params: namesOf(f.Signature().Params()), Results: namesOf(f.Signature().Results())}
}

func namesOf(list *types.Tuple) (names []string) {
	for v := range list.Variables() {
		names = append(names, cmp.Or(v.Name(), gonames.Unnamed))
	}
	return names
}

// text is sorted, so that it changes only where the source does.
func (t *table) text() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t.blocks)) {
		b := t.blocks[name]
		if b.Doc != "" || b.IsFunc || len(b.members) > 0 {
			text.WriteString(b.Line(name))
		}
		for _, member := range slices.Sorted(maps.Keys(b.members)) {
			text.WriteString(b.members[member].MemberLine(member))
		}
	}
	return text.String()
}
