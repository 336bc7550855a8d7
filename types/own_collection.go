package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// Lists, sets and maps are built into the VM, so a class that extends one, or delegates to one, holds it in a field.
// Wherever an instance is used as the collection, that field is read in its place.

// evictionTest is the one member of a collection that the collection itself calls.
const evictionTest = "removeEldestEntry"

// isCollection reports whether t is one of the built-in lists, sets or maps.
func (t *typ) isCollection() bool {
	return t.kind == classKind && t.class.isExternal() && len(t.args) > 0 && t.class.file.module.standard
}

func (r *resolver) noteCollection(k *class, super *typ, written ast.Super) {
	d := delegate{typ: super, value: written.By}
	if d.value == nil {
		name := ast.Ident(written.Type.Path[len(written.Type.Path)-1])
		d.value, d.isSuperclass = &ast.Call{Span: written.Type.Span, Fn: &name, TypeArgs: written.Type.Args, Args: written.Args}, true
	}
	k.delegates = append(k.delegates, d)
}

// collection returns the delegate that holds k's collection, or nil.
func (k *class) collection() *delegate {
	for ; k != nil; k = k.super {
		for i := range k.delegates {
			if k.delegates[i].typ.isCollection() {
				return &k.delegates[i]
			}
		}
	}
	return nil
}

// innerCollection returns the collection that x holds, if its class is one. It returns any other x as it is.
func (c *checker) innerCollection(x operand, where ast.Node) operand {
	d := x.typ.class.collection()
	if d == nil {
		return x
	}
	c.resolveMembers(x.typ.class)
	t := c.asSuper(x.typ, d.typ.class).withNull(x.typ.nullable)
	var setUp []ir.Expr
	x = c.evalOnce(x, &setUp)
	return c.after(setUp, operand{expr: lower.IfNotNull(at(where), x.expr, c.out.Field(at(where), x.expr, d.slot), lower.Null), typ: t})
}

// refuseIfOverriding reports an instance that is passed on as a collection, whose users would then miss its overrides.
func (c *checker) refuseIfOverriding(x operand, t *typ, where ast.Node) {
	for k := x.typ.class; k != nil; k = k.super {
		if k.collectionOverride != "" {
			c.errorf(where, diag.Unsupported, "%s overrides %s, so it cannot be used as %s", k.name, k.collectionOverride, t).
				Hintf("call its members by name, or copy it, as with toList()")
			return
		}
	}
}

// overridesCollection reports whether a member of k has the name of one of its collection's, and notes that.
func (r *resolver) overridesCollection(k *class, name string) bool {
	if k.collection() == nil || r.std.values[name] == nil {
		return false
	}
	k.collectionOverride = name
	return true
}

// forwardAnyMembers gives k the toString, hashCode and equals of its collection, unless it has its own.
func (r *resolver) forwardAnyMembers(k *class, d delegate, methods lower.Methods) {
	span := d.value.Pos()
	for _, name := range [...]string{"toString", "hashCode", "equals"} {
		if k.members.find(name) != nil {
			continue
		}
		f := r.blankFunction(name, span, k)
		f.result = r.std.any
		if name == "equals" {
			f.params = []*param{{name: "other", typ: r.std.any.orNull()}}
		}
		f.synthesize = func(c *checker) ir.Expr {
			var args []ast.Expr
			for _, other := range c.body.params[1:] {
				inside := c.out.Field(at(span), other, d.slot)
				args = append(args, prechecked(operand{expr: lower.If(at(span), c.isExpr(other, k.self, span), inside, other), typ: c.std.any.orNull()}, span))
			}
			return c.callOperator(operand{expr: c.out.Field(at(span), c.body.params[0], d.slot), typ: d.typ}, d.value, name, span, want{}, args...).expr
		}
		r.setOwnSelector(f)
		r.requireCode(f)
		methods.Add(&f.code)
	}
}
