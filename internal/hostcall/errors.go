package hostcall

import (
	"errors"
	"time"

	"github.com/autolang/autolang/internal/hostcode"
	"github.com/autolang/autolang/internal/journal"
	"github.com/autolang/autolang/internal/message"
)

// The errors that the public packages export.
var (
	ErrDenied    = errors.New("denied by the policy")
	ErrCallLimit = errors.New("host call limit passed")
	// ErrUnknownOutcome is also the error of a call that the end of its run cut short.
	ErrUnknownOutcome = errors.New("no answer was received, so it may or may not have taken effect")
)

// The reasons to stop, for which package runner writes the message.
var (
	ErrInterrupted = errors.New("the run's context has ended")
	ErrSuspended   = errors.New("the run is suspended")
	ErrJournalSize = errors.New("the journal is too large")
	// ErrUnwanted stops only a strand, after another element of its parallelMap has failed.
	ErrUnwanted = errors.New("the call is no longer wanted")
)

// Refused is a call that the policy or a person did not allow. The script can catch it.
type Refused struct{ Function, Reason string }

func (e *Refused) Error() string {
	return "the policy refuses this call of " + e.Function + ": " + e.Reason
}

// Failed is a call whose native returned an error, or an answer that does not fit. The script can catch it.
type Failed struct {
	Message string
	Cause   error
	journal.ErrorDetails
}

func (e *Failed) Error() string { return e.Message }

// failedBy returns the failure for a native's error, with its status and retry delay if it has them.
// err must have been through hostcode.Safe.
func failedBy(err error) *Failed {
	f := &Failed{Message: message.Clip(err.Error()), Cause: err}
	f.Unknown = errors.Is(err, ErrUnknownOutcome)
	_ = hostcode.Run("a method of an error", func() error { // one that panics gives no detail
		var withStatus interface{ StatusCode() int }
		if errors.As(err, &withStatus) {
			f.Status = withStatus.StatusCode()
		}
		var withPause interface{ RetryAfter() time.Duration }
		if errors.As(err, &withPause) {
			f.RetryAfter = max(withPause.RetryAfter(), 0)
		}
		return nil
	})
	return f
}

func (e *Failed) state() state {
	if e.Unknown {
		return unknown
	}
	return failed
}

// Stop ends the run. So does a *hostcode.Panic.
type Stop struct {
	Message string
	Cause   error
}

func (e *Stop) Error() string { return e.Message }

// Stopped wraps an error of the host's code in a *Stop whose message starts with problem.
// It returns nil, a panic and ErrInterrupted unchanged.
func Stopped(problem string, err error) error {
	if !isHostError(err) {
		return err
	}
	return &Stop{message.Clip(problem + ": " + err.Error()), err}
}

// isHostError reports whether the host's code ran, and returned err.
func isHostError(err error) bool {
	return err != nil && !hostcode.IsPanic(err) && !errors.Is(err, ErrInterrupted)
}
