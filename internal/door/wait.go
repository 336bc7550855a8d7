package door

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/policy"
)

// Waits is how one run gets approval, and is recorded and resumed. It has an approver, a journal or both.
type Waits struct {
	Approver func(context.Context, Pending) (bool, error)
	Journal  *Journal
	// Approvals and Retries hold what the host has decided about pending calls, by key.
	Approvals, Retries map[string]bool
	// Defer leaves every call to the host. Perform is the key of the one call to make, after which the run is suspended.
	Defer   bool
	Perform string
}

// Need is what a pending call is waiting for.
type Need string

// The needs.
const (
	NeedsApproval Need = "approval"
	InDoubt       Need = "inDoubt"
	Deferred      Need = "deferred"
)

// Pending is a call that a run cannot go on without.
type Pending struct {
	Need                  Need
	Key, Function, Reason string
	Args                  json.RawMessage
	Line                  int
}

// air is the calls of one run that are waiting or under way.
type air struct {
	run       *builtin.Run // set if there is a journal
	calls     int
	flights   []*flight // in the order in which they were made
	suspended bool
	// writing keeps the audits from being called twice at once.
	writing sync.Mutex

	// The time limit, if the run has an approver.
	timer    *time.Timer
	deadline time.Time
}

var errSuspended = errors.New("the run is suspended")

func (d *door) makeAir() {
	if d.air = new(air); d.Watch == nil {
		d.Watch = new(Watch)
	}
}

// prepareToWait returns the run's context. With an approver it has no deadline, as the clock can be stopped.
func (d *door) prepareToWait(ctx context.Context) (context.Context, func()) {
	if d.makeAir(); d.Waits.Approver == nil {
		return context.WithTimeoutCause(ctx, d.Timeout, ErrTimeout)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(d.Timeout, func() { cancel(ErrTimeout) })
	d.air.timer, d.air.deadline = timer, time.Now().Add(d.Timeout)
	return ctx, func() {
		timer.Stop()
		cancel(nil)
	}
}

// verdict returns whether a call may be made. If there is nobody to ask, it suspends the run.
func (f *flight) verdict() bool {
	d := f.door
	if f.approval != "" {
		return f.approval == policy.Allow
	}
	if d.Waits.Approver == nil {
		d.suspend()
	}
	d.stopIfDone()
	left := time.Until(d.air.deadline)
	d.air.timer.Reset(math.MaxInt64)
	d.inHost = "the approver"
	yes, err := d.Waits.Approver(d.ctx, f.pending())
	d.inHost = ""
	d.stopIfDone()
	d.air.deadline = time.Now().Add(left)
	if d.air.timer.Reset(left); err != nil {
		panic(&run.Failure{Kind: run.Stopped, Cause: err, Message: run.Clip("approval could not be asked for: " + err.Error())})
	}
	return yes
}

// recallVerdict finds the answer to a question that an earlier attempt at the run put.
func (f *flight) recallVerdict() {
	d, j := f.door, f.door.journal()
	if note := j.note(kindVerdict, f.number); note != nil {
		f.approval = note.Decision
		return
	}
	yes, given := d.Waits.Approvals[f.key()]
	if !given || j.Offline || j.note(kindStart, f.number) != nil || j.note(kindRefusal, f.number) != nil {
		return
	}
	if f.approval = policy.Deny; yes {
		f.approval = policy.Allow
	}
	d.store(entry{Kind: kindVerdict, Strand: f.strand, Call: f.number, Decision: f.approval})
}

// settleDoubts does what the host has decided about the calls that were started and never answered.
func (d *door) settleDoubts() {
	for _, f := range d.air.flights {
		if f.need != InDoubt {
			continue
		}
		switch retry, given := d.Waits.Retries[f.key()]; {
		case retry:
			f.launch()
		case given:
			message := "no answer was received, so it may or may not have taken effect"
			answer := entry{Kind: kindAnswer, Strand: f.strand, Call: f.number, Error: &message}
			d.store(answer)
			f.recall(&answer)
		}
	}
}

func (d *door) suspend() {
	d.air.suspended = true
	panic(&run.Failure{Kind: run.Stopped, Cause: errSuspended, Message: errSuspended.Error()})
}

func (f *flight) pending() Pending {
	return Pending{Need: f.need, Key: f.key(), Function: f.Name, Reason: f.decision.Reason, Args: f.args, Line: f.at.Source().Line(f.at.Offset)}
}

// land lets the calls that are under way finish, once the script has stopped. It returns how the run ends.
func (d *door) land(failure *run.Failure) *run.Failure {
	var pending []Pending
	for _, f := range d.air.flights {
		if f.need != "" && (f.need != NeedsApproval || f.approval == "") {
			pending = append(pending, f.pending())
		}
		if f.done == nil {
			continue
		}
		if landed := f.await(); !landed && d.air.suspended {
			d.air.suspended, failure = false, d.interruption()
		} else if landed && f.failure != nil && d.air.suspended {
			d.air.suspended, failure = false, f.failure
		}
	}
	if d.air.suspended {
		text := d.journal().written()
		d.mu.Lock()
		d.outcome.Pending, d.outcome.Journal = pending, text
		d.mu.Unlock()
	} else if failure == nil || failure.Kind == run.Exception {
		if early := d.journal().unreplayed(); early != nil {
			return early
		}
	}
	return failure
}

func (a *air) forget(f *flight) {
	a.flights = slices.DeleteFunc(a.flights, func(each *flight) bool { return each == f })
}
