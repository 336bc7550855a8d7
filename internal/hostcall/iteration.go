package hostcall

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"sync/atomic"

	"github.com/autolang/autolang/internal/hostcode"
	"github.com/autolang/autolang/internal/wire"
)

// iteration takes elements from a Go iterator, which runs only while one is wanted, and so fetches nothing ahead.
// It is not iter.Pull, which cannot be left at a deadline, and kills the process if the host's code locks threads.
type iteration struct {
	name   string // of the function that returned it
	source wire.Stream

	started  atomic.Bool
	wanted   chan struct{}
	elements chan reflect.Value
	stopped  chan struct{}
	done     chan struct{}
	err      error // may be read once done is closed
}

func newIteration(name string) iteration {
	return iteration{
		name: name, wanted: make(chan struct{}, 1), elements: make(chan reflect.Value, 1),
		stopped: make(chan struct{}), done: make(chan struct{}),
	}
}

// next returns a slice of the next element, which is empty at the end.
func (it *iteration) next(ctx context.Context) (reflect.Value, error) {
	if it.started.CompareAndSwap(false, true) {
		go it.run(ctx)
	} else {
		select {
		case it.wanted <- struct{}{}:
		case <-it.done:
		}
	}
	select {
	case element := <-it.elements:
		return element, nil
	case <-it.done:
		return it.source.End, it.err
	case <-ctx.Done():
		return it.source.End, ctx.Err()
	}
}

func (it *iteration) run(ctx context.Context) {
	defer close(it.done)
	it.err = fmt.Errorf("the iterator from %s ended the goroutine that called it", it.name) // kept only if it does
	isOver := false
	it.err = hostcode.Run("the iterator from "+it.name, func() error {
		err := it.source.Each(func(element reflect.Value) bool {
			if isOver {
				runtime.Goexit() // it was told to stop, and may never
			}
			it.elements <- element
			select {
			case <-it.wanted:
			case <-it.stopped:
				isOver = true
			case <-ctx.Done():
				isOver = true
			}
			return !isOver
		})
		if err == nil {
			return ctx.Err() // an iterator that the deadline cut short has not reached its end
		}
		return err
	})
}

func (it *iteration) stop(ctx context.Context) {
	close(it.stopped)
	if it.started.Load() {
		select {
		case <-it.done:
		case <-ctx.Done():
		}
	}
}
