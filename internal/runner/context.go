package runner

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// timedContext is context.WithDeadlineCause, made only if someone uses it. Most natives never do,
// and making one takes a tenth of a short run.
type timedContext struct {
	parent   context.Context
	deadline time.Time

	mu       sync.Mutex
	touched  atomic.Bool // made or released is set
	made     context.Context
	cancel   context.CancelFunc
	released bool
}

func (c *timedContext) get() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.made == nil {
		parent := c.parent
		if c.released { // so it must report cancellation, even if the deadline has passed since
			var cancel context.CancelFunc
			parent, cancel = context.WithCancel(context.WithoutCancel(parent))
			cancel()
		}
		c.touched.Store(true)
		c.made, c.cancel = context.WithDeadlineCause(parent, c.deadline, ErrTimeout)
	}
	return c.made
}

// release cancels the context, now or when it is made.
func (c *timedContext) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.touched.Store(true)
	c.released = true
	if c.made != nil {
		c.cancel()
	}
}

func (c *timedContext) Deadline() (time.Time, bool) { return c.get().Deadline() }
func (c *timedContext) Done() <-chan struct{}       { return c.get().Done() }
func (c *timedContext) Value(key any) any           { return c.get().Value(key) }

func (c *timedContext) String() string { return fmt.Sprint(c.get()) }

func (c *timedContext) Err() error {
	if !c.touched.Load() && c.parent.Err() == nil && time.Until(c.deadline) > 0 {
		return nil
	}
	return c.get().Err()
}
