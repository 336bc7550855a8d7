package door

import (
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/policy"
)

// Watch is the policy and the audits of one run.
type Watch struct {
	rules   Rules
	ledger  policy.Ledger
	refused int                         // calls that count towards the limit, but were not made
	others  map[*bytecode.Host]*guarded // those that rules has no entry for
	last    *guarded                    // a loop tends to call one function
	seen    []any                       // the last call's arguments
	auditor
}

// NewWatch returns what one run needs, or nil if it has neither rules nor audits.
func NewWatch(rules *Rules, audits []policy.Audit, script string) *Watch {
	if rules == nil && len(audits) == 0 {
		return nil
	}
	w := &Watch{auditor: auditor{audits: audits, script: script}}
	if rules != nil {
		w.rules = *rules
	}
	return w
}

func (w *Watch) function(host *bytecode.Host) *guarded {
	if g := w.rules.hosts[host]; g != nil {
		return g
	}
	if w.others == nil {
		w.others = map[*bytecode.Host]*guarded{}
	}
	if w.others[host] == nil {
		w.others[host] = newGuarded(host, w.rules.Policy)
	}
	return w.others[host]
}

// watchedCall is Call under a policy or an audit: count, read, decide, convert, charge, record, call.
func (d *door) watchedCall(r *builtin.Run, fn *bytecode.Host, args []value.Value, at run.Place) value.Value {
	const watchCost = 8
	w, index := d.Watch, int(d.callCount.Load())
	if w.last == nil || w.last.host != fn {
		w.last = w.function(fn)
	}
	g := w.last
	var entry *attempt
	if len(w.audits) > 0 {
		entry = w.attempt(d, g, at)
		defer entry.abandon()
	}
	if r.Work(callCost + watchCost); index+w.refused >= d.MaxCalls {
		panic(d.tooManyCalls())
	}
	var decision policy.Decision
	seen := d.decide(r, g, args, entry, &decision)
	d.enforce(r, g, &decision, entry)
	var call bytecode.HostCall
	if fn.Direct == nil {
		call = fn.Invoke.Prepare(r, args)
	}
	w.ledger.Charge(&decision, seen)
	d.enforce(r, g, &decision, entry)
	if call != nil {
		clear(seen) // a large copy must not outlive the call that paid for it
	}
	entry.start()
	d.enter(r, fn, args, at, index)
	entry.entered()
	var answer value.Value
	var err error
	if call == nil {
		answer, err = fn.Direct(d.ctx, args)
	} else {
		err = call.Do(d.ctx)
	}
	if entry != nil {
		d.answered(index, err) // first, so that the result is right even if the audit fails
		entry.finish(err)
	}
	if d.leave(r, index, err); call != nil {
		return call.Finish(r)
	}
	return directAnswer(r, answer)
}

// decide asks the policy. It returns the view of the arguments, if anyone needs one.
func (d *door) decide(r *builtin.Run, g *guarded, args []value.Value, entry *attempt, decision *policy.Decision) (seen []any) {
	if entry != nil || g.guard != nil && g.guard.ReadsArgs() {
		w := viewer{Run: r}
		seen = w.arguments(d.Watch.seen, args, g.targets)
		d.Watch.seen = seen
		if w.unstable != "" {
			*decision = w.refusal()
			return nil
		}
		if entry != nil {
			entry.Args, entry.ArgsHash = g.describe(r, seen)
		}
	}
	if g.guard == nil {
		decision.Effect = policy.Allow
		return seen
	}
	d.inHost = "a predicate of the policy"
	*decision = g.guard.Decide(seen)
	d.inHost = ""
	return seen
}

func (w *viewer) refusal() policy.Decision {
	return policy.Decision{Effect: policy.Deny, Reason: "its arguments cannot be checked, as the host might read a " + w.unstable +
		" in them differently; pass text, numbers, lists, or maps with text keys"}
}

// enforce throws unless the call is allowed.
func (d *door) enforce(r *builtin.Run, g *guarded, decision *policy.Decision, entry *attempt) {
	if entry != nil {
		entry.Decision, entry.Rule, entry.Reason = decision.Effect, decision.Rule, decision.Reason
	}
	if decision.Effect != policy.Allow {
		d.Watch.refused++
		entry.conclude(policy.NotMade)
		run.ThrowFor(r, "SecurityException", g.refusal(*decision), ErrDenied)
	}
}
