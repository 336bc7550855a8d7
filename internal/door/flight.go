package door

import (
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/policy"
)

// flight is a host call that may wait: for its turn, for approval, or for another process.
type flight struct {
	*guarded
	door           *door
	at             run.Place
	strand, number int
	index          int // among the calls that were made
	seen           []any
	args           json.RawMessage
	decision       policy.Decision
	approval       policy.Effect // a verdict that came before its turn
	need           Need
	call           bytecode.HostCall
	audit          *attempt
	live           bool // it is not just being replayed

	// done is set once the call is launched or its answer recalled. Until it is closed, the rest is the call's goroutine's.
	done    chan struct{}
	inHost  string
	answer  *entry // if the run has a journal
	err     error
	failure *run.Failure
}

// waitingCall is Call for a strand, or a run that has an approver or a journal. It pays the same,
// and passes the turn at the same points, whether the call is made or replayed.
func (d *door) waitingCall(r *builtin.Run, fn *bytecode.Host, args []value.Value, at run.Place) value.Value {
	const flightCost = 100
	if d.air == nil {
		d.makeAir()
	}
	w := d.Watch
	d.air.calls++
	f := &flight{guarded: w.function(fn), door: d, at: at, strand: r.StrandID, number: d.air.calls, live: d.journal() == nil}
	if len(w.audits) > 0 {
		f.audit = w.attempt(d, f.guarded, at)
		defer f.abandonAudit()
	}
	if r.Work(flightCost); int(d.callCount.Load())+w.refused >= d.MaxCalls {
		f.live = true
		panic(d.tooManyCalls())
	}
	w.refused++ // it keeps its place under the limit while it waits
	f.decide(r, args)
	preview := previewArgs(r, args)
	f.call = fn.Invoke.Prepare(r, args)
	d.air.flights = append(d.air.flights, f)
	f.admit(r)
	w.refused--
	f.start(preview)
	return f.finish(r)
}

func (f *flight) key() string {
	if j := f.door.journal(); j != nil {
		return j.key(f.number)
	}
	return ""
}

// decide reads the arguments and asks the policy. It throws if the call is denied.
func (f *flight) decide(r *builtin.Run, args []value.Value) {
	d, view := f.door, viewer{Run: r}
	checked := f.audit != nil || f.guard != nil && f.guard.ReadsArgs()
	want := entry{Kind: kindCall, Call: f.number, Function: f.Name}
	if checked || d.journal() != nil {
		f.seen = view.arguments(nil, args, f.targets)
		f.args, want.ArgsHash = f.describe(r, f.seen)
	}
	if f.audit != nil && view.unstable == "" {
		f.audit.Args, f.audit.ArgsHash = f.args, want.ArgsHash
	}
	f.adopt(d.step(r, want, func(e *entry) {
		f.live, f.decision = true, policy.Decision{Effect: policy.Allow}
		if checked && view.unstable != "" {
			f.decision = view.refusal()
		} else {
			f.consult()
		}
		e.Decision, e.Rule, e.Reason = f.decision.Effect, f.decision.Rule, f.decision.Reason
	}))
	f.enforce(r)
}

func (f *flight) consult() {
	if f.guard != nil {
		f.door.inHost = "a predicate of the policy"
		f.decision = f.guard.Decide(f.seen)
		f.door.inHost = ""
	}
}

// adopt takes the decision of a step.
func (f *flight) adopt(e entry) {
	f.decision.Effect, f.decision.Rule, f.decision.Reason = e.Decision, e.Rule, e.Reason
}

func (f *flight) enforce(r *builtin.Run) {
	if f.audit != nil {
		f.audit.Decision, f.audit.Rule, f.audit.Reason = f.decision.Effect, f.decision.Rule, f.decision.Reason
	}
	if f.decision.Effect != policy.Deny {
		return
	}
	if f.door.air.forget(f); f.live {
		f.audit.conclude(policy.NotMade)
	}
	run.ThrowFor(r, "SecurityException", f.refusal(f.decision), ErrDenied)
}

