// Package autolang runs a script that a model wrote, against the Go functions that you grant it.
//
// A script is everyday Kotlin. It is checked before it runs, it can reach nothing but its
// libraries, and it runs under limits on operations, memory, depth, host calls and time.
// [Run] compiles and runs a script once; [Compile] returns a [Program] that can be run again.
package autolang

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hostcall"
	"github.com/autolang/autolang/internal/runner"
	"github.com/autolang/autolang/internal/saved"
	"github.com/autolang/autolang/internal/wire"
	"github.com/autolang/autolang/policy"
)

// Run compiles a script and runs it once. The result is never nil.
func Run(script string, libs []*bindings.Library, opts ...Option) (*Result, error) {
	return RunContext(context.Background(), script, libs, opts...)
}

// RunContext is [Run] with a context, which each native receives and whose end stops the run.
func RunContext(ctx context.Context, script string, libs []*bindings.Library, opts ...Option) (*Result, error) {
	p := &Program{defaults: defaultSettings()}
	defer p.defaults.closeGuest()
	if err := p.compileWith(ctx, script, libs, opts); err != nil {
		return &Result{}, err
	}
	return p.Run(ctx)
}

// Program is a compiled script. It is immutable, and any number of goroutines may run it at once.
type Program struct {
	code     *build.Program
	defaults settings
	inputs   *inputTypes
	session  *Session // that it is a script of, if any

	// Under the default policy:
	rules *runner.Rules
	flows *runner.Flows // nil if it has no labels

	labels saved.Labels // of a session's script
	learnt saved.Learnt // from its run
	shed   []string     // the variables that its run let go of
}

// Compile checks and compiles a script. If the script is wrong, the error is a [*CompileError].
// The options become the defaults of the program's runs. A check that passes their time limit ends with a [*RuntimeError].
func Compile(script string, libs []*bindings.Library, opts ...Option) (*Program, error) {
	p := &Program{defaults: defaultSettings()}
	defer p.defaults.closeGuest()
	if err := p.compileWith(context.Background(), script, libs, opts); err != nil {
		return nil, err
	}
	return p, nil
}

// compileWith may leave a guest in the program's defaults, which the caller closes.
func (p *Program) compileWith(ctx context.Context, script string, libs []*bindings.Library, opts []Option) error {
	if err := p.defaults.apply(opts); err != nil {
		return err
	}
	p.defaults.openGuest(false)
	return p.compile(ctx, script, libs)
}

func (p *Program) compile(ctx context.Context, script string, libs []*bindings.Library) error {
	return p.observedCompile(ctx, script, p.defaults.observers, func() error { return p.build(ctx, script, libs) })
}

func (p *Program) build(ctx context.Context, script string, libs []*bindings.Library) error {
	source := &diag.Source{Name: p.defaults.name, Text: script}
	if limit := p.defaults.limits.Source; len(script) > limit {
		return tooLong(source, limit)
	}
	libraries := make([]*build.Library, len(libs), len(libs)+1)
	for i, lib := range libs {
		libraries[i] = (*build.Library)(lib)
	}
	var err error
	if p.defaults.savedInputs != "" {
		p.inputs = savedInputTypes(p.defaults.savedInputs, p.defaults.inputs)
	} else if p.inputs, err = typesOfInputs(p.defaults.inputs, p.session != nil); err != nil {
		return err
	}
	if p.inputs.library != nil {
		libraries = append(libraries, p.inputs.library)
	}
	job := build.Script{Source: source, Libraries: libraries, Plain: p.defaults.plain, Context: ctx, LibraryWait: p.defaults.limits.Timeout}
	if p.session != nil {
		job.Session, job.Earlier, job.KeepUses = true, p.session.latest, p.session.saving != nil
	}
	deadline := p.defaults.startDeadline(ctx)
	job.Stopped = deadline.hasPassed
	if p.session == nil && p.defaults.policy != nil {
		job.Inspect = p.defaults.tracing(ctx, job.Stopped, &p.flows)
	}
	code, mistakes, err := p.defaults.compiler(ctx)(job)
	if deadline.failure != nil {
		return deadline.err()
	}
	if err != nil && errors.As(err, new(*RuntimeError)) {
		return err
	}
	if err != nil {
		return fmt.Errorf("autolang: %w", err)
	}
	if len(mistakes) > 0 {
		return newCompileError(source, mistakes)
	}
	p.code = code
	if p.rules, err = p.preflight(p.defaults.policy); err != nil {
		return err
	}
	p.inputs.plan(code)
	if p.session != nil {
		if err := p.session.admit(ctx, p); err != nil {
			return err
		}
	}
	_, err = p.labelsAtStart(&p.defaults, p.rules, p.flows)
	return err
}

