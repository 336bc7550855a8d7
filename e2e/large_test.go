package e2e_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

const manyRows = 100_000

func TestManyRowsCanBeSavedWithAnAuditAndAJournal(t *testing.T) {
	type Row struct {
		ID         int
		Name, Note string
		Paid       bool
	}
	store, err := bindings.FromFuncs("store", bindings.Natives{
		"rows": func() []Row { return make([]Row, manyRows) },
		"save": func(rows []Row) int { return len(rows) },
	})
	require.NoError(t, err)
	result, err := autolang.Run(`@import("store") store.save(store.rows())`, []*bindings.Library{store},
		autolang.WithJournal(io.Discard), autolang.WithAudit(policy.JSONLines(io.Discard)))
	require.NoError(t, err)
	assert.EqualValues(t, manyRows, result.Value)
}

func TestTenMegabytesOfJSONCanBeReadInEveryWay(t *testing.T) {
	const row = `{"id":1234567,"name":"customer 1234567","country":"NZ","amount":3,"paid":true,"note":"a short note"}`
	text := "[" + strings.Repeat(row+",", manyRows-1) + row + "]"
	script := `
		data class Row(val name: String, val amount: Int)
		val rows = Json.parse(text)
		listOf(rows.asList().sumOf { it["amount"].asInt() }, rows.decode<List<Row>>().sumOf { it.amount }, rows.asList().sumOf { it.keys().size })`
	result, err := autolang.Run(script, nil, autolang.WithInput("text", text))
	require.NoError(t, err)
	assert.Equal(t, "[300000 300000 600000]", fmt.Sprint(result.Value))
}

func TestWorkThatIsQuickIsNotChargedAsSlow(t *testing.T) {
	for name, script := range map[string]string{
		"one long key":       `val key = "a".repeat(300_000); val counts = mutableMapOf<String, Int>(); repeat(1000) { counts[key] = (counts[key] ?: 0) + 1 }`,
		"a search of values": `val m = mutableMapOf<Int, Int>(); repeat(5000) { i -> m[i] = i; m.values.first { it >= 0 }; m.values.take(2) }`,
		"a search of a map":  `val m = mutableMapOf<String, Int>(); repeat(5000) { m["k$it"] = it; check(m.any { (key, _) -> key.startsWith("k") }) }`,
		"short parallelMaps": `repeat(1000) { listOf(1, 2).parallelMap { it } }`,
		"hexadecimal":        `val n = BigInteger("7".repeat(10_000)); repeat(100) { n.toString(16) }`,
		"a long scale":       `repeat(20) { BigDecimal(1).divide(BigDecimal(3), 20_000, RoundingMode.UP) }`,
	} {
		_, err := autolang.Run(script, nil, autolang.WithLimits(autolang.Limits{Ops: 1_000_000}))
		assert.NoError(t, err, name)
	}
}

func TestACopyOfALongKeyPaysForItsText(t *testing.T) {
	script := `val keys = setOf("a".repeat(300_000)); val copy = "a".repeat(300_000); repeat(1000) { check(copy in keys) }`
	_, err := autolang.Run(script, nil, autolang.WithLimits(autolang.Limits{Ops: 1_000_000}))
	assert.ErrorIs(t, err, autolang.ErrOpLimit)
}
