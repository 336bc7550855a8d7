package bindings_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
)

// ordersText returns an array of rows of 100 bytes.
func ordersText(rows int) string {
	const row = `{"id":100000,"customer":"customer 17 of the shop","country":"NL","price":12,"quantity":3,"paid":true}`
	return "[" + strings.Repeat(row+",", rows-1) + row + "]"
}

func TestAnAnswerOf10MBCanBeSummed(t *testing.T) {
	const schema = `{"items": {"required": ["price"], "properties": {"id": {"type": "integer"}, "customer": {"type": "string"},
		"country": {"type": "string"}, "price": {"type": "integer"}, "quantity": {"type": "integer"}, "paid": {"type": "boolean"}}}}`
	for _, c := range []struct{ schema, script string }{
		{"", `val rows = api.f(); println(rows.shape()); rows.asList().sumOf { it["price"].asInt() }`},
		{"", `val rows = api.f(); (0 until rows.size).sumOf { rows[it]["price"].asInt() }`},
		{schema, "api.f().sumOf { it.price }"},
	} {
		for _, journal := range []autolang.Option{nil, autolang.WithJournal(io.Discard)} {
			result, err := run(answering(t, c.schema, ordersText(100_000)), c.script, journal)
			require.NoError(t, err, c.script)
			assert.EqualValues(t, 1_200_000, result.Value)
		}
	}
}

func TestARowThatIsKeptDoesNotKeepEveryPage(t *testing.T) {
	result, err := run(answering(t, "", ordersText(200)), "List(150) { api.f()[it] }.size", autolang.WithLimits(autolang.Limits{Memory: 4 << 20}))
	require.NoError(t, err)
	assert.EqualValues(t, 150, result.Value)
}

func TestAnArgumentIsPaidForAsItIsEncoded(t *testing.T) {
	lib, limits := taking(t, `{"properties": {"text": {"type": "string"}}}`), autolang.WithLimits(autolang.Limits{Memory: 1 << 20})
	_, err := run(lib, `api.f("\u0001".repeat(200_000)); 0`, limits)
	assert.ErrorIs(t, err, autolang.ErrMemoryLimit)
	_, err = run(lib, `api.f("a".repeat(200_000)); 0`, limits)
	assert.NoError(t, err)
}
