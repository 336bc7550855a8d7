package autolang_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
)

func TestEachRunMayGiveAnotherInput(t *testing.T) {
	program, err := autolang.Compile(`fun total() = cart.sumOf { it.price }; "$who: ${total()}"`, nil,
		autolang.WithInput("who", `"}${1}`), autolang.WithInput("cart", []Product{{Price: 2}}))
	require.NoError(t, err)
	assert.Contains(t, program.Inputs(), "val cart: List<Product>\n")

	result, err := program.Run(t.Context(), autolang.WithInput("cart", []Product{{Price: 3}, {Price: 4}}))
	require.NoError(t, err)
	assert.Equal(t, `"}${1}: 7`, result.Value)
	result, err = program.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, `"}${1}: 2`, result.Value)

	_, err = program.Run(t.Context(), autolang.WithInput("who", 7))
	assert.ErrorContains(t, err, "input who: Go's int does not fit String")
	_, err = program.Run(t.Context(), autolang.WithInput("other", 7))
	assert.ErrorContains(t, err, `input "other" was not given to Compile`)
	_, err = program.Run(t.Context(), autolang.WithInput("cart", make([]Product, 100_000)), autolang.WithLimits(autolang.Limits{Memory: 1 << 20}))
	assert.ErrorIs(t, err, autolang.ErrMemoryLimit)
}

func TestInputsAreTyped(t *testing.T) {
	_, err := autolang.Run(`n.uppercase()`, nil, autolang.WithInput("n", 1))
	assert.ErrorAs(t, err, new(*autolang.CompileError))
	_, err = autolang.Run(``, nil, autolang.WithInput("a b", 1))
	assert.ErrorContains(t, err, "as in a_b")
	_, err = autolang.Run(``, nil, autolang.WithInput("c", struct{ Done chan int }{}))
	assert.ErrorContains(t, err, "input c.Done: Go's chan int cannot cross")
	result, err := autolang.Run(`nothing.isNull`, nil, autolang.WithInput("nothing", nil))
	require.NoError(t, err)
	assert.Equal(t, true, result.Value)
}

func TestAFunctionOfASessionKeepsTheInputOfItsScript(t *testing.T) {
	session := autolang.NewSession(nil)
	_, err := session.Run(t.Context(), "fun first() = n", autolang.WithInput("n", 1))
	require.NoError(t, err)
	result, err := session.Run(t.Context(), "first() * 10 + n", autolang.WithInput("n", 2))
	require.NoError(t, err)
	assert.EqualValues(t, 12, result.Value)
}
