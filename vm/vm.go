// Package vm runs bytecode under a budget.
//
// Whatever the code does, a run ends with a value or an error and never with a panic.
// A call from script to script does not recurse in Go.
//
// The loop in dispatch.go runs the common instructions, and leaves the rest to step.go. Two things can
// interrupt it. An exception, or an escape (a return, break or continue that has frames or a finally to
// cross), is a "pending" value that unwind.go takes to its handler. A limit is a panic with a *run.Failure,
// which only [Execute] recovers.
package vm

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// Execute runs job and returns what it used.
func Execute(job *run.Job) (run.Usage, *run.Failure) {
	m := &machine{job: job, state: job.State, memoryLimit: min(job.Limits.Memory, maxMemory)}
	m.Init(m)
	m.thread = thread{stack: m.firstStack[:], frames: m.firstFrames[:min(len(m.firstFrames)-1, job.Limits.Depth)+1], depth: -1}
	m.NextMeasure = m.memoryLimit - m.state.Held
	m.MemoryLimit, m.HostDataBudget = m.memoryLimit, m.memoryLimit/4-m.state.Held
	m.state.Slots = append(m.state.Slots, make([]value.Value, max(job.Globals-len(m.state.Slots), 0))...)
	m.globals = m.state.Slots
	m.Identities = m.state.Identities
	failure := m.recoverFailure(func() {
		if job.Start != nil {
			job.Start(&m.Run)
		}
		if !job.Main.IsSet() {
			return
		}
		m.Begin()
		result := m.Call(job.Main)
		m.Begin()
		m.Keep(result)
		job.Finish(&m.Run, result)
	})
	usage := m.usage()
	m.state.Held, m.state.Identities = m.memoryLimit-max(m.NextMeasure-m.Allocated, 0), m.Identities
	return usage, failure
}

// machine is one run.
type machine struct {
	builtin.Run
	thread
	globals []value.Value
	job     *run.Job
	state   *run.State

	memoryLimit int64
	granted     int64 // the operations handed to Fuel so far
	peak        int64 // the most memory that a measurement found

	// Found on first use.
	hasNext, next value.Selector
	entryClass    *value.Class
	random        *rand.Rand
	scheduler     *scheduler
	// stopped is why the run is ending, once nothing can catch that.
	stopped *run.Failure

	// The first stack is part of the machine, which saves a short run two allocations.
	firstStack  [48]value.Value
	firstFrames [8]frame
}

// recoverFailure runs work, and turns whatever ends it early into a failure.
func (m *machine) recoverFailure(work func()) (failure *run.Failure) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case builtin.Thrown:
			failure = m.uncaught(cause.Exception)
		default:
			m.recordStop(cause)
			failure = m.stopped
		}
	}()
	work()
	return nil
}

// recordStop makes a panic that is not an exception the reason for stopping.
func (m *machine) recordStop(cause any) {
	if m.stopped != nil {
		return
	}
	m.stopped, _ = cause.(*run.Failure)
	if m.stopped == nil {
		m.stopped = &run.Failure{Kind: run.Internal, Message: fmt.Sprint("internal error: ", cause), GoStack: debug.Stack(), Panic: cause}
	}
	m.stopped.Stack = m.trace()
}

// stop ends the run. The script cannot catch that, and no finally runs.
func (m *machine) stop(failure *run.Failure) {
	m.recordStop(failure)
	panic(m.stopped)
}

// Class implements builtin.Machine, as do the other exported methods.
func (m *machine) Class(name string) *value.Class { return m.job.Class(name) }

func (m *machine) Print(text []byte) { m.job.Host.Print(&m.Run, text) }

func (m *machine) Now() time.Time { return m.job.Host.Now() }

func (m *machine) Sleep(d time.Duration) { m.job.Host.Sleep(&m.Run, d) }

func (m *machine) Random() *rand.Rand {
	if m.random == nil {
		m.random = rand.New(rand.NewPCG(m.job.Host.Seed(), 0))
	}
	return m.random
}
