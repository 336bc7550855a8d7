package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/bindings"

	"github.com/autolang/autolang"
)

func TestLibrariesImportOneAnother(t *testing.T) {
	library := func(name, decl string) *bindings.Library { return bindings.MustLibrary(name, decl, nil) }
	base, twin := library("base", "var count = 0\nfun next() = ++count"), library("twin", "fun next() = 0\nfun other() = 7")
	top := library("top", "@import(\"base\")\nfun twice() = next() + next()")
	all := []*bindings.Library{base, twin, top, library("a", `@import("b")`), library("b", `@import("a")`)}
	for range 2 { // a library keeps no state between runs
		result, err := autolang.Run("@import(\"top\")\n@import(\"base\")\n@import(\"twin\")\ntwice() + count + other()", all)
		require.NoError(t, err)
		assert.Equal(t, int64(12), result.Value)
	}
	for script, expected := range map[string]string{
		"@import(\"top\")\nnext()":                     `next is in the library "base", which is not imported`,
		"@import(\"base\")\n@import(\"twin\")\nnext()": `next is declared in both "base" and "twin"`,
		`@import("a")`:                                 "cycle: a -> b -> a",
	} {
		_, err := autolang.Run(script, all)
		assert.ErrorContains(t, err, expected)
	}
	_, err := autolang.Run(`@import("top")`, []*bindings.Library{top})
	assert.ErrorContains(t, err, `"top" imports "base", which is not granted`)
	_, err = autolang.Run("1", []*bindings.Library{base, base, nil})
	assert.ErrorContains(t, err, "library 3 of 3 is nil")
}

func TestNativesListsWhatARunCouldCall(t *testing.T) {
	decl := `@native("a") fun a(); @native("b") fun b(); @native("c") fun c(); @native("d") fun d(); fun viaLibrary() = b()`
	nothing := func() {}
	lib := bindings.MustLibrary("x", decl, bindings.Natives{"a": nothing, "b": nothing, "c": nothing, "d": nothing})
	program, err := autolang.Compile(`@import("x")
		fun unused() = d()
		class Loud { override fun toString(): String { c(); return "" } }
		if (false) listOf(1).forEach { a(); viaLibrary(); println(Loud()) }`, []*bindings.Library{lib})
	require.NoError(t, err)
	assert.Equal(t, []string{"x/a", "x/b", "x/c"}, program.Natives())
}

func TestEachLimitHasItsErrorAndCannotBeCaught(t *testing.T) {
	for _, c := range []struct {
		code    string
		limits  autolang.Limits
		err     error
		message string
	}{
		{"while (true) {}", autolang.Limits{Ops: 1000}, autolang.ErrOpLimit, "limit of 1000 operations"},
		{"fun f(): Int = f() + 1; f()", autolang.Limits{Depth: 50}, autolang.ErrDepthLimit, "limit of 50 calls"},
		{"val xs = mutableListOf(\"\"); while (true) xs.add(\"x\" + xs.size)", autolang.Limits{Memory: 1 << 20}, autolang.ErrMemoryLimit, "limit of 1 MiB"},
		{"while (true) act()", autolang.Limits{Calls: 3}, autolang.ErrCallLimit, "limit of 3 host calls"},
		{"while (true) {}", autolang.Limits{Ops: autolang.Unlimited, Timeout: 20 * time.Millisecond}, autolang.ErrTimeout, "time limit of 20ms"},
	} {
		script := "try {\n" + c.code + "\n} catch (e: Throwable) { println(\"caught\") } finally { println(\"finally\") }"
		result, err := autolang.Run(script, host("()", func() {}), autolang.WithLimits(c.limits))
		assert.ErrorIs(t, err, c.err)
		assert.ErrorContains(t, err, c.message)
		assert.Empty(t, result.Output)
		if c.limits.Timeout == 0 { // on a busy machine, a run that is out of time may be left before it says where it was
			assert.Equal(t, 2, failureOf(t, err).Stack[0].Line)
		}
	}
}

