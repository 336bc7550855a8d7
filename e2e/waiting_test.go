package e2e_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

func TestADelayWaitsAndCostsNoMoreForBeingLong(t *testing.T) {
	short, err := autolang.Run("delay(1)", nil)
	require.NoError(t, err)
	long, err := autolang.Run("delay(40)", nil)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, long.Usage.Duration, 40*time.Millisecond)
	assert.Equal(t, short.Usage.Ops, long.Usage.Ops)
}

func TestADelayEndsWithTheRun(t *testing.T) {
	for _, script := range []string{"delay(Long.MAX_VALUE)", "runCatching { Thread.sleep(3_600_000) }", "listOf(1, 2).parallelMap { delay(it.hours) }"} {
		_, err := autolang.Run(script, nil, autolang.WithLimits(autolang.Limits{Timeout: 20 * time.Millisecond}))
		assert.ErrorIs(t, err, autolang.ErrTimeout, script)

		ctx, cancel := context.WithCancel(t.Context())
		_, err = autolang.RunContext(ctx, "act(); "+script, host("()", func() { time.AfterFunc(time.Millisecond, cancel) }))
		assert.ErrorIs(t, err, context.Canceled, script)
	}
}

func TestOtherStrandsRunDuringADelay(t *testing.T) {
	result, err := new(till).run(`listOf(60, 0, 30).parallelMap { ms ->
		if (ms == 0) repeat(2) { println(pay(it)) } else { delay(ms); println(ms) }
	}
	runCatching { listOf(1, 2).parallelMap { if (it == 1) delay(1.hours) else { price(1); error("no") } } }.isFailure`)
	require.NoError(t, err)
	assert.Equal(t, "paid 0\npaid 1\n30\n60\n", result.Output)
	assert.Equal(t, true, result.Value, "a failure ends the wait of the others")
}

func TestAReplayDoesNotWait(t *testing.T) {
	const script = "repeat(2) { price(it); delay(150) }; listOf(1, 2).parallelMap { delay(150) }; 7"
	journal := recordOnTill(t, script)
	for _, follow := range []autolang.Option{autolang.WithReplay(journal), autolang.WithResume(journal)} {
		result, err := new(till).run(script, follow, autolang.WithLimits(autolang.Limits{Timeout: 400 * time.Millisecond}))
		require.NoError(t, err, "the waits add up to more than the timeout")
		assert.EqualValues(t, 7, result.Value)
	}
}

type throttled struct{}

func (throttled) Error() string   { return "slow down" }
func (throttled) StatusCode() int { return 503 }

func TestAHostErrorGivesItsStatusToTheScriptAndTheJournal(t *testing.T) {
	const script = `class Own : HostException("own") { val status = "mine" }
		println(Own().status)
		try { act() } catch (e: HostException) { println("${e.message} ${e.status} ${e.retryAfter?.inWholeMilliseconds}") }`
	for want, failure := range map[string]error{
		"EOF 429 1500":            bindings.WithStatus(io.EOF, 429, 1500*time.Millisecond),
		"get: slow down 503 null": fmt.Errorf("get: %w", throttled{}),
		"EOF null null":           io.EOF,
	} {
		var journal bytes.Buffer
		libs := host("()", func() error { return failure })
		for _, option := range []func() autolang.Option{
			func() autolang.Option { return nil },
			func() autolang.Option { return autolang.WithJournal(&journal) },
			func() autolang.Option { return autolang.WithReplay(journal.Bytes()) },
		} {
			result, err := autolang.Run(script, libs, option())
			require.NoError(t, err)
			assert.Equal(t, "mine\n"+want+"\n", result.Output)
		}
	}
}

func TestANativeCanSayThatItsOutcomeIsUnknown(t *testing.T) {
	libs := host("()", func() error { return errors.Join(io.ErrUnexpectedEOF, bindings.ErrUnknownOutcome) })
	var journal bytes.Buffer
	var outcomes []policy.Outcome
	live, err := autolang.Run("act()", libs, autolang.WithAudit(outcomesInto(&outcomes)), autolang.WithJournal(&journal))
	assert.Equal(t, "HostException", failureOf(t, err).Exception)
	assert.NotContains(t, err.Error(), "which failed")
	assert.Equal(t, []policy.Outcome{policy.Started, policy.Unknown}, outcomes)
	assert.True(t, live.Calls[0].Unknown)

	replayed, _ := autolang.Run("act()", libs, autolang.WithReplay(journal.Bytes()))
	assert.Equal(t, live.Calls, replayed.Calls)
}
