package autolang

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/hostcall"
	"github.com/autolang/autolang/internal/runner"
	"github.com/autolang/autolang/internal/wire"
)

// WithLabels says that whoever wrote the script had seen data with these labels of the policy.
// Then every argument may come from such data, and each rule that is after it holds.
func WithLabels(labels ...string) Option {
	labels = wire.Union(nil, labels)
	return func(s *settings) { s.labels = wire.Union(s.labels, labels) }
}

// WithInputLabels gives labels of the policy to the input that has the given name.
func WithInputLabels(name string, labels ...string) Option {
	labels = wire.Union(nil, labels)
	return func(s *settings) {
		with := map[string][]string{name: wire.Union(s.inputLabels[name], labels)}
		for other, its := range s.inputLabels { // the defaults of a program are shared by its runs
			with[other] = wire.Union(with[other], its)
		}
		s.inputLabels = with
	}
}

// Flow says that data with a label can reach an argument of a host call.
type Flow struct {
	// Function is "library/function", and Argument is a parameter, or a path that a rule names.
	Function string `json:"function"`
	Argument string `json:"argument"`
	Label    string `json:"label"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	// Way is how it gets there from its source, for a person, a line at a time.
	Way []string `json:"way"`
}

// Flows lists them for the policy that was given to [Compile].
func (p *Program) Flows() (flows []Flow) {
	if p.flows == nil {
		return nil
	}
	for _, f := range p.flows.List() {
		flows = append(flows, Flow{f.Function, f.Argument, f.Label, f.Source.Name, f.Source.Line(f.At), f.Way})
	}
	return flows
}

// checkLabels says what is wrong with the labels that the options give.
func (s *settings) checkLabels() error {
	if s.labels == nil && s.inputLabels == nil {
		return nil
	}
	declared := hostcall.LabelNames(s.policy)
	for _, label := range s.givenLabels() {
		if !slices.Contains(declared, label) {
			return fmt.Errorf("autolang: the label %q is not among those of the run's policy, which are %q", label, declared)
		}
	}
	for name := range s.inputLabels {
		if !slices.ContainsFunc(s.inputs, func(in input) bool { return in.name == name }) {
			return errors.New("autolang: WithInputLabels names " + name + ", which is not given as an input")
		}
	}
	return nil
}

// givenLabels returns those of the script and of its inputs.
func (s *settings) givenLabels() []string {
	given := s.labels
	for _, labels := range s.inputLabels {
		given = wire.Union(given, labels)
	}
	return given
}

// tracing returns what has a compile analyse its script under the labels of the policy, or nil if that has none.
func (s *settings) tracing(ctx context.Context, stopped func() bool, into **runner.Flows) func(*build.Program) {
	if s.policy.Labels() == nil {
		return nil
	}
	return func(code *build.Program) {
		tracer := runner.NewTracer(s.policy)
		defer tracer.Release()
		tracer.InGuest = s.analyser(ctx)
		*into = tracer.Add(code, s.inputLabels, nil, stopped)
	}
}

// flowsFor returns the analysis that a run needs, or nil if its policy has no labels.
func (p *Program) flowsFor(ctx context.Context, s *settings) (flows *runner.Flows, err error) {
	if s.policy.Labels() == nil {
		return nil, nil
	}
	if p.session != nil || p.flows != nil && s.policy == p.defaults.policy && maps.EqualFunc(s.inputLabels, p.flows.Inputs, slices.Equal) && p.flows.IsCurrent() {
		return p.flows, nil
	}
	deadline := s.startDeadline(ctx)
	_, err = p.code.Again(s.compiler(ctx), build.Script{Inspect: s.tracing(ctx, deadline.hasPassed, &flows)})
	if deadline.failure != nil {
		return nil, deadline.err()
	}
	return flows, err
}

// labelsAtStart returns what a run knows before its first call, or refuses a script with a call that its labels can never allow.
func (p *Program) labelsAtStart(s *settings, rules *runner.Rules, flows *runner.Flows) (*hostcall.Labels, error) {
	if err := s.checkLabels(); err != nil || flows == nil {
		return nil, err
	}
	if flows.Err != nil {
		return nil, flows.Err
	}
	start := &hostcall.Labels{OfScript: s.labels, Received: s.givenLabels(), At: flows.At}
	if p.session != nil {
		shown, received := p.session.labels.known()
		start.OfScript, start.Received = wire.Union(start.OfScript, shown), wire.Union(start.Received, received)
	}
	if refusals := flows.Refusals(rules, *start); len(refusals) > 0 {
		return nil, newCompileError(p.code.Source, refusals.Sorted())
	}
	return start, nil
}

// shownBy returns the labels that can be learnt from how a run has ended. An error lists the calls made, so it can show any.
func shownBy(outcome *runner.Outcome, flows *runner.Flows) []string {
	if flows == nil || outcome.Failure != nil {
		return outcome.Received
	}
	return slices.DeleteFunc(flows.Shown(), func(label string) bool { return !slices.Contains(outcome.Received, label) })
}
