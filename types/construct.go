package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

func (c *checker) declareConstructors(k *class) {
	d := k.decl
	if k.isInterface() || k.isExternal() {
		return
	}
	k.primary = c.newConstructor(k, d.Params, d.CtorMods, k.nameSpan())
	k.primary.broken = d.Broken
	k.primary.synthesize = func(c *checker) ir.Expr { return c.primaryBody(k) }
	simple := k.super == nil && k.env == nil && !k.runtime.HasOuter()
	for i, p := range d.Params {
		simple = simple && p.Property
		if p.Property {
			c.declareParamProperty(k, p, k.primary.params[i])
		} else if k.mods.Has(ast.Data) {
			c.errorf(p.Name, diag.Misplaced, "each parameter of a data class must be a val or var").Hintf("write val %s", p.Name.Text).Fix(p.Before(), "val ")
			c.declareParamProperty(k, p, k.primary.params[i])
		}
	}
	for _, member := range d.Members {
		switch m := member.(type) {
		case *ast.Constructor:
			f := c.newConstructor(k, m.Params, m.Mods, m.Span)
			f.synthesize = func(c *checker) ir.Expr { return c.secondaryBody(k, m) }
			k.constructors = append(k.constructors, f)
		case *ast.Init:
			simple = false
		case *ast.Var:
			simple = simple && (m.Mods.Has(ast.Static) || m.Value == nil && hasCode(m.Getter))
		}
	}
	k.runtime.SetPrimary(&k.primary.code, simple)
	if d.HasPrimary || len(k.constructors) == 0 {
		k.constructors = slices.Insert(k.constructors, 0, k.primary)
	}
	if k.mods.Has(ast.Data) && d.Kind != ast.Object {
		c.declareCopy(k)
	}
}

func (c *checker) newConstructor(k *class, params []*ast.Param, mods ast.Modifiers, span diag.Span) *function {
	f := c.blankFunction(k.name, span, k)
	f.mods, f.constructs, f.typeParams, f.result, f.params = mods, k, k.typeParams, k.self, c.resolveParams(params)
	c.need(f)
	return f
}

func (c *checker) declareParamProperty(k *class, written *ast.Param, p *param) {
	decl := &ast.Var{Span: written.Span, Mods: written.Mods, Mutable: written.Mutable, Binding: ast.Binding{Name: written.Name}}
	v := c.mem.locals.New()
	*v = variable{
		access: access{written.Mods, k, c.scope}, name: p.name, typ: c.insideType(p), decl: decl,
		mutable: written.Mutable, owner: k, fromParam: true, state: finished,
	}
	v.root = path{variable: v, stable: !v.mutable}
	c.enterVariable(c.enter(&k.members, v.name), v, written.Name)
	c.addProperty(k, v)
}

// declareCopy adds a data class's copy. It has no code, as each call becomes one of the constructor.
func (c *checker) declareCopy(k *class) {
	f, unwritten := c.mem.functions.New(), new(ast.Bad)
	f.class, f.scope, f.name, f.owner, f.result, f.kind, f.signature, f.broken = k, k.inside, "copy", k, k.self, dataCopy, finished, k.broken
	for _, p := range k.primary.params {
		f.params = c.mem.paramLists.Append(f.params, c.mem.params.Put(param{name: p.name, typ: p.typ, fallback: unwritten}))
	}
	n := c.enter(&k.members, "copy")
	n.funcs = append(n.funcs, f)
}

// constructing returns the context in which a class's initializers run.
func (c *checker) constructing(k *class) *context {
	if k.building == nil {
		if k.primary == nil {
			return &context{scope: k.inside, body: &body{label: new(ir.Label)}}
		}
		inside := c.enterFunction(k.primary)
		k.building = &inside
	}
	return k.building
}

func (c *checker) primaryBody(k *class) ir.Expr {
	this := c.peekThis(c.scope.this, k.nameSpan())
	items := k.runtime.StoreEnv(c.out.Exprs(len(k.properties)+3), this.expr, k.env)
	if k.constructors[0] == k.primary {
		items = append(items, c.callSuper(k, this, nil))
	}
	items = k.runtime.StoreParams(items, this.expr, c.body.params[1:])
	stored := k.properties
	for _, member := range k.decl.Members {
		if init, ok := member.(*ast.Init); ok {
			items = append(items, c.block(init.Body, statement).expr)
		}
		for len(stored) > 0 && stored[0].fromParam {
			stored = stored[1:]
		}
		if len(stored) > 0 && stored[0].decl == member {
			items = append(items, c.storeInitial(shift(&stored), this))
		}
	}
	for _, v := range k.properties {
		c.finishProperty(k, v)
	}
	return c.out.Sequence(append(items, this.expr))
}

