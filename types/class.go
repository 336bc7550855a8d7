package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// maxAncestors bounds a hierarchy, as each class lists all that is above it.
const maxAncestors = 100

// newClass makes a class and those nested in it, and queues them to be resolved.
func (c *checker) newClass(d *ast.Class, in *scope, outer *class) *class {
	k := &class{access: access{d.Mods, outer, in}, name: d.Name.Text, decl: d, file: in.file, broken: d.Broken}
	if k.name == "" {
		k.name = "object"
	}
	if d.Mods.Has(ast.External) && !in.file.module.standard {
		c.errorf(d.Name, diag.Misplaced, "only the standard library can declare an external class")
	}
	k.typeParams = newTypeParams(d.TypeParams)
	k.inside = &scope{parent: in, file: in.file, typeParams: k.typeParams, class: k}
	args := make([]*typ, len(k.typeParams))
	for i, p := range k.typeParams {
		args[i] = p.self
	}
	k.self = (&typ{kind: classKind, class: k}).withArgs(args)
	orNull := *k.self
	orNull.nullable, k.orNull = true, &orNull
	c.out.DeclareClass(&k.runtime, k.name, d)
	c.classes = append(c.classes, k)

	saved := c.scope
	c.scope = k.inside
	for _, member := range d.Members {
		switch m := member.(type) {
		case *ast.Class:
			n := c.enter(&k.statics, m.Name.Text)
			c.declare(m, n, k, false)
			if m.Mods.Has(ast.Companion) {
				k.companion = n.class
			}
		case *ast.TypeAlias:
			c.declare(m, c.enter(&k.statics, m.Name.Text), k, false)
		}
	}
	c.scope = saved
	return k
}

// resolveHeader finds what a class extends.
func (c *checker) resolveHeader(k *class) {
	if k.header != pending {
		return
	}
	k.header = underWay
	c.within(context{scope: k.inside}, func() {
		c.resolveBounds(k.typeParams, k.decl.TypeParams)
		if k.mods.Has(ast.Enum) {
			c.inherit(k, c.standardOf("Enum", k.self))
		}
		for _, written := range k.decl.Supers {
			super := c.resolveType(written.Type)
			if super.prim == anyClass {
				continue
			}
			if c.mayExtend(k, super, written) {
				c.inherit(k, super)
			} else {
				k.broken = true
			}
		}
	})
	k.header = finished
}

func (c *checker) mayExtend(k *class, super *typ, written ast.Super) bool {
	if super.kind == classKind {
		c.resolveHeader(super.class)
	}
	refuse := func(format string, args ...any) *diag.Diagnostic {
		return c.errorf(written.Type, diag.WrongInheritance, format, args...)
	}
	switch parent := super.class; {
	case super.kind != classKind || super.nullable:
		refuse("%s cannot be extended", super)
	case parent.header == underWay:
		refuse("%s cannot extend itself", k.name)
	case len(k.ancestors)+len(parent.ancestors) >= maxAncestors:
		c.errorf(written.Type, diag.TooComplex, "%s passes the limit of %d supertypes", k.name, maxAncestors)
	case k.isExternal() && c.locked:
		return true
	case parent.isExternal() || parent.mods.Has(ast.Enum|ast.Data) || parent.decl.Kind == ast.Object || super.isStandard("Enum") || k.isExternal():
		refuse("%s cannot be extended", parent.name).Hintf("keep one in a property instead")
	case parent.mods.Has(ast.Sealed) && parent.file.module != k.file.module:
		refuse("%s is sealed", parent.name)
	case parent.isInterface():
		return true
	case k.super != nil || k.isInterface():
		refuse("%s cannot extend the class %s", k.name, parent.name).Hintf("a class can extend one class and any number of interfaces")
	case parent.isAbstract() || parent.mods.Has(ast.Open):
		return true
	case parent.file.module != k.file.module:
		refuse("%s is not open", parent.name).Hintf("keep one in a property instead")
	default:
		if !written.Extends {
			refuse("%s is not open", parent.name).Hintf("declare it as open class %s", parent.name).Fix(parent.decl.Before(), "open ")
		}
		return true
	}
	return false
}

