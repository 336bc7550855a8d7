package vm

import (
	"math"
	"slices"
	"time"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

const (
	// maxActive bounds the strands that can call the host at once, whatever the limit says.
	maxActive = 1000
	// strandSize is what a strand's goroutine and first stack are taken to hold.
	strandSize = 16 << 10
	// switchCost pays for waking a goroutine.
	switchCost = 100
	// startCost pays for starting one, and for growing its stack.
	startCost = 400
)

// scheduler decides which strand has the turn, which is the right to use the machine. Only that strand
// reads or writes any of this, and nothing here depends on time, so the order is the same in every run.
type scheduler struct {
	current   *strand
	all       []*strand
	queue     []*strand     // those in a host call or a delay, in the order in which they are due
	groups    []*group      // outer ones first
	active    int           // the strands that are not waiting for a group of their own
	started   int           // how many strands there have been
	now       time.Duration // when the latest strand to leave the queue was due
	exclusive int           // while positive, the turn is not passed
}

// strand is a coroutine of parallelMap, on a goroutine of its own, that maps one item after another.
// It gives up the turn during each host call, and keeps its part of the machine here meanwhile.
type strand struct {
	thread
	builtin.Strand
	temporaries int64
	nesting     int
	wake        chan struct{}
	group       *group // that it works for; nil for the script's own strand
	awaited     *group // that it has started and is waiting for, or nil
	due         time.Duration
	abandoned   bool // its group has failed, and it has yet to unwind
}

// group is one call of parallelMap.
type group struct {
	caller  *strand
	fn      value.Value
	slots   []value.Value // each item, until its result takes its place
	next    int           // the first item that no strand has taken
	members []*strand
	calls   []run.Place // the stack trace of the call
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
	m.Work(2 * switchCost)
	m.checkDepth()
	if m.scheduler == nil {
		own := &strand{wake: make(chan struct{}, 1)}
		m.scheduler = &scheduler{current: own, all: []*strand{own}, active: 1}
	}
	sched, caller := m.scheduler, m.scheduler.current
	g := &group{caller: caller, fn: fn, slots: list.Items, calls: m.trace()}
	sched.groups, caller.awaited = append(sched.groups, g), g
	// The first member counts as active in place of the caller, which waits. So nesting cannot deadlock.
	m.saveStrand()
	m.waitFor(caller, m.startStrand(g))
	sched.groups, caller.awaited = slices.DeleteFunc(sched.groups, func(each *group) bool { return each == g }), nil
	if caller.abandoned {
		m.Abandon()
	}
	m.rethrow(g.failure)
	return value.OfList(list)
}

func (m *machine) PassTurn(dueIn time.Duration) bool {
	if m.StrandID == 0 || m.scheduler.exclusive > 0 {
		return true
	}
	m.Work(switchCost + len(m.scheduler.groups)>>2)
	s := m.scheduler.current
	m.scheduler.enqueue(s, dueIn)
	m.saveStrand()
	m.waitFor(s, m.nextStrand())
	return !s.abandoned
}

// enqueue puts s behind each strand that is due no later. There are at most maxActive, which switchCost covers.
func (sched *scheduler) enqueue(s *strand, dueIn time.Duration) {
	s.due = sched.now + min(max(dueIn, 0), math.MaxInt64-sched.now)
	at := len(sched.queue)
	for at > 0 && sched.queue[at-1].due > s.due {
		at--
	}
	sched.queue = slices.Insert(sched.queue, at, s)
}

// Abandon throws an escape that no block matches, so finally blocks run and catch blocks do not.
func (m *machine) Abandon() {
	m.scheduler.current.abandoned = false
	m.rethrow(value.OfNative(newEscape(value.OfInt(-1), value.NullValue())))
}

func (m *machine) CallAlone(fn value.Value) value.Value {
	if m.StrandID != 0 {
		m.scheduler.exclusive++
		defer func() { m.scheduler.exclusive-- }()
	}
	return m.Call(fn)
}

// saveStrand moves the current strand's part of the machine into it.
func (m *machine) saveStrand() {
	s := m.scheduler.current
	s.thread, s.Strand, s.temporaries, s.nesting = m.thread, m.Strand, m.Temporaries(), m.Nesting
}

// waitFor gives the turn from s, which has been saved, to next, and returns when s has it again.
func (m *machine) waitFor(s, next *strand) {
	m.giveTurn(next)
	<-s.wake
	if m.stopped != nil {
		panic(m.stopped)
	}
}

// giveTurn loads s into the machine and wakes it. The caller must not touch the machine afterwards.
func (m *machine) giveTurn(s *strand) {
	m.scheduler.current, m.thread, m.Strand, m.Nesting = s, s.thread, s.Strand, s.nesting
	m.SetTemporaries(s.temporaries)
	s.wake <- struct{}{}
}

// nextStrand starts a strand if there is room and work for one. Otherwise it picks the one that is due first.
func (m *machine) nextStrand() *strand {
	sched := m.scheduler
	if sched.active < min(m.job.Limits.Parallel, maxActive) && m.stopped == nil {
		if at := slices.IndexFunc(sched.groups, (*group).hasWork); at >= 0 {
			sched.active++
			return m.startStrand(sched.groups[at])
		}
	}
	s := sched.queue[0]
	sched.queue, sched.now = sched.queue[1:], s.due
	return s
}

func (m *machine) startStrand(g *group) *strand {
	sched := m.scheduler
	sched.started++
	s := &strand{
		thread: thread{frames: make([]frame, 1), depth: -1, outerDepth: g.caller.outerDepth + g.caller.depth + 1, reentries: g.caller.reentries},
		Strand: builtin.Strand{StrandID: sched.started},
		wake:   make(chan struct{}, 1), group: g,
	}
	sched.all, g.members = append(sched.all, s), append(g.members, s)
	go m.runStrand(s)
	return s
}

// runStrand is the goroutine of s. It waits for its first turn, then maps items until there are none left.
func (m *machine) runStrand(s *strand) {
	<-s.wake
	g, finished := s.group, false
	defer func() {
		switch cause := recover().(type) {
		case nil:
			if !finished {
				m.recordStop(&run.Failure{Kind: run.Stopped, Message: "the host's code ended the goroutine that called it"})
			}
		case builtin.Thrown:
			g.fail(cause.Exception)
		default:
			m.recordStop(cause)
		}
		m.endStrand(s)
	}()
	m.Hold(strandSize)
	m.Work(startCost + len(m.scheduler.all)>>2)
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

// endStrand gives the turn away for good: to the caller of the group, if s was its last member.
func (m *machine) endStrand(s *strand) {
	sched, g := m.scheduler, s.group
	isIt := func(each *strand) bool { return each == s }
	sched.all, g.members = slices.DeleteFunc(sched.all, isIt), slices.DeleteFunc(g.members, isIt)
	if len(g.members) == 0 {
		m.giveTurn(g.caller)
		return
	}
	sched.active--
	m.giveTurn(m.nextStrand())
}

// addTo counts what the strands that lack the turn hold.
func (sched *scheduler) addTo(walk *value.HeapWalk) {
	if sched == nil {
		return
	}
	for _, s := range sched.all {
		if s != sched.current {
			s.addTo(walk)
			walk.Add(s.Kept)
			walk.Bytes += s.temporaries + strandSize
		}
	}
	for _, g := range sched.groups {
		walk.Add([]value.Value{g.failure})
	}
}
