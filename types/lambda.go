package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
	"github.com/autolang/autolang/internal/value"
)

// lambdaShape is what the context of a lambda expects of it.
type lambdaShape struct {
	params       []*typ // nil if they are not known
	receiver     bool   // the first of params is `this`
	result       want
	name         string // of the function that it is passed to
	isArgument   bool
	inFailedCall bool // the call that it is passed to has a mistake, so its parameters are not checked
}

func ownParams(t *typ) []*typ {
	if t.receiver {
		return t.params()[1:]
	}
	return t.params()
}

// asFunction returns the function type that stands for a fun interface, or else t.
func (c *checker) asFunction(t *typ) *typ {
	if t.kind != classKind || !t.class.mods.Has(ast.FunInterface) {
		return t
	}
	c.resolveMembers(t.class)
	for _, f := range t.class.functions {
		if f.abstract && f.result != nil {
			params := make([]*typ, len(f.params))
			for i, p := range f.params {
				params[i] = p.typ
			}
			return c.substitute(c.funcType(params, f.result, false), t.argument)
		}
	}
	return t
}

func (c *checker) shapeOf(preferred *typ) lambdaShape {
	if preferred == nil {
		return lambdaShape{}
	}
	preferred = c.asFunction(preferred)
	if preferred.kind != funcKind {
		return lambdaShape{inFailedCall: preferred.kind == invalidKind}
	}
	return lambdaShape{params: preferred.params(), receiver: preferred.receiver, result: want{typ: preferred.result(), strict: !preferred.result().hasUnknown}}
}

// asLiteral returns {} or { x } as a map or set, if that is what t is.
func asLiteral(e *ast.Lambda, t *typ) *ast.Collection {
	switch {
	case t == nil || t.kind != classKind || e.Declared || len(e.Body.Stmts) > 1:
		return nil
	case len(e.Body.Stmts) == 0 && t.isStandard("Map", "MutableMap"):
		return &ast.Collection{Span: e.Span, Kind: ast.MapLiteral}
	case t.isStandard("Set", "MutableSet"):
		return &ast.Collection{Span: e.Span, Kind: ast.SetLiteral, Items: e.Body.Stmts}
	}
	return nil
}

func (c *checker) lambdaOrLiteral(e *ast.Lambda, preferred *typ) operand {
	if collection := asLiteral(e, preferred); collection != nil {
		return c.collection(collection, preferred)
	}
	return c.lambda(e, c.shapeOf(preferred))
}

// unusedLambda refuses braces that would silently do nothing, as in forEach { x -> { pay(x) } }.
func (c *checker) unusedLambda(e *ast.Lambda) operand {
	c.errorf(diag.Span{Start: e.Start, End: e.Start + 1}, diag.Misplaced, "these braces make a lambda that is never called").
		Hintf("remove them, or write run { … }")
	return c.lambda(e, lambdaShape{isArgument: true, inFailedCall: true})
}

func (c *checker) lambda(e *ast.Lambda, shape lambdaShape) operand {
	if e.Label != "" {
		shape.name = e.Label
	}
	return c.closure(e.Span, shape, !e.Bars, func(expected []*typ) ([]*typ, operand) {
		bindings := e.Params
		if !e.Declared && (len(expected) == 1 || shape.inFailedCall) {
			bindings = []ast.Binding{{Name: ast.Name{Span: e.Before(), Text: "it"}}}
		}
		if shape.params != nil && len(bindings) != len(expected) {
			c.errorf(e, diag.WrongArguments, "this lambda takes %s, but will be given %d", hint.Count(len(bindings), "parameter"), len(expected)).
				Hintf("name each one, as in { a, b -> … }")
			expected, shape.inFailedCall, c.body.inFailedCall = nil, true, true
		}
		params, setUp := c.declareLambdaParams(bindings, expected, shape.inFailedCall)
		w := want{typ: c.body.preferred, use: valueIfAny}
		result := c.body.result
		if result != nil && result.is(unitClass) {
			return params, c.after(append(setUp, c.block(e.Body, statement).expr), c.unit(lower.Unit))
		}
		if result != nil {
			w = want{typ: result, strict: true}
		}
		return params, c.after(setUp, c.block(e.Body, w))
	})
}

