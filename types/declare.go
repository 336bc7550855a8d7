package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/lower"
	"github.com/autolang/autolang/internal/value"
)

// declare enters a declaration under its name and queues it to be resolved. in is the class whose body
// it is in, if any. It returns the function, or the property's getter, that Go implements when inGo is set.
func (c *checker) declare(decl ast.Node, n *named, in *class, inGo bool) *function {
	switch d := decl.(type) {
	case *ast.Func:
		f := c.newFunction(d, in)
		n.funcs = append(n.funcs, f)
		return f
	case *ast.Var:
		return c.declareProperty(d, n, in, inGo).getter
	case *ast.Class:
		c.refuseSecondType(n, d.Name)
		n.class = c.newClass(d, c.scope, in)
	case *ast.TypeAlias:
		c.refuseSecondType(n, d.Name)
		n.alias = &alias{decl: d, scope: c.scope, typeParams: newTypeParams(d.TypeParams)}
		c.aliases = append(c.aliases, n.alias)
	}
	return nil
}

func (c *checker) refuseSecondType(n *named, name ast.Name) {
	if n.isType() {
		c.redeclared(name)
	}
}

func (c *checker) redeclared(name ast.Name) *diag.Diagnostic {
	return c.errorf(name, diag.Redeclared, "%s is already declared", name.Text).Hintf("give one of them another name")
}

func (c *checker) enterVariable(n *named, v *variable, name ast.Name) {
	if n.variable != nil {
		c.redeclared(name).Hintf("give one of them another name, or assign to a var")
	}
	n.variable = v
}

// newFunction makes a function and queues its signature and body.
func (c *checker) newFunction(decl *ast.Func, in *class) *function {
	f := c.blankFunction(decl.Name.Text, decl.Name.Span, in)
	f.decl, f.mods, f.broken, f.typeParams = decl, decl.Mods, decl.Broken, newTypeParams(decl.TypeParams)
	if decl.Mods.Has(ast.Static) {
		f.owner = nil
	}
	f.signature = pending
	c.functions = append(c.functions, f)
	if c.locked {
		c.readTraits(f)
	}
	return f
}

// blankFunction makes a function whose signature the caller fills in.
func (c *checker) blankFunction(name string, span diag.Span, in *class) *function {
	source := c.scope.file
	f := c.mem.functions.New()
	f.class, f.scope, f.name, f.span, f.owner, f.signature = in, c.scope, name, span, in, finished
	qualified := name
	if in != nil {
		f.env, in.functions = in.env, append(in.functions, f)
		if name != in.name {
			qualified = in.name + "." + name
		}
	}
	c.out.DeclareFunc(&f.code, qualified, source.source)
	if !source.module.standard || f.env != nil {
		c.bodies = append(c.bodies, f)
	}
	return f
}

func (c *checker) inside(f *function) *scope {
	inside := c.childScope(f.scope)
	inside.typeParams = f.typeParams
	return inside
}

func (c *checker) resolveSignature(f *function) {
	if f.signature != pending {
		return
	}
	f.signature = finished
	d := f.decl
	c.within(context{scope: c.inside(f)}, func() {
		c.resolveBounds(f.typeParams, d.TypeParams)
		for i, p := range d.TypeParams {
			if p.Reified {
				f.typeParams[i].reified = c.newLocal(p.Name, c.std.any, false)
			}
		}
		if d.Receiver != nil && d.Mods.Has(ast.Static) {
			f.staticOf = c.resolveLoosely(d.Receiver, true).class
		} else if d.Receiver != nil {
			f.receiver = c.resolveType(d.Receiver)
		}
		f.params = c.resolveParams(d.Params)
		switch {
		case d.Result != nil:
			f.result = c.resolveType(d.Result)
		case d.Broken:
			f.result = invalid
		case d.Value == nil && (f.property == nil || len(d.Params) > 0):
			f.result = c.std.unit
		}
		if f.result == nil && c.locked && f.env == nil {
			c.bodies = append(c.bodies, f) // it must be complete before other goroutines see it
		}
		if d.Native != nil {
			c.declareNative(f)
		}
	})
}

