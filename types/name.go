package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

func (c *checker) ident(name ast.Name, w want) operand {
	if x, found := c.variableNamed(name); found {
		return x
	}
	if w.typ == nil || w.typ.kind != funcKind {
		if n, _ := c.lookupType(name); n != nil {
			return c.typeAsQualifier(n, name)
		}
	}
	// A function's name is a reference where a function is wanted, or if it can only mean one of the script's own.
	ref := c.prepareReference(&ast.Ref{Span: name.Span, Name: name})
	wantsFunction := len(ref.shapes) > 0 && w.typ != nil && c.asFunction(w.typ).kind == funcKind
	if wantsFunction || len(ref.shapes) == 1 && !ref.isStandard() {
		return c.reference(ref, w.typ)
	}
	return c.builtinName(name)
}

func (c *checker) typeAsQualifier(n *nameEntry, name ast.Name) operand {
	t, _ := c.generalType(n)
	if t.kind != classKind {
		return c.builtinName(name)
	}
	c.checkAccess(&t.class.access, name)
	c.resolveMembers(t.class)
	return operand{typ: t, info: c.mem.newExtra(operandExtra{static: t.class})}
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
		return operand{typ: invalid, info: c.mem.newExtra(operandExtra{pkg: name.Text})}
	}
	if c.importMissing(name) {
		return c.ident(name, want{})
	}
	before := len(c.mistakes)
	c.unknownName(name, nil)
	if len(c.mistakes) > before && len(c.mistakes[before].Edits) == 1 {
		// Go on with the variable that the fix names, so that a test of it still gives its smart cast.
		if v, owner := c.findVariable(ast.Name{Span: name.Span, Text: c.mistakes[before].Edits[0].Text}); v != nil && v.typ != nil {
			return c.read(v, owner, name.Span)
		}
	}
	return bad
}

// value turns the name of a class into its object or companion, and reports any other name that is no value.
func (c *checker) value(x operand, where ast.Node) operand {
	if x.expr != nil {
		return x
	}
	switch k := x.extra().static; {
	case k == nil:
		c.unavailable(where, x.extra().pkg)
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
			this := c.readThis(s.this, where)
			return f.property, &this
		}
	}
}

func (c *checker) thisExpr(e *ast.This) operand {
	for s := c.scope; s != nil; s = s.parent {
		if s.this != nil && (e.Label == "" || e.Label == s.this.label) && c.canCapture(s.this.holder()) {
			return c.readThis(s.this, e.Span)
		}
	}
	c.errorf(e, diag.Misplaced, "there is no %s here", c.text(e)).Hintf("this exists in a class, an extension function, and apply, run and with")
	return bad
}

// local returns the storage of a local or top-level variable, and notes that it is captured if it is.
func (c *checker) local(v *variable, where diag.Span) *ir.Var {
	switch {
	case v.topLevel && c.session != nil && v.storage.Global != nil:
		return c.sessionVariable(v)
	case v.topLevel && !c.body.isMain && !c.capturesTopLevel(v):
		c.out.MakeGlobal(v.storage)
	case v.body == c.body || v.storage.Global != nil:
	case c.canCapture(v):
		v.storage.Captured = true
	default:
		c.errorf(where, diag.Unsupported, "%s cannot be used here, as it is local to the function around this class", c.text(where)).
			Hintf("pass it as an argument")
	}
	return v.storage
}

// capturesTopLevel reports whether a lambda among the script's statements can capture v, a top-level val that is already
// set. v can then stay in a register, where the lambda finds it if it is inlined.
func (c *checker) capturesTopLevel(v *variable) bool {
	b := c.body
	for b != nil && b.isLambda {
		b = b.parent
	}
	return b != nil && b == v.body && v.declared && !v.storage.Mutable && !v.lazy
}
