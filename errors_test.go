package autolang_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/bindings"

	"github.com/autolang/autolang"
)

func TestTheErrorTextShowsEachMistake(t *testing.T) {
	_, err := autolang.Run("val names = listOf(\"é\")\n\tprintln(names.lenght)", nil, autolang.WithName("task.atl"))
	assert.EqualError(t, err, `task.atl:2:16: error: List<String> has no member "lenght" [unknown-member]
  println(names.lenght)
                ^^^^^^
  hint: write size`)
}

func TestAWrongScriptCallsNothing(t *testing.T) {
	calls := 0
	result, err := autolang.Run("act()\nval n: Int = \"one\"", host("()", func() { calls++ }))
	assert.ErrorAs(t, err, new(*autolang.CompileError))
	assert.Zero(t, calls)
	assert.NotNil(t, result)
}

func TestARuntimeErrorSaysWhereAndWhatWasDone(t *testing.T) {
	script := "fun pick(xs: List<Int>) = xs[5]\nact(7, \"EUR\")\nprintln(\"paid\")\nlistOf(1).map { pick(listOf(1, 2, 3)) }"
	result, err := autolang.Run(script, host("(amount: Int, currency: String)", func(int, string) {}))
	assert.Equal(t, "paid\n", result.Output)
	assert.EqualError(t, err, `script:1:27: error: IndexOutOfBoundsException: Index 5 out of bounds for length 3
  fun pick(xs: List<Int>) = xs[5]
                            ^
  at pick (script:1)
  at lambda (script:4)
  at <script> (script:4)
host calls already made (1):
  act(7, "EUR") at line 2`)
}

func TestAPendingCallCannotDisguiseItself(t *testing.T) {
	call := autolang.PendingCall{Function: "a/b", Args: []byte("{\"to\":\"é\u202e\u009b\"}"), Line: 1}
	assert.Equal(t, `a/b {"to":"é\u202e\u009b"} at line 1`, call.String())
}

// host returns a library that needs no import, with one native, act.
func host(signature string, native any) []*bindings.Library {
	return []*bindings.Library{bindings.MustLibrary("host", `@native("act") fun act`+signature, bindings.Natives{"act": native}, bindings.AutoImport())}
}
