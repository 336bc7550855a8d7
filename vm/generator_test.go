package vm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/internal/run"
)

func TestSequences(t *testing.T) {
	for name, test := range map[string]struct {
		script string
		want   []string
	}{
		"the body runs only as far as it is asked to": {`
			val each = sequence { println("start"); yield(1); println("middle"); yield(2); println("end") }.iterator()
			println("made")
			println(each.next())
			println(each.next())`,
			[]string{"made", "start", "1", "middle", "2"}},
		"frames resume at another depth of the stack": {`
			fun SequenceScope<Int>.down(n: Int) { if (n > 0) { yield(n); down(n - 1); yield(-n) } }
			val each = sequence<Int> { down(3) }.iterator()
			fun at(depth: Int): Int = if (depth == 0) each.next() else at(depth - 1) + 0
			println(listOf(0, 200, 3, 50, 0, 400).map { at(it) })`,
			[]string{"[3, 2, 1, -1, -2, -3]"}},
		"one sequence reads another": {`
			val numbers = sequence { var n = 0; while (true) yield(++n) }
			println(sequence { for (n in numbers) yield(n * n) }.take(3).toList())`,
			[]string{"[1, 4, 9]"}},
		"a yield runs no catch or finally": {`
			val numbers = sequence { try { yield(1); yield(2) } catch (e: Throwable) { println("caught") } finally { println("finally") } }
			for (n in numbers) println(n)`,
			[]string{"1", "2", "finally"}},
		"an exception reaches the reader": {`
			try { for (n in sequence { yield(1); error("x") }) println(n) } catch (e: Exception) { println(e.message) }`,
			[]string{"1", "x"}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, compile(t, test.script).mustSucceed(t).host.lines) })
	}
}

func TestYieldCannotCrossABuiltin(t *testing.T) {
	r := compile(t, `sequence<Int> { listOf(2, 1).sortedWith { a, b -> yield(a); a - b } }.toList()`)
	assert.Contains(t, r.mustFail(t, run.Exception).failure.Message, "only from the body of its sequence")
}