func (c *checker) storeInitial(v *variable, this operand) ir.Expr {
	if v.slot < 0 {
		return lower.Unit
	}
	if v.state == pending {
		c.initialize(v)
	}
	if v.initializer == nil {
		return lower.Unit
	}
	return lower.SetField(at(v.decl), this.expr, v.slot, v.initializer)
}

// finishProperty checks what can be judged only once a property's type is known.
func (c *checker) finishProperty(k *class, v *variable) {
	t, name := c.typeOf(v, v.decl.Name.Span), v.decl.Name
	if v.slot >= 0 && !v.fromParam {
		k.runtime.SetFieldType(v.slot, c.describe(t, k.typeParams))
		assigns := func(member ast.Node) bool {
			_, isInit := member.(*ast.Init)
			_, isConstructor := member.(*ast.Constructor)
			return isInit || isConstructor
		}
		if v.initializer == nil && !v.mods.Has(ast.Lateinit) && !k.broken && !t.broken && !slices.ContainsFunc(k.decl.Members, assigns) {
			c.errorf(name, diag.Uninitialized, "%s is never given a value", v.name).Hintf("give it one with =, or in an init block")
		}
	}
	if v.overrides != nil {
		if wanted := c.substitute(c.typeOf(v.overrides, name.Span), v.overridesIn.argument); !c.fits(t, wanted) {
			c.errorf(name, diag.TypeMismatch, "%s must be %s, like what it overrides, not %s", v.name, wanted, t)
		}
	}
}

// callSuper runs the superclass's constructor on this, with the arguments of delegate or else of the header.
func (c *checker) callSuper(k *class, this operand, delegate *ast.Call) ir.Expr {
	site := &callSite{span: k.nameSpan(), broken: k.broken}
	for i, written := range k.decl.Supers {
		if written.Called || i == 0 {
			site.span = written.Type.Span
			c.setArgs(site, written.Args)
		}
	}
	if delegate != nil {
		site.span = delegate.Span
		c.setArgs(site, delegate.Args)
	}
	if k.super == nil || k.mods.Has(ast.Enum) {
		c.useArgs(site)
		if len(site.args) > 0 && !k.broken {
			c.errorf(site.span, diag.WrongArguments, "%s extends no class that takes arguments", k.name)
		}
		return lower.Unit
	}
	if k.enumEntry != nil {
		c.setArgs(site, k.enumEntry.Args)
	}
	return c.initializeAs(c.asSuper(k.self, k.super), this, site)
}

// initializeAs calls the constructor of t that fits the site, on an instance that exists.
func (c *checker) initializeAs(t *typ, instance operand, site *callSite) ir.Expr {
	site.name = ast.Name{Span: site.span, Text: t.class.name}
	for _, f := range t.class.constructors {
		c.add(site, candidate{fn: f, instance: &instance, fixed: t})
	}
	return c.resolveCall(site).expr
}

func (c *checker) secondaryBody(k *class, d *ast.Constructor) ir.Expr {
	this := c.peekThis(c.scope.this, d.Span)
	items := k.runtime.StoreEnv(nil, this.expr, k.env)
	if d.Delegate != nil && isThis(d.Delegate.Fn) {
		site := &callSite{span: d.Delegate.Span}
		c.setArgs(site, d.Delegate.Args)
		items = append(items, c.initializeAs(k.self, this, site))
	} else {
		if len(k.primary.params) > 0 {
			c.errorf(d, diag.Misplaced, "this constructor must call the primary one").Hintf("write constructor(…) : this(…)")
		}
		if k.constructors[0] != k.primary {
			items = append(items, c.callSuper(k, this, d.Delegate))
		}
		items = append(items, c.callPrimary(k, this.expr, d.Span))
	}
	if d.Body != nil {
		c.body.noReturn, c.body.result = false, c.std.unit
		items = append(items, c.out.Block(c.body.label, c.block(d.Body, statement).expr))
		c.body.label = new(ir.Label)
	}
	return c.out.Sequence(append(items, this.expr))
}

// callPrimary runs a primary constructor that has no parameters on an instance.
func (c *checker) callPrimary(k *class, instance ir.Expr, where diag.Span) ir.Expr {
	return c.out.Construct(at(where), lower.Construction{Class: &k.runtime, Constructor: &k.primary.code, Instance: instance, Env: c.envOf(k, where)})
}

