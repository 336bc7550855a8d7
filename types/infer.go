package types

import "slices"

// inference works out the type arguments of one call.
type inference struct {
	params []*typeParam
	vars   []bounds
	owner  *typ // gives the type arguments of the function's class
}

// bounds is what is known of one type argument.
type bounds struct {
	exact, lower, upper *typ
	hint                *typ // from the type that the call's place wants
	hintExact           bool
	rigid               bool // a lower bound came from inside another type, so no conversion can meet it
}

func (in *inference) bounds(p *typeParam) *bounds {
	if p != nil && p.index < len(in.params) && in.params[p.index] == p {
		return &in.vars[p.index]
	}
	return nil
}

// constrain records that actual must fit formal, or the reverse, or both, as v says.
func (r *relations) constrain(in *inference, actual, formal *typ, v variance, nested bool) {
	if !formal.generic || actual.kind == unknownKind && actual.sink == nil {
		return
	}
	r.spend(1)
	switch {
	case formal.kind == paramKind:
		if b := in.bounds(formal.param); b != nil {
			if formal.nullable {
				actual = r.definite(actual)
			}
			r.bound(b, actual, v, nested)
		}
	case actual.kind == invalidKind:
		for _, arg := range formal.args {
			r.constrain(in, invalid, arg, v, true)
		}
	case formal.kind == funcKind:
		if actual.kind == funcKind && len(actual.args) == len(formal.args) {
			for i, param := range formal.params() {
				r.constrain(in, actual.args[i], param, -v, true)
			}
			r.constrain(in, actual.result(), formal.result(), v, true)
		}
	default:
		r.constrainClass(in, actual, formal, v)
	}
}

func (r *relations) constrainClass(in *inference, actual, formal *typ, v variance) {
	if seen := r.asSuper(actual, formal.class); seen != nil {
		actual = seen
	} else if actual.kind != classKind || v == covariant {
		return
	} else {
		formal = r.asSuper(formal, actual.class)
	}
	if formal == nil {
		return
	}
	for i, p := range formal.class.typeParams {
		inner := v * p.variance
		if formal.args[i].loose && inner == invariant {
			inner = v
		}
		r.constrain(in, actual.args[i], formal.args[i], inner, true)
	}
}

func (r *relations) bound(b *bounds, t *typ, v variance, nested bool) {
	switch {
	case v == covariant && t.sink == nil:
		b.lower, b.rigid = r.join(b.lower, t), b.rigid || nested
	case v == contravariant && t.sink == nil:
		if b.upper == nil || r.fits(t, b.upper) && !t.partial {
			b.upper = t
		}
	case b.exact == nil:
		b.exact = t
	case b.exact.partial && b.exact.sink == nil:
		b.exact = r.join(b.exact, t)
	}
}

// expect takes hints from the type that the call's place wants.
func (r *relations) expect(in *inference, wanted, result *typ) {
	if wanted == nil || len(in.params) == 0 || !result.generic {
		return
	}
	hints := inference{params: in.params, vars: r.mem.bounds.Take(len(in.params))}
	if result.kind == paramKind && !result.nullable {
		r.constrain(&hints, wanted, result, contravariant, false)
	} else {
		r.constrain(&hints, wanted.nonNull(), result.nonNull(), contravariant, false)
	}
	for i, h := range hints.vars {
		b := &in.vars[i]
		switch {
		case h.exact != nil && h.exact.loose:
			b.hint = h.exact
		case h.exact != nil:
			b.hint, b.hintExact = h.exact, true
		case h.upper != nil:
			b.hint = h.upper
		default:
			b.hint = h.lower
		}
	}
}

// solve returns the best type for a variable so far, or nil.
func (r *relations) solve(b *bounds) *typ {
	switch {
	case b.exact != nil && b.exact.sink != nil:
		return r.join(b.exact.sink.collected, r.join(b.lower, b.exact))
	case b.exact != nil && b.exact.partial && b.lower != nil:
		return r.join(b.exact, b.lower)
	case b.exact != nil:
		return b.exact
	case b.lower == nil && b.upper != nil && (b.hint == nil || !r.fits(b.hint, b.upper)):
		return b.upper
	case b.lower == nil:
		return b.hint
	case b.hint == nil || b.hint.isVague():
		return b.lower
	case !b.rigid && converts(b.lower, b.hint):
		return b.hint.withNull(b.lower.nullable || b.hintExact && b.hint.nullable)
	case !b.hintExact && b.lower.partial:
		return r.fill(b.lower, b.hint)
	case (b.hintExact || b.hint.prim == longClass && b.lower.is(intClass)) && r.fits(b.lower, b.hint):
		if b.hint.partial {
			return r.join(b.hint, b.lower)
		}
		return b.hint
	}
	return b.lower
}

