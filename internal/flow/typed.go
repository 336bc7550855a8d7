package flow

import (
	"slices"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// family is data that Go code has made, such as an answer, and that is known only by its type. Its parts are
// made as they are used. They have no labels of their own: those of the value that leads to them cover them all.
type family struct {
	born *birth
	// untyped stands for every part whose type says too little.
	untyped *object
	root    *cell
}

func (a *Analysis) newFamily(born *birth) *family { return &family{born: born} }

// made returns the data of a type that a node gets from Go code. Its untyped parts may be any of aliases.
func (a *Analysis) made(node ir.Expr, t *value.Type, d dep, aliases []*object) val {
	if isScalar(t) {
		return scalar(d)
	}
	f := siteOf(a, node, t, func() *family { return a.newFamily(new(birth)) })
	a.stamp(f.born)
	if len(aliases) > 0 {
		a.write(f.untypedCell(a), val{objects: aliases}, dep{})
	}
	if f.root == nil {
		f.root = f.cell(a, t, nil)
	}
	v := a.read(f.root).chosenBy(d)
	if a.runsCode(t) {
		a.construct(node, v)
	}
	return v
}

func (f *family) instance(a *Analysis, t *value.Type) val { return f.cell(a, t, nil).value }

func (f *family) untypedCell(a *Analysis) *cell {
	if f.untyped == nil {
		f.untyped = a.newOpaque(f.born)
	}
	return f.untyped.items
}

// cell returns a cell that holds data of a type, as a part of parent, which may be nil.
func (f *family) cell(a *Analysis, t *value.Type, parent *object) *cell {
	switch {
	case isHandle(t):
		return a.handles.items
	case isScalar(t):
		c := a.newCell(f.born)
		c.value = scalar(dep{})
		return c
	case isUntyped(t):
		return f.untypedCell(a)
	}
	c := a.newCell(f.born)
	c.value = f.object(a, t, parent).val()
	c.value.mayBeScalar = t.Nullable
	return c
}

func (f *family) object(a *Analysis, t *value.Type, parent *object) *object {
	kind, isCollection := collectionKind(t.Class)
	for outer := parent; outer != nil && !isCollection; outer = outer.parent {
		if outer.class == t.Class && len(t.Args) == 0 { // the type contains itself
			return outer
		}
	}
	if !isCollection {
		o := a.newInstance(t.Class, f.born)
		o.typ, o.family, o.parent = t, f, parent
		return o
	}
	o := a.newObject(kind, f.born)
	o.parent, o.shape, o.items = parent, a.newCell(f.born), f.cell(a, argumentOf(t, 0), parent)
	if o.values = o.items; kind == table {
		o.values = f.cell(a, argumentOf(t, 1), parent)
	}
	return o
}

// construct runs the constructors that Go code would, as many times as v decides.
func (a *Analysis) construct(node ir.Expr, v val) {
	// Go code makes the arguments too, and v need not keep them.
	arguments := siteOf(a, node, constructorArguments, func() *cell { return a.newCell(&beforeAll) })
	a.repeating(a.loopOf(node, constructorLoop), func() dep { return v.dep }, func() {
		objects := a.reachable(v, a.read(arguments)).objects
		for _, o := range objects { // first, as a constructor may read them
			if o.family != nil && o.class.Entries.IsSet() {
				a.adoptEntries(node, o)
			}
		}
		for _, o := range objects {
			if o.family != nil && hasInitCode(o.class) {
				a.callConstructor(node, o, v.join(a.turn()), arguments)
			}
		}
	})
}

// callConstructor gives it arguments that depend on d, and adds their objects to made.
func (a *Analysis) callConstructor(node ir.Expr, o *object, d dep, made *cell) {
	args := []val{o.val()}
	for _, param := range o.class.Params {
		given := siteOf(a, node, parameter{o, param.Name}, func() *cell { return o.family.cell(a, typeIn(param.Type, o.typ), o) })
		arg := a.read(given).chosenBy(d)
		a.write(made, val{objects: arg.objects}, dep{})
		arg.mayBeOmitted = param.Optional
		args = append(args, arg)
	}
	a.callCode(node, codeOf(o.class.Init), args)
}

type parameter struct {
	of   *object
	name string
}

// adoptEntries makes an object that stands for an enum's entry stand for the real ones, which have state of their own.
func (a *Analysis) adoptEntries(node ir.Expr, o *object) {
	for _, entries := range a.callCode(node, codeOf(o.class.Entries), nil).objects {
		for _, entry := range a.read(entries.items).objects {
			if !slices.Contains(o.entries, entry) {
				o.entries = append(o.entries, entry)
			}
		}
	}
}

// runsCode reports whether making or printing data of a type can run code of the script or a library.
func (a *Analysis) runsCode(t *value.Type) bool {
	if isScalar(t) || isUntyped(t) {
		return false
	}
	if slices.ContainsFunc(t.Args, a.runsCode) {
		return true
	}
	runs, known := a.hasCode[t.Class]
	if !known {
		if a.hasCode == nil {
			a.hasCode = map[*value.Class]bool{}
		}
		runs = a.reachesCode(t, map[*value.Class]bool{})
		a.hasCode[t.Class] = runs
	}
	return runs
}

func (a *Analysis) reachesCode(t *value.Type, seen map[*value.Class]bool) bool {
	a.spend(1)
	if isScalar(t) || isUntyped(t) {
		return false
	}
	class, reaches := t.Class, func(t *value.Type) bool { return a.reachesCode(t, seen) }
	if _, isCollection := collectionKind(class); isCollection || seen[class] {
		return slices.ContainsFunc(t.Args, reaches)
	}
	seen[class] = true
	hasState := class.Entries.IsSet() && len(class.Fields) > value.EnumOrdinal+1
	return len(class.Methods) > 0 || hasState || hasInitCode(class) || slices.ContainsFunc(t.Args, reaches) ||
		slices.ContainsFunc(class.Fields, func(f value.Field) bool { return reaches(f.Type) })
}

// hasInitCode reports whether a constructor does more than store its arguments, or defaults that are made of constants.
func hasInitCode(class *value.Class) bool {
	return class.Init.IsSet() && !class.Entries.IsSet() && (!class.Simple || slices.ContainsFunc(treeOf(codeOf(class.Init)).Defaults, isComputed))
}

func isComputed(e ir.Expr) bool {
	switch e := e.(type) {
	case nil, *ir.Const:
		return false
	case *ir.List:
		return slices.ContainsFunc(e.Items, isComputed)
	case *ir.Check:
		return isComputed(e.X)
	case *ir.Call:
		if entry := e.Fn.Builtin; entry != nil {
			return entry.Flow != builtin.Makes && entry.Flow < builtin.Counts || slices.ContainsFunc(e.Args, isComputed)
		}
		return !e.Fn.Standard || len(e.Args) > 0 || isComputed(treeOf(e.Fn).Body)
	case *ir.Block:
		return isComputed(e.Body)
	}
	return true
}

const scalarKinds = 1<<value.Unit | 1<<value.Bool | 1<<value.Int | 1<<value.Float | 1<<value.Char | 1<<value.String

func isScalar(t *value.Type) bool {
	return t != nil && t.Class != nil && t.Class.External && t.Class.Kinds != 0 && t.Class.Kinds&^scalarKinds == 0
}

func isHandle(t *value.Type) bool {
	return t != nil && t.Class != nil && t.Class.External && !t.Class.Standard
}

// isUntyped also holds for nil, and for a type that Go implements, such as Json.
func isUntyped(t *value.Type) bool {
	if t == nil || t.Class == nil {
		return true
	}
	_, isCollection := collectionKind(t.Class)
	return !isCollection && (t.Class.External || t.Class.Kinds != 0)
}

func collectionKind(class *value.Class) (_ objectKind, isCollection bool) {
	switch class.Kinds {
	case 1 << value.List:
		return list, true
	case 1 << value.Set, 1<<value.List | 1<<value.Set:
		return set, true
	case 1 << value.Map:
		return table, true
	}
	return 0, false
}

func argumentOf(t *value.Type, i int) *value.Type {
	if i < len(t.Args) {
		return t.Args[i]
	}
	return nil
}

// typeIn returns the type of a field, which may be nil, in an instance of owner.
func typeIn(t, owner *value.Type) *value.Type {
	if t == nil {
		return nil
	}
	return t.In(owner)
}
