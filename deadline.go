package autolang

import (
	"context"
	"time"

	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/runner"
)

// deadline bounds the work before a run: checking a script, or loading a journal.
type deadline struct {
	ctx     context.Context
	start   time.Time
	timeout time.Duration
	yield   func()       // or nil
	failure *run.Failure // set once hasPassed has returned true
}

// startDeadline gives such work the whole timeout, from now.
func (s *settings) startDeadline(ctx context.Context) deadline {
	return deadline{ctx: ctx, start: time.Now(), timeout: s.limits.Timeout, yield: s.yield}
}

func (d *deadline) hasPassed() bool {
	if d.yield != nil {
		d.yield()
	}
	d.failure = runner.Interrupted(d.ctx, d.start, d.timeout)
	return d.failure != nil
}

// err returns the error that a run would have ended with.
func (d *deadline) err() error { return newRuntimeError(d.failure, &Result{}, nil) }
