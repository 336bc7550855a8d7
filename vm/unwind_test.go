package vm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/run"
)

func TestUnwinding(t *testing.T) {
	for name, test := range map[string]struct {
		script string
		want   []string
	}{
		"finally blocks run from the inside out": {`
			fun inner() { try { error("x") } finally { println("inner") } }
			try { try { inner() } finally { println("outer") } } catch (e: Exception) { println(e.message) }`,
			[]string{"inner", "outer", "x"}},
		"an exception crosses the built-in that called the script": {`
			try { listOf(2, 1).sortedWith { _, _ -> error("x") } } catch (e: IllegalStateException) { println(e.message) }
			println(listOf(2, 1).sortedWith { a, b -> a - b })`,
			[]string{"x", "[1, 2]"}},
		"a catch does not see a return": {`
			fun f(): Int {
				listOf(1).forEach { try { return it } catch (e: Throwable) { println("caught") } finally { println("finally") } }
				return 0
			}
			println(f())`,
			[]string{"finally", "1"}},
		"a finally replaces what was pending": {`
			fun f(): Int { try { error("x") } finally { return 2 } }
			println(f())`,
			[]string{"2"}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, compile(t, test.script).mustSucceed(t).host.lines) })
	}
}

func TestEscapeGoesToTheBlockWithItsToken(t *testing.T) {
	// The callee has a block of its own, but escapes with the token that its caller passed.
	callee := function(t, 1,
		instr{Op: bytecode.NewToken, A: 2},
		instr{Op: bytecode.LoadInt, A: 3, K: 42},
		instr{Op: bytecode.Escape, A: 1, B: 3},
		instr{Op: bytecode.Return, A: 2})
	callee.Handlers = []bytecode.Handler{{Kind: bytecode.CatchEscape, Token: 2, Into: 3, End: 3, Target: 3}}
	main := function(t, 0,
		instr{Op: bytecode.NewToken, A: 1},
		instr{Op: bytecode.Move, A: 4, B: 1},
		instr{Op: bytecode.Call, A: 3, C: 1, Fn: callee},
		instr{Op: bytecode.Return, A: 3},
		instr{Op: bytecode.Return, A: 2})
	main.Handlers = []bytecode.Handler{{Kind: bytecode.CatchEscape, Token: 1, Into: 2, End: 3, Target: 4}}
	assert.Equal(t, "42", newRun(main.Closure(), 0).mustSucceed(t).result)

	main.Handlers = nil
	assert.Contains(t, newRun(main.Closure(), 0).mustFail(t, run.Exception).failure.Message, "had already ended")
}

func TestUncaughtExceptionKeepsTheStackOfItsFirstThrow(t *testing.T) {
	r := compile(t, `fun inner() { throw IllegalArgumentException("bad") }
		fun outer() { listOf(1).forEach {
			inner() } }
		try { outer() }
		catch (e: Exception) { throw e }`).mustFail(t, run.Exception)
	assert.Equal(t, builtin.IllegalArgument, r.failure.Class)
	assert.Equal(t, "bad", r.failure.Message)
	assert.Equal(t, []int{1, 3, 2, 4}, r.stackLines())
}

// Verified code can still be ill typed, if the checker has a bug or a cast was unchecked.
func TestNumberInPlaceOfAPointerThrows(t *testing.T) {
	for _, op := range []bytecode.Op{
		bytecode.GetField, bytecode.SetField, bytecode.HasField, bytecode.ListGet, bytecode.ListSet, bytecode.ListAdd,
		bytecode.MapGet, bytecode.MapSet, bytecode.GroupAdd, bytecode.Size, bytecode.Spread, bytecode.Extend,
		bytecode.CallValue, bytecode.Throw, bytecode.CheckIn, bytecode.JumpIs, bytecode.EachStart,
	} {
		// The top four bits of a value that is not a scalar are its kind.
		for top := range int64(16) {
			r := assemble(t,
				instr{Op: bytecode.LoadInt, A: 1, K: top<<60 | 1},
				instr{Op: op, A: 1, B: 1, C: 1},
				instr{Op: bytecode.Return, A: 1})
			assert.Equal(t, builtin.ClassCast, r.mustFail(t, run.Exception).failure.Class, "%s", op)
		}
	}
}

func TestPanicInGoCodeBecomesAnInternalFailure(t *testing.T) {
	r := compile(t, `try { println(1) } catch (e: Throwable) { println(2) }`)
	r.host.onPrint = func(string) { panic("broken") }
	r.mustFail(t, run.Internal)
	assert.Equal(t, "broken", r.failure.Panic)
	assert.Contains(t, string(r.failure.GoStack), "fakeHost")
	assert.Equal(t, []int{1}, r.stackLines())
	assert.Equal(t, []string{"1"}, r.host.lines)
}