// admit gets approval if that is needed, and charges the quotas. It throws if the call is not to be made.
// A question passes the turn, so that a suspended run has the questions of all its strands.
func (f *flight) admit(r *builtin.Run) {
	d, wanted := f.door, true
	if f.decision.Effect == policy.Ask {
		if f.need = NeedsApproval; !f.live {
			f.recallVerdict()
		} else if f.audit != nil {
			f.audit.mustWrite(policy.Waiting)
		}
		wanted = r.Scheduler.PassTurn()
	}
	replayed := true
	step := d.step(r, entry{Kind: kindStart, Call: f.number}, func(e *entry) {
		replayed = false
		if f.charge(wanted); f.decision.Effect == policy.Deny {
			e.Kind, e.Decision, e.Rule, e.Reason = kindRefusal, policy.Deny, f.decision.Rule, f.decision.Reason
		}
	})
	if f.need = ""; step.Kind == kindRefusal {
		f.adopt(step)
	} else if replayed && f.guard != nil && !d.journal().Offline {
		d.inHost = "a predicate of the policy"
		d.Watch.ledger.Restore(f.guard, f.seen)
		d.inHost = ""
	}
	if f.seen = nil; !wanted {
		d.air.forget(f)
		r.Scheduler.Abandon()
	}
	f.enforce(r)
}

func (f *flight) charge(wanted bool) {
	asked := f.decision.Effect == policy.Ask
	if !f.live { // the policy may have changed since it decided, and its quotas are not in the journal
		if f.consult(); f.decision.Effect == policy.Ask && !asked {
			f.decision.Effect, f.decision.Reason = policy.Deny, "it has come to need approval since the run began"
		}
	}
	switch {
	case f.decision.Effect == policy.Deny:
	case !wanted:
		f.decision.Effect, f.decision.Reason = policy.Deny, "another element of parallelMap failed"
	case asked && !f.verdict():
		f.decision.Effect, f.decision.Reason = policy.Deny, "it was not approved"
	default:
		f.door.Watch.ledger.Charge(&f.decision, f.seen)
	}
	f.live = true
}

// start lists the call as made, and makes it, recalls its answer, or leaves it pending.
func (f *flight) start(preview string) {
	d := f.door
	deferred := d.Waits != nil && d.Waits.Defer
	if d.stopIfDone(); f.live && !deferred {
		f.audit.start()
	}
	if f.index = int(d.callCount.Add(1)) - 1; f.index < maxRecorded {
		d.record(Call{Host: f.host, At: f.at, Args: preview})
	}
	switch answer := d.journal().note(kindAnswer, f.number); {
	case answer != nil:
		f.recall(answer)
	case deferred && d.Waits.Perform == f.key():
		f.launch()
		d.suspend()
	case deferred:
		f.need = Deferred
	case f.live:
		f.launch()
	default:
		f.need = InDoubt
	}
}

func (f *flight) recall(answer *entry) {
	if f.need, f.answer, f.done = "", answer, make(chan struct{}); answer.Error != nil {
		f.err = errors.New(*answer.Error)
	}
	f.door.answered(f.index, f.err)
	close(f.done)
}

type keyOfCall struct{}

// IdempotencyKey returns the key of the call that ctx was given to, or "".
func IdempotencyKey(ctx context.Context) string {
	key, _ := ctx.Value(keyOfCall{}).(string)
	return key
}

func (f *flight) launch() {
	if !f.live {
		f.live = true
		f.audit.start()
	}
	if f.need, f.done = "", make(chan struct{}); f.audit != nil {
		f.audit.inHost = &f.inHost
	}
	go f.fly(context.WithValue(f.door.ctx, keyOfCall{}, f.key()))
}

