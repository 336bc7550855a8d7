package types

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// A name is looked up as Kotlin does: locals, then each `this` from the innermost out, then the
// script's own top level, what it imports, and last the standard library.

func (c *checker) ident(name ast.Name, w want) operand {
	if x, found := c.variableNamed(name); found {
		return x
	}
	if w.typ == nil || w.typ.kind != funcKind {
		if n, _ := c.lookupType(name); n != nil {
			return c.typeAsQualifier(n, name)
		}
	}
	if ref := c.prepareReference(&ast.Ref{Span: name.Span, Name: name}); len(ref.shapes) > 0 && (w.typ != nil && c.asFunction(w.typ).kind == funcKind || len(ref.shapes) == 1 && !ref.isStandard()) {
		return c.reference(ref, w.typ)
	}
	return c.builtinName(name)
}

func (c *checker) typeAsQualifier(n *named, name ast.Name) operand {
	t, _ := c.generalType(n)
	if t.kind != classKind {
		return c.builtinName(name)
	}
	c.checkAccess(&t.class.access, name)
	c.resolveMembers(t.class)
	return operand{typ: t, notes: c.noteMore(extra{static: t.class})}
}

func (c *checker) builtinName(name ast.Name) operand {
	source := c.scope.file.source
	switch name.Text {
	case "__LINE__":
		return operand{expr: lower.Int(source.Line(name.Start)), typ: c.std.integer}
	case "__FILE__":
		return operand{expr: lower.Text(source.Name), typ: c.std.text}
	case "__FUNC__":
		function := "main"
		if f := c.body.function(); f != nil {
			function = f.name
		}
		return operand{expr: lower.Text(function), typ: c.std.text}
	}
	if member := c.importedMember(name); member != nil {
		return c.selector(member)
	}
	if isPackageRoot(name.Text) {
		return operand{typ: invalid, notes: c.noteMore(extra{pkg: name.Text})}
	}
	if c.importMissing(name) {
		return c.ident(name, want{})
	}
	before := len(c.mistakes)
	c.unknownName(name, nil)
	if len(c.mistakes) > before && len(c.mistakes[before].Edits) == 1 {
		// What it tests of the variable that was surely meant still holds.
		if v, owner := c.findVariable(ast.Name{Span: name.Span, Text: c.mistakes[before].Edits[0].Text}); v != nil && v.typ != nil {
			return c.read(v, owner, name.Span)
		}
	}
	return bad
}

func isPackageRoot(name string) bool {
	return name == "kotlin" || name == "java" || name == "javax" || name == "kotlinx"
}

// value turns the name of a class into its object or companion, and reports any other name that is no value.
func (c *checker) value(x operand, where ast.Node) operand {
	if x.expr != nil {
		return x
	}
	switch k := x.more().static; {
	case k == nil:
		c.unavailable(where, x.more().pkg)
	case k.self.prim == unitClass:
		return c.unit(lower.Unit)
	case k.instance != nil:
		return c.read(k.instance, nil, where.Pos())
	case k.companion != nil:
		c.resolveMembers(k.companion)
		return c.read(k.companion.instance, nil, where.Pos())
	default:
		if n := k.statics.find("Default"); n != nil && n.variable != nil {
			return c.read(n.variable, nil, where.Pos())
		}
		if fallback, ok := c.staticProperty(k, ast.Name{Span: where.Pos(), Text: "Default"}); ok {
			return fallback
		}
		d := c.errorf(where, diag.Misplaced, "%s is a type, not a value", k.name)
		if len(k.constructors) > 0 && !k.mods.Has(ast.Enum) {
			d.Hintf("make one with %s", k.constructors[0])
		}
	}
	return bad
}

// variableNamed reads the variable or property that a bare name means, if there is one.
func (c *checker) variableNamed(name ast.Name) (operand, bool) {
	if v, owner := c.findVariable(name); v != nil {
		return c.read(v, owner, name.Span), true
	}
	if name.Text == "field" {
		if v, owner := c.backingField(name.Span); v != nil {
			return c.load(v, owner, name.Span), true
		}
	}
	site := callSite{span: name.Span, name: name, property: true}
	c.gatherBare(&site)
	if c.anyReceiverFits(&site) {
		return c.resolveCall(&site), true
	}
	return bad, false
}

