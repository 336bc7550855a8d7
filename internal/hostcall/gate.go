package hostcall

import (
	"sync"

	"github.com/autolang/autolang/internal/hostcode"
)

// gate counts the host's writers that are running, and once closed lets no more begin.
// The host may read what they wrote to as soon as its run returns.
type gate struct {
	mu      sync.Mutex
	writing int
	closed  bool
	idle    chan struct{} // made if the gate closes on a writer
}

func (g *gate) pass(who string, write func() error) error {
	if !g.enter() {
		return ErrInterrupted
	}
	defer g.leave()
	return hostcode.Run(who, write)
}

func (g *gate) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.closed {
		g.writing++
	}
	return !g.closed
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.writing--
	if g.closed && g.writing == 0 {
		close(g.idle)
	}
}

// close returns a channel that is closed when the last writer ends, or nil if none is running.
func (g *gate) close() <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
	if g.writing > 0 {
		g.idle = make(chan struct{})
	}
	return g.idle
}
