package e2e_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/policy"
)

func TestANilPointerIsAnErrorWhereverTheHostReturnsOne(t *testing.T) {
	var broken *os.PathError
	fine := host("()", func() {})
	for name, run := range map[string]func() (*autolang.Result, error){
		"a native": func() (*autolang.Result, error) {
			return autolang.Run("act()", host("()", func() error { return broken }))
		},
		"a native that needs reflection": func() (*autolang.Result, error) {
			return autolang.Run("listOf(1).parallelMap { act() }", host("(): List<Int>", func() ([]int, error) { return nil, broken }), autolang.WithJournal(io.Discard))
		},
		"a native past the listed calls": func() (*autolang.Result, error) {
			native := func(n int) error {
				if n < 1500 {
					return nil
				}
				return broken
			}
			return autolang.Run("repeat(2000) { act(it) }", host("(n: Int)", native), autolang.WithLimits(autolang.Limits{Calls: autolang.Unlimited}))
		},
		"the output": func() (*autolang.Result, error) {
			return autolang.Run("println(1)", nil, autolang.WithOutput(writerFunc(func([]byte) (int, error) { return 0, broken })))
		},
		"the journal": func() (*autolang.Result, error) {
			return autolang.Run("act()", fine, autolang.WithJournal(writerFunc(func([]byte) (int, error) { return 0, broken })))
		},
		"the audit": func() (*autolang.Result, error) {
			return autolang.Run("act()", fine, autolang.WithAudit(policy.Audit{Write: func(context.Context, policy.Record) error { return broken }}))
		},
		"the approver": func() (*autolang.Result, error) {
			return autolang.Run("act()", fine, underRules(t, policy.Rule{Ask: "**"}),
				autolang.WithApprover(func(context.Context, autolang.PendingCall) (bool, error) { return false, broken }))
		},
	} {
		_, err := run()
		assert.ErrorContains(t, err, "nil *fs.PathError", name)
		assert.NotErrorIs(t, err, os.ErrNotExist, name)
	}
}

const mayHaveTakenEffect = "may or may not have taken effect"

func TestACallThatTheEndOfTheRunCutsShortIsUnknown(t *testing.T) {
	for _, script := range []string{"act()", "runCatching { act() }; act()", "listOf(1).parallelMap { act() }"} {
		for _, byTimeout := range []bool{false, true} {
			ctx, cancel := context.WithCancel(t.Context())
			honours := func(ctx context.Context) error {
				if !byTimeout {
					cancel()
				}
				<-ctx.Done()
				return fmt.Errorf("post: %w", ctx.Err())
			}
			var outcomes []policy.Outcome
			var journal []byte
			result, err := autolang.RunContext(ctx, script, host("()", honours), autolang.WithAudit(outcomesInto(&outcomes)),
				autolang.WithJournal(writerFunc(func(p []byte) (int, error) { journal = append(journal, p...); return len(p), nil })),
				autolang.WithLimits(autolang.Limits{Timeout: 200 * time.Millisecond}))
			cancel()
			require.ErrorContains(t, err, mayHaveTakenEffect, script)
			assert.NotContains(t, err.Error(), "failed", script)
			require.Len(t, result.Calls, 1, script)
			assert.Equal(t, []policy.Outcome{policy.Started, policy.Unknown}, outcomes, script)

			_, err = autolang.Run(script, host("()", honours), autolang.WithResume(journal))
			assert.Equal(t, autolang.InDoubt, pendingOf(t, err).Calls[0].Need, script)
		}
	}
}

func TestNothingIsWrittenAfterARunHasReturned(t *testing.T) {
	for _, script := range []string{"act(); act()", "listOf(1, 2).parallelMap { act() }"} {
		ctx, cancel := context.WithCancel(t.Context())
		release := make(chan struct{})
		var writes atomic.Int32
		var outcomes []policy.Outcome // the race detector watches this
		audit := policy.Audit{Write: func(_ context.Context, r policy.Record) error {
			writes.Add(1)
			outcomes = append(outcomes, r.Outcome)
			return nil
		}}
		result, err := autolang.RunContext(ctx, script, host("()", func() { cancel(); <-release }), autolang.WithAudit(audit),
			autolang.WithJournal(writerFunc(func(p []byte) (int, error) { writes.Add(1); return len(p), nil })))
		require.ErrorContains(t, err, mayHaveTakenEffect)
		unknown := slices.DeleteFunc(slices.Clone(outcomes), func(o policy.Outcome) bool { return o != policy.Unknown })
		assert.Len(t, unknown, len(result.Calls), script)

		before := writes.Load()
		close(release)
		assert.Never(t, func() bool { return writes.Load() > before }, 30*time.Millisecond, 5*time.Millisecond, script)
	}
}
