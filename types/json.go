package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// A Json wraps a value, and tests go by that value. The VM sees to null and to equality.
// This file has the rest: casts, smart casts and ?. on a Json that is not nullable.

func (t *typ) isJSON() bool { return t.prim == notPrimitive && t.isStandard("Json") }

// wasJSON reports whether t is the type of a Json that a smart cast has turned into its value.
func (t *typ) wasJSON() bool { return t.intersection != nil && t.intersection.isJSON() }

// mayEqualJSON reports whether a Json can equal a value of the class type t.
func (t *typ) mayEqualJSON() bool {
	return t.prim >= boolClass && t.prim != charClass || t.isStandard("List", "MutableList", "Array", "Map", "MutableMap")
}

// castsJSON reports whether a cast from one type to another takes the value out of a Json.
func castsJSON(from, to *typ) bool {
	isKnown := to.kind == classKind || to.kind == paramKind && to.param.reified != nil
	return from.isJSON() && isKnown && !to.isJSON() && to.prim != anyClass && to.prim != nothingClass
}

// castJSON calls one of the standard helpers that take a Json and a type as a value.
func (r *resolver) castJSON(helper string, x, typeValue ir.Expr, where diag.Span) ir.Expr {
	f := r.standardValue(helper).funcs[0]
	r.requireCode(f)
	return r.out.Call(where, &f.code, []ir.Expr{x, typeValue}, lower.Plain)
}

// narrowsJSON reports whether a smart cast from one type to another must take the value out of a Json.
func narrowsJSON(from, to *typ) bool { return castsJSON(from, to) || to.wasJSON() && !from.wasJSON() }

// smartCastJSON returns the value inside x, a variable that a test has shown to hold a t.
func (r *resolver) smartCastJSON(x operand, t *typ, typeValue ir.Expr, where diag.Span) operand {
	inside := r.castJSON("jsonAs", x.expr, typeValue, where)
	return operand{expr: inside, typ: t, info: r.mem.newInfo(x.path(), &operandExtra{alternative: x.expr, alternativeTo: inside})}
}

// backToJSON undoes smartCastJSON, for a place that wants the Json.
func (c *checker) backToJSON(x operand, where ast.Node) operand {
	json := x.typ.intersection.withNull(x.typ.nullable)
	if original := x.alternative(); original != nil {
		return operand{expr: original, typ: json}
	}
	return operand{expr: c.callStandard("jsonOf", where, x).expr, typ: json}
}

// safeCallOnJSON finishes x?.name, given the result of x.name. x is a Json that has been evaluated in setUp.
func (c *checker) safeCallOnJSON(x, result operand, setUp []ir.Expr, e *ast.Member) operand {
	if result.typ.isJSON() { // a JSON null serves as null, and remembers which key is missing
		return c.after(setUp, operand{expr: lower.IfNotNull(at(e), x.expr, result.expr, x.expr), typ: result.typ})
	}
	// A Json is not nullable, so j["n"]?.asInt() + 1 has to compile. It means j["n"].asInt() + 1.
	plain := c.out.After(slices.Clone(setUp), result.expr)
	safe := c.out.After(setUp, lower.IfNotNull(at(e), x.expr, result.expr, lower.Null))
	return operand{expr: safe, typ: afterLenientSafeCall(result.typ), info: c.mem.newExtra(operandExtra{alternative: plain, alternativeTo: safe})}
}

// seesJSONNull reports whether x is the result of a function that ?. must not skip for a JSON null.
func seesJSONNull(x operand) bool {
	traits, _ := lower.StandardCall(x.expr)
	return traits.Has(builtin.SeesJSONNull)
}
