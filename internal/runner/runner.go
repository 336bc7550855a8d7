// Package runner carries out one run: it joins the VM to the host's calls, output and clock, under a deadline.
//
// A run that can call the host's code works on a goroutine of its own, because Go cannot stop one that is stuck there.
// At the deadline the run is closed, and the caller gets what there is so far.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/hostcall"
	"github.com/autolang/autolang/internal/jsontext"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/internal/wire"
	"github.com/autolang/autolang/vm"
)

// Config is how one run is made. Every limit is positive.
type Config struct {
	Start      time.Time
	Limits     run.Limits
	Timeout    time.Duration
	MaxOutput  int
	Output     io.Writer      // gets the output as it is printed, if it is set
	KeepOutput bool           // the outcome has the output
	Order      jsontext.Order // gets the order of the keys in the value, if it is set
	State      *run.State
	GiveInputs func(*builtin.Run, *run.State)
	Calls      hostcall.Config
	// Guest, if set, runs the program in place of the VM. Sheds has it do as [build.Program.Shed] does.
	Guest Guest
	Sheds bool
	// Yield, if set, is called between grants of the budget, to let other work run where nothing is preempted.
	// All of the host's code must then obey the context, as the run has no goroutine to leave behind.
	Yield func()
}

// Outcome is what a run did.
type Outcome struct {
	Output    string
	Truncated bool
	Value     any
	Calls     []hostcall.Made
	CallCount int
	Received  []string // the labels of what it, and its session, have been given
	Printed   int64
	Usage     run.Usage
	Failure   *run.Failure
	Shed      []string // the variables that a guest has let go of
	// Pending is the calls that a suspended run is waiting for, and Journal is what resumes it.
	Pending []hostcall.Pending
	Journal []byte
	// Running is set if the run's goroutine had not stopped when Run returned, and is closed when it does.
	Running <-chan struct{}
}

// runner is the run.Host of one run.
type runner struct {
	Config
	program  *build.Program
	boundary hostcall.Boundary
	ctx      context.Context
	timed    timedContext // is ctx, unless the run has an approver
	done     chan struct{}
	job      run.Job
	state    run.State
	machine  *builtin.Run                // set if the run has a journal
	scalars  [wire.MaxDirect]wire.Scalar // the arguments of a shortcut
	current  atomic.Pointer[run.Place]   // of the latest call, while it is under way

	// mu guards what the caller reads if it stops waiting.
	mu      sync.Mutex
	outcome Outcome
	output  []byte
}

const (
	// grace is how long a run is given to stop by itself, and so to say where it was.
	grace = 15 * time.Millisecond
	// writeGrace is how much longer the host's writers are waited for. Together they keep a run within 50 ms of its deadline.
	writeGrace = 30 * time.Millisecond
)

// Run runs a program. It returns by the deadline, whatever the host's code does.
func Run(ctx context.Context, program *build.Program, config *Config) *Outcome {
	x := &runner{Config: *config, program: program}
	if x.Calls.Approver == nil {
		x.timed.parent, x.timed.deadline = ctx, config.Start.Add(config.Timeout)
		defer x.timed.release()
		x.ctx = &x.timed
	} else {
		clock := startPausableTimeout(ctx, config.Timeout)
		defer clock.release()
		ctx, x.ctx, x.Calls.Approver = clock.ctx, clock.ctx, clock.pausedDuring(x.Calls.Approver)
	}
	if ctx.Err() != nil {
		return &Outcome{Failure: x.interruption()}
	}
	x.prepare()
	if x.Yield != nil || !program.MayCallHost && x.Output == nil && x.Calls.Journal == nil { // it notices the deadline by itself
		x.work()
		return x.close(true)
	}
	return x.workApart(ctx)
}