// declareLambdaParams returns the parameters' types, and the code that checks and destructures them.
func (c *checker) declareLambdaParams(bindings []ast.Binding, expected []*typ, inFailedCall bool) (params []*typ, setUp []ir.Expr) {
	params, setUp = c.mem.typeLists.Take(len(bindings))[:0], c.out.Exprs(len(bindings)+2)
	for i, b := range bindings {
		t := invalid
		switch {
		case b.Type != nil:
			t = c.resolveType(b.Type)
		case i < len(expected) && expected[i].kind != unknownKind, i < len(expected) && b.Name.Text == "it":
			t = expected[i]
		case !inFailedCall:
			c.errorf(b.Name, diag.CannotInfer, "nothing says what type this parameter is").Hintf("write it, as in { x: Int -> … }")
		}
		v := c.declareLocal(b.Name, t, false)
		c.body.params, params = append(c.body.params, v.storage), append(params, t)
		if t.needsGuard() && b.Name.Text != "_" {
			setUp = append(setUp, c.guarded(v.storage, t, b.Name.Span))
		}
		if b.Parts != nil {
			setUp = c.destructure(operand{expr: v.storage, typ: t}, b, false, setUp)
		}
	}
	return params, setUp
}

// closure checks a lambda, anonymous function or reference. inside declares its parameters and checks its body.
func (c *checker) closure(span diag.Span, shape lambdaShape, nonLocalReturn bool, inside func(expected []*typ) ([]*typ, operand)) operand {
	outer := c.context
	b := c.mem.bodies.New()
	*b = body{parent: c.body, name: shape.name, label: &b.ownLabel, params: c.out.Vars(2), isLambda: true, nonLocalReturn: nonLocalReturn, isArgument: shape.isArgument}
	b.preferred, b.inFailedCall = shape.result.typ, shape.inFailedCall
	if shape.result.strict {
		b.result = shape.result.typ
	}
	outer.flow = c.forgetAssigned(c.flow, span)
	c.context = context{scope: c.mem.childScope(c.scope), body: b, flow: flow{facts: outer.flow.facts}}
	expected, params := shape.params, []*typ(nil)
	var guards []ir.Expr
	if shape.receiver {
		guards = append(guards, c.guarded(c.declareThis(shape.name, expected[0]).variable.storage, expected[0], span))
		params, expected = []*typ{expected[0]}, expected[1:]
	}
	own, result := inside(expected)
	if shape.receiver {
		own = append(params, own...)
	}
	switch {
	case b.result != nil:
		result.typ = b.result
	case b.returned != nil:
		result.typ = c.join(b.returned, result.typ)
	}
	outer.flow.unset = slices.DeleteFunc(slices.Clone(outer.flow.unset), func(v *variable) bool { return slices.Contains(b.assigns, v) })
	c.context = outer

	var resultType *value.Type
	if result.typ.kind == classKind {
		resultType = result.typ.runtime()
	}
	lambda := c.out.Lambda(at(span), b.params, b.label, c.out.After(guards, result.expr), resultType)
	t := c.bounded(c.funcType(own, result.typ, shape.receiver), span)
	if b.inFailedCall {
		t = invalid
	}
	return operand{expr: lambda, typ: t, info: c.mem.newExtra(operandExtra{lambda: lambda})}
}

// anonymousFunction checks fun(x: Int): Int { ... }.
func (c *checker) anonymousFunction(d *ast.Func, preferred *typ) operand {
	shape := c.shapeOf(preferred)
	if d.Receiver != nil {
		shape.params, shape.receiver = []*typ{c.resolveType(d.Receiver)}, true
	} else if len(d.Params) == len(shape.params) {
		shape.receiver = false // it takes the receiver as its first parameter
	}
	if d.Result != nil {
		shape.result = want{typ: c.resolveType(d.Result), strict: true}
	} else if d.Value == nil {
		shape.result = want{typ: c.std.unit, strict: true}
	}
	return c.closure(d.Span, shape, false, func(expected []*typ) ([]*typ, operand) {
		bindings := make([]ast.Binding, len(d.Params))
		for i, p := range d.Params {
			bindings[i] = ast.Binding{Name: p.Name, Type: p.Type}
		}
		params, setUp := c.declareLambdaParams(bindings, expected, shape.inFailedCall)
		switch {
		case !hasCode(d):
			c.errorf(d, diag.Misplaced, "this function has no body")
			return params, bad
		case c.body.result == nil:
			return params, c.after(setUp, c.check(d.Value, shape.result))
		}
		return params, c.after(setUp, operand{expr: c.typedBody(d, c.body.result), typ: c.body.result})
	})
}
