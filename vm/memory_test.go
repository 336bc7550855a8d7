package vm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/internal/run"
)

func TestGarbageDoesNotCountAsHeld(t *testing.T) {
	r := compile(t, `var total = 0
		for (i in 1..2000) total += "x".repeat(10_000).length
		total`)
	r.Limits.Memory = 1 << 20
	assert.Equal(t, "20000000", r.mustSucceed(t).result)
	assert.Less(t, r.usage.Memory, int64(100<<10))
}

func TestLeftoverRegistersDoNotCountAsHeld(t *testing.T) {
	r := compile(t, `fun size(): Int { val a = 1; val b = 2; val text = "x".repeat(600_000); return text.length + a - b + 1 }
		size() + size() + size()`)
	r.Limits.Memory = 1 << 20
	assert.Equal(t, "1800000", r.mustSucceed(t).result)
}

// Each script holds two strings at once, and one of them only through the root that is named.
func TestEveryRootCountsAsHeld(t *testing.T) {
	const prelude = `fun big() = "x".repeat(600_000)
		`
	for name, script := range map[string]string{
		"a caller's register": `fun f(): Int { val a = big(); return big().length + a.length }; f()`,
		"a global":            `var a = ""; fun fill() { a = big() }; fill(); big().length`,
		"an object":           `object Store { val a = big() }; Store.a.length + big().length`,
		"a closure":           `fun hold(): () -> Int { val a = big(); return { a.length } }; val f = hold(); big().length + f()`,
		"a paused sequence":   `val each = sequence { val a = big(); yield(1); yield(a.length) }.iterator(); each.next() + big().length + each.next()`,
		"a waiting strand":    `listOf(1, 2).parallelMap { val a = big(); println(it); a.length }`,
		"a pending exception": `fun fail() { error(big()) }; try { try { fail() } finally { big() } } catch (e: Exception) {}`,
		"a built-in's result": `listOf(1, 2).parallelMap { big() }.size`,
	} {
		t.Run(name, func(t *testing.T) {
			tight, roomy := compile(t, prelude+script), compile(t, prelude+script)
			tight.Limits.Memory, roomy.Limits.Memory = 1<<20, 4<<20
			tight.mustFail(t, run.MemoryLimit)
			roomy.mustSucceed(t)
		})
	}
}

func TestStateCarriesWhatIsHeldToTheNextRun(t *testing.T) {
	first := compile(t, `object Store { val text = "x".repeat(500_000) }
		Store.text.length`).mustSucceed(t)
	assert.GreaterOrEqual(t, first.State.Held, int64(500_000))

	const script = `"y".repeat(600_000).length`
	fresh, second := compile(t, script), compile(t, script)
	fresh.Limits.Memory, second.Limits.Memory, second.State = 1<<20, 1<<20, first.State
	fresh.mustSucceed(t)
	second.mustFail(t, run.MemoryLimit)
}
