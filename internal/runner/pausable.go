package runner

import (
	"context"
	"time"

	"github.com/autolang/autolang/internal/hostcall"
)

// pausable is a time limit that stands still while a person is asked. So its context has no deadline of its own.
type pausable struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	deadline time.Time
}

func startPausable(parent context.Context, limit time.Duration) *pausable {
	p := &pausable{deadline: time.Now().Add(limit)}
	p.ctx, p.cancel = context.WithCancelCause(parent)
	p.timer = time.AfterFunc(limit, func() { p.cancel(ErrTimeout) })
	return p
}

func (p *pausable) release() {
	p.timer.Stop()
	p.cancel(nil)
}

// pausedDuring returns an approver whose time does not count. Only one goroutine at a time may call it.
func (p *pausable) pausedDuring(approve hostcall.Approver) hostcall.Approver {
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
