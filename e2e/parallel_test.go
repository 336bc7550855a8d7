package e2e_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"

	"github.com/autolang/autolang"
)

// These tests run on synctest's clock, which also fails them if a goroutine is left behind.

// gauge counts the calls that are under way.
type gauge struct {
	mu        sync.Mutex
	now, most int
}

func (g *gauge) add(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now += n
	g.most = max(g.most, g.now)
}

func sleeper(g *gauge) []*bindings.Library {
	return []*bindings.Library{bindings.MustLibrary("slow", `
		@native("nap") fun nap(millis: Int): Int
		@native("crash") fun crash(exit: Boolean)
		object Settings { val pause = nap(5) }`, bindings.Natives{
		"nap": func(ctx context.Context, millis int) (int, error) {
			if millis < 0 {
				return 0, errors.New("too short")
			}
			g.add(1)
			defer g.add(-1)
			select {
			case <-time.After(time.Duration(millis) * time.Millisecond):
				return millis, nil
			case <-ctx.Done():
				return 0, ctx.Err()
			}
		},
		"crash": func(exit bool) {
			if exit {
				runtime.Goexit()
			}
			panic("bug")
		},
	}, bindings.AutoImport())}
}

func TestParallelMapOverlapsCallsUpToTheLimit(t *testing.T) {
	for _, c := range []struct {
		script         string
		limit, reached int
		took           time.Duration
	}{
		{`(1..64).parallelMap { nap(100) }.sum()`, 0, 8, 800 * time.Millisecond},
		{`(1..64).parallelMap { nap(100) }.sum()`, autolang.Unlimited, 64, 100 * time.Millisecond},
		{`(1..2).parallelMap { (1..32).parallelMap { nap(100) }.sum() }.sum()`, 0, 8, 800 * time.Millisecond},
		{`(1..8).parallelMap { (1..8).parallelMap { nap(100) }.sum() }.sum()`, 1, 1, 6400 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			var g gauge
			result, err := autolang.Run(c.script, sleeper(&g), autolang.WithLimits(autolang.Limits{Parallel: c.limit}))
			require.NoError(t, err)
			assert.EqualValues(t, 6400, result.Value)
			assert.Equal(t, c.reached, g.most, c.script)
			assert.Equal(t, c.took, result.Usage.Duration, c.script)
		})
	}
}

func TestWhatStrandsPrint(t *testing.T) {
	for _, c := range []struct {
		name, script, want string
		calls              int
	}{
		{"turns follow calls, not answers", `println(listOf(30, 20, 10).parallelMap { print("a$it "); nap(it); print("b$it "); nap(1) + it })`,
			"a30 a20 a10 b30 b20 b10 [31, 21, 11]\n", 6},
		{"a failure starts nothing new, and runs finally but not catch", `
			try {
				(0..99).parallelMap { if (it == 0) nap(-1) else try { nap(50); nap(1) } catch (e: Throwable) { print("caught") } finally { print(it) } }
			} catch (e: HostException) { println(e.message) }`, "1234567too short\n", 8},
		{"a failure reaches nested strands", `
			println(runCatching { listOf(-1, 9).parallelMap { n -> (1..3).parallelMap { try { nap(n) } finally { print(n) } } } }.isFailure)`, "-19-1-199true\n", 6},
		{"return leaves the function", `fun find(): Int { (1..50).parallelMap { if (nap(it) == 1) return -it }; return 0 }; println(find())`, "-1\n", 8},
		{"an object is made once", `println((1..3).parallelMap { Settings.pause })`, "[5, 5, 5]\n", 1},
		{"a lazy value is made once", `val n by lazy { nap(4) }; println((1..3).parallelMap { n })`, "[4, 4, 4]\n", 1},
		{"the items are copied first", `val xs = mutableListOf(1, 2); println(xs.parallelMap { xs.clear(); nap(it) })`, "[1, 2]\n", 2},
		{"a sequence may call the host", `println(arrayOf(1, 2).parallelMap { n -> sequence { yield(nap(n)); yield(nap(3)) }.toList() })`, "[[1, 3], [2, 3]]\n", 4},
		{"nothing to map", `println(emptySet<Int>().parallelMap(::nap))`, "[]\n", 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			var g gauge
			result, err := autolang.Run(c.script, sleeper(&g))
			require.NoError(t, err, c.name)
			assert.Equal(t, c.want, result.Output, c.name)
			assert.Len(t, result.Calls, c.calls, c.name)
			assert.Zero(t, g.now, c.name)
		})
	}
}

func TestStrandsShareTheLimits(t *testing.T) {
	for _, c := range []struct {
		script string
		limits autolang.Limits
		want   error
	}{
		{`(1..20).parallelMap { nap(1); while (true) {} }`, autolang.Limits{Ops: 100_000}, autolang.ErrOpLimit},
		{`(1..8).parallelMap { val s = "x".repeat(200_000); nap(1); s.length }`, autolang.Limits{Memory: 1 << 20}, autolang.ErrMemoryLimit},
		{`(1..8).parallelMap { val s = "x".repeat(200_000); nap(1); s.length }`, autolang.Limits{Memory: 1 << 20, Parallel: 2}, nil},
		{`(1..900).parallelMap { nap(1) }`, autolang.Limits{Memory: 1 << 20, Parallel: autolang.Unlimited}, autolang.ErrMemoryLimit},
		{`(1..20).parallelMap { nap(1) }`, autolang.Limits{Calls: 5}, autolang.ErrCallLimit},
		{`(1..20).parallelMap { (1..2).parallelMap { nap(900) } }`, autolang.Limits{Timeout: time.Second}, autolang.ErrTimeout},
		{`fun f(n: Int): Int = listOf(n).parallelMap { f(it) }[0]; f(1)`, autolang.Limits{}, autolang.ErrDepthLimit},
		{`fun f(n: Int): Int = if (n == 0) 0 else if (n % 20 == 0) listOf(n).parallelMap { f(n - 1) }[0] else f(n - 1); f(99)`, autolang.Limits{Depth: 50}, autolang.ErrDepthLimit},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := autolang.Run(c.script, sleeper(new(gauge)), autolang.WithLimits(c.limits))
			assert.ErrorIs(t, err, c.want, c.script)
		})
	}
}

func TestAStrandsFailureSaysWhereAndListsEveryCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var outcomes []policy.Outcome
		result, err := autolang.Run("fun f() =\n listOf(-1, 70).parallelMap(::nap)\nf()", sleeper(new(gauge)), autolang.WithAudit(outcomesInto(&outcomes)))
		assert.ErrorContains(t, err, "at f (script:2)")
		assert.Equal(t, []autolang.Call{
			{Library: "slow", Function: "nap", Args: "-1", Line: 2, Error: "too short"},
			{Library: "slow", Function: "nap", Args: "70", Line: 2},
		}, result.Calls)
		assert.ElementsMatch(t, []policy.Outcome{policy.Started, policy.Started, policy.Failed, policy.Succeeded}, outcomes)

		_, err = autolang.Run(`(1..3).parallelMap { nap(it); crash(false) }`, sleeper(new(gauge)))
		assert.ErrorContains(t, err, "crash panicked")
		_, err = autolang.Run(`(1..3).parallelMap { nap(it); crash(true) }`, sleeper(new(gauge)))
		assert.ErrorContains(t, err, "crash ended the goroutine that called it")
	})
}

func BenchmarkParallelMap64CallsOf100ms(b *testing.B) {
	for b.Loop() {
		_, err := autolang.Run(`(1..64).parallelMap { nap(100) }`, sleeper(new(gauge)))
		require.NoError(b, err)
	}
}