// backingField returns the property whose accessor is being checked.
func (c *checker) backingField(where diag.Span) (*variable, *operand) {
	f := c.body.function()
	if f == nil || f.property == nil || f.property.slot < 0 && f.property.storage == nil {
		return nil, nil
	}
	if f.owner == nil {
		return f.property, nil
	}
	for s := c.scope; ; s = s.parent {
		if s.this != nil && s.this.class == f.owner {
			this := c.peekThis(s.this, where)
			return f.property, &this
		}
	}
}

// findVariable returns the variable with a name, and the instance to read it from if it is a member.
func (c *checker) findVariable(name ast.Name) (*variable, *operand) {
	for s := c.scope; s != nil; s = s.parent {
		c.spend(1)
		if len(s.names.list) > 0 {
			if n := s.names.find(name.Text); n != nil && n.variable != nil {
				return n.variable, nil
			}
		}
	}
	var found *variable
	var owner *operand
	hidden := false
	c.eachImplicit(name.Span, func(this *operand, statics *class) bool {
		if statics != nil {
			found = statics.staticVariable(name.Text)
			return found == nil
		}
		if v := c.property(this.typ, name.Text); v != nil && c.mayUse(&v.access) {
			held := *this
			found, owner = v, &held
			return false
		}
		hidden = c.hasStandardProperty(*this, name)
		return !hidden
	})
	if found != nil || hidden {
		return found, owner
	}
	if n := c.lookupTop(name, func(n *named) bool { return n.variable != nil && c.isInScope(n.variable) }); n != nil {
		return n.variable, nil
	}
	if n := c.standardValue(c.original(name.Text)); n != nil && n.variable != nil && c.mayUse(&n.variable.access) {
		if own, _ := c.lookupType(name); own == nil { // a class E hides the constant
			return n.variable, nil
		}
	}
	return nil, nil
}

// hasStandardProperty reports whether name is one of what Kotlin has as members of this, such as
// size, which come before the script's top-level variables.
func (c *checker) hasStandardProperty(this operand, name ast.Name) bool {
	if c.module.names.find(name.Text) == nil {
		return false
	}
	site := callSite{name: name, property: true}
	c.addStandardExtensions(&site, &this)
	return c.anyReceiverFits(&site)
}

// isInScope reports whether a top-level variable can be seen. The script's statements see only earlier ones.
func (c *checker) isInScope(v *variable) bool {
	if c.wasNeverSet(v) {
		return false
	}
	if !v.topLevel || v.reached || v.scope.file.module != c.module {
		return true
	}
	for b := c.body; b != nil; b = b.parent {
		if b.isMain {
			return c.onDemand > 0 && v.state != underWay
		}
	}
	return true
}

// eachImplicit visits each `this` in scope, and each class whose statics are, from the innermost out.
func (c *checker) eachImplicit(where diag.Span, visit func(this *operand, statics *class) bool) {
	for s := c.scope; s != nil; s = s.parent {
		if s.this != nil && c.reaches(s.this.holder()) {
			if this := c.peekThis(s.this, where); !visit(&this, nil) {
				return
			}
		}
		for k := s.class; k != nil; k = k.super {
			c.resolveMembers(k)
			if !visit(nil, k) {
				return
			}
			for _, object := range [...]*class{k, k.companion} {
				if object == nil || object.decl.Kind != ast.Object {
					continue
				}
				c.resolveMembers(object)
				if object.instance != nil && !visit(&operand{expr: object.instance.storage, typ: object.self}, nil) {
					return
				}
			}
		}
	}
}

func (r *receiver) holder() *variable {
	for r.variable == nil {
		r = r.inner
	}
	return r.variable
}

// reaches reports whether the current function can capture v. One in a class that is
// declared in a block but carries no captures cannot.
func (c *checker) reaches(v *variable) bool { return c.isInside(v.body) }

// isInside reports whether the current function is outer, or a closure in it.
func (c *checker) isInside(outer *body) bool {
	for b := c.body; b != nil; b = b.parent {
		if b == outer {
			return true
		}
	}
	return false
}

// peekThis returns a receiver as an operand. A receiver never changes, so reading it needs no bookkeeping.
func (c *checker) peekThis(r *receiver, where diag.Span) operand {
	if r.variable == nil {
		inner := c.peekThis(r.inner, where)
		return operand{expr: c.out.Outer(at(where), inner.expr, &r.inner.class.runtime), typ: r.class.self}
	}
	x := operand{expr: r.variable.storage, typ: r.variable.typ, notes: c.note(&r.variable.root, nil)}
	if narrowed := c.flow.narrowed(x.path()); narrowed != nil {
		x.typ = narrowed
	}
	return x
}

