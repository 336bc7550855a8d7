package types

// relations compares, joins and infers types. It knows nothing of scopes or syntax.
type relations struct {
	budget
	mem *arena
	std *Standard
	// headers finds a class's supertypes when they are first needed.
	headers interface{ resolveHeader(*class) }

	widened int // counts each fit of an Int to a Long or back, to rank overloads
	// The last answer of asSuper. One call asks the same of its receiver for each overload and each step.
	lastSub, lastSuper *typ
}

// ancestors returns all that k extends, in terms of its own type parameters.
func (r *relations) ancestors(k *class) []*typ {
	if k.header == pending {
		r.headers.resolveHeader(k)
	}
	return k.ancestors
}

// mayBeNull reports whether a value of type t can be null, through a type parameter's bound too.
func (t *typ) mayBeNull() bool {
	if t.nullable || t.kind != paramKind || t.intersection != nil {
		return t.nullable
	}
	for _, bound := range t.param.bounds {
		if !bound.mayBeNull() {
			return false
		}
	}
	return true
}

// definitelyNonNull returns t without null, even if t is a type parameter that may stand for a nullable type.
func (r *relations) definitelyNonNull(t *typ) *typ {
	t = t.nonNull()
	if t.mayBeNull() {
		with := *t
		with.intersection = r.std.any
		return &with
	}
	return t
}

// asSuper returns t seen as an instance of a class that it extends, or nil.
func (r *relations) asSuper(t *typ, target *class) *typ {
	r.spend(1)
	switch t.kind {
	case classKind:
		if t.class == target {
			return t
		}
		if r.lastSub == t && r.lastSuper.class == target {
			return r.lastSuper
		}
		ancestors := r.ancestors(t.class)
		r.spend(len(ancestors) >> 3)
		for _, ancestor := range ancestors {
			if ancestor.class == target {
				r.lastSub, r.lastSuper = t, r.substitute(ancestor, t.argument)
				return r.lastSuper
			}
		}
	case paramKind:
		for _, bound := range t.param.bounds {
			if found := r.asSuper(bound, target); found != nil {
				return found
			}
		}
	}
	if t.intersection != nil {
		return r.asSuper(t.intersection, target)
	}
	return nil
}

// fits reports whether a value of type from can be used as it is where to is wanted.
func (r *relations) fits(from, to *typ) bool {
	switch {
	case from == to || from.isUnresolved() || to.isUnresolved():
		return true
	case from.nullable && !to.nullable:
		return from.platform && r.fits(from.nonNull(), to) // coerce, or the check on leaving a generic position, throws on null
	case from.prim == nothingClass:
		return true
	case to.prim == anyClass:
		return to.nullable || !from.mayBeNull()
	case to.prim == mixedClass:
		return from.nonNull().isNumber()
	case from.prim >= intClass && from.prim <= longClass && to.prim >= intClass && to.prim <= longClass:
		r.widened += int(max(from.prim, to.prim) - min(from.prim, to.prim))
		r.widened += 2 * int(max(from.prim, to.prim)-to.prim) // a Long fits an Int less well than the reverse
		return true
	}
	if max(from.size, to.size) == 2*maxTypeSize {
		r.giveUp("a type keeps growing as it is compared here")
	}
	r.descend()
	fits := r.fitsNonNull(from, to) || from.intersection != nil && r.fits(from.intersection, to)
	r.depth--
	return fits
}

func (r *relations) fitsNonNull(from, to *typ) bool {
	switch {
	case from.kind == paramKind:
		if from.param == to.param {
			return true
		}
		for _, bound := range from.param.bounds {
			if r.fits(bound.withNull(bound.nullable && from.intersection == nil), to) {
				return true
			}
		}
		return false
	case to.kind == funcKind:
		return from.kind == funcKind && r.funcFits(from, to)
	case to.kind != classKind:
		return false
	}
	seen := r.asSuper(from, to.class)
	if seen == nil {
		return from.kind == classKind && from.class.broken
	}
	for i, want := range to.args {
		if !r.argumentFits(seen.args[i], want, to.class.typeParams[i].variance) {
			return false
		}
	}
	return true
}

func (r *relations) argumentFits(have, want *typ, v variance) bool {
	switch {
	case want.projected:
		return r.fits(have, want) || v != covariant && r.fits(want, have)
	case v == covariant:
		return r.fits(have, want)
	case v == contravariant:
		return r.fits(want, have)
	}
	return r.same(have, want)
}

// same reports whether a and b each fit the other, in one pass.
func (r *relations) same(a, b *typ) bool {
	r.spend(1)
	switch {
	case a == b || a.isUnresolved() || b.isUnresolved():
		return true
	case a.platform || b.platform:
		return r.same(a.nonNull(), b.nonNull())
	case a.kind != b.kind || a.nullable != b.nullable || len(a.args) != len(b.args) || a.param != b.param:
		return false
	case a.class != b.class:
		return a.nonNull().isInteger() && b.nonNull().isInteger() && r.fits(a, b)
	}
	for i := range a.args {
		if !r.same(a.args[i], b.args[i]) {
			return false
		}
	}
	return true
}

