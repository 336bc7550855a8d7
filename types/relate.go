package types

// mayBeNull reports whether a value of type t can be null, through a type parameter's bound too.
func (t *typ) mayBeNull() bool {
	if t.nullable || t.kind != paramKind || t.also != nil {
		return t.nullable
	}
	for _, bound := range t.param.bounds {
		if !bound.mayBeNull() {
			return false
		}
	}
	return true
}

// definite returns t without null, even if t is a type parameter that may stand for a nullable type.
func (c *checker) definite(t *typ) *typ {
	t = t.nonNull()
	if t.mayBeNull() {
		with := *t
		with.also = c.std.any
		return &with
	}
	return t
}

// asSuper returns t seen as an instance of a class that it extends, or nil.
func (c *checker) asSuper(t *typ, target *class) *typ {
	c.spend(1)
	switch t.kind {
	case classKind:
		if t.class == target {
			return t
		}
		if c.lastSub == t && c.lastSuper.class == target {
			return c.lastSuper
		}
		c.resolveHeader(t.class)
		c.spend(len(t.class.ancestors) >> 3)
		for _, ancestor := range t.class.ancestors {
			if ancestor.class == target {
				c.lastSub, c.lastSuper = t, c.substitute(ancestor, t.argument)
				return c.lastSuper
			}
		}
	case paramKind:
		for _, bound := range t.param.bounds {
			if found := c.asSuper(bound, target); found != nil {
				return found
			}
		}
	}
	if t.also != nil {
		return c.asSuper(t.also, target)
	}
	return nil
}

// asStandard is asSuper for a class of the standard library.
func (c *checker) asStandard(t *typ, name string) *typ { return c.asSuper(t, c.standardClass(name)) }

// fits reports whether a value of type from can be used as it is where to is wanted.
func (c *checker) fits(from, to *typ) bool {
	switch {
	case from == to || from.isVague() || to.isVague():
		return true
	case from.nullable && !to.nullable:
		return from.platform && c.fits(from.nonNull(), to) // coerce, or the check on leaving a generic position, throws on null
	case from.prim == nothingClass:
		return true
	case to.prim == anyClass:
		return to.nullable || !from.mayBeNull()
	case to.prim == mixedClass:
		return from.nonNull().isNumber()
	case from.prim >= intClass && from.prim <= longClass && to.prim >= intClass && to.prim <= longClass:
		c.widened += int(max(from.prim, to.prim) - min(from.prim, to.prim))
		c.widened += 2 * int(max(from.prim, to.prim)-to.prim) // a Long fits an Int less well than the reverse
		return true
	}
	if max(from.size, to.size) == 2*maxTypeSize {
		c.giveUp("a type keeps growing as it is compared here")
	}
	c.descend()
	fits := c.fitsNonNull(from, to) || from.also != nil && c.fits(from.also, to)
	c.depth--
	return fits
}

func (c *checker) fitsNonNull(from, to *typ) bool {
	switch {
	case from.kind == paramKind:
		if from.param == to.param {
			return true
		}
		for _, bound := range from.param.bounds {
			if c.fits(bound.withNull(bound.nullable && from.also == nil), to) {
				return true
			}
		}
		return false
	case to.kind == funcKind:
		return from.kind == funcKind && c.funcFits(from, to)
	case to.kind != classKind:
		return false
	}
	seen := c.asSuper(from, to.class)
	if seen == nil {
		return from.kind == classKind && from.class.broken
	}
	for i, want := range to.args {
		if !c.argumentFits(seen.args[i], want, to.class.typeParams[i].variance) {
			return false
		}
	}
	return true
}

func (c *checker) argumentFits(have, want *typ, v variance) bool {
	switch {
	case want.loose:
		return c.fits(have, want) || v != covariant && c.fits(want, have)
	case v == covariant:
		return c.fits(have, want)
	case v == contravariant:
		return c.fits(want, have)
	}
	return c.same(have, want)
}

