package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// initializerContext returns the context in which a class's initializers run.
func (c *checker) initializerContext(k *class) *context {
	if k.initContext == nil {
		if k.primary == nil {
			return &context{scope: k.inside, body: &body{label: new(ir.Label)}}
		}
		inside := c.enterFunction(k.primary)
		k.initContext = &inside
	}
	return k.initContext
}

// afterParameters returns the scope of k's initializers and init blocks. There, the name of a var that is declared
// in the primary constructor means the property, and no longer the parameter.
func (c *checker) afterParameters(k *class, s *scope) *scope {
	isVar := func(n *nameEntry) bool {
		member := k.members.find(n.name)
		return member != nil && member.variable != nil && member.variable.fromParam && member.variable.mutable
	}
	if !slices.ContainsFunc(s.names.list, isVar) {
		return s
	}
	c.spend(len(s.names.list))
	without := *s
	without.names = table{list: slices.DeleteFunc(slices.Clone(s.names.list), isVar), seen: s.names.seen}
	return &without
}

func (c *checker) primaryBody(k *class) ir.Expr {
	this := c.readThis(c.scope.this, k.nameSpan())
	items := k.runtime.StoreEnv(c.out.Exprs(len(k.properties)+3), this.expr, k.env)
	if k.hasStaticInit() {
		c.resolveMembers(k.companion)
		items = append(items, c.read(k.companion.instance, nil, k.nameSpan()).expr)
	}
	if k.constructors[0] == k.primary {
		items = append(items, c.callSuper(k, this, nil))
	}
	items = k.runtime.StoreParams(items, this.expr, c.body.params[1:])
	items = append(items, c.storeDelegates(k, this)...)
	c.scope = c.afterParameters(k, c.scope)
	stored := k.properties
	for _, member := range k.decl.Members {
		if init, ok := member.(*ast.Init); ok {
			items = append(items, c.block(init.Body, statement).expr)
		}
		for len(stored) > 0 && stored[0].fromParam {
			stored = stored[1:]
		}
		if len(stored) > 0 && stored[0].decl == member {
			items = append(items, c.storeInitial(popFront(&stored), this))
		}
	}
	for _, v := range k.properties {
		c.finishProperty(k, v)
	}
	return c.out.Sequence(append(items, this.expr))
}

// hasStaticInit reports whether k's companion has an init block, which must run before the first instance is made.
// An enum's runs after its entries are.
func (k *class) hasStaticInit() bool {
	return k.companion != nil && !k.mods.Has(ast.Enum) && slices.ContainsFunc(k.companion.decl.Members, func(member ast.Node) bool {
		_, isInit := member.(*ast.Init)
		return isInit
	})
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
		if v.initializer == nil && !v.mods.Has(ast.Lateinit) && !k.broken && !t.hasInvalid && !slices.ContainsFunc(k.decl.Members, assigns) {
			c.errorf(name, diag.Uninitialized, "%s is never given a value", v.name).Hintf("give it one with =, or in an init block")
		}
	}
	if v.getter != nil && v.getter.abstract {
		k.runtime.AddAbstractProperty(v.name, c.describe(t, k.typeParams), v.mods.Has(ast.Protected))
	}
	if v.overrides != nil {
		if wanted := c.substitute(c.typeOf(v.overrides, name.Span), v.overridesIn.argument); !c.fits(t, wanted) {
			c.errorf(name, diag.TypeMismatch, "%s must be %s, like what it overrides, not %s", v.name, wanted, t)
		}
	}
}

// callSuper runs the superclass's constructor on this. The arguments are those of delegate, a secondary constructor's
// super(...), or if that is nil those in the class's header.
func (c *checker) callSuper(k *class, this operand, delegate *ast.Call) ir.Expr {
	site := &callSite{span: k.nameSpan(), broken: k.broken}
	for i, written := range k.decl.Supers {
		if d := k.collection(); (written.Called || i == 0) && (d == nil || d.value.Pos() != written.Type.Span) {
			site.span = written.Type.Span
			c.mem.setArgs(site, written.Args)
		}
	}
	if delegate != nil {
		site.span = delegate.Span
		c.mem.setArgs(site, delegate.Args)
	}
	if k.super == nil || k.mods.Has(ast.Enum) {
		c.checkArgsAfterMistake(site)
		if len(site.args) > 0 && !k.broken {
			c.errorf(site.span, diag.WrongArguments, "%s extends no class that takes arguments", k.name)
		}
		return lower.Unit
	}
	if k.enumEntry != nil {
		c.mem.setArgs(site, k.enumEntry.Args)
	}
	return c.initializeAs(c.asSuper(k.self, k.super), this, site)
}

// initializeAs calls the constructor of t that fits the site, on an instance that exists.
func (c *checker) initializeAs(t *typ, instance operand, site *callSite) ir.Expr {
	site.name = ast.Name{Span: site.span, Text: t.class.name}
	for _, f := range t.class.constructors {
		c.mem.addCandidate(site, candidate{fn: f, instance: &instance, fixed: t})
	}
	return c.resolveCall(site).expr
}

func (c *checker) secondaryBody(k *class, d *ast.Constructor) ir.Expr {
	this := c.readThis(c.scope.this, d.Span)
	items := k.runtime.StoreEnv(nil, this.expr, k.env)
	if d.Delegate != nil && isThis(d.Delegate.Fn) {
		site := &callSite{span: d.Delegate.Span}
		c.mem.setArgs(site, d.Delegate.Args)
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

// callPrimary runs k's primary constructor, which must have no parameters, on an existing instance.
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

// objectExpression checks `object : T { ... }`.
func (c *checker) objectExpression(d *ast.Class) operand {
	k, setUp := c.localClass(d)
	if k.primary == nil {
		return bad
	}
	made := c.callPrimary(k, lower.New(at(d), &k.runtime), d.Span)
	return c.after([]ir.Expr{setUp}, operand{expr: made, typ: k.self})
}

// localClass checks a class declared in a block, or an object expression, and returns the code that sets it up.
func (c *checker) localClass(d *ast.Class) (*class, ir.Expr) {
	outer := c.postponeQueues()
	k := c.newClass(d, c.scope, nil)
	if d.Name.Text != "" {
		n := c.mem.enter(&c.scope.names, d.Name.Text)
		c.checkDuplicateType(n, d.Name)
		n.class = k
	}
	setUp := lower.Unit
	if mayCapture(d) {
		k.closure = c.newLocal(d.Name, c.std.any, false)
		k.env = lower.NewEnv(k.closure.storage)
		setUp = c.out.DeclareClosure(at(d), k.env)
	}
	c.resolveDeclarations()
	for _, f := range k.functions {
		c.requireCode(f)
	}
	c.finishDeclarations()
	c.queues = outer
	return k, setUp
}

// mayCapture reports whether a local class has code that could use the variables around it.
func mayCapture(d *ast.Class) bool {
	if d.Kind == ast.Interface || d.Mods.Has(ast.Enum) || d.Kind == ast.Object && d.Name.Text != "" {
		return false
	}
	hasDefault := func(p *ast.Param) bool {
		return p.Default != nil && !lower.IsLiteral(p.Default)
	}
	return len(d.Members) > 0 || len(d.Supers) > 0 || slices.ContainsFunc(d.Params, hasDefault)
}

// postponeQueues sets aside what is waiting, so that a local declaration can be finished by itself.
func (c *checker) postponeQueues() queues {
	waiting := c.queues
	c.queues = queues{}
	return waiting
}
