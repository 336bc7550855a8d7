package types

import (
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// resolveOverrides gives each overridable member its selectors, and the class its table of methods.
func (r *resolver) resolveOverrides(k *class) {
	methods := lower.Methods{}
	for _, super := range k.supers {
		r.spend(10 * methods.Inherit(&super.class.runtime, super.class == k.super))
	}
	for _, v := range k.properties {
		r.overrideProperty(k, v)
	}
	for _, f := range k.functions {
		if f.owner != nil && f.decl != nil && f.property == nil && f.constructs == nil {
			r.overrideFunction(k, f)
		}
		if f.abstract {
			methods.Remove(&f.code)
		} else if f.code.HasSelector() {
			methods.Add(&f.code)
			r.requireCode(f)
		}
	}
	r.addForwarders(k, methods)
	k.runtime.SetMethods(methods)
	if !k.isAbstract() && !k.isExternal() && !k.broken && !k.mods.Has(ast.Enum) {
		r.requireAbstractMembers(k)
	}
}

// overridable reports whether a subclass could override a member. In Autolang's `class B extends A`, every member of A is
// open.
func (k *class) overridable(mods ast.Modifiers) bool {
	if mods.Has(ast.Private) || k.isExternal() {
		return false
	}
	return k.isInterface() || k.isOpenedByExtends || (k.extensible() || k.mods.Has(ast.Enum)) && mods.Has(ast.Open|ast.Abstract|ast.Override)
}

// setOwnSelector makes f a method that subclasses can override.
func (r *resolver) setOwnSelector(f *function) {
	var b strings.Builder
	b.WriteString(f.name + "(")
	for i, p := range f.params {
		if i > 0 {
			b.WriteByte(',')
		}
		if p.typ.kind == classKind {
			b.WriteString(p.typ.class.name)
		} else {
			b.WriteByte('_')
		}
	}
	if f.receiver != nil {
		b.WriteString(" on " + r.erased(f.receiver).String())
	}
	f.code.SetSelector(b.String() + ")")
}

func (r *resolver) overrideFunction(k *class, f *function) {
	d := f.decl
	f.abstract = !hasCode(d) && d.Native == nil && (k.isInterface() || d.Mods.Has(ast.Abstract))
	f.virtual = f.abstract || k.overridable(d.Mods)
	if f.abstract && !k.isAbstract() && !k.mods.Has(ast.Enum) {
		r.errorf(d.Name, diag.WrongInheritance, "%s is abstract, but %s is not", f.name, k.name).Hintf("declare it as abstract class %s", k.name)
	}
	overrides := r.overridesAny(f)
	r.member(k.self, f.name, func(n *nameEntry, owner *typ) {
		for _, base := range n.funcs {
			if owner.class != k && !base.mods.Has(ast.Private) && r.sameParams(f, base, owner) {
				overrides = true
				r.override(f, base, owner)
			}
		}
	})
	if f.name == evictionTest && k.collection() != nil && len(f.params) == 1 {
		f.code.SetSelector(evictionTest)
		r.requireResult(f, r.std.boolean)
		return
	}
	if !overrides && d.Mods.Has(ast.Override) && !k.broken && !f.broken && !r.overridesCollection(k, f.name) {
		r.overridesNothing(k, d.Name)
	}
	if f.virtual && !f.code.HasSelector() {
		r.setOwnSelector(f)
	}
}

// overridesAny connects toString, hashCode and equals to the built-ins that call them.
func (r *resolver) overridesAny(f *function) bool {
	var result *typ
	switch {
	case f.receiver != nil:
		return false
	case f.name == "toString" && len(f.params) == 0:
		result = r.std.text
	case f.name == "hashCode" && len(f.params) == 0:
		result = r.std.integer
	case f.name == "equals" && len(f.params) == 1 && f.params[0].typ.prim == anyClass:
		result = r.std.boolean
	default:
		return false
	}
	r.setOwnSelector(f)
	f.virtual = f.class.extensible() || f.class.mods.Has(ast.Enum)
	r.requireResult(f, result)
	return true
}

func (r *resolver) sameParams(f, base *function, owner *typ) bool {
	if len(f.typeParams) != len(base.typeParams) || (f.receiver == nil) != (base.receiver == nil) {
		return false
	}
	return slices.EqualFunc(f.params, base.params, func(p, q *param) bool {
		return p.vararg == q.vararg && r.same(p.typ, r.inherited(f, q.typ, base, owner))
	})
}

// inherited returns a type from base's signature in the terms of f, which overrides it.
func (r *resolver) inherited(f *function, t *typ, base *function, owner *typ) *typ {
	return r.substitute(t, func(p *typeParam) *typ {
		if p.index < len(base.typeParams) && base.typeParams[p.index] == p {
			return f.typeParams[p.index].self
		}
		return owner.argument(p)
	})
}

func (r *resolver) override(f, base *function, owner *typ) {
	if !base.code.HasSelector() {
		r.errorf(f.span, diag.WrongInheritance, "%s.%s is not open", owner.class.name, f.name).Hintf("declare it as open fun %s", f.name)
		return
	}
	f.code.Override(&base.code)
	for i, p := range base.params {
		if mine := f.params[i]; p.defaultValue != nil && mine.defaultValue == nil {
			mine.defaultValue, mine.constant, mine.defaultIsForeign = p.defaultValue, p.constant, base.scope.file != f.scope.file
		}
	}
	f.overrides = append(f.overrides, overridden{base, owner})
}

// overridden is a member of a supertype, and that supertype.
type overridden struct {
	base  *function
	owner *typ
}

func (r *resolver) requireResult(f *function, wanted *typ) {
	switch {
	case f.result == nil && (wanted.prim > unitClass || wanted.is(unitClass)):
		f.result = wanted
	case f.result == nil:
		f.resultBound = wanted
	case !r.fits(f.result, wanted):
		r.errorf(f.span, diag.TypeMismatch, "%s must return %s, like what it overrides, not %s", f.name, wanted, f.result)
	}
}

func (r *resolver) overridesNothing(k *class, name ast.Name) {
	d := r.errorf(name, diag.WrongInheritance, "%s overrides nothing", name.Text)
	r.member(k.self, name.Text, func(n *nameEntry, owner *typ) {
		if owner.class != k && len(n.funcs) > 0 {
			d.Hintf("%s has %s", owner, n.funcs[0])
		}
	})
	if d.Hint == "" {
		r.hints().Spelling(d, name, func(yield func(string) bool) {
			for _, ancestor := range k.ancestors {
				ancestor.class.members.publicNames(yield)
			}
			_ = yield("toString") && yield("equals") && yield("hashCode")
		})
	}
	k.broken = true // what it meant to override is probably missing too
}

func (r *resolver) overrideProperty(k *class, v *variable) {
	var base *variable
	r.member(k.self, v.name, func(n *nameEntry, owner *typ) {
		if owner.class != k && n.variable != nil && base == nil && !n.variable.mods.Has(ast.Private) {
			base = n.variable
			v.overrides, v.overridesIn = base, owner
		}
	})
	virtual := v.slot < 0 && v.getter == nil || k.overridable(v.mods)
	switch {
	case base == nil && v.mods.Has(ast.Override) && !k.broken && !r.overridesCollection(k, v.name):
		r.overridesNothing(k, v.decl.Name)
	case base != nil && (base.getter == nil || !base.getter.code.HasSelector()):
		r.errorf(v.decl.Name, diag.WrongInheritance, "%s.%s is not open", base.class.name, v.name).
			Hintf("give this one another name, or declare it without val and pass it on")
	case base != nil && base.mutable && !v.mutable:
		r.errorf(v.decl.Name, diag.WrongInheritance, "a val cannot override the var %s", v.name).Hintf("declare it with var")
	case base == nil && !virtual:
		return
	}
	if base != nil {
		k.runtime.OverrideField(v.name, v.slot)
	}
	if v.getter == nil {
		v.getter = r.fieldAccessor(v, false)
	}
	v.getter.virtual = virtual
	v.getter.code.SetSelector("get " + v.name)
	if !v.mutable {
		return
	}
	if v.setter == nil {
		v.setter = r.fieldAccessor(v, true)
	}
	v.setter.virtual = virtual
	v.setter.code.SetSelector("set " + v.name)
}

// fieldAccessor makes the getter or setter through which an overridable property is reached.
func (r *resolver) fieldAccessor(v *variable, sets bool) *function {
	f := r.blankFunction(v.name, v.decl.Name.Span, v.class)
	f.property, f.abstract, f.result, f.kind = v, v.slot < 0, r.std.any.orNull(), plainAccessor
	if sets {
		f.params = []*param{{name: "value", typ: f.result}}
	}
	f.synthesize = func(c *checker) ir.Expr {
		this := c.readThis(c.scope.this, f.span)
		if !sets {
			return c.load(v, &this, f.span).expr
		}
		item := c.guarded(c.scope.names.find("value").variable.storage, c.typeOf(v, f.span), f.span)
		if v.lazy {
			return c.callStandard("writeDelegated", f.span, operand{expr: c.out.Field(0, this.expr, v.slot)}, operand{expr: item}).expr
		}
		return lower.SetField(0, this.expr, v.slot, item)
	}
	return f
}

func (r *resolver) requireAbstractMembers(k *class) {
	var missing []string
	for _, ancestor := range k.ancestors {
		r.spend(len(ancestor.class.functions))
		for _, f := range ancestor.class.functions {
			if !f.abstract || k.runtime.Implements(&f.code) || f.name == "compareTo" && k.enumEntry != nil { // the VM orders entries
				continue
			}
			if len(missing) > hint.MostListed {
				break
			}
			r.spend(textWork * (1 + len(f.params)))
			wanted := "override fun " + f.String()
			if f.property != nil {
				wanted = "override val " + f.name
			}
			if !slices.Contains(missing, wanted) {
				missing = append(missing, wanted)
			}
		}
	}
	if len(missing) > 0 {
		r.errorf(k.nameSpan(), diag.WrongInheritance, "%s does not implement all of its abstract members", k.name).Hintf("add %s", hint.List(missing))
	}
}

func (k *class) nameSpan() diag.Span {
	if k.decl.Name.Text == "" {
		return diag.Span{Start: k.decl.Start, End: k.decl.Start + int32(len("object"))}
	}
	return k.decl.Name.Span
}
