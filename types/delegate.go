package types

import (
	"slices"
	"strconv"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// delegate is `Interface by value` in a class's header. The value is kept in a hidden field.
type delegate struct {
	typ   *typ
	value ast.Expr
	slot  int
	// isSuperclass says that it was written as a call, as in ArrayList<T>(), so the class also prints and compares as the value does.
	isSuperclass bool
}

func (r *resolver) noteDelegate(k *class, super *typ, written ast.Super) {
	switch {
	case super.isCollection() && !r.inStandard:
		r.noteCollection(k, super, written)
	case written.By == nil:
	case !super.class.isInterface() || k.isInterface():
		r.errorf(written.By, diag.WrongInheritance, "only a class or object can delegate, and only an interface").
			Hintf("keep the value in a property, and write each member to call it")
	default:
		k.delegates = append(k.delegates, delegate{typ: super, value: written.By})
	}
}

// storeDelegates returns the steps of the primary constructor that evaluate each delegate.
func (c *checker) storeDelegates(k *class, this operand) (steps []ir.Expr) {
	for _, d := range k.delegates {
		steps = append(steps, lower.SetField(at(d.value), this.expr, d.slot, c.exprAs(d.value, d.typ).expr))
		if n := k.members.find(evictionTest); n != nil && d.isSuperclass && c.asStandard(d.typ, "Map") != nil {
			steps = append(steps, c.callStandard("evictThrough", d.value, c.innerCollection(this, d.value), this).expr)
		}
	}
	return steps
}

// addForwarders gives k a method for each member of a delegated interface that k does not override itself.
// They have no names, as a call finds the interface's member.
func (r *resolver) addForwarders(k *class, methods lower.Methods) {
	for _, d := range k.delegates {
		if d.isSuperclass {
			r.forwardAnyMembers(k, d, methods)
		}
		for _, owner := range append([]*typ{d.typ}, d.typ.class.ancestors...) {
			for _, base := range owner.class.functions {
				r.spend(len(k.functions))
				if base.code.HasSelector() && !slices.ContainsFunc(k.functions, func(f *function) bool { return f.code.Overrides(&base.code) }) {
					methods.Add(&r.forwarder(k, d, base).code)
				}
			}
		}
	}
}

func (r *resolver) forwarder(k *class, d delegate, base *function) *function {
	span := d.value.Pos()
	f := r.blankFunction(base.name, span, k)
	f.result, f.receiver = r.std.any.orNull(), base.receiver
	for i := range base.params {
		f.params = append(f.params, &param{name: strconv.Itoa(i), typ: unknown})
	}
	f.code.Override(&base.code)
	f.synthesize = func(c *checker) ir.Expr {
		args := []ir.Expr{c.out.Field(at(span), c.body.params[0], d.slot)}
		for _, p := range c.body.params[1:] {
			args = append(args, p)
		}
		if !base.class.self.isStandard("Comparable", "Iterable") {
			return c.invoke(base, args, span, false)
		}
		// The delegate may be a number or a list, which has no table of methods.
		var rest []ast.Expr
		for _, arg := range args[1:] {
			rest = append(rest, prechecked(operand{expr: arg, typ: unknown}, span))
		}
		return c.callOperator(operand{expr: args[0], typ: d.typ}, d.value, base.name, span, want{}, rest...).expr
	}
	r.requireCode(f)
	return f
}
