package bindings

import (
	"time"

	"github.com/autolang/autolang/internal/hostcall"
)

// ErrUnknownOutcome is for a native to wrap in its error when a request may have arrived, and no answer came.
// The script still gets a HostException, but the call is reported and audited as unknown, not as failed.
var ErrUnknownOutcome = hostcall.ErrUnknownOutcome

// WithStatus returns err with the status and retryAfter of the script's HostException. A zero is null there.
// Any error in the chain can give them in the same way, with the methods StatusCode() int and RetryAfter() time.Duration.
func WithStatus(err error, status int, retryAfter time.Duration) error {
	return hostcall.WithStatus(err, status, retryAfter)
}
