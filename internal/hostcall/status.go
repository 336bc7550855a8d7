package hostcall

import "time"

// WithStatus returns err with the methods that give a failed call its status and its pause. It returns nil for nil.
func WithStatus(err error, status int, retryAfter time.Duration) error {
	if err == nil {
		return nil
	}
	return &statusError{err, status, retryAfter}
}

type statusError struct {
	error
	status     int
	retryAfter time.Duration
}

func (e *statusError) Unwrap() error             { return e.error }
func (e *statusError) StatusCode() int           { return e.status }
func (e *statusError) RetryAfter() time.Duration { return e.retryAfter }
