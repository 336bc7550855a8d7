package hostcall

import (
	"sync"

	"github.com/autolang/autolang/internal/hostcode"
)

// activeWrites counts the calls of the host's writers (output, audit and journal) that are running, and once closed lets
// no more begin. That makes it safe for the host to read what they wrote as soon as its run returns.
type activeWrites struct {
	mu      sync.Mutex
	writing int
	closed  bool
	idle    chan struct{} // made if a write is running at close
}

func (w *activeWrites) run(who string, write func() error) error {
	if !w.begin() {
		return ErrInterrupted
	}
	defer w.end()
	return hostcode.Run(who, write)
}

func (w *activeWrites) begin() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.writing++
	}
	return !w.closed
}

func (w *activeWrites) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writing--
	if w.closed && w.writing == 0 {
		close(w.idle)
	}
}

// close returns a channel that is closed when the last writer ends, or nil if none is running.
func (w *activeWrites) close() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	if w.writing > 0 {
		w.idle = make(chan struct{})
	}
	return w.idle
}