// same is fits in both directions, in one pass.
func (c *checker) same(a, b *typ) bool {
	c.spend(1)
	switch {
	case a == b || a.isVague() || b.isVague():
		return true
	case a.platform || b.platform:
		return c.same(a.nonNull(), b.nonNull())
	case a.kind != b.kind || a.nullable != b.nullable || len(a.args) != len(b.args) || a.param != b.param:
		return false
	case a.class != b.class:
		return a.nonNull().isInteger() && b.nonNull().isInteger() && c.fits(a, b)
	}
	for i := range a.args {
		if !c.same(a.args[i], b.args[i]) {
			return false
		}
	}
	return true
}

func (c *checker) funcFits(from, to *typ) bool {
	if len(from.args) != len(to.args) {
		return false
	}
	for i, param := range to.params() {
		if !c.fits(param, from.args[i]) {
			return false
		}
	}
	return to.result().is(unitClass) || c.fits(from.result(), to.result())
}

// join returns the closest type that both a and b fit. a may be nil.
func (c *checker) join(a, b *typ) *typ {
	switch {
	case a == nil || a == b || a.kind == unknownKind || b.kind == invalidKind:
		return b
	case b.kind == unknownKind || a.kind == invalidKind:
		return a
	}
	c.descend()
	joined := c.joinNonNull(a.nonNull(), b.nonNull())
	c.depth--
	joined = joined.withNull(joined.nullable || a.nullable || b.nullable)
	if a.platform == a.nullable && b.platform == b.nullable && (a.platform || b.platform) {
		return joined.asPlatform()
	}
	return joined
}

func (c *checker) joinNonNull(a, b *typ) *typ {
	switch {
	case a.prim == nothingClass:
		return b
	case b.prim == nothingClass:
		return a
	case a.isInteger() && b.isInteger() && a.prim != b.prim:
		return c.std.long
	case a.isNumber() && b.isNumber() && a.prim != b.prim:
		return c.std.mixed
	case !b.partial && c.fits(a, b):
		return b
	case !a.partial && c.fits(b, a):
		return a
	case a.kind == funcKind && b.kind == funcKind && c.funcFits(a, c.funcType(b.params(), unknown, false)):
		return c.funcType(b.params(), c.join(a.result(), b.result()), b.receiver)
	case a.kind == classKind:
		if common := c.commonSuper(a, b); common != nil {
			return common
		}
	}
	return c.std.any.withNull(a.mayBeNull() || b.mayBeNull())
}

// commonSuper returns the most derived class that a and b both extend.
func (c *checker) commonSuper(a, b *typ) (best *typ) {
	c.resolveHeader(a.class)
	for i := -1; i < len(a.class.ancestors); i++ {
		mine := a
		if i >= 0 {
			mine = c.substitute(a.class.ancestors[i], a.argument)
		}
		if best != nil && !mine.class.extends(best.class) {
			continue
		}
		if theirs := c.asSuper(b, mine.class); theirs != nil {
			if joined := c.joinArguments(mine, theirs); joined != nil {
				best = joined
			}
		}
	}
	return best
}

func (c *checker) joinArguments(a, b *typ) *typ {
	if len(a.args) == 0 {
		return a
	}
	args := make([]*typ, len(a.args))
	for i, p := range a.class.typeParams {
		if p.variance != covariant && !c.same(a.args[i], b.args[i]) {
			return nil
		}
		args[i] = c.join(a.args[i], b.args[i])
	}
	return a.withArgs(args)
}

// overlaps reports whether some value other than null could be of both types.
func (c *checker) overlaps(a, b *typ) bool {
	if a.kind != classKind || b.kind != classKind || a.prim == anyClass || b.prim == anyClass ||
		a.prim == nothingClass || b.prim == nothingClass || a.class.broken || b.class.broken {
		return true
	}
	if a.nonNull().isNumber() && b.nonNull().isNumber() || c.asSuper(a, b.class) != nil || c.asSuper(b, a.class) != nil {
		return true
	}
	if a.class.runtime.SharesValuesWith(&b.class.runtime) {
		return true
	}
	return a.class.isInterface() && b.class.extensible() || b.class.isInterface() && a.class.extensible()
}
