package flow

import (
	"slices"

	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

type objectKind uint8

const (
	instance objectKind = iota
	list
	set
	table
	closure
	typeValue
	// opaque is data whose parts are not told apart: a Json, a StringBuilder, a handle. It has one cell, which holds itself too.
	opaque
)

// object stands for all the objects that one expression makes in one frame.
type object struct {
	id    int
	kind  objectKind
	born  *birth
	birth birth      // backs born, unless it has another's
	ref   [1]*object // backs the objects of a val that is just this one

	class  *value.Class // of an instance
	fields []*cell      // nil where one has not been used yet

	// Of a collection. The items of a map are its keys, and the shape is the number and order of either.
	items, values, shape *cell
	// isMixed says that a built-in which declares nothing has had it, and may have left code in it for others to call.
	isMixed bool
	views   *views  // of a map
	owner   *object // the map that it is a view of

	env   *ir.Env // of a closure
	outer *frame  // that it captures from

	typ    *value.Type // of a typeValue, or of data that is known by its type
	family *family     // of such data
	parent *object     // that holds such data

	entries []*object // that such data stands for, if it is an enum's entry

	visit int   // the latest walk that has seen it
	reads reads // of which fields are nil
}

// views is the objects that share the cells of a map.
type views struct{ keys, values, entries, entry *object }

func (o *object) val() val { return val{objects: o.ref[:]} }

func (o *object) isCollection() bool { return o.items != nil }

func (a *Analysis) newObject(kind objectKind, born *birth) *object {
	a.spend(4)
	a.lastID++
	o := a.mem.objects.New()
	o.id, o.kind, o.born = a.lastID, kind, born
	if o.ref[0] = o; born == nil {
		o.born = &o.birth
	}
	return o
}

func (a *Analysis) newCell(born *birth) *cell {
	a.spend(1)
	a.report.Size += cellSize
	c := a.mem.cells.New()
	c.born = born
	return c
}

func (a *Analysis) newInstance(class *value.Class, born *birth) *object {
	o := a.newObject(instance, born)
	a.spend(len(class.Fields) >> 2)
	o.class, o.fields = class, make([]*cell, len(class.Fields))
	return o
}

func (a *Analysis) newCollection(kind objectKind, born *birth) *object {
	o := a.newObject(kind, born)
	o.items, o.shape = a.newCell(o.born), a.newCell(o.born)
	if o.values = o.items; kind == table {
		o.values = a.newCell(o.born)
	}
	return o
}

func (a *Analysis) newOpaque(born *birth) *object {
	o := a.newObject(opaque, born)
	o.items = a.newCell(o.born)
	o.values, o.shape, o.items.value = o.items, o.items, val{objects: o.ref[:], mayBeScalar: true}
	return o
}

// allocate returns the object that a node makes in the current frame. role tells apart several of one node.
func (a *Analysis) allocate(node ir.Expr, role any, create func() *object) *object {
	o := siteOf(a, node, role, create)
	a.stamp(o.born)
	return o
}

func (a *Analysis) allocateCollection(node ir.Expr, kind objectKind) *object {
	return a.allocate(node, kind, func() *object { return a.newCollection(kind, nil) })
}

// field returns the cell of a field, or nil if the object can have none such.
func (a *Analysis) field(o *object, slot int) *cell {
	if o.kind == opaque {
		return o.items
	}
	if slot >= len(o.fields) {
		return nil
	}
	if o.fields[slot] == nil && o.family != nil {
		property, _ := o.class.Property(slot)
		o.fields[slot] = o.family.cell(a, typeIn(property.Type, o.typ), o)
		a.noteChange(&o.reads)
	} else if o.fields[slot] == nil {
		o.fields[slot] = a.newCell(o.born)
		o.fields[slot].mayBeUnset = !slices.ContainsFunc(o.class.Params, func(param value.Field) bool { return param.Slot == slot })
	}
	return o.fields[slot]
}

// mayBe reports whether an object can be of a class.
func (o *object) mayBe(class *value.Class) bool {
	switch o.kind {
	case instance:
		return o.class == class || slices.Contains(o.class.Supers, class)
	case list:
		return class.Kinds&(1<<value.List) != 0
	case set:
		return class.Kinds&(1<<value.Set|1<<value.List) != 0 // a collection of no known kind is taken for a set
	case table:
		return class.Kinds&(1<<value.Map) != 0
	case closure:
		return class.Kinds&(1<<value.Func) != 0
	}
	return true
}

// viewsOf returns the views of a map. Its entry stands for all of them.
func (a *Analysis) viewsOf(m *object) *views {
	if m.kind == opaque {
		return &views{m, m, m, m}
	}
	if m.views != nil {
		return m.views
	}
	view := func(kind objectKind, items *cell) *object {
		o := a.newObject(kind, m.born)
		o.items, o.values, o.shape, o.owner = items, items, m.shape, m
		return o
	}
	entry, entries, owner := a.newInstance(a.entryClass(), m.born), a.newCell(m.born), a.newCell(m.born)
	entry.fields[value.EntryKey], entry.fields[value.EntryValue], entry.fields[value.EntryOwner] = m.items, m.values, owner
	entries.value, owner.value = entry.val(), m.val()
	m.views = &views{view(set, m.items), view(list, m.values), view(list, entries), entry}
	return m.views
}

func (a *Analysis) entryClass() *value.Class { return a.policy.StandardClass("MapEntry") }
