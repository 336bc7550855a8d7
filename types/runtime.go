package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
	"github.com/autolang/autolang/internal/value"
)

// finishRuntime completes the layout of a class whose members have all been declared.
func (r *resolver) finishRuntime(k *class) {
	if k.primary == nil {
		k.runtime.Finish(nil, false)
		return
	}
	params := slices.Grow([]value.Field(nil), len(k.primary.params))
	for _, p := range k.primary.params {
		field := value.Field{Name: p.name, Type: r.describe(r.insideType(p), k.typeParams), Slot: -1, Optional: p.defaultValue != nil}
		if n := k.members.find(p.name); n != nil && n.variable != nil && n.variable.fromParam {
			field.Slot, field.Hidden, field.Mutable = n.variable.slot, n.variable.mods.Has(ast.Private|ast.Protected), n.variable.mutable
		}
		params = append(params, field)
	}
	k.runtime.Finish(params, k.constructors[0] == k.primary)
}

// describe returns t as a run sees it. Type parameters among params keep their position; others are erased.
func (r *resolver) describe(t *typ, params []*typeParam) *value.Type {
	r.spend(1)
	if t.kind == paramKind && slices.Contains(params, t.param) {
		return &value.Type{Param: slices.Index(params, t.param) + 1, Nullable: t.nullable}
	}
	erased := t.runtime()
	if t.kind != classKind || len(t.args) == 0 {
		return erased
	}
	full := &value.Type{Class: erased.Class, Nullable: t.nullable, Args: make([]*value.Type, len(t.args))}
	for i, arg := range t.args {
		full.Args[i] = r.describe(arg, params)
	}
	return full
}

// runtime returns the part of t that a run can check.
func (t *typ) runtime() *value.Type {
	switch {
	case t.kind == funcKind:
		return lower.FunctionType(t.nullable)
	case t.kind != classKind || t.prim == anyClass:
		return lower.AnyType(!t.is(anyClass))
	}
	return t.class.runtime.Type(t.nullable)
}

var primitiveKinds = [...]lower.Kind{
	boolClass: lower.Boolean, intClass: lower.Integer, longClass: lower.Integer, doubleClass: lower.Double,
	charClass: lower.Char, stringClass: lower.String, mixedClass: lower.IntegerOrDouble,
}

// lowered returns x with as much of its type as it takes to choose an instruction.
func (x operand) lowered() lower.Operand {
	kind := primitiveKinds[x.typ.prim]
	if x.typ.kind == classKind && x.typ.class.mods.Has(ast.Enum) {
		kind = lower.Enum
	}
	return lower.Operand{Expr: x.expr, Kind: kind, Nullable: x.typ.nullable}
}

// needsGuard reports whether a value must be checked when it leaves a generic position as a t.
func (t *typ) needsGuard() bool {
	return t.kind == classKind && t.prim != anyClass && t.prim != unitClass && t.prim != nothingClass
}

// guarded returns e, checked to be a t. It is for a value that leaves a generic position.
func (c *checker) guarded(e ir.Expr, t *typ, where diag.Span) ir.Expr {
	if !t.needsGuard() {
		return e
	}
	return c.out.Guard(at(where), e, t.runtime())
}

// reify returns an expression for t as a value, which needs its type parameters to be reified.
func (c *checker) reify(t *typ, where ast.Node) ir.Expr {
	var params []*typeParam
	var args []ir.Expr
	for s := c.scope; s != nil && t.generic; s = s.parent {
		for _, p := range s.typeParams {
			if p.reified != nil && t.mentions(p) {
				params, args = append(params, p), append(args, c.local(p.reified, where.Pos()))
			}
		}
	}
	if t.kind == paramKind && len(params) == 0 {
		c.errorf(where, diag.Unsupported, "%s is erased, so it is not known when the script runs", t).
			Hintf("declare the function as inline fun <reified %s>", t.param.name)
	}
	return lower.TypeValue(c.describe(t, params), args)
}