// apply substitutes what is known so far; the rest becomes unknown.
func (r *relations) apply(in *inference, t *typ) *typ {
	return r.substitute(t, func(p *typeParam) *typ {
		b := in.bounds(p)
		if b == nil {
			return in.owner.argument(p)
		}
		if solved := r.solve(b); solved != nil {
			return solved
		}
		return unknown
	})
}

// isApplied reports whether actual, seen as the class of formal, is part for part what apply would
// make of formal. It then fits, and that is the usual case, so no type need be made to find out.
func (r *relations) isApplied(in *inference, actual, formal *typ) bool {
	r.spend(1)
	switch {
	case !formal.generic:
		return actual == formal
	case formal.kind == paramKind:
		b := in.bounds(formal.param)
		return b != nil && !formal.nullable && formal.also == nil && !actual.platform && actual == r.solve(b)
	case actual.nullable || actual.kind != formal.kind:
		return false
	case formal.kind == classKind:
		actual = r.asSuper(actual, formal.class)
	}
	if actual == nil || len(actual.args) != len(formal.args) {
		return false
	}
	for i, arg := range formal.args {
		// A part must be of the same class, as it may be invariant.
		if arg.kind != paramKind && arg.class != actual.args[i].class || arg.nullable && arg.generic || !r.isApplied(in, actual.args[i], arg) {
			return false
		}
	}
	return true
}

// firm is apply with only what later arguments cannot change, and hints. It guides the checking of an argument.
func (r *relations) firm(in *inference, t *typ) *typ {
	return r.substitute(t, func(p *typeParam) *typ {
		switch b := in.bounds(p); {
		case b == nil:
			return in.owner.argument(p)
		case b.exact != nil:
			return b.exact
		case b.hint != nil && (b.lower == nil || r.fits(b.lower, b.hint)):
			return b.hint
		case b.lower != nil && b.lower.kind == classKind && b.lower.prim == notPrimitive:
			return b.lower
		}
		return unknown
	})
}

// isSettled reports whether t mentions no variable that could still change.
func (in *inference) isSettled(t *typ) bool {
	for i, p := range in.params {
		if exact := in.vars[i].exact; t.mentions(p) && (exact == nil || exact.partial) {
			return false
		}
	}
	return true
}

// propagate passes what is known of each variable to those in its bounds, as from T to S in <S, T : S>.
func (r *relations) propagate(in *inference) {
	for i, p := range in.params {
		for _, bound := range p.bounds {
			if bound.generic && !bound.mentions(p) {
				if solved := r.solve(&in.vars[i]); solved != nil {
					r.constrain(in, solved, bound, covariant, true)
					if b := &in.vars[i]; b.lower != nil && b.lower.partial {
						b.lower = r.fill(b.lower, r.apply(in, bound))
					}
				}
			}
		}
	}
}

// fill returns t with the type arguments that it lacks taken from super, a type that it must fit.
func (r *relations) fill(t, super *typ) *typ {
	if t.kind != classKind || super.kind != classKind || len(t.args) == 0 {
		return t
	}
	in := inference{params: t.class.typeParams, vars: make([]bounds, len(t.args))}
	r.constrain(&in, super.nonNull(), t.class.self, contravariant, true)
	args := slices.Clone(t.args)
	for i, arg := range args {
		if found := r.solve(&in.vars[i]); found != nil && (arg.kind == unknownKind || arg.loose && arg.prim == anyClass) {
			args[i] = found
		} else if found != nil && arg.partial {
			args[i] = r.fill(arg, found)
		}
	}
	return t.withArgs(args)
}

// violation returns a type argument that is outside its bound, and that bound.
func (r *relations) violation(in *inference) (argument, bound *typ) {
	for i, p := range in.params {
		for _, bound := range p.bounds {
			solved := r.solve(&in.vars[i])
			if solved != nil && solved.prim == mixedClass && !in.vars[i].rigid && bound.isStandard("Comparable") {
				solved = r.std.double
				in.vars[i].exact = solved
			}
			if solved == nil {
				continue
			}
			widened := r.widened
			fits := r.fits(solved, r.apply(in, bound))
			r.widened = widened
			if !fits {
				return solved, r.apply(in, bound)
			}
		}
	}
	return nil, nil
}