func (r *relations) funcFits(from, to *typ) bool {
	if len(from.args) != len(to.args) {
		return false
	}
	for i, param := range to.params() {
		if !r.fits(param, from.args[i]) {
			return false
		}
	}
	return to.result().is(unitClass) || r.fits(from.result(), to.result())
}

// join returns the closest type that both a and b fit. a may be nil.
func (r *relations) join(a, b *typ) *typ {
	switch {
	case a == nil || a == b || a.kind == unknownKind || b.kind == invalidKind:
		return b
	case b.kind == unknownKind || a.kind == invalidKind:
		return a
	}
	r.descend()
	joined := r.joinNonNull(a.nonNull(), b.nonNull())
	r.depth--
	joined = joined.withNull(joined.nullable || a.nullable || b.nullable)
	if a.platform == a.nullable && b.platform == b.nullable && (a.platform || b.platform) {
		return joined.asPlatform()
	}
	return joined
}

func (r *relations) joinNonNull(a, b *typ) *typ {
	switch {
	case a.prim == nothingClass:
		return b
	case b.prim == nothingClass:
		return a
	case a.isInteger() && b.isInteger() && a.prim != b.prim:
		return r.std.long
	case a.isNumber() && b.isNumber() && a.prim != b.prim:
		return r.std.mixed
	case !b.hasUnknown && r.fits(a, b):
		return b
	case !a.hasUnknown && r.fits(b, a):
		return a
	case a.kind == funcKind && b.kind == funcKind && r.funcFits(a, r.funcType(b.params(), unknown, false)):
		return r.funcType(b.params(), r.join(a.result(), b.result()), b.receiver)
	case a.kind == classKind:
		if common := r.commonSuper(a, b); common != nil {
			return common
		}
	}
	return r.std.any.withNull(a.mayBeNull() || b.mayBeNull())
}

// commonSuper returns the most derived class that a and b both extend.
func (r *relations) commonSuper(a, b *typ) (best *typ) {
	ancestors := r.ancestors(a.class)
	for i := -1; i < len(ancestors); i++ { // -1 is a itself
		mine := a
		if i >= 0 {
			mine = r.substitute(ancestors[i], a.argument)
		}
		if best != nil && !mine.class.extends(best.class) {
			continue
		}
		if theirs := r.asSuper(b, mine.class); theirs != nil {
			if joined := r.joinArguments(mine, theirs); joined != nil {
				best = joined
			}
		}
	}
	return best
}

func (r *relations) joinArguments(a, b *typ) *typ {
	if len(a.args) == 0 {
		return a
	}
	args := make([]*typ, len(a.args))
	for i, p := range a.class.typeParams {
		if p.variance != covariant && !r.same(a.args[i], b.args[i]) {
			return nil
		}
		args[i] = r.join(a.args[i], b.args[i])
	}
	return a.withArgs(args)
}

// overlaps reports whether some value other than null could be of both types.
func (r *relations) overlaps(a, b *typ) bool {
	if a.kind != classKind || b.kind != classKind || a.prim == anyClass || b.prim == anyClass ||
		a.prim == nothingClass || b.prim == nothingClass || a.class.broken || b.class.broken {
		return true
	}
	if a.nonNull().isNumber() && b.nonNull().isNumber() || r.asSuper(a, b.class) != nil || r.asSuper(b, a.class) != nil {
		return true
	}
	if a.class.runtime.SharesValuesWith(&b.class.runtime) || a.isJSON() && b.mayEqualJSON() || b.isJSON() && a.mayEqualJSON() {
		return true
	}
	return a.class.isInterface() && b.class.extensible() || b.class.isInterface() && a.class.extensible()
}

// converts reports whether there is an implicit conversion between two types: from an integer to Double, or from
// StringBuilder to String.
func converts(from, to *typ) bool {
	if from.nullable && !to.nullable {
		return from.platform && converts(from.nonNull(), to)
	}
	switch to.prim {
	case doubleClass:
		return from.prim == intClass || from.prim == longClass || from.prim == mixedClass
	case stringClass:
		return !from.nullable && from.isStandard("StringBuilder")
	}
	return false
}

func (r *relations) funcType(params []*typ, result *typ, receiver bool) *typ {
	args := append(append(r.mem.typeLists.Take(len(params) + 1)[:0], params...), result)
	return (&typ{kind: funcKind, receiver: receiver}).withArgsIn(r.mem.types.New(), args)
}

// substitute replaces the type parameters for which find has an answer.
func (r *relations) substitute(t *typ, find func(*typeParam) *typ) *typ {
	if !t.generic {
		return t
	}
	if t.kind == paramKind {
		found := find(t.param)
		switch {
		case found == nil:
			return t
		case t.nullable:
			found = found.orNull()
		case t.intersection != nil: // known not to be null
			found = found.nonNull()
		}
		if t.projected {
			return found.asProjection()
		}
		return found
	}
	args := r.mem.typeLists.Take(len(t.args))
	r.spend(20 + 4*len(args)) // for its bytes, which the arena keeps until the check ends
	for i, arg := range t.args {
		args[i] = r.substitute(arg, find)
	}
	return t.withArgsIn(r.mem.types.New(), args)
}

// erased returns t with each type parameter made unknown.
func (r *relations) erased(t *typ) *typ {
	return r.substitute(t, func(*typeParam) *typ { return unknown })
}
