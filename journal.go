package autolang

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/autolang/autolang/internal/door"
)

// ErrJournal says that a run cannot have a journal, or that its journal is damaged, could not be
// stored, or does not fit the script, its libraries or its inputs.
var ErrJournal = door.ErrJournal

// waits is the options about approval and journals.
type waits struct {
	door.Waits
	store            io.Writer
	earlier          []byte
	resumes, offline bool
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
// A resumed run writes only what it adds, so w should append.
func WithJournal(w io.Writer) Option {
	return withWaits(func(ws *waits) error {
		if ws.store = w; w == nil {
			return errors.New("autolang: WithJournal was given nil")
		}
		return nil
	})
}

// WithResume replays a journal without calling the host, and then goes on from its end. The script, the
// declarations and the inputs must be the same. The output and the result are those of the whole run.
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

// Perform makes the one [Deferred] call that has the given key, and returns its answer as an entry.
// Append the entries of a run's pending calls to its journal, in any order, and resume it.
// An error of the host's function is an answer too. The options must give the run's inputs.
func (p *Program) Perform(ctx context.Context, journal []byte, key string, opts ...Option) (entry []byte, err error) {
	var answer bytes.Buffer
	perform := withWaits(func(w *waits) error {
		*w = waits{Waits: door.Waits{Defer: true, Perform: key}, store: &answer, earlier: journal, resumes: true}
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
		// A native that gives up because the run's time did leaves no answer.
		return nil, fmt.Errorf("%w during call %s, which may or may not have taken effect", cmp.Or(ctx.Err(), ErrTimeout), key)
	}
	return answer.Bytes(), nil
}

// IdempotencyKey returns, given the context that a native receives, a key that is the same on each
// attempt at that call and differs for every other. It is empty if the run has no journal.
func IdempotencyKey(ctx context.Context) string { return door.IdempotencyKey(ctx) }

// waitsOf returns what one run needs. It has a journal if it was told to, or may have to stop for approval.
func (p *Program) waitsOf(given *waits, rules *door.Rules) (*door.Waits, error) {
	var w waits
	if given != nil {
		w = *given
	}
	if len(w.Approvals)+len(w.Retries) > 0 && !w.resumes {
		return nil, errors.New("autolang: WithApproval and WithRetry need WithResume")
	}
	wantsJournal := w.store != nil || w.resumes || w.Defer
	if !wantsJournal {
		if rules == nil || !rules.Asks {
			return nil, nil
		}
		if w.Approver != nil {
			return &w.Waits, nil
		}
	}
	if err := p.startJournal(&w); err != nil {
		if !wantsJournal {
			err = fmt.Errorf("%w; so a call that needs approval needs WithApprover", err)
		}
		return nil, fmt.Errorf("autolang: %w", err)
	}
	return &w.Waits, nil
}

func (p *Program) startJournal(w *waits) error {
	if p.session != nil {
		return fmt.Errorf("%w: this run cannot have one, as it is in a session", ErrJournal)
	}
	if err := door.CanJournal(p.code); err != nil {
		return err
	}
	w.Journal = door.NewJournal(p.code.Source.Text, p.code.Declarations(p.libraries))
	if w.Journal.Store, w.Journal.Offline = w.store, w.offline; !w.resumes {
		return nil
	}
	if err := w.Journal.Load(w.earlier); err != nil {
		return err
	}
	if w.Perform != "" && !w.Journal.IsUnanswered(w.Perform) {
		return fmt.Errorf("%w: no call with the key %q is waiting to be made", ErrJournal, w.Perform)
	}
	return nil
}