func (c *checker) thisExpr(e *ast.This) operand {
	for s := c.scope; s != nil; s = s.parent {
		if s.this != nil && (e.Label == "" || e.Label == s.this.label) && c.reaches(s.this.holder()) {
			return c.peekThis(s.this, e.Span)
		}
	}
	c.errorf(e, diag.Misplaced, "there is no %s here", c.text(e)).Hintf("this exists in a class, an extension function, and apply, run and with")
	return bad
}

// lookupTop returns the first top-level declaration of a name, outside the standard library, that is wanted.
func (c *checker) lookupTop(name ast.Name, wanted func(*named) bool) (found *named) {
	c.eachTop(name.Text, func(n *named, from *Module, imported bool) bool {
		if !wanted(n) || imported && !n.isPublic() {
			return true
		}
		if found == nil {
			found = n
			return imported && !strings.HasPrefix(from.name, "(") // inputs hide earlier inputs, and imports
		}
		c.ambiguous(name, from, found.module())
		return false
	})
	return found
}

func (c *checker) ambiguous(name ast.Name, first, second *Module) {
	c.errorf(name, diag.AmbiguousName, "%s is declared in both %q and %q", name.Text, first.name, second.name).
		Hintf("import only one of them")
}

// eachTop visits what a name means at the top of this module, of a session's earlier scripts and of each import.
func (c *checker) eachTop(name string, visit func(n *named, from *Module, imported bool) bool) {
	own := c.scope.file.module
	for m := own; m != nil; m = m.earlier {
		c.spend(1)
		if n := m.names.find(name); n != nil && !visit(n, m, false) {
			return
		}
	}
	for _, m := range own.imports {
		c.spend(1)
		if n := m.names.find(name); n != nil && !visit(n, m, true) {
			return
		}
	}
}

func (n *named) first() *access {
	switch {
	case n.class != nil:
		return &n.class.access
	case n.variable != nil:
		return &n.variable.access
	case len(n.funcs) > 0:
		return &n.funcs[0].access
	case len(n.extensions) > 0:
		return &n.extensions[0].access
	}
	return &access{scope: n.alias.scope}
}

func (n *named) module() *Module { return n.first().scope.file.module }
func (n *named) isPublic() bool  { return !n.first().mods.Has(ast.Private) }

// original undoes `import a.B as C`.
func (c *checker) original(name string) string {
	if original, ok := c.renamed[name]; ok {
		return original
	}
	return name
}

// mayUse reports whether the current code can see a declaration.
func (c *checker) mayUse(a *access) bool {
	switch {
	case !a.mods.Has(ast.Private | ast.Protected):
		return true
	case a.class == nil || a.scope.file.module.standard:
		return a.scope.file.module == c.scope.file.module || a.scope.file.module.name == "" && !a.scope.file.module.standard
	}
	owner := a.class
	if owner.mods.Has(ast.Companion) {
		owner = owner.class
	}
	for s := c.scope; s != nil; s = s.parent {
		if s.class != nil && (s.class == owner || a.mods.Has(ast.Protected) && s.class.extends(owner)) {
			return true
		}
	}
	return false
}

func (c *checker) checkAccess(a *access, name ast.Name) {
	if c.mayUse(a) {
		return
	}
	where := "its library"
	if a.class != nil {
		where = a.class.name
	}
	c.errorf(name, diag.Private, "%s is private to %s", name.Text, where)
}

// local returns the storage of a local or top-level variable, and notes that it is captured if it is.
func (c *checker) local(v *variable, where diag.Span) *ir.Var {
	switch {
	case v.topLevel && c.session != nil && v.storage.Global != nil:
		return c.sessionVariable(v)
	case v.topLevel && !c.body.isMain && !c.capturesTopLevel(v):
		c.out.MakeGlobal(v.storage)
	case v.body == c.body || v.storage.Global != nil:
	case c.reaches(v):
		v.storage.Captured = true
	default:
		c.errorf(where, diag.Unsupported, "%s cannot be used here, as it is local to the function around this class", c.text(where)).
			Hintf("pass it as an argument")
	}
	return v.storage
}

// capturesTopLevel reports whether this is a lambda among the script's statements, and v has its one value
// by now. It can then stay in a register, which is where the lambda finds it if that is inlined.
func (c *checker) capturesTopLevel(v *variable) bool {
	b := c.body
	for b != nil && b.isLambda {
		b = b.parent
	}
	return b != nil && b == v.body && v.reached && !v.storage.Mutable && !v.lazy
}

func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