// workApart leaves the work behind if it has not ended soon after ctx, or the time limit.
func (x *runner) workApart(ctx context.Context) *Outcome {
	var timeout <-chan time.Time
	if x.Calls.Approver == nil {
		timer := time.NewTimer(x.Timeout)
		defer timer.Stop()
		timeout = timer.C
	}
	x.done = make(chan struct{})
	go func() {
		defer close(x.done)
		growStack(0)
		x.work()
	}()
	select {
	case <-x.done:
		return x.close(true)
	case <-ctx.Done():
	case <-timeout:
	}
	<-x.ctx.Done()
	x.boundary.Stop()
	select {
	case <-x.done:
		return x.close(true)
	case <-time.After(grace):
		return x.close(false)
	}
}

func (x *runner) prepare() {
	x.boundary.Init(x.ctx, &x.Calls)
	if x.State == nil {
		x.State = &x.state
	}
	x.job = run.Job{
		Main: x.program.Main, Globals: x.program.Globals, Limits: x.Limits, State: x.State,
		Host: x, Class: build.StandardClass, Finish: x.exportResult,
	}
	if x.GiveInputs != nil || x.Calls.Journal != nil {
		x.job.Start = x.start
	}
}

func (x *runner) start(r *builtin.Run) {
	if x.GiveInputs != nil {
		x.GiveInputs(r, x.State)
	}
	if x.Calls.Journal != nil {
		x.beginJournal(r)
	}
}

// growStack makes Go grow the new goroutine's stack to the size that a run needs. Growing copies
// the stack, which is cheapest now that it is empty. Call it with 0; at only keeps the frame from being optimized away.
//
//go:noinline
func growStack(at int) byte {
	if at == 0 {
		return 0 // the frame has been made room for, and need not be cleared
	}
	var frame [5 << 10]byte
	return frame[at]
}

func (x *runner) work() {
	var usage run.Usage
	failure := goroutineEnded
	defer func() { x.finish(usage, failure) }()
	if x.Guest != nil {
		usage, failure = x.Guest.Execute(HostSide{x}, x.program)
	} else {
		usage, failure = vm.Execute(&x.job)
	}
}

// goroutineEnded is the failure of a run in which the host's code called runtime.Goexit, so that the VM never returned.
var goroutineEnded = &run.Failure{Kind: run.Stopped, Message: "the host's code ended the goroutine that called it"}

// finish settles how the run ends, once the script has stopped.
func (x *runner) finish(usage run.Usage, failure *run.Failure) {
	suspended := failure != nil && errors.Is(failure.Cause, hostcall.ErrSuspended)
	pending, err := x.boundary.Finish(suspended)
	var journal []byte
	switch j := x.Calls.Journal; {
	case err != nil && (suspended || failure == goroutineEnded):
		failure = x.failureOf(err)
	case suspended:
		journal = j.Text()
	case j == nil || j.CheckReplayed() == nil:
	case failure == nil:
		failure = x.failureOf(j.CheckReplayed())
	case failure.Kind == run.Exception:
		failure = x.failureOf(fmt.Errorf("%w, as it throws %s: %s", j.CheckReplayed(), failure.Class, failure.Message))
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.outcome.Usage, x.outcome.Failure, x.outcome.Pending, x.outcome.Journal = usage, failure, pending, journal
}

// close returns what the run has done. Nothing that it does later can change that.
func (x *runner) close(finished bool) *Outcome {
	calls, count := x.boundary.Close(finished, writeGrace)
	received := x.boundary.Received()
	x.mu.Lock()
	defer x.mu.Unlock()
	outcome := x.outcome
	outcome.Received = received
	outcome.Output, outcome.Calls, outcome.CallCount = value.UnsafeString(x.output), calls, count
	if !finished {
		outcome.Running, outcome.Pending, outcome.Journal, outcome.Value, outcome.Failure = x.done, nil, nil, nil, x.interruption()
		if at := x.current.Load(); at != nil {
			outcome.Failure.Stack = []run.Place{*at}
		}
	}
	return &outcome
}

func (x *runner) Poll(used run.Usage) {
	x.mu.Lock()
	x.outcome.Usage = used
	x.mu.Unlock()
	if x.Yield != nil {
		x.Yield()
	}
	if x.ctx.Err() != nil {
		panic(x.interruption())
	}
}

func (x *runner) exportResult(r *builtin.Run, result value.Value) {
	exported := convert.Export(r, result, x.Order)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.outcome.Value = exported
}
