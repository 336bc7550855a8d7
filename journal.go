package autolang

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/hostcall"
	"github.com/autolang/autolang/internal/journal"
	"github.com/autolang/autolang/internal/runner"
)

// ErrJournal says that a run cannot have a journal, or that its journal is damaged, could not be
// stored, or does not fit the script, its libraries or its inputs.
var ErrJournal = journal.Err

// waits is the options about approval and journals.
type waits struct {
	hostcall.Journaling
	approver         hostcall.Approver
	earlier          []byte
	resumes, offline bool
	defersWaits      bool
	endedWaits       []string
}

func withWaits(change func(*waits) error) Option {
	return func(s *settings) {
		var w waits
		if s.waits != nil {
			w = *s.waits
		}
		s.err = errors.Join(s.err, change(&w))
		s.waits = &w
	}
}

// WithJournal writes each new entry of the run's journal to w as it happens: one line of JSON, in one Write.
// A call is made only after Write has returned for its start, and an error stops the run.
// A resumed run writes only what it adds, so w should append. Given to [OpenSession], it gets the whole session in this way.
func WithJournal(w io.Writer) Option {
	return withWaits(func(ws *waits) error {
		ws.Store = w
		if w == nil {
			return errors.New("autolang: WithJournal was given nil")
		}
		return nil
	})
}

// WithResume replays a journal without calling the host, and then goes on from its end. The script, and what
// it uses of its libraries and inputs, must be the same. The output and the result are those of the whole run.
func WithResume(journal []byte) Option { return following(journal, false) }

// WithReplay is [WithResume] for a test. It never calls the host, so a journal that ends early is an error.
func WithReplay(journal []byte) Option { return following(journal, true) }

func following(journal []byte, offline bool) Option {
	return withWaits(func(w *waits) error {
		w.earlier, w.resumes, w.offline = journal, true, offline
		return nil
	})
}

// WithDeferredCalls makes the run call nothing itself. It stops with a [*PendingError] whose calls
// are [Deferred], for [Program.Perform] to make anywhere.
func WithDeferredCalls() Option {
	return withWaits(func(w *waits) error {
		w.Defer = true
		return nil
	})
}

// WithDeferredWaits is [WithDeferredCalls] for a host that also keeps the time. A delay stops the run as [Delayed], and is
// listed until its strand goes on. Time it from when its key is first listed, and once it is over give that key among ended
// for as long as it is listed. Such a host can also give up on a [Deferred] call whose answer was lost, by [WithRetry] with false.
func WithDeferredWaits(ended ...string) Option {
	ended = slices.Clone(ended)
	return withWaits(func(w *waits) error {
		w.Defer, w.defersWaits, w.endedWaits = true, true, ended
		return nil
	})
}

// Perform makes the one [Deferred] call that has the given key, and returns its answer as an entry.
// Append the entries of a run's pending calls to its journal, in any order, and resume it.
// An error of the host's function is an answer too. The options must give the run's inputs.
// The policy of this run must allow the call too, or the error is [ErrDenied].
func (p *Program) Perform(ctx context.Context, journal []byte, key string, opts ...Option) (entry []byte, err error) {
	var answer bytes.Buffer
	perform := withWaits(func(w *waits) error {
		*w = waits{Journaling: hostcall.Journaling{Defer: true, Perform: key, Store: &answer}, earlier: journal, resumes: true}
		return nil
	})
	if key == "" {
		return nil, errors.New("autolang: Perform was given no key")
	}
	_, err = p.Run(ctx, append(slices.Clip(opts), WithOutput(io.Discard), perform)...)
	switch {
	case err != nil && !errors.As(err, new(*PendingError)):
		return nil, err
	case answer.Len() == 0:
		return nil, fmt.Errorf("%w: the run does not get to call %s", ErrJournal, key)
	}
	return answer.Bytes(), nil
}

// IdempotencyKey returns, given the context that a native receives, a key that is the same on each
// attempt at that call and differs for every other. It is empty if the run has no journal.
func IdempotencyKey(ctx context.Context) string { return hostcall.IdempotencyKey(ctx) }

