// Package door is the one way from a script to its host: for calls, output, the clock and randomness.
//
// A run works on a goroutine of its own, because Go cannot stop one that is stuck in the host's code.
// At the deadline the door closes, and the caller gets what there is so far.
package door

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/vm"
)

// Config is how one run is made. Every limit is positive.
type Config struct {
	Start      time.Time
	Limits     run.Limits
	Timeout    time.Duration
	MaxCalls   int
	MaxOutput  int
	Output     io.Writer // nil keeps the output
	State      *run.State
	GiveInputs func(*builtin.Run, *run.State)
	Watch      *Watch // nil with no policy and no audit
	Waits      *Waits // nil with no approver and no journal
}

// Outcome is what a run did.
type Outcome struct {
	Output    string
	Truncated bool
	Value     any
	Calls     []Call
	CallCount int
	Printed   int64
	Usage     run.Usage
	Failure   *run.Failure
	// Pending is the calls that a suspended run is waiting for, and Journal is what resumes it.
	Pending []Pending
	Journal []byte
	// Running is set if the run was left behind, and is closed when its goroutine ends.
	Running <-chan struct{}
}

// The reasons for which the door stops a run, as the Cause of its failure.
var (
	ErrTimeout   = errors.New("time limit passed")
	ErrCallLimit = errors.New("host call limit passed")
)

// door is the run.Host of one run.
type door struct {
	Config
	ctx    context.Context
	timed  timedContext // is ctx, unless the run can wait
	closed atomic.Bool
	done   chan struct{}
	job    run.Job
	state  run.State

	// mu guards what the caller reads if it stops waiting.
	mu      sync.Mutex
	outcome Outcome
	output  []byte
	waiting run.Place // the host call under way

	callCount atomic.Int64
	inHost    string // what of the host's is running, to name it if it panics

	air *air // made for the first call that may wait
}

// grace is how long a run is given to stop by itself, and so to say where it was.
const grace = 15 * time.Millisecond

// Run runs a program. It returns by the deadline, whatever the host's code does.
func Run(ctx context.Context, program *build.Program, config Config) Outcome {
	d := &door{Config: config, done: make(chan struct{})}
	timeout := (<-chan time.Time)(nil)
	if d.Waits == nil {
		timer := time.NewTimer(config.Timeout)
		defer timer.Stop()
		d.timed.parent, d.timed.deadline = ctx, config.Start.Add(config.Timeout)
		defer d.timed.release()
		d.ctx, timeout = &d.timed, timer.C
	} else {
		var cancel func()
		ctx, cancel = d.prepareToWait(ctx)
		defer cancel()
		d.ctx = ctx
	}
	if d.State == nil {
		d.State = &d.state
	}
	d.job = run.Job{Main: program.Main, Globals: program.Globals, Limits: d.Limits, State: d.State, Host: d, Class: build.StandardClass, Finish: d.finish}
	if d.GiveInputs != nil || d.Waits != nil {
		d.job.Start = d.start
	}
	if ctx.Err() != nil {
		return Outcome{Failure: d.interruption()}
	}
	go d.work()
	select {
	case <-d.done:
		return d.close(true)
	case <-ctx.Done():
	case <-timeout:
	}
	<-d.ctx.Done()
	d.closed.Store(true)
	select {
	case <-d.done:
		return d.close(true)
	case <-time.After(grace):
		return d.close(false)
	}
}

func (d *door) start(r *builtin.Run) {
	if d.GiveInputs != nil {
		d.GiveInputs(r, d.State)
	}
	if d.journal() != nil {
		d.openJournal(r)
	}
}

// growStack takes the stack to the size that a run needs while it is empty, and so cheap to move.
//
//go:noinline
func growStack(at int) byte {
	if at == 0 {
		return 0 // the frame has been made room for, and need not be cleared
	}
	var frame [5 << 10]byte
	return frame[at]
}

func (d *door) work() {
	growStack(0)
	var usage run.Usage
	var failure *run.Failure
	returned := false
	defer func() {
		if !returned {
			failure = &run.Failure{Kind: run.Stopped, Message: d.inHost + " ended the goroutine that called it"}
		}
		d.mu.Lock()
		d.outcome.Usage, d.outcome.Failure = usage, failure
		d.mu.Unlock()
		close(d.done)
	}()
	usage, failure = vm.Execute(&d.job)
	if returned = true; failure != nil && failure.Kind == run.Internal && d.inHost != "" {
		failure.Kind, failure.Message = run.HostPanic, d.inHost+" panicked"
	}
	if d.air != nil {
		failure = d.land(failure)
	}
}

// close returns what the run has done. Nothing that it does later can change that.
func (d *door) close(finished bool) Outcome {
	if j := d.journal(); j != nil {
		j.closed.Store(true)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	outcome := d.outcome
	outcome.Output, outcome.CallCount = value.UnsafeString(d.output), int(d.callCount.Load())
	d.outcome.Calls = nil // a late answer finds nothing to change
	if !finished {
		outcome.Running, outcome.Pending, outcome.Journal = d.done, nil, nil
		if outcome.Value, outcome.Failure = nil, d.interruption(); d.waiting.Func != nil {
			outcome.Failure.Stack = []run.Place{d.waiting}
		}
	}
	return outcome
}

func (d *door) interruption() *run.Failure {
	failure := &run.Failure{Kind: run.Stopped, Cause: errors.Join(d.ctx.Err(), context.Cause(d.ctx))}
	switch {
	case errors.Is(failure.Cause, ErrTimeout):
		failure.Message = fmt.Sprintf("the script passed its time limit of %v", d.Timeout)
	case errors.Is(failure.Cause, context.DeadlineExceeded):
		failure.Message, failure.Cause = "the script passed the deadline of its context", errors.Join(ErrTimeout, failure.Cause)
	default:
		failure.Message = "the run was cancelled"
	}
	return failure
}

// stopIfClosed ends a run whose time is up.
func (d *door) stopIfClosed() {
	if d.closed.Load() {
		panic(d.interruption())
	}
}

// stopIfDone is stopIfClosed for rare moments. It does not wait for the caller to notice the deadline.
func (d *door) stopIfDone() {
	if d.ctx.Err() != nil {
		panic(d.interruption())
	}
}

func (d *door) Poll(used run.Usage) {
	d.mu.Lock()
	d.outcome.Usage = used
	d.mu.Unlock()
	d.stopIfDone()
}

func (d *door) Now() time.Time {
	if d.journal() != nil {
		return d.recordedNow()
	}
	return time.Now()
}

func (d *door) Seed() uint64 {
	if j := d.journal(); j != nil {
		return j.head.Seed
	}
	return rand.Uint64()
}

func (d *door) finish(r *builtin.Run, result value.Value) {
	exported := convert.Export(r, result)
	d.mu.Lock()
	d.outcome.Value = exported
	d.mu.Unlock()
}
