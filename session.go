package autolang

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/message"
	"github.com/autolang/autolang/internal/run"
)

// Session runs scripts one after another, each of which sees the variables, functions, classes and
// imports of those before it. A name may be declared anew; functions declared earlier keep the old one.
//
// The memory limit covers all that the session holds. The other limits are for each script.
// A session is safe for concurrent use: scripts take turns.
type Session struct {
	libs     []*bindings.Library
	defaults settings
	turn     chan struct{} // holds a token while a script has the session

	scripts int
	latest  *build.Program
	state   run.State
	// running is closed when the goroutine of the latest script has ended, which can be after its Run returned.
	running <-chan struct{}
}

// NewSession returns an empty session. The options are the defaults of its scripts.
func NewSession(libs []*bindings.Library, opts ...Option) *Session {
	s := &Session{libs: slices.Clone(libs), defaults: defaultSettings(), turn: make(chan struct{}, 1)}
	_ = s.defaults.apply(opts) // the settings keep an error, and each Run reports it
	return s
}

// Run compiles and runs the next script. One that does not compile changes nothing. One that fails as
// it runs keeps what it did, and the variables that it got as far as setting. The result is never nil.
func (s *Session) Run(ctx context.Context, script string, opts ...Option) (*Result, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return &Result{}, fmt.Errorf("autolang: waiting for the session: %w", ctx.Err())
	}
	p := &Program{defaults: s.defaults, session: s}
	p.defaults.name = fmt.Sprint(s.defaults.name, s.scripts+1)
	if err := p.defaults.apply(opts); err != nil {
		return &Result{}, err
	}
	if err := s.settle(ctx, p.defaults.limits); err != nil {
		return &Result{}, err
	}
	if err := p.compile(ctx, script, s.libs); err != nil {
		return &Result{}, err
	}
	// A script's tree and types stay for later ones. This is about what they take.
	overhead := int64(16<<10 + 128*len(script))
	if limit := p.defaults.limits.Memory; s.state.Overhead+overhead > limit {
		return &Result{}, &RuntimeError{Message: "the session's scripts passed its limit of " + message.ByteCount(limit) + " of memory", cause: ErrMemoryLimit}
	}
	s.state.Overhead, s.state.Held = s.state.Overhead+overhead, s.state.Held+overhead
	s.scripts, s.latest, s.defaults.inputs = s.scripts+1, p.code, nil
	return p.Run(ctx)
}

// settle waits until the latest script has let go of the state, then tidies up after it.
func (s *Session) settle(ctx context.Context, limits Limits) error {
	if s.running != nil {
		ctx, cancel := context.WithTimeout(ctx, limits.Timeout)
		defer cancel()
		select {
		case <-s.running:
			s.running = nil
		case <-ctx.Done():
			return &RuntimeError{Message: "a host call of the session's previous script has still not returned", cause: errors.Join(ErrTimeout, ctx.Err())}
		}
	}
	if s.latest != nil {
		s.latest = s.latest.AfterRun(s.state.Slots)
	}
	return nil
}
