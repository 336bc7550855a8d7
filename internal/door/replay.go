package door

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/vm"
)

// CanJournal says why a program's host calls cannot be recorded, if they cannot.
func CanJournal(program *build.Program) error {
	seen := map[*value.Class]bool{}
	for _, host := range program.Natives() {
		handle := convert.HandleIn(host.Result, seen)
		for _, param := range host.Params {
			handle = cmp.Or(handle, convert.HandleIn(param.Type, seen))
		}
		if handle != "" {
			return journalErrorf("this run cannot have one, as %s/%s uses %s, which is a handle", host.Library, host.Name, handle)
		}
	}
	return nil
}

func (d *door) journal() *Journal {
	if d.Waits == nil {
		return nil
	}
	return d.Waits.Journal
}

func journalFailure(err error) *run.Failure {
	return &run.Failure{Kind: run.Stopped, Cause: err, Message: run.Clip(err.Error())}
}

func storeFailure(err error) *run.Failure {
	return journalFailure(fmt.Errorf("%w: an entry could not be stored: %w", ErrJournal, err))
}

// openJournal writes the first entry, or checks the inputs against it.
func (d *door) openJournal(r *builtin.Run) {
	j, inputs := d.journal(), d.inputDigests()
	if d.air.run = r; j.resumed {
		if err := changed("input", j.head.Inputs, inputs); err != nil {
			panic(journalFailure(err))
		}
	} else {
		j.head.Run, j.head.Inputs, j.head.Seed, j.head.Parallel = newRunID(), inputs, rand.Uint64(), d.Limits.Parallel
		d.store(j.head)
	}
	d.Watch.id, d.job.Limits.Parallel = j.head.Run, j.head.Parallel // the order of turns depends on it
}

func (d *door) inputDigests() map[string]string {
	if d.GiveInputs == nil {
		return nil
	}
	digests := map[string]string{}
	failure := d.draft(func(r *builtin.Run, state *run.State) {
		d.GiveInputs(r, state)
		for global, v := range state.Statics {
			digests[global.Name] = digest(convert.AppendDraft(r, nil, v))
		}
	})
	if failure != nil {
		panic(failure)
	}
	return digests
}

// draft reads a host's data on a machine of its own. A replay does not do that, so the run must not pay for it.
func (d *door) draft(work func(*builtin.Run, *run.State)) *run.Failure {
	job := run.Job{Limits: d.Limits, State: new(run.State), Host: unwatched{d}, Class: build.StandardClass}
	job.Start = func(r *builtin.Run) {
		r.Drafting = true
		work(r, job.State)
	}
	_, failure := vm.Execute(&job)
	return failure
}

// unwatched lets an answer that has come be written down, even as the run is stopped.
type unwatched struct{ run.Host }

func (unwatched) Poll(run.Usage) {}

// store adds an entry for the strand that has the turn.
func (d *door) store(e entry) {
	d.inHost = "the journal's writer"
	err := d.journal().add(e)
	if d.inHost = ""; err != nil {
		panic(storeFailure(err))
	}
}

// step returns the next step of the journal, which must be about the same thing as want. Past the
// journal's end, or without one, it has live fill in want, and records that.
func (d *door) step(r *builtin.Run, want entry, live func(*entry)) entry {
	j := d.journal()
	if j == nil {
		live(&want)
		return want
	}
	const entryCost = 200
	r.Work(entryCost)
	want.Step, want.Strand = j.taken+1, r.StrandID
	if j.taken < len(j.steps) {
		got := j.steps[j.taken]
		sameKind := got.Kind == want.Kind || got.Kind == kindRefusal && want.Kind == kindStart
		if !sameKind || got.Strand != want.Strand || got.Call != want.Call || got.Function != want.Function || got.ArgsHash != want.ArgsHash {
			panic(journalFailure(journalErrorf("the run differs from its record at step %d: it has %s, but the record has %s", want.Step, &want, &got)))
		}
		j.taken++
		return got
	}
	if j.Offline {
		panic(journalFailure(journalErrorf("it ends before %s, and a replay never calls the host", &want)))
	}
	if limit := d.Limits.Memory; int64(len(j.written())) > limit {
		panic(&run.Failure{Kind: run.MemoryLimit, Message: "the run's journal passed the limit of " + run.ByteCount(limit) + " of memory"})
	}
	live(&want)
	j.taken++
	d.store(want)
	return want
}

func (e *entry) String() string {
	switch e.Kind {
	case kindClock:
		return "a reading of the clock"
	case kindCall:
		return fmt.Sprintf("call %d, of %s with arguments that hash to %.8s", e.Call, e.Function, e.ArgsHash)
	}
	return fmt.Sprintf("the %s of call %d", e.Kind, e.Call)
}

func (d *door) recordedNow() time.Time {
	return time.Unix(0, d.step(d.air.run, entry{Kind: kindClock}, func(e *entry) { e.Nanos = time.Now().UnixNano() }).Nanos)
}

// unreplayed is the failure of a run that cannot go on although its record does, or nil.
func (j *Journal) unreplayed() *run.Failure {
	if j == nil || j.taken >= len(j.steps) {
		return nil
	}
	return journalFailure(journalErrorf("the run differs from its record, or an answer is missing: it does not get to %s", &j.steps[j.taken]))
}

// note returns what the journal was loaded with about a call, or nil.
func (j *Journal) note(kind string, call int) *entry {
	if j == nil {
		return nil
	}
	return j.notes[noteKey{kind, call}]
}
