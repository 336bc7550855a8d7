package temporal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/autolang/autolang"
)

const (
	// heartbeatTimeout is how long a dead worker holds up a call.
	heartbeatTimeout = 10 * time.Second
	// attemptTimeout is only there because Temporal needs one: Limits.Timeout ends an attempt.
	attemptTimeout = 24 * time.Hour
	maxAttempts    = 10
)

// execution is the state of one workflow. Everything in this file must be deterministic.
type execution struct {
	// record is the request on one line, and then the journal. It only grows.
	record  []byte
	pending []autolang.PendingCall
	// approvals have been received, and are not in the journal yet.
	approvals []Approval
}

func runScript(ctx workflow.Context, request Request) (json.RawMessage, error) {
	line, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	e := &execution{record: append(line, '\n')}
	if err := errors.Join(
		workflow.SetQueryHandler(ctx, PendingQuery, func() ([]autolang.PendingCall, error) { return e.waiting(), nil }),
		workflow.SetQueryHandler(ctx, recordQuery, e.page),
	); err != nil {
		return nil, err
	}
	defer func() { e.pending = nil }() // a workflow that has ended can still be queried
	workflow.Go(ctx, e.receiveApprovals)
	for {
		result, err := e.step(ctx)
		if err != nil || result != nil {
			return result, err
		}
		if calls := e.deferred(); len(calls) > 0 {
			err = e.makeCalls(ctx, calls)
		} else {
			err = workflow.Await(ctx, func() bool { return len(e.approvals) > 0 })
		}
		if err != nil {
			return nil, err
		}
	}
}

// step runs the script until it waits, or ends with a result. It is a local activity
// because the history keeps only what those return, and not the record that they are given.
func (e *execution) step(ctx workflow.Context) (json.RawMessage, error) {
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout: attemptTimeout,
		RetryPolicy:         &sdk.RetryPolicy{MaximumAttempts: maxAttempts},
	})
	in := stepInput{Record: e.record, Approvals: e.approvals}
	var out stepOutput
	if err := workflow.ExecuteLocalActivity(ctx, stepActivity, in).Get(ctx, &out); err != nil {
		return nil, err
	}
	e.record, e.pending = append(e.record, out.Entries...), out.Pending
	e.approvals = e.approvals[len(in.Approvals):] // more may have come meanwhile
	return out.Result, nil
}

// makeCalls runs an activity for each call, and lets all of them end even if one fails.
func (e *execution) makeCalls(ctx workflow.Context, calls []autolang.PendingCall) (failure error) {
	selector := workflow.NewSelector(ctx)
	for _, call := range calls {
		ctx := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
			ActivityID:          call.Key,
			Summary:             call.Function,
			StartToCloseTimeout: attemptTimeout,
			HeartbeatTimeout:    heartbeatTimeout,
			WaitForCancellation: true,
			RetryPolicy:         &sdk.RetryPolicy{MaximumAttempts: maxAttempts},
		})
		future := workflow.ExecuteActivity(ctx, callActivity, callInput{Key: call.Key, RecordSize: len(e.record)})
		selector.AddFuture(future, func(f workflow.Future) {
			var entry []byte
			failure = cmp.Or(failure, f.Get(ctx, &entry))
			e.record = append(e.record, entry...)
			e.pending = slices.DeleteFunc(e.pending, func(c autolang.PendingCall) bool { return c.Key == call.Key })
		})
	}
	for range calls {
		selector.Select(ctx)
	}
	return cmp.Or(failure, ctx.Err())
}

func (e *execution) deferred() []autolang.PendingCall {
	return slices.DeleteFunc(e.waiting(), func(c autolang.PendingCall) bool { return c.Need != autolang.Deferred })
}

// waiting returns a copy of the pending calls, without those that have had their yes or no.
func (e *execution) waiting() []autolang.PendingCall {
	calls := []autolang.PendingCall{}
	for _, call := range e.pending {
		answered := slices.ContainsFunc(e.approvals, func(a Approval) bool { return a.Key == call.Key })
		if !answered {
			calls = append(calls, call)
		}
	}
	return calls
}

func (e *execution) receiveApprovals(ctx workflow.Context) {
	signals := workflow.GetSignalChannel(ctx, ApprovalSignal)
	for {
		var approval Approval
		signals.Receive(ctx, &approval)
		asked := func(c autolang.PendingCall) bool { return c.Key == approval.Key && c.Need == autolang.NeedsApproval }
		if slices.ContainsFunc(e.waiting(), asked) {
			e.approvals = append(e.approvals, approval)
		} else {
			workflow.GetLogger(ctx).Warn("dropped an approval that no call is waiting for", "key", approval.Key)
		}
	}
}

// page returns as much of record[from:to] as fits in a query's reply.
func (e *execution) page(from, to int) ([]byte, error) {
	const pageSize = 256 << 10
	if from < 0 || from >= to || to > len(e.record) {
		return nil, fmt.Errorf("bytes %d to %d are not in a record of %d", from, to, len(e.record))
	}
	return e.record[from:min(to, from+pageSize)], nil
}
