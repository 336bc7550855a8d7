package runner

import (
	"context"
	"time"

	"github.com/autolang/autolang/internal/hostcall"
)

// pausableTimeout is a time limit that does not count the time spent waiting for a person's approval.
// As the end can move, its context has no deadline of its own and is cancelled by a timer.
type pausableTimeout struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	deadline time.Time
}

func startPausableTimeout(parent context.Context, limit time.Duration) *pausableTimeout {
	p := &pausableTimeout{deadline: time.Now().Add(limit)}
	p.ctx, p.cancel = context.WithCancelCause(parent)
	p.timer = time.AfterFunc(limit, func() { p.cancel(ErrTimeout) })
	return p
}

func (p *pausableTimeout) release() {
	p.timer.Stop()
	p.cancel(nil)
}

// pausedDuring returns an approver whose time does not count. Only one goroutine at a time may call it.
func (p *pausableTimeout) pausedDuring(approve hostcall.Approver) hostcall.Approver {
	return func(ctx context.Context, call hostcall.Pending) (bool, error) {
		left := time.Until(p.deadline)
		p.timer.Stop()
		defer func() {
			if ctx.Err() == nil {
				p.deadline = time.Now().Add(left)
				p.timer.Reset(left)
			}
		}()
		return approve(ctx, call)
	}
}