// fly makes the call, and records how it ended at once, since its turn may never come.
func (f *flight) fly(ctx context.Context) {
	defer close(f.done)
	defer f.contain(func() {
		if f.audit != nil {
			f.audit.abandon()
		}
	})
	f.contain(func() {
		f.audit.entered()
		f.inHost = f.host.Name
		f.err = f.call.Do(ctx)
		f.door.answered(f.index, f.err)
		// An error that the end of the run may have caused does not say whether the call took effect.
		if f.door.journal() != nil && (f.err == nil || ctx.Err() == nil) {
			f.failure = f.writeAnswer()
		}
		if f.audit != nil {
			f.audit.finish(f.err)
		}
	})
}

// contain turns a panic, or the end of the goroutine, into the call's failure.
func (f *flight) contain(work func()) {
	finished := false
	defer func() {
		cause := recover()
		failure, ours := cause.(*run.Failure)
		switch {
		case finished || f.failure != nil:
		case ours:
			f.failure = failure
		case cause == nil:
			f.failure = &run.Failure{Kind: run.Stopped, Message: f.inHost + " ended the goroutine that called it"}
		default:
			f.failure = &run.Failure{Kind: run.HostPanic, Message: f.inHost + " panicked", Panic: cause, GoStack: debug.Stack()}
		}
	}()
	work()
	finished = true
}

func (f *flight) writeAnswer() *run.Failure {
	f.answer = &entry{Kind: kindAnswer, Strand: f.strand, Call: f.number}
	if f.err != nil {
		message := run.Clip(f.err.Error())
		f.answer.Error = &message
	} else if failure := f.door.draft(func(r *builtin.Run, _ *run.State) {
		f.answer.Value = convert.AppendDraft(r, nil, f.call.Finish(r))
	}); failure != nil {
		if failure.Kind != run.Exception {
			return failure
		}
		f.answer.Unfit = failure.Message
	}
	f.inHost = "the journal's writer"
	if err := f.door.journal().add(*f.answer); err != nil {
		return storeFailure(err)
	}
	return nil
}

// await reports whether the call has ended. It gives up when the run's time does.
func (f *flight) await() bool {
	select {
	case <-f.done:
		return true
	case <-f.door.ctx.Done():
		return false
	}
}

// finish waits for the call's turn and then for its answer, and gives that to the script.
func (f *flight) finish(r *builtin.Run) value.Value {
	d := f.door
	wanted := r.Scheduler.PassTurn()
	if f.done == nil {
		f.resolve()
	}
	if !f.await() || f.err != nil && d.ctx.Err() != nil {
		panic(d.interruption())
	}
	switch d.air.forget(f); {
	case f.failure != nil:
		panic(f.failure)
	case !wanted:
		r.Scheduler.Abandon()
	case f.err != nil:
		run.ThrowFor(r, "HostException", f.err.Error(), f.err)
	case f.answer == nil:
		return f.call.Finish(r)
	case f.answer.Unfit != "":
		run.ThrowFor(r, "HostException", f.answer.Unfit, nil)
	}
	// A live run reads what it wrote too, so it cannot differ from its replay.
	answer, bad := convert.ReadDraft(r, f.answer.Value, f.host.Result)
	if bad != nil {
		bad.ThrowAnswer(r, f.host.Name)
	}
	return answer
}

// resolve is for a call that has no answer when its turn comes. It returns only if one is on the way.
func (f *flight) resolve() {
	d, j := f.door, f.door.journal()
	if failure := j.unreplayed(); failure != nil {
		panic(failure)
	}
	if j.Offline {
		panic(journalFailure(journalErrorf("it ends before the answer to %s, and a replay never calls the host", f.Name)))
	}
	if d.settleDoubts(); f.done == nil {
		d.suspend()
	}
}

// abandonAudit writes the last record of a call that was cut short, unless it is under way or will be resumed.
func (f *flight) abandonAudit() {
	if f.live && f.done == nil && !f.door.air.suspended {
		f.audit.abandon()
	}
}