// callsConfig returns what one run asks of its calls. It has a journal if it was told to, or may have to stop for approval.
func (p *Program) callsConfig(ctx context.Context, s *settings, rules *runner.Rules) (config hostcall.Config, err error) {
	config = hostcall.Config{MaxCalls: s.limits.Calls, Audits: s.audits, Script: p.code.Source.Text}
	if rules != nil {
		config.Rules = &rules.Rules
	}
	w, asks := cmp.Or(s.waits, &noWaits), rules != nil && rules.Asks
	if len(w.Approvals)+len(w.Retries) > 0 && !w.resumes {
		return config, errors.New("autolang: WithApproval and WithRetry need WithResume")
	}
	// A session's script can also reach a function through what an earlier one left in a variable.
	if w.approver != nil && (asks || rules != nil && p.session != nil && rules.AsksAboutAny(p.code.Libraries)) {
		config.Approver = w.approver
	}
	wantsJournal := w.Store != nil || w.resumes || w.Defer
	if !wantsJournal && (!asks || config.Approver != nil) {
		return config, nil
	}
	deadline := s.startDeadline(ctx)
	config.Journal, err = p.startJournal(ctx, *w, s, deadline.hasPassed)
	switch {
	case err != nil && deadline.hasPassed():
		return config, deadline.err()
	case err == nil, errors.As(err, new(*RuntimeError)):
		return config, err
	case wantsJournal:
		return config, fmt.Errorf("autolang: %w", err)
	}
	return config, fmt.Errorf("autolang: %w; so a call that needs approval needs WithApprover", err)
}

// forJournal returns the program that a run's journal was recorded with. That is p, unless the first release wrote
// the journal, and had one of the libraries otherwise.
func (p *Program) forJournal(ctx context.Context, s *settings) *Program {
	if s.waits == nil || !s.waits.resumes || p.session != nil || !journal.HasFirstFormat(s.waits.earlier) {
		return p
	}
	libraries := p.code.ReleasedLibraries()
	if libraries == nil {
		return p
	}
	deadline := s.startDeadline(ctx)
	code, mistakes, err := s.compiler(ctx)(build.Script{
		Source: p.code.Source, Libraries: libraries, Plain: s.plain, Context: ctx, Stopped: deadline.hasPassed, KeepUses: true,
	})
	if err != nil || len(mistakes) > 0 {
		return p // loading the journal will say what does not fit
	}
	return &Program{code: code, defaults: p.defaults, inputs: p.inputs}
}

// noWaits is the options of a run that was given none about approval and journals.
var noWaits waits

func (p *Program) startJournal(ctx context.Context, w waits, s *settings, stopped func() bool) (*hostcall.Journaling, error) {
	if p.session != nil && p.session.saving == nil {
		return nil, journal.Errorf("this run cannot have one, as its session is not from OpenSession")
	}
	if why := runner.WhyNoJournal(p.code); why != "" {
		return nil, journal.Errorf("this run cannot have one, as %s", why)
	}
	uses, err := p.code.Uses(s.compiler(ctx))
	if err != nil {
		return nil, err
	}
	j := &w.Journaling
	program := journal.Program{Script: p.code.Source.Text, Facts: uses.Facts, Declarations: p.code.Declarations}
	program.HasFormer = func(library string, matches func(text string) bool) bool {
		ctx, cancel := context.WithTimeout(ctx, s.limits.Timeout) // a server may be asked
		defer cancel()
		return p.code.HasFormerDeclaration(ctx, library, matches)
	}
	if !w.resumes {
		j.Journal = journal.New(program)
	} else if j.Journal, err = journal.Load(w.earlier, program, stopped); err != nil {
		return nil, err
	}
	j.Offline, j.MaxSize = w.offline, s.limits.Memory
	if w.defersWaits {
		j.Delays = &journal.Delays{Ended: w.endedWaits}
	}
	if j.Perform != "" && !j.IsUnanswered(j.Perform) {
		return nil, journal.Errorf("no call with the key %q is waiting to be made", j.Perform)
	}
	return j, nil
}
