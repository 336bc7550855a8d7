package autolang

import (
	"context"
	"slices"
	"sync"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/runner"
	"github.com/autolang/autolang/internal/saved"
	"github.com/autolang/autolang/internal/wire"
)

// sessionLabels is what a session knows of the labels of its data.
type sessionLabels struct {
	// scripts is those whose variables the session has. They are analysed only once a policy with labels needs that.
	scripts []pastScript
	// tracer has had the first traced of them, under labelling. One more means that it has had a script which was refused.
	tracer    *runner.Tracer
	traced    int
	labelling string

	mu              sync.Mutex
	shown, received []string
}

type pastScript struct {
	code   *build.Program
	labels saved.Labels
	failed bool
}

// Labels returns those of the data that the session's results have shown, or that [WithLabels] has given to one of its
// scripts. Every later script has them, as its writer may have seen that data.
func (s *Session) Labels() []string {
	shown, _ := s.labels.known()
	return slices.Clone(shown)
}

func (l *sessionLabels) known() (shown, received []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.shown, l.received
}

func (l *sessionLabels) add(learnt saved.Learnt) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shown = wire.Union(l.shown, learnt.Shown)
	l.received = wire.Union(wire.Union(l.received, learnt.Received), learnt.Shown)
}

// trace analyses the next script, if its policy has labels, and notes on it what a later analysis must know.
func (l *sessionLabels) trace(ctx context.Context, p *Program) (err error) {
	s := &p.defaults
	p.labels.Given, p.labels.Inputs = s.labels, s.inputLabels
	if s.policy.Labels() == nil {
		return nil
	}
	deadline, labelling := s.startDeadline(ctx), runner.Labelling(s.policy)
	if l.tracer == nil || l.labelling != labelling || l.traced > len(l.scripts) {
		l.tracer, l.traced, l.labelling = runner.NewTracer(s.policy), 0, labelling
	}
	l.tracer.SetPolicy(s.policy)
	l.tracer.InGuest = s.analyser(ctx)
	defer func() {
		l.tracer.InGuest = nil // it must not keep ctx
		l.traced = len(l.scripts) + 1
	}()
	defer build.RecoverAsBug(&err)
	for _, past := range l.scripts[l.traced:] {
		flows := l.tracer.Add(past.code, past.labels.Inputs, past.labels.Files, deadline.hasPassed)
		switch {
		case flows.Err != nil:
			return flows.Err
		case deadline.failure != nil, past.labels.Labelling == labelling: // what it really received and showed is known
		case past.failed:
			l.add(saved.Learnt{Shown: flows.MayReceive()})
		default:
			l.add(saved.Learnt{Shown: flows.Shown(), Received: flows.MayReceive()})
		}
	}
	p.flows = l.tracer.Add(p.code, s.inputLabels, nil, deadline.hasPassed)
	if deadline.failure != nil {
		return deadline.err()
	}
	if p.flows.Err != nil {
		return p.flows.Err
	}
	p.labels.Labelling, p.labels.Files, p.labels.MayReceive = labelling, p.flows.FileLabels(), p.flows.MayReceive()
	return nil
}

// begin adds a script that is about to run.
func (l *sessionLabels) begin(p *Program) {
	if p.flows == nil && l.traced > len(l.scripts) {
		l.tracer, l.traced = nil, 0
	}
	l.scripts = append(l.scripts, pastScript{code: p.code, labels: p.labels})
}

// forgetScripts is for when the session's variables are made afresh. What it has shown and received stands.
func (l *sessionLabels) forgetScripts() { l.scripts, l.tracer, l.traced = nil, nil, 0 }
