package main

import (
	"runtime/debug"
	"sync"
	"time"
)

// collector paces the garbage collector of the process. A nil one, as in tests, leaves it alone.
type collector struct {
	usual           int // GOGC, which is negative for off
	endPostponement func()
}

// postponeFirstCollection lets the heap reach 8 MiB, in place of 4, for as long as most scripts take. They then end without one.
func postponeFirstCollection() *collector {
	c := &collector{usual: debug.SetGCPercent(200)}
	c.endPostponement = sync.OnceFunc(func() { debug.SetGCPercent(c.usual) })
	time.AfterFunc(20*time.Millisecond, c.endPostponement)
	return c
}

// hurry collects more often until restore is called. It is for work that makes far more garbage than it keeps.
func (c *collector) hurry() (restore func()) {
	if c == nil || c.usual < 0 {
		return func() {}
	}
	c.endPostponement()
	debug.SetGCPercent(c.usual / 3)
	return func() { debug.SetGCPercent(c.usual) }
}
