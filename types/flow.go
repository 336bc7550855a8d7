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

// forgetAssigned drops the smart casts of variables that are assigned in a span that may run at any time, or again.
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
	if x.more() != nil {
		facts = slices.Clip(x.more().ifNotNull)
	}
	if x.isStable() && x.typ.mayBeNull() {
		facts = append(facts, fact{x.path(), c.definite(x.typ)})
	}
	return facts
}

// isA returns the facts that follow from x being a t.
func (c *checker) isA(x operand, t *typ) []fact {
	var facts []fact
	if !t.mayBeNull() {
		facts = c.notNull(x)
	}
	if !x.isStable() || c.fits(x.typ.nonNull(), t) && !t.isVague() {
		return facts
	}
	t = t.withNull(t.nullable && x.typ.mayBeNull())
	if !c.fits(t, x.typ) && t.also == nil {
		both := *t
		both.also = c.definite(x.typ)
		t = &both
	}
	return append(facts, fact{x.path(), t})
}

// outcomes returns what is known if the Boolean x, which has just been checked, is true and if it is false.
func (c *checker) outcomes(x operand) (yes, no flow) {
	if x.more() != nil && x.more().branches {
		return x.more().yes, x.more().no
	}
	return c.flow, c.flow
}

// test returns a Boolean that tells apart two flows, and makes the current one their meeting.
func (c *checker) test(e ir.Expr, yes, no flow) operand {
	c.flow = c.merge(yes, no)
	return operand{expr: e, typ: c.std.boolean, notes: c.mem.noteMore(extra{branches: true, yes: yes, no: no})}
}

// recalled returns what a val still says of others when it is read, as after val ok = x != null.
func (c *checker) recalled(said *extra) *extra {
	if said == nil || len(said.ifNotNull)+len(said.yes.facts)+len(said.no.facts) == 0 {
		return nil
	}
	lasting := func(facts []fact) []fact {
		c.spend(len(facts))
		return slices.DeleteFunc(slices.Clone(facts), func(known fact) bool {
			now := c.flow.narrowed(known.path)
			return known.path.start().mutable || now != nil && c.fits(now, known.typ)
		})
	}
	return &extra{
		branches: said.branches, ifNotNull: lasting(said.ifNotNull),
		yes: c.flow.with(lasting(said.yes.facts)...), no: c.flow.with(lasting(said.no.facts)...),
	}
}
