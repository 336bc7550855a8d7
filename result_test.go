package autolang_test

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
)

func TestTheValueIsJSONShaped(t *testing.T) {
	for script, expected := range map[string]any{
		"1 + 2":                             int64(3),
		"return \"early\"\n2":               "early",
		"val x = 1":                         nil,
		"fun main() = 1.5":                  1.5,
		"if (true) 1":                       nil,
		"mapOf(1 to setOf('a'), 2 to null)": map[string]any{"1": []any{"a"}, "2": nil},
		"enum class E { A }\nclass P(val e: E, private val secret: Int)\nlistOf(P(E.A, 1))": []any{map[string]any{"e": "A"}},
	} {
		result, err := autolang.Run(script, nil)
		require.NoError(t, err, script)
		assert.Equal(t, expected, result.Value, script)
	}
}

func TestDecodeKeepsLargeIntegers(t *testing.T) {
	result, err := autolang.Run("data class Row(val id: Long)\nRow(Long.MAX_VALUE)", nil)
	require.NoError(t, err)
	var row struct{ ID int64 }
	require.NoError(t, result.Decode(&row))
	assert.Equal(t, int64(1<<63-1), row.ID)
	assert.ErrorContains(t, result.Decode(new(string)), "cannot unmarshal object")
}

func TestOutputIsCutAndTheScriptGoesOn(t *testing.T) {
	result, err := autolang.Run("repeat(10) { print(\"é\") }\n42", nil, autolang.WithLimits(autolang.Limits{Output: 5}))
	require.NoError(t, err)
	assert.Equal(t, "éé\n[output truncated]\n", result.Output)
	assert.True(t, result.Truncated)
	assert.Equal(t, int64(42), result.Value)
	assert.Equal(t, int64(20), result.Usage.Output)
}

func TestMessagesAndTheListOfCallsAreBounded(t *testing.T) {
	result, err := autolang.Run("repeat(5000) { act(\"é\".repeat(1000)) }\nerror(\"é\".repeat(100_000))", host("(s: String)", func(string) {}), autolang.WithLimits(autolang.Limits{Calls: autolang.Unlimited}))
	assert.Less(t, len(err.Error()), 6000)
	assert.True(t, utf8.ValidString(err.Error()))
	assert.Len(t, result.Calls, 1000)
	assert.Equal(t, 5000, result.Usage.Calls)
}
