package play

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// maxRuns bounds the memory that scripts hold between them.
const maxRuns = 4

// runs are those under way. Stopping one by name, and not by dropping its request, lets the page
// still learn what it printed and which calls it made.
type runs struct {
	mu      sync.Mutex
	cancels map[string]context.CancelFunc
}

func (r *runs) start(name string, cancel context.CancelFunc) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.cancels == nil:
		r.cancels = map[string]context.CancelFunc{}
	case r.cancels[name] != nil:
		return errors.New("a run of that name is under way")
	case len(r.cancels) == maxRuns:
		return fmt.Errorf("%d scripts are running already; try again when one has ended", maxRuns)
	}
	r.cancels[name] = cancel
	return nil
}

func (r *runs) end(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.cancels, name)
}

// stop reports whether the run was under way.
func (r *runs) stop(name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	cancel, found := r.cancels[name]
	if found {
		cancel()
	}
	return found
}