func (c *checker) resolveParams(decls []*ast.Param) []*param {
	params, room := c.mem.paramLists.Take(len(decls)), c.mem.params.Take(len(decls))
	for i, d := range decls {
		room[i] = param{name: d.Name.Text, typ: c.resolveType(d.Type), vararg: d.Mods.Has(ast.Vararg), fallback: d.Default, span: d.Name.Span}
		params[i] = &room[i]
		if d.Default != nil {
			room[i].constant = c.out.Literal(d.Default, room[i].typ.prim == doubleClass)
		}
	}
	return params
}

// declareNative describes a @native function to the host.
func (c *checker) declareNative(f *function) {
	d := f.decl
	switch {
	case c.module.name == "":
		c.errorf(d.Native, diag.NativeInScript, "a script cannot declare a @native function").Hint = c.hints().granted()
		return
	case d.Body != nil || d.Value != nil:
		c.errorf(d.Name, diag.Misplaced, "the @native function %s cannot have a body", f.name)
		return
	case len(f.typeParams) > 0 || f.env != nil:
		c.errorf(d.Name, diag.Unsupported, "the @native function %s cannot be generic or local", f.name)
		return
	}
	native := lower.Native{Library: c.module.name, Name: f.code.Name(), Decl: d, Result: c.describe(f.result, nil)}
	if f.class != nil && f.class.mods.Has(ast.Companion) {
		native.Name = f.class.class.name + "." + f.name
	}
	if f.receiver != nil {
		native.Receiver = c.describe(f.receiver, nil)
	} else if f.owner != nil && f.owner.decl.Kind != ast.Object {
		native.Receiver = c.describe(f.owner.self, nil)
	} else {
		f.owner = nil // an object is only a namespace for the host's functions
	}
	if f.receiver != nil && f.owner != nil {
		c.errorf(d.Name, diag.Unsupported, "the @native function %s cannot be both a member and an extension", f.name)
	}
	for _, p := range f.params {
		if p.typ.kind == funcKind {
			c.errorf(p.span, diag.Unsupported, "the @native function %s cannot take a lambda", f.name)
		}
		native.Params = append(native.Params, value.Field{Name: p.name, Type: c.describe(c.insideType(p), nil), Optional: p.fallback != nil})
	}
	c.out.DeclareNative(&f.code, native)
}

// insideType returns the type that a parameter has in its function's body.
func (c *checker) insideType(p *param) *typ {
	if p.vararg {
		return c.standardOf("Array", p.typ)
	}
	return p.typ
}

// refuseTwin reports a function that has the same parameters as an earlier one of its name.
func (c *checker) refuseTwin(f *function) {
	if f.decl == nil || f.property != nil || f.broken || c.locked {
		return
	}
	for _, other := range f.siblings() {
		if other == f {
			return
		}
		c.spend(2)
		if c.sameReceiver(f, other) && f.staticOf == other.staticOf && !other.broken && slices.EqualFunc(f.params, other.params, identicalParams) {
			c.redeclared(f.decl.Name).Hintf("give one of them another name, or other parameters")
			return
		}
	}
}

func (c *checker) sameReceiver(f, g *function) bool {
	return f.receiver == nil && g.receiver == nil || f.receiver != nil && g.receiver != nil && identical(f.receiver, g.receiver)
}

func identicalParams(p, q *param) bool { return p.vararg == q.vararg && identical(p.typ, q.typ) }

func identical(a, b *typ) bool {
	return !a.broken && a.kind == b.kind && a.class == b.class && a.param == b.param && a.nullable == b.nullable && slices.EqualFunc(a.args, b.args, identical)
}

func (f *function) siblings() []*function {
	names := &f.scope.file.module.names
	switch {
	case f.closure != nil:
		names = &f.scope.names
	case f.class != nil && f.mods.Has(ast.Static):
		names = &f.class.statics
	case f.class != nil:
		names = &f.class.members
	}
	if n := names.find(f.name); n != nil {
		return n.funcs
	}
	return nil
}
