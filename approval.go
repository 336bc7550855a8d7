package autolang

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/hostcall"
	"github.com/autolang/autolang/internal/message"
	"github.com/autolang/autolang/internal/runner"
)

// Need is what a pending call is waiting for.
type Need string

// The needs.
const (
	// NeedsApproval says that the policy asks about the call, which has not been made. See [WithApproval].
	NeedsApproval Need = "approval"
	// InDoubt says that the call was started, but the journal has no answer. See [WithRetry].
	InDoubt Need = "inDoubt"
	// Deferred says that the call is left to [Program.Perform].
	Deferred Need = "deferred"
	// Delayed says that the script is in a delay, which the host is to time. See [WithDeferredWaits].
	Delayed Need = "delayed"
)

// PendingCall is a host call that a run cannot go on without.
type PendingCall struct {
	Need Need `json:"need"`
	// Key names the call in its journal, and is its [IdempotencyKey]. It is empty if the run has no journal.
	Key string `json:"key"`
	// Function is "library/function".
	Function string `json:"function"`
	// Args is a JSON object with all of the arguments.
	Args json.RawMessage `json:"args"`
	Line int             `json:"line"`
	// Reason is that of the rule that asks.
	Reason string `json:"reason,omitempty"`
	// AtMostOnce says, of a call that is [Deferred] or [InDoubt], that making it twice may do harm: its function is a tool, a
	// client's method or the like, and is neither [bindings.ReadOnly] nor [bindings.Idempotent].
	AtMostOnce bool `json:"atMostOnce,omitempty"`
	// Delay is the whole length of a wait that is [Delayed]. Its Function is "delay", and it has no Line.
	Delay time.Duration `json:"delayNanos,omitempty"`
}

// String returns the call on one line, for a person. Characters that could disguise an argument are escaped.
func (c PendingCall) String() string {
	if c.Need == Delayed {
		return "a delay of " + c.Delay.String()
	}
	text := fmt.Sprintf("%s %s at line %d", c.Function, c.Args, c.Line)
	if c.Reason != "" {
		text += " (" + c.Reason + ")"
	}
	var b strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// PendingError says that a run has stopped to wait. No call of it is under way.
type PendingError struct {
	Calls []PendingCall `json:"calls"`
	// Journal is the whole record so far, for [WithResume], or in a session for [OpenSession].
	Journal []byte `json:"-"`
}

// Error lists the calls, and what each is waiting for.
func (e *PendingError) Error() string {
	text := "the run is waiting:"
	for _, call := range e.Calls {
		why := "needs approval"
		switch call.Need {
		case InDoubt:
			why = "may or may not have taken effect"
		case Deferred, Delayed:
			why = "is left to the host"
		}
		text += fmt.Sprintf("\n  %s %s", message.Clip(call.String()), why)
	}
	return text
}

func newPendingCall(p hostcall.Pending) PendingCall {
	return PendingCall{
		Need: Need(p.Need), Key: p.Key, Function: p.Function, Args: p.Args, Line: p.Line, Reason: p.Reason,
		AtMostOnce: p.AtMostOnce, Delay: p.Delay,
	}
}

func newPendingError(o *runner.Outcome) *PendingError {
	e := &PendingError{Journal: o.Journal}
	for _, p := range o.Pending {
		e.Calls = append(e.Calls, newPendingCall(p))
	}
	return e
}

// WithApprover has approve answer each time that the policy asks, one call at a time. The time that it
// takes does not count towards the timeout. On a no the script gets a SecurityException, and an error stops the run.
// Without an approver, the run stops with a [*PendingError].
func WithApprover(approve func(context.Context, PendingCall) (yes bool, err error)) Option {
	return withWaits(func(w *waits) error {
		if approve == nil {
			return errors.New("autolang: WithApprover was given nil")
		}
		w.approver = func(ctx context.Context, p hostcall.Pending) (bool, error) { return approve(ctx, newPendingCall(p)) }
		return nil
	})
}

// WithApproval answers, for a run that is resumed, the call with the given key that [NeedsApproval].
func WithApproval(key string, yes bool) Option {
	return withWaits(func(w *waits) error {
		w.Approvals = withEntry(w.Approvals, key, yes)
		return nil
	})
}

// WithRetry settles, for a run that is resumed, the call with the given key that is [InDoubt].
// It is made again with the same [IdempotencyKey], or else the script gets a HostException.
func WithRetry(key string, retry bool) Option {
	return withWaits(func(w *waits) error {
		w.Retries = withEntry(w.Retries, key, retry)
		return nil
	})
}

// withEntry copies, as the defaults of a program are shared by its runs.
func withEntry(answers map[string]bool, key string, answer bool) map[string]bool {
	with := map[string]bool{}
	maps.Copy(with, answers)
	with[key] = answer
	return with
}
