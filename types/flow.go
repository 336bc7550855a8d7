package types

import (
	"slices"
	"sort"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
)

// path is a variable, or a property reached from one. Only a stable path can be smart cast.
type path struct {
	parent   *path
	variable *variable
	stable   bool
}

func (p *path) equals(q *path) bool {
	for ; p != nil && q != nil; p, q = p.parent, q.parent {
		if p.variable != q.variable {
			return false
		}
	}
	return p == q
}

func (p *path) start() *variable {
	for p.parent != nil {
		p = p.parent
	}
	return p.variable
}

// fact is a smart cast.
type fact struct {
	path *path
	typ  *typ
}

// flow is what is known at one point of a function. Its slices are never written to, so copies are cheap.
type flow struct {
	facts []fact
	unset []*variable // locals that may have no value yet
	dead  bool        // the point cannot be reached
}

// maxFacts bounds the work of each step. The oldest smart casts are forgotten first.
const maxFacts = 100

func (f flow) narrowed(p *path) *typ {
	for i := len(f.facts) - 1; i >= 0; i-- {
		if f.facts[i].path.equals(p) {
			return f.facts[i].typ
		}
	}
	return nil
}

func (f flow) with(facts ...fact) flow {
	if len(facts) > 0 {
		f.facts = slices.Concat(f.facts[max(len(f.facts)-maxFacts, 0):], facts)
	}
	return f
}

func (f flow) without(stale func(*variable) bool) flow {
	isStale := func(known fact) bool { return stale(known.path.start()) }
	if slices.ContainsFunc(f.facts, isStale) {
		f.facts = slices.DeleteFunc(slices.Clone(f.facts), isStale)
	}
	return f
}

// merge returns what is known where two branches meet.
func (c *checker) merge(a, b flow) flow {
	switch {
	case a.dead:
		return b
	case b.dead:
		return a
	}
	merged := flow{unset: a.unset}
	c.spend(len(a.facts) + len(a.unset)*len(b.unset)>>3)
	for _, v := range b.unset {
		if !slices.Contains(merged.unset, v) {
			merged.unset = append(slices.Clip(merged.unset), v)
		}
	}
	shared := 0
	for shared < min(len(a.facts), len(b.facts)) && a.facts[shared] == b.facts[shared] {
		shared++
	}
	merged.facts = a.facts[:shared:shared]
	for _, known := range a.facts[shared:] {
		c.spend(len(b.facts) >> 2)
		if other := b.narrowed(known.path); other != nil {
			merged.facts = append(merged.facts, fact{known.path, c.join(known.typ, other)})
		}
	}
	return merged
}

// forgetAssigned drops the smart casts of the variables that are assigned within span. It is for a loop, a lambda or a try,
// whose assignments may happen out of order.
func (c *checker) forgetAssigned(f flow, span diag.Span) flow {
	if len(f.facts) == 0 {
		return f
	}
	all := c.scope.file.assigned
	all = all[sort.Search(len(all), func(i int) bool { return all[i].Start >= span.Start }):]
	all = all[:sort.Search(len(all), func(i int) bool { return all[i].Start >= span.End })]
	return f.without(func(v *variable) bool {
		if !v.mutable {
			return false
		}
		c.spend(len(all) >> 3)
		return slices.ContainsFunc(all, func(n ast.Name) bool { return n.Text == v.name })
	})
}

// stableFacts returns what is still known inside a function that may be called much later.
func stableFacts(f flow) flow {
	return flow{facts: f.without(func(v *variable) bool { return v.mutable }).facts}
}

// notNull returns the facts that follow from x not being null.
func (c *checker) notNull(x operand) []fact {
	var facts []fact
	if x.extra() != nil {
		facts = slices.Clip(x.extra().ifNotNull)
	}
	if x.isStable() && x.typ.mayBeNull() {
		facts = append(facts, fact{x.path(), c.definitelyNonNull(x.typ)})
	}
	return facts
}

// isA returns the facts that follow from x being a t.
func (c *checker) isA(x operand, t *typ) []fact {
	var facts []fact
	if !t.mayBeNull() {
		facts = c.notNull(x)
	}
	if !x.isStable() || c.fits(x.typ.nonNull(), t) && !t.isUnresolved() {
		return facts
	}
	t = t.withNull(t.nullable && x.typ.mayBeNull())
	if !c.fits(t, x.typ) && t.intersection == nil {
		both := *t
		both.intersection = c.definitelyNonNull(x.typ)
		t = &both
	}
	return append(facts, fact{x.path(), t})
}

// outcomes returns what is known if the Boolean x, which has just been checked, is true and if it is false.
func (c *checker) outcomes(x operand) (yes, no flow) {
	if x.extra() != nil && x.extra().branches {
		return x.extra().yes, x.extra().no
	}
	return c.flow, c.flow
}

// test returns a Boolean operand with the flows that hold if it is true and if it is false. Their merge becomes the current
// flow.
func (c *checker) test(e ir.Expr, yes, no flow) operand {
	c.flow = c.merge(yes, no)
	return operand{expr: e, typ: c.std.boolean, info: c.mem.newExtra(operandExtra{branches: true, yes: yes, no: no})}
}

// impliedFacts returns the smart casts that follow from reading a val, such as that of x after val ok = x != null. Those of
// mutable variables are dropped.
func (c *checker) impliedFacts(implied *operandExtra) *operandExtra {
	if implied == nil || len(implied.ifNotNull)+len(implied.yes.facts)+len(implied.no.facts) == 0 {
		return nil
	}
	lasting := func(facts []fact) []fact {
		c.spend(len(facts))
		return slices.DeleteFunc(slices.Clone(facts), func(known fact) bool {
			now := c.flow.narrowed(known.path)
			return known.path.start().mutable || now != nil && c.fits(now, known.typ)
		})
	}
	return &operandExtra{
		branches: implied.branches, ifNotNull: lasting(implied.ifNotNull),
		yes: c.flow.with(lasting(implied.yes.facts)...), no: c.flow.with(lasting(implied.no.facts)...),
	}
}