func isThis(e ast.Expr) bool {
	_, ok := e.(*ast.This)
	return ok
}

func (c *checker) envOf(k *class, where diag.Span) ir.Expr {
	if k.env == nil {
		return nil
	}
	return c.local(k.closure, where)
}

// declareInstances makes the globals that hold an object or the entries of an enum.
func (c *checker) declareInstances(k *class) {
	if k.decl.Kind == ast.Object && k.decl.Name.Text != "" && k.enumEntry == nil {
		k.instance = c.singleton(k, k.decl.Name, k, nil, nil)
	}
	if !k.mods.Has(ast.Enum) {
		return
	}
	for ordinal, entry := range k.decl.Entries {
		of, args := k, entry.Args
		if len(entry.Members) > 0 {
			of, args = c.newClass(&ast.Class{Span: entry.Span, Name: entry.Name, Members: entry.Members}, k.inside, k), nil
			of.header, of.enumEntry = finished, entry
			c.inherit(of, k.self)
		}
		fields := []ir.Expr{lower.Text(entry.Name.Text), lower.Int(ordinal)}
		v := c.singleton(k, entry.Name, of, fields, args)
		v.entry, v.storage.IsEntry = true, true
		k.entries = append(k.entries, v)
		c.enterVariable(c.enter(&k.statics, v.name), v, entry.Name)
	}
	c.declareEnumStatics(k)
}

// singleton returns a global of type k that is made, as an instance of `of`, on first use.
func (c *checker) singleton(k *class, name ast.Name, of *class, fields []ir.Expr, args []ast.Arg) *variable {
	v := &variable{access: access{class: k, scope: c.scope}, name: name.Text, typ: k.self, slot: -1, state: finished}
	v.root = path{variable: v, stable: true}
	c.makeGlobal(v)
	f := c.staticFunction(k, name.Text, name.Span, k.self, func(c *checker) ir.Expr {
		site := &callSite{span: name.Span, broken: k.broken}
		c.setArgs(site, args)
		// It is stored before it is filled in, so that its initializers can refer to it.
		store := lower.Assign(at(name), v.storage, lower.New(at(name), &of.runtime, fields...))
		return c.out.After([]ir.Expr{store}, c.initializeAs(of.self, operand{expr: v.storage, typ: of.self}, site))
	})
	lower.InitializeByCalling(v.storage, &f.code)
	return v
}

func (c *checker) staticFunction(k *class, name string, span diag.Span, result *typ, synthesize func(*checker) ir.Expr) *function {
	f := c.blankFunction(name, span, k)
	f.owner, f.result, f.synthesize = nil, result, synthesize
	c.need(f)
	return f
}

func (c *checker) declareEnumStatics(k *class) {
	span := k.decl.Name.Span
	all := c.staticFunction(k, "values", span, c.standardOf("Array", k.self), func(*checker) ir.Expr {
		list := lower.List(at(span))
		for _, entry := range k.entries {
			lower.AppendItem(list, entry.storage, false)
		}
		return list
	})
	k.runtime.SetEntries(&all.code)
	entries := &variable{access: all.access, name: "entries", typ: c.standardOf("List", k.self), slot: -1, getter: all, state: finished}
	entries.root = path{variable: entries}

	byName := c.staticFunction(k, "valueOf", span, k.self, func(c *checker) ir.Expr {
		find := c.standardValue("enumEntryNamed").funcs[0]
		c.need(find)
		args := []ir.Expr{c.out.Call(diag.Span{}, &all.code, nil, lower.Plain), c.scope.names.find("value").variable.storage, lower.Text(k.name)}
		return c.out.Call(span, &find.code, args, lower.Plain)
	})
	byName.params = []*param{{name: "value", typ: c.std.text}}

	c.enter(&k.statics, "values").funcs = []*function{all}
	c.enter(&k.statics, "valueOf").funcs = []*function{byName}
	c.enter(&k.statics, "entries").variable = entries
}

// objectExpression checks `object : T { ... }`.
func (c *checker) objectExpression(d *ast.Class) operand {
	k, setUp := c.localClass(d)
	if k.primary == nil {
		return bad
	}
	made := c.callPrimary(k, lower.New(at(d), &k.runtime), d.Span)
	return c.after([]ir.Expr{setUp}, operand{expr: made, typ: k.self})
}