func TestTheSameScriptAlwaysCostsTheSame(t *testing.T) {
	const script = "(1..3000).associateBy { \"k$it\" }.filterValues { it % 3 == 0 }.keys.sorted().size"
	first, err := autolang.Run(script, nil)
	require.NoError(t, err)
	again, err := autolang.Run(script, nil, autolang.WithLimits(autolang.Limits{Ops: first.Usage.Ops + 100}))
	require.NoError(t, err)
	assert.Equal(t, first.Usage.Ops, again.Usage.Ops)
	_, err = autolang.Run(script, nil, autolang.WithLimits(autolang.Limits{Ops: first.Usage.Ops - 1}))
	assert.ErrorIs(t, err, autolang.ErrOpLimit)
}

func TestHonestWorkIsNotRefused(t *testing.T) {
	_, err := autolang.Run("var n = 0\nrepeat(512_000) { n += (\"x\".repeat(1020) + it).length }", nil, autolang.WithLimits(autolang.Limits{Memory: 16 << 20, Ops: 100_000_000}))
	assert.NoError(t, err)
	result, err := autolang.Run(`data class Row(val id: Int, val customer: String, val amount: Double)
		val rows = List(100_000) { Row(it, "customer-${it % 997}", it * 7919 % 1000 / 10.0) }
		val groups = rows.groupBy { it.customer }
		val byId = rows.associateBy { it.id }
		var text = ""
		for (row in rows.sortedWith(compareBy({ it.customer }, { it.amount }))) text += "${byId[row.id]?.id},${groups[row.customer]?.size}\n"
		text.lines().size + rows.joinToString { it.customer }.split(", ").size`, nil)
	require.NoError(t, err)
	assert.Equal(t, int64(200_001), result.Value)
}

func TestAFinishedExpressionHoldsNoMemory(t *testing.T) {
	for _, script := range []string{
		`val n = List(240_000) { it }.count { it > 5 }; n + "x".repeat(4_000_000).length`,
		`repeat(2) { val xs = IntArray(250_000); println(xs.size) }`,
		`for (i in 1..3) { val text = "x".repeat(3_000_000); println(text.length) }`,
	} {
		_, err := autolang.Run(script, nil, autolang.WithLimits(autolang.Limits{Memory: 6 << 20}))
		assert.NoError(t, err, script)
	}
}

func TestLongCodeStillCompiles(t *testing.T) {
	var script strings.Builder
	script.WriteString("fun main() {\n")
	for i := range 3000 {
		fmt.Fprintf(&script, "var v%d = %[1]d\n", i)
	}
	script.WriteString("println(v2999 + listOf(" + strings.Repeat("1,", 70_000) + ").size)\n}")
	result, err := autolang.Run(script.String(), nil)
	require.NoError(t, err)
	assert.Equal(t, "72999\n", result.Output)
}

func TestAHostErrorCanBeCaughtAndStaysInTheChain(t *testing.T) {
	declined := errors.New("card declined")
	libs := host("()", func() error { return declined })
	result, err := autolang.Run("try { act() } catch (e: Exception) { e.message }", libs)
	require.NoError(t, err)
	assert.Equal(t, "card declined", result.Value)
	for _, script := range []string{"act()", "try { act() } catch (e: Exception) { throw IllegalStateException(\"again\", e) }"} {
		result, err = autolang.Run(script, libs)
		assert.ErrorIs(t, err, declined)
		assert.Equal(t, "card declined", result.Calls[0].Error)
	}
}

