package bindings_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

// each reports the time of a script for each of the count things that it does.
func each(b *testing.B, decl string, fn any, script string, count int, unit string) {
	lib := bindings.MustLibrary("lib", decl, bindings.Natives{"f": fn}, bindings.AutoImport())
	program, err := autolang.Compile(script, []*bindings.Library{lib}, autolang.WithLimits(autolang.Limits{Calls: autolang.Unlimited}))
	require.NoError(b, err)
	b.ReportAllocs()
	for b.Loop() {
		_, err := program.Run(b.Context())
		require.NoError(b, err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), unit)
}

func BenchmarkCall(b *testing.B) {
	const decl, script = `@native("f") fun f(a: Int, b: Int): Int`, "for (i in 1..500_000) f(i, 2)"
	b.Run("direct", func(b *testing.B) { each(b, decl, func(x, y int) int { return x + y }, script, 500_000, "ns/call") })
	b.Run("reflected", func(b *testing.B) { each(b, decl, func(x, y int32) int32 { return x + y }, script, 500_000, "ns/call") })
}

func BenchmarkRows(b *testing.B) {
	type order struct {
		ID                int
		Customer, Country string
		Price, Quantity   int
		Paid              bool
	}
	rows := make([]order, 1000)
	for i := range rows {
		rows[i] = order{i, "customer12", "NL", 5, 2, true}
	}
	each(b, `class Order(val id: Int, val customer: String, val country: String, val price: Int, val quantity: Int, val paid: Boolean)
		@native("f") fun f(): List<Order>`, func() []order { return rows }, "f().size", len(rows), "ns/row")
}

func BenchmarkFromTools(b *testing.B) {
	for _, count := range []int{500, 5000} {
		tools := make([]bindings.Tool, count)
		for i := range tools {
			properties := map[string]any{}
			for j := range 15 {
				properties[fmt.Sprintf("field_%d_%d", i, j)] = map[string]any{"type": "string", "description": "One of many."}
			}
			schema, err := json.Marshal(map[string]any{"type": "object", "properties": properties})
			require.NoError(b, err)
			tools[i] = bindings.Tool{Name: fmt.Sprint("tool", i), InputSchema: schema, OutputSchema: schema, Call: echo}
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				_, err := bindings.FromTools("api", tools)
				require.NoError(b, err)
			}
		})
	}
}
