package vm

import (
	"slices"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

const (
	// maxAtWork bounds the strands that can call the host at once, whatever the limit says.
	maxAtWork = 1000
	// strandSize is what a strand's goroutine and first stack are taken to hold.
	strandSize = 16 << 10
	// turnCost pays for waking a goroutine.
	turnCost = 100
)

// turns decides which strand has the machine. Only that strand reads or writes any of this, and
// nothing here depends on time, so the order of turns is the same in every run.
type turns struct {
	current *strand
	all     []*strand
	queue   []*strand // those in a host call, in the order in which they made it
	groups  []*group  // outer ones first
	atWork  int       // the strands that are not waiting for a group of their own
	started int
	alone   int // while positive, the turn is not passed
}

// strand is a goroutine that maps one item after another. While it lacks the turn, it holds its part of the machine.
type strand struct {
	thread
	builtin.Strand
	temporaries int64
	nesting     int
	wake        chan struct{}
	group       *group // that it works for; nil for the script's own strand
	awaited     *group
	abandoned   bool
}

// group is one call of parallelMap.
type group struct {
	caller  *strand
	fn      value.Value
	slots   []value.Value // each item, until its result takes its place
	next    int
	members []*strand
	calls   []run.Place // that led to it
	failure value.Value // the first exception or escape
}

func (g *group) hasWork() bool { return g.next < len(g.slots) && !g.failure.IsSet() }

func (m *machine) ParallelMap(items []value.Value, fn value.Value) value.Value {
	list := builtin.NewList(&m.Run, len(items))
	list.Items = append(list.Items, items...)
	if len(items) == 0 {
		return value.OfList(list)
	}
	m.Keep(value.OfList(list))
	m.Keep(fn)
	m.Work(2 * turnCost)
	if limit := m.job.Limits.Depth; m.below+m.depth >= limit {
		m.tooDeep("the script passed its limit of %d calls inside one another", limit)
	}
	if m.turns == nil {
		own := &strand{wake: make(chan struct{}, 1)}
		m.turns = &turns{current: own, all: []*strand{own}, atWork: 1}
	}
	t, caller := m.turns, m.turns.current
	g := &group{caller: caller, fn: fn, slots: list.Items, calls: m.trace()}
	t.groups, caller.awaited = append(t.groups, g), g
	// The caller lends its place to the first member, and the last gives it back. So nesting cannot deadlock.
	m.park()
	m.waitFor(caller, m.spawn(g))
	t.groups, caller.awaited = slices.DeleteFunc(t.groups, func(each *group) bool { return each == g }), nil
	if caller.abandoned {
		m.Abandon()
	}
	m.rethrow(g.failure)
	return value.OfList(list)
}

func (m *machine) PassTurn() bool {
	if m.StrandID == 0 || m.turns.alone > 0 {
		return true
	}
	m.Work(turnCost + len(m.turns.groups)>>2)
	s := m.turns.current
	m.turns.queue = append(m.turns.queue, s)
	m.park()
	m.waitFor(s, m.nextStrand())
	return !s.abandoned
}

// Abandon throws an escape that nothing lands, so finally blocks run and catch blocks do not.
func (m *machine) Abandon() {
	m.turns.current.abandoned = false
	m.rethrow(value.OfNative(&escape{[2]value.Value{value.OfInt(-1), value.NullValue()}}))
}

func (m *machine) CallAlone(fn value.Value) value.Value {
	if m.StrandID != 0 {
		m.turns.alone++
		defer func() { m.turns.alone-- }()
	}
	return m.Call(fn)
}

// park moves the current strand's part of the machine into it.
func (m *machine) park() {
	s := m.turns.current
	s.thread, s.Strand, s.temporaries, s.nesting = m.thread, m.Strand, m.Temporaries(), m.Nesting
}

// waitFor gives the turn from s, which is parked, to next, and returns when s has it again.
func (m *machine) waitFor(s, next *strand) {
	m.giveTurn(next)
	<-s.wake
	if m.stopped != nil {
		panic(m.stopped)
	}
}

// giveTurn is the last thing that its goroutine does with the machine.
func (m *machine) giveTurn(s *strand) {
	m.turns.current, m.thread, m.Strand, m.Nesting = s, s.thread, s.Strand, s.nesting
	m.SetTemporaries(s.temporaries)
	s.wake <- struct{}{}
}

// nextStrand starts a strand if there is room and work for one. Otherwise it picks the one that has waited longest.
func (m *machine) nextStrand() *strand {
	t := m.turns
	if t.atWork < min(m.job.Limits.Parallel, maxAtWork) && m.stopped == nil {
		if at := slices.IndexFunc(t.groups, (*group).hasWork); at >= 0 {
			t.atWork++
			return m.spawn(t.groups[at])
		}
	}
	s := t.queue[0]
	t.queue = t.queue[1:]
	return s
}

func (m *machine) spawn(g *group) *strand {
	t := m.turns
	t.started++
	s := &strand{
		thread: thread{frames: make([]frame, 1), depth: -1, below: g.caller.below + g.caller.depth + 1, reentries: g.caller.reentries},
		Strand: builtin.Strand{StrandID: t.started},
		wake:   make(chan struct{}, 1), group: g,
	}
	t.all, g.members = append(t.all, s), append(g.members, s)
	go m.work(s)
	return s
}

// work is the life of a strand.
func (m *machine) work(s *strand) {
	<-s.wake
	g, finished := s.group, false
	defer func() {
		switch cause := recover().(type) {
		case nil:
			if !finished {
				m.absorb(&run.Failure{Kind: run.Stopped, Message: "the host's code ended the goroutine that called it"})
			}
		case builtin.Thrown:
			g.fail(cause.Exception)
		default:
			m.absorb(cause)
		}
		m.retire(s)
	}()
	m.Pay(builtin.Cost{Ops: int64(turnCost + len(m.turns.all)>>2), Bytes: strandSize})
	for g.hasWork() {
		at := g.next
		g.next++
		m.Begin()
		g.slots[at] = m.Call(g.fn, g.slots[at])
	}
	finished = true
}

// fail keeps the first failure, and has each member give up when its turn comes.
func (g *group) fail(failure value.Value) {
	if g.failure.IsSet() {
		return
	}
	g.failure = failure
	for _, s := range g.members {
		s.abandoned = true
		if s.awaited != nil {
			s.awaited.fail(failure)
		}
	}
}

func (m *machine) retire(s *strand) {
	t, g := m.turns, s.group
	isIt := func(each *strand) bool { return each == s }
	t.all, g.members = slices.DeleteFunc(t.all, isIt), slices.DeleteFunc(g.members, isIt)
	if len(g.members) == 0 {
		m.giveTurn(g.caller)
		return
	}
	t.atWork--
	m.giveTurn(m.nextStrand())
}

// outerCalls returns the stack that led to the current strand.
func (m *machine) outerCalls() []run.Place {
	if m.StrandID == 0 {
		return nil
	}
	return m.turns.current.group.calls
}

// count adds what the strands that lack the turn hold.
func (t *turns) count(walk *value.HeapWalk) {
	if t == nil {
		return
	}
	for _, s := range t.all {
		if s != t.current {
			s.count(walk)
			walk.Add(s.Kept)
			walk.Bytes += s.temporaries + strandSize
		}
	}
	for _, g := range t.groups {
		walk.Add([]value.Value{g.failure})
	}
}