func (c *checker) inherit(k *class, super *typ) {
	parent := super.class
	c.resolveHeader(parent)
	k.supers = append(k.supers, super)
	k.broken = k.broken || parent.broken
	if !parent.isInterface() && !parent.isExternal() {
		k.super = parent
	}
	if parent.file.module == k.file.module && !c.locked {
		parent.subclasses = append(parent.subclasses, k)
	}
	for i := -1; i < len(parent.ancestors); i++ {
		ancestor := super
		if i >= 0 {
			ancestor = c.bounded(c.substitute(parent.ancestors[i], super.argument), k.decl.Name.Span)
		}
		if ancestor.kind == classKind && !k.extends(ancestor.class) {
			k.ancestors = append(k.ancestors, ancestor)
			k.runtime.AddAncestor(&ancestor.class.runtime)
		}
	}
}

// resolveMembers declares what is in a class, lays out its fields and fills in its methods.
func (c *checker) resolveMembers(k *class) {
	if k.layout != pending {
		return
	}
	k.layout = finished
	c.resolveHeader(k)
	for _, super := range k.supers {
		c.resolveMembers(super.class)
	}
	c.within(context{scope: k.inside}, func() {
		c.at = k.decl.Name.Span
		var super *lower.Class
		if k.super != nil {
			super = &k.super.runtime
		}
		c.spend(6 * k.runtime.Extend(super, len(k.decl.Params)))
		if k.env != nil {
			k.runtime.AddEnvField()
		}
		if k.mods.Has(ast.Inner) && k.class != nil {
			k.runtime.AddOuterField()
		}
		c.declareConstructors(k)
		for _, member := range k.decl.Members {
			c.declareMember(k, member)
		}
		c.declareInstances(k)
		for _, f := range k.functions {
			c.resolveSignature(f)
		}
		c.resolveOverrides(k)
		c.finishRuntime(k)
	})
}

func (c *checker) declareMember(k *class, member ast.Node) {
	switch m := member.(type) {
	case *ast.Func:
		c.declare(m, c.enter(k.tableFor(m.Mods), m.Name.Text), k, false)
	case *ast.Var:
		if m.Parts != nil {
			c.errorf(m.Name, diag.Misplaced, "a class cannot destructure into properties").Hintf("declare each property by itself")
			k.broken = true
			return
		}
		v := c.declareProperty(m, c.enter(k.tableFor(m.Mods), m.Name.Text), k, false)
		if v.owner == nil || m.Receiver != nil {
			return
		}
		if m.Mods.Has(ast.Abstract) || k.isInterface() && m.Value == nil {
			v.slot = -1
		}
		c.addProperty(k, v)
	}
}

func (k *class) tableFor(mods ast.Modifiers) *table {
	if mods.Has(ast.Static) {
		return &k.statics
	}
	return &k.members
}

func (c *checker) addProperty(k *class, v *variable) {
	const maxFields = 10_000
	k.properties = append(k.properties, v)
	switch {
	case v.slot < 0:
	case k.isInterface() || k.isExternal():
		c.errorf(v.decl.Name, diag.Misplaced, "%s cannot store a property", k.name).Hintf("write get() = …, or a function")
	case k.runtime.FieldCount() >= maxFields:
		c.giveUp("a class has too many properties")
	default:
		v.slot = k.runtime.AddField(v.name, v.mods.Has(ast.Private|ast.Protected) || v.lazy)
	}
}

// member calls visit with each meaning of a name among the members of t, most derived first,
// and with t seen as the class that declares it.
func (c *checker) member(t *typ, name string, visit func(n *named, owner *typ)) {
	switch t.kind {
	case classKind:
		c.resolveMembers(t.class)
		if n := t.class.members.find(name); n != nil {
			visit(n, t)
		}
		c.spend(1 + len(t.class.ancestors))
		for _, ancestor := range t.class.ancestors {
			if n := ancestor.class.members.find(name); n != nil {
				visit(n, c.substitute(ancestor, t.argument))
			}
		}
	case paramKind:
		for _, bound := range t.param.bounds {
			c.member(bound, name, visit)
		}
	}
	if t.also != nil {
		c.member(t.also, name, visit)
	}
}

// localClass checks a class declared in a block, or an object expression, and returns the code that sets it up.
func (c *checker) localClass(d *ast.Class) (*class, ir.Expr) {
	outer := c.postponeQueues()
	k := c.newClass(d, c.scope, nil)
	if d.Name.Text != "" {
		n := c.enter(&c.scope.names, d.Name.Text)
		c.refuseSecondType(n, d.Name)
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
		c.need(f)
	}
	c.finishDeclarations()
	c.restoreQueues(outer)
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

func (c *checker) restoreQueues(waiting queues) { c.queues = waiting }
