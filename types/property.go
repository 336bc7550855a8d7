package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// typeOf returns the type of a variable, checking its initializer or getter if it must be inferred.
func (c *checker) typeOf(v *variable, use diag.Span) *typ {
	switch d := v.decl; {
	case v.typ != nil:
	case d.Receiver != nil && v.getter != nil && v.storage == nil:
		v.typ = c.resultOf(v.getter, use)
	case d.Type != nil && d.Parts == nil:
		c.within(context{scope: v.scope}, func() { v.typ = c.resolveType(d.Type) })
	case v.state == inProgress || d.Parts != nil:
		c.errorf(use, diag.CannotInfer, "the type of %s is needed before it is known", v.name).
			Hintf("write the type of %s, or of the function that uses it", v.name)
		return invalid
	case d.Value == nil && v.getter != nil && hasCode(d.Getter):
		v.typ = c.resultOf(v.getter, use)
	default:
		c.checkInitializer(v)
	}
	return v.typ
}

// checkInitializer checks what a property is first set to, in the function that will set it.
func (c *checker) checkInitializer(v *variable) {
	if v.state != pending {
		return
	}
	switch {
	case v.topLevel:
		c.onDemand++
		c.within(*c.main, func() { c.initialize(v) })
		c.onDemand--
	case v.owner != nil:
		c.within(*c.initializerContext(v.owner), func() {
			c.scope = c.afterParameters(v.owner, c.scope)
			c.initialize(v)
		})
	default:
		inside := &body{name: v.name, label: new(ir.Label), noReturn: true}
		c.within(context{scope: v.scope, body: inside}, func() {
			c.initialize(v)
			if v.initializer != nil && v.storage != nil {
				c.out.InitializeOnFirstUse(at(v.decl), v.scope.file.source, v.storage, v.initializer)
			}
		})
	}
}

// initialize settles the type and first value of any declared variable, in the current context.
func (c *checker) initialize(v *variable) {
	d := v.decl
	v.state = inProgress
	if v.typ == nil && d.Type != nil {
		v.typ = c.resolveType(d.Type)
	}
	var first operand
	switch {
	case d.Delegate != nil:
		first = c.propertyDelegate(v)
	case d.Value != nil && v.typ != nil:
		first = c.exprAs(d.Value, v.typ)
	case d.Value != nil:
		first = c.expr(d.Value)
	case v.typ == nil:
		c.errorf(d.Name, diag.CannotInfer, "%s has neither a type nor a value", v.name).Hintf("write its type, as in %s: Int", v.name)
		first.typ = invalid
	}
	if v.typ == nil {
		v.typ = c.inferred(first.typ, d.Name)
	}
	v.initializer = first.expr
	if !v.mutable && v.owner == nil && !v.lazy && !hasCode(d.Getter) {
		if _, ok := lower.Constant(first.expr); ok {
			v.constant = first.expr
		}
		v.implied = first.extra()
	}
	v.state = finished
}

// inferred returns the type for a name that has none written.
func (c *checker) inferred(t *typ, name ast.Name) *typ {
	if t.hasUnknown && !t.hasInvalid {
		c.errorf(name, diag.CannotInfer, "nothing says what %s holds, as its type is %s", name.Text, t).
			Hintf("write the type arguments, as in mutableListOf<String>() or mutableMapOf<String, Int>()")
		return invalid
	}
	if t.projected {
		exact := *t
		exact.projected = false
		return &exact
	}
	return t
}

// finishVariable checks the type and initializer of a property, if no use of it has done so.
func (c *checker) finishVariable(v *variable) {
	d := v.decl
	c.within(context{scope: v.scope}, func() {
		c.typeOf(v, d.Name.Span)
		if v.storage == nil && v.slot < 0 {
			return
		}
		c.checkInitializer(v)
		if v.initializer != nil || v.topLevel || v.owner != nil || d.Mods.Has(ast.Lateinit) {
			return
		}
		if d.Mods.Has(ast.External) {
			c.out.DeclareInput(v.storage, c.describe(v.typ, nil))
			return
		}
		c.errorf(d.Name, diag.Uninitialized, "%s has no value", v.name).Hintf("give it one with =")
	})
}