// Run runs the program. The result is never nil; after a failure it holds what was printed and
// which host calls were made, and the error is a [*RuntimeError]. A policy that is given here
// may refuse the script before it starts, with a [*CompileError]. A run that must wait ends with a [*PendingError].
func (p *Program) Run(ctx context.Context, opts ...Option) (*Result, error) {
	s, err := p.defaults.with(opts)
	if err != nil {
		return &Result{}, err
	}
	if s.isolation != nil && s.guest == nil {
		if p.code.Summary == nil {
			return &Result{}, errCompiledHere
		}
		own := *s
		s = &own
		s.openGuest(false)
		defer s.closeGuest()
	}
	return p.forJournal(ctx, s).observedRun(ctx, s, s.observers)
}

// run keeps little in its frame, as Go shrinks the stack of a waiting goroutine only if a quarter of it is in use.
func (p *Program) run(ctx context.Context, s *settings) (*Result, error) {
	var config runner.Config
	flows, err := p.configure(ctx, s, &config)
	if err != nil {
		return &Result{}, err
	}
	return p.conclude(runner.Run(ctx, p.code, &config), s, flows, config.Start)
}

// configure fills in config for one run. It returns what the run's policy knows of the script's labels, or nil.
func (p *Program) configure(ctx context.Context, s *settings, config *runner.Config) (*runner.Flows, error) {
	give, err := p.inputs.giver(s.inputs)
	if err != nil {
		return nil, err
	}
	rules, err := p.preflight(s.policy)
	if err != nil {
		return nil, err
	}
	flows, err := p.flowsFor(ctx, s)
	if err != nil {
		return nil, err
	}
	labels, err := p.labelsAtStart(s, rules, flows)
	if err != nil {
		return nil, err
	}
	*config = s.config()
	config.GiveInputs = give
	if config.Calls, err = p.callsConfig(ctx, s, rules); err != nil {
		return nil, err
	}
	config.Calls.Hooks, config.Calls.MaxHookArgs = s.hooks, s.limits.Memory
	if config.Calls.Labels = labels; labels != nil {
		flows.LabelFiles(labels.OfScript)
	}
	if p.session != nil {
		config.State, config.Sheds = &p.session.state, p.session.saving == nil
	}
	return flows, nil
}

// conclude turns the outcome of a run into its result and error, and tells the session what it needs of that.
func (p *Program) conclude(outcome *runner.Outcome, s *settings, flows *runner.Flows, start time.Time) (*Result, error) {
	result := newResult(outcome, time.Since(start))
	result.Labels = shownBy(outcome, flows)
	if p.session != nil {
		p.session.running, p.learnt = outcome.Running, saved.Learnt{Shown: wire.Union(result.Labels, s.labels), Received: outcome.Received}
		p.shed = outcome.Shed
	}
	if outcome.Journal != nil {
		return result, newPendingError(outcome)
	}
	if outcome.Failure != nil {
		return result, newRuntimeError(outcome.Failure, result, p.code.Source)
	}
	return result, nil
}

// Natives lists the host functions that the program can reach, as "library/function", in order.
func (p *Program) Natives() []string {
	var names []string
	for _, function := range p.Functions() {
		names = append(names, function.Name)
	}
	return names
}

// Functions is [Program.Natives] as a policy knows them, for [policy.Policy.Guard].
func (p *Program) Functions() []policy.Function {
	var functions []policy.Function
	for _, native := range p.code.Natives() {
		if native.Function.Role != wire.ReadsStream {
			functions = append(functions, hostcall.Describe(native.Function))
		}
	}
	return slices.CompactFunc(functions, func(a, b policy.Function) bool { return a.Name == b.Name })
}

// Disassemble lists the program's bytecode. The listing is for people, and may change in any release.
func (p *Program) Disassemble() string {
	if p.code.Summary != nil {
		return p.listingFromGuest()
	}
	return bytecode.Disassemble(p.code.Funcs)
}
