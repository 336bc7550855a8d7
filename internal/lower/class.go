package lower

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/value"
)

// Class is the layout of a class: its fields, its table of methods, and how an instance is made.
//
// The checker fills it in, in this order: DeclareClass; AddAncestor; Extend; the fields; SetMethods; Finish.
type Class struct {
	runtime        *value.Class
	exact, orNull  *value.Type
	envSlot        int // the field that holds a local class's closure, or noSlot
	outerSlot      int // the field that holds an inner class's outer instance, or noSlot
	primary        *Func
	isData         bool
	isInstantiable bool // by Go code, as when it decodes JSON
}

const noSlot = -1

// DeclareClass starts the layout of a class.
func (b *Builder) DeclareClass(k *Class, name string, d *ast.Class) {
	r := &value.Class{Name: name, External: d.Mods.Has(ast.External | ast.Handle), Standard: b.target == StandardLibrary, InLibrary: b.IsLibrary()}
	*k = Class{
		runtime: r, exact: &value.Type{Class: r}, orNull: &value.Type{Class: r, Nullable: true},
		envSlot: noSlot, outerSlot: noSlot, isData: d.Mods.Has(ast.Data),
		isInstantiable: d.Kind == ast.PlainClass && !d.Mods.Has(ast.Abstract|ast.Sealed) && !r.External,
	}
	switch {
	case d.Kind == ast.Object && d.Name.Text != "":
		r.Shape = value.Singleton
	case k.isData:
		r.Shape = value.Data
	}
	if d.Mods.Has(ast.FunInterface) {
		r.Kinds = 1 << value.Func
	}
	if r.Standard {
		r.Kinds |= standardKinds(name)
		r.Shape = standardShape(name, r.Shape)
	}
}

// Runtime returns the class as a run sees it.
func (k *Class) Runtime() *value.Class { return k.runtime }

// Type returns the run-time type of the class, without type arguments.
func (k *Class) Type(nullable bool) *value.Type {
	if nullable {
		return k.orNull
	}
	return k.exact
}

// SharesValuesWith reports whether two classes have the same representation, as all kinds of list do.
func (k *Class) SharesValuesWith(other *Class) bool { return k.runtime.Kinds&other.runtime.Kinds != 0 }

// AddAncestor records a class or interface that k extends, however indirectly.
func (k *Class) AddAncestor(ancestor *Class) {
	k.runtime.Supers = append(k.runtime.Supers, ancestor.runtime)
}

// Extend takes the representation and the fields of k's ancestors, and returns how many fields that is.
// super is nil if k extends no class. moreFields is how many it is likely to add.
func (k *Class) Extend(super *Class, moreFields int) (inherited int) {
	r := k.runtime
	if r.External && r.Kinds == 0 {
		for _, ancestor := range r.Supers {
			if isCollection(ancestor) {
				r.Kinds = ancestor.Kinds
			}
		}
	}
	if super != nil {
		r.Fields = slices.Clone(super.runtime.Fields)
		switch shape := super.runtime.Shape; shape {
		case value.Throwable:
			r.Shape, r.PrintsAsData = shape, k.isData
		case value.Enum, value.Range:
			r.Shape = shape
		}
	}
	r.Fields = slices.Grow(r.Fields, moreFields)
	return len(r.Fields)
}

// AddField adds a field and returns its slot. A hidden one is not encoded, and does not cross to the host.
func (k *Class) AddField(name string, hidden bool) int {
	k.runtime.Fields = append(k.runtime.Fields, value.Field{Name: name, Hidden: hidden})
	return len(k.runtime.Fields) - 1
}

// OverrideField records that k replaces an inherited property. slot is that of its own field, or negative if it has none.
func (k *Class) OverrideField(name string, slot int) {
	fields := k.runtime.Fields
	for i := range fields {
		if i != slot && fields[i].Name == name {
			fields[i].Overridden = true
			if !fields[i].Hidden && slot >= 0 && !fields[slot].Hidden {
				fields[i].Hidden, fields[i].Repeated = true, true
			}
		}
	}
}

// AddAbstractProperty records a property that only subclasses store or compute.
func (k *Class) AddAbstractProperty(name string, t *value.Type, hidden bool) {
	k.runtime.Abstract = append(k.runtime.Abstract, value.Field{Name: name, Type: t, Hidden: hidden})
}

// AddEnvField makes room for the closure of a local class.
func (k *Class) AddEnvField() { k.envSlot = k.AddField("(captures)", true) }

// AddOuterField makes room for the outer instance of an inner class.
func (k *Class) AddOuterField() { k.outerSlot = k.AddField("(outer)", true) }

// AddDelegateField makes room for the value that implements a supertype, and returns its slot.
func (k *Class) AddDelegateField(isCollection bool) int {
	if isCollection {
		return k.AddField(value.CollectionField, true)
	}
	return k.AddField("(delegate)", true)
}

// HasOuter reports whether AddOuterField was called.
func (k *Class) HasOuter() bool { return k.outerSlot != noSlot }

// FieldCount returns how many fields k has so far.
func (k *Class) FieldCount() int { return len(k.runtime.Fields) }

// SetFieldType records the type of a field, once that has been inferred.
func (k *Class) SetFieldType(slot int, t *value.Type) { k.runtime.Fields[slot].Type = t }

// SetPrimary records the primary constructor. storesOnly says that it does nothing but store each parameter in a field.
func (k *Class) SetPrimary(f *Func, storesOnly bool) { k.primary, k.runtime.Simple = f, storesOnly }

// SetEntries records the function that lists the entries of an enum, and their names.
func (k *Class) SetEntries(list *Func, names []string) {
	k.runtime.Entries, k.runtime.EntryNames = list.code.Closure(), names
}

// Finish completes the layout. params are those of the primary constructor, and isCallable says that a script can call it.
func (k *Class) Finish(params []value.Field, isCallable bool) {
	r := k.runtime
	if r.Shape == value.Throwable && r.Standard {
		r.JavaName = javaPackage(r.Name)
	}
	r.Internal = !k.isInstantiable || !isCallable || k.envSlot != noSlot || k.HasOuter() || r.Shape == value.Enum
	r.Params = params
	needsCode := !r.Simple
	for _, p := range params {
		needsCode = needsCode || p.Optional
		if p.Slot != noSlot {
			k.SetFieldType(p.Slot, p.Type)
		}
	}
	if k.primary != nil && needsCode {
		r.Init = k.primary.code.Closure()
	}
}