func TestAHostPanicGoesToTheHostAlone(t *testing.T) {
	result, err := autolang.Run("try { act() } catch (e: Throwable) { println(e) }", host("()", func() { panic("password=hunter2") }))
	failure := failureOf(t, err)
	assert.Equal(t, "password=hunter2", failure.Panic)
	assert.Contains(t, string(failure.GoStack), "run_test.go")
	assert.NotContains(t, err.Error()+result.Output, "hunter2")
	assert.ErrorContains(t, err, "act panicked")

	_, err = autolang.Run("act()", host("()", runtime.Goexit))
	assert.ErrorContains(t, err, "act ended the goroutine")
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func TestARunIsLeftBehindWhenItsHostIsStuck(t *testing.T) {
	for _, script := range []string{"act()\nact()", "println(1)\nact()"} {
		ctx, cancel := context.WithCancel(t.Context())
		release, returned := make(chan struct{}), make(chan struct{})
		var entered atomic.Int32
		stick := func() {
			entered.Add(1)
			cancel()
			<-release
			close(returned)
		}
		out := writerFunc(func(p []byte) (int, error) { stick(); return len(p), nil })
		result, err := autolang.RunContext(ctx, script, host("()", stick), autolang.WithOutput(out))
		assert.ErrorIs(t, err, context.Canceled)
		before := fmt.Sprint(result)
		close(release)
		<-returned
		assert.Never(t, func() bool { return entered.Load() > 1 || fmt.Sprint(result) != before }, 30*time.Millisecond, 5*time.Millisecond)
	}
}

func TestOneProgramRunsFromManyGoroutines(t *testing.T) {
	type user struct{}
	program, err := autolang.Compile(`enum class Kind { A, B }
		object Tally { var total = 0 }
		(1..200).groupBy { Kind.entries[it % 2] }.forEach { (_, ns) -> Tally.total += ns.sum() }
		Tally.total + act()`, host("(): Int", func(ctx context.Context) int { return ctx.Value(user{}).(int) }))
	require.NoError(t, err)
	var runs sync.WaitGroup
	for i := range 50 {
		runs.Go(func() {
			result, err := program.Run(context.WithValue(t.Context(), user{}, i), autolang.WithLimits(autolang.Limits{Memory: 16 << 10}))
			assert.NoError(t, err)
			assert.Equal(t, int64(20100+i), result.Value)
		})
	}
	runs.Wait()
}

func TestCountedLoopsAndArithmeticUseTypedInstructions(t *testing.T) {
	program, err := autolang.Compile("var sum = 0\nfor (i in 0..<10) if (i % 3 == 0) sum += i", nil)
	require.NoError(t, err)
	var ops []string
	for _, line := range strings.Split(strings.TrimSpace(program.Disassemble()), "\n")[1:] {
		ops = append(ops, strings.Fields(line)[3])
	}
	assert.Equal(t, "load.int load.int load.int load.int range.start multiple.k add.int range.next load.unit return", strings.Join(ops, " "))
}

func TestANativesContextHasTheDeadlineAndEndsWithTheRun(t *testing.T) {
	type key struct{}
	for _, looks := range []bool{true, false} {
		var kept context.Context
		start := time.Now()
		_, err := autolang.RunContext(context.WithValue(t.Context(), key{}, "tenant"), "act()", host("()", func(ctx context.Context) {
			if kept = ctx; looks {
				assert.Equal(t, "tenant", ctx.Value(key{}))
			}
			assert.NoError(t, ctx.Err())
		}), autolang.WithLimits(autolang.Limits{Timeout: time.Hour}))
		require.NoError(t, err)
		assert.ErrorIs(t, kept.Err(), context.Canceled)
		<-kept.Done()
		deadline, _ := kept.Deadline()
		assert.WithinRange(t, deadline, start.Add(time.Hour), time.Now().Add(time.Hour))
	}
}

func TestAContextFirstUsedAfterItsRunWasCancelledByItsEnd(t *testing.T) {
	var kept context.Context
	parent, cancel := context.WithCancelCause(t.Context())
	_, err := autolang.RunContext(parent, "act()", host("()", func(ctx context.Context) { kept = ctx }))
	require.NoError(t, err)
	cancel(errors.New("later"))
	assert.Equal(t, context.Canceled, context.Cause(kept))
}
