package vm_test

import (
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/internal/run"
)

// inBubble runs a test in a synctest bubble, which fails it if the goroutine of a strand is left blocked.
func inBubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestStrandsTakeTurnsInAFixedOrder(t *testing.T) {
	const twoCalls = `listOf("a", "b", "c").parallelMap { println(it + 1); println(it + 2); it.uppercase() }`
	for name, test := range map[string]struct {
		script         string
		parallel       int
		output, result string
	}{
		"all at once":   {twoCalls, 8, "a1 b1 c1 a2 b2 c2", "[A, B, C]"},
		"two at once":   {twoCalls, 2, "a1 b1 a2 b2 c1 c2", "[A, B, C]"},
		"one at a time": {twoCalls, 1, "a1 a2 b1 b2 c1 c2", "[A, B, C]"},
		"results are in the order of the items": {
			`listOf(3, 1).parallelMap { n -> repeat(n) { println(n) }; n }`, 8, "3 1 3 3", "[3, 1]"},
		"nesting needs no spare strand": {
			`listOf(10, 20).parallelMap { a -> listOf(1, 2).parallelMap { println(a + it); a + it } }`, 1, "11 12 21 22", "[[11, 12], [21, 22]]"},
		"an object is initialized by one strand alone": {
			`object Once { init { println("x"); println("y") }; val n = 1 }
			listOf(1, 2).parallelMap { println(it + Once.n); it }`, 8, "x y 2 3", "[1, 2]"},
	} {
		inBubble(t, name, func(t *testing.T) {
			r := compile(t, test.script)
			r.Limits.Parallel = test.parallel
			assert.Equal(t, test.result, r.mustSucceed(t).result)
			assert.Equal(t, test.output, strings.Join(r.host.lines, " "))
		})
	}
}

func TestEndingStrandsEarly(t *testing.T) {
	inBubble(t, "an exception unwinds the others, and starts no more", func(t *testing.T) {
		r := compile(t, `val log = mutableListOf<String>()
			try {
				(1..5).parallelMap {
					if (it == 3) error("failed $it")
					try { println(it); log += "went on $it" } catch (e: Throwable) { log += "caught $it" } finally { log += "finally $it" }
				}
			} catch (e: IllegalStateException) { log += e.message!! }
			log`)
		assert.Equal(t, "[finally 1, finally 2, failed 3]", r.mustSucceed(t).result)
		assert.Equal(t, []string{"1", "2"}, r.host.lines)
	})
	inBubble(t, "an exception unwinds nested groups", func(t *testing.T) {
		r := compile(t, `listOf(1, 2).parallelMap { n ->
				if (n == 2) error("x")
				listOf("a", "b").parallelMap { while (n == 1) println(it) }
			}`).mustFail(t, run.Exception)
		assert.Equal(t, "x", r.failure.Message)
		assert.Equal(t, []int{2, 1}, r.stackLines(), "the stack goes on into the caller's strand")
	})
	inBubble(t, "a limit ends those that are waiting", func(t *testing.T) {
		r := compile(t, `(1..5).parallelMap { try { println(it); while (it == 1) {} } finally { println("finally") } }`)
		r.Limits.Ops = 100_000
		assert.Equal(t, []string{"1", "2", "3", "4", "5"}, r.mustFail(t, run.OpLimit).host.lines)
	})
	inBubble(t, "the host ends a strand's goroutine", func(t *testing.T) {
		r := compile(t, `(1..3).parallelMap { println(it) }`)
		r.host.onPrint = func(line string) {
			if line == "2" {
				runtime.Goexit()
			}
		}
		assert.Contains(t, r.mustFail(t, run.Stopped).failure.Message, "ended the goroutine")
	})
}
