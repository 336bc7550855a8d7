package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// propertyDelegate checks `val x by value`, and returns a Lazy with the type of the property. Any other delegate is put
// in a Lazy too, as lambdas that call its getValue and setValue. So a use of the property need not know which it is.
func (c *checker) propertyDelegate(v *variable) operand {
	d := v.decl
	source := c.check(d.Delegate, c.wantedDelegate(v))
	switch {
	case source.typ.hasInvalid:
		return bad
	case source.typ.isStandard("Lazy") && !d.Mutable:
		if v.typ != nil {
			source = c.coerce(source, c.standardOf("Lazy", v.typ), d.Delegate)
		}
		if source.typ.hasInvalid {
			return bad
		}
		return operand{expr: source.expr, typ: source.typ.args[0]}
	}

	outer := c.scope
	c.scope = c.mem.childScope(outer)
	defer func() { c.scope = outer }()
	span := d.Delegate.Pos()
	held := c.declareLocal(ast.Name{Span: span, Text: "(delegate)"}, source.typ, false)
	get := c.delegateAccessor(v, held, "getValue", lambdaShape{result: want{typ: v.typ, strict: v.typ != nil}})
	set := operand{expr: lower.Null}
	if get.typ.hasInvalid {
		return bad
	}
	if d.Mutable {
		set = c.delegateAccessor(v, held, "setValue", lambdaShape{params: []*typ{get.typ.result()}, result: want{typ: c.std.unit, strict: true}})
	}
	holder := c.callStandard("delegateHolder", span, get, set)
	return c.after([]ir.Expr{c.out.Declare(at(span), held.storage, source.expr)}, operand{expr: holder.expr, typ: get.typ.result()})
}

// wantedDelegate passes a property's declared type to a delegate whose type argument nothing else settles.
func (c *checker) wantedDelegate(v *variable) want {
	switch {
	case v.typ == nil:
		return want{}
	case v.mutable:
		return want{typ: c.standardOf("ReadWriteProperty", c.std.any.orNull(), v.typ)}
	}
	return want{typ: c.standardOf("Lazy", v.typ)}
}

// delegateAccessor returns a lambda that calls an operator of the delegate with the instance, the property and its own parameters.
func (c *checker) delegateAccessor(v, held *variable, operator string, shape lambdaShape) operand {
	span := v.decl.Delegate.Pos()
	return c.closure(span, shape, false, func(params []*typ) ([]*typ, operand) {
		source := c.read(held, nil, span)
		if !c.hasOperator(source, operator) {
			c.errorf(span, diag.TypeMismatch, "%s cannot be the delegate of %s, as it has no %s", source.typ, v.name, operator).
				Hintf("give it operator fun getValue, and setValue for a var; or write a getter and setter")
			return params, bad
		}
		var instance ast.Expr = &ast.NullLit{Span: span}
		if v.owner != nil {
			instance = &ast.This{Span: span}
		}
		property := c.standardOf("KProperty", c.std.nothing)
		args := []ast.Expr{instance, prechecked(operand{expr: lower.New(at(span), &property.class.runtime, lower.Text(v.name)), typ: property}, span)}
		for _, t := range params {
			item := c.declareLocal(ast.Name{}, t, false)
			c.body.params, args = append(c.body.params, item.storage), append(args, prechecked(operand{expr: item.storage, typ: t}, span))
		}
		result := c.callOperator(source, v.decl.Delegate, operator, span, shape.result, args...)
		if shape.result.strict && len(params) == 0 {
			result = c.coerce(result, shape.result.typ, span)
		}
		return params, result
	})
}
