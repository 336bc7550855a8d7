//go:build integration

package clienttest

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
)

// measure times work, and reports the memory that its result keeps alive. Each turn
// follows a collection, which frees the classes that the turn before would share with it.
func measure(b *testing.B, work func() any) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // what a cleanup or a pool held goes only now
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	b.ReportAllocs()
	for b.Loop() {
		work()
		b.StopTimer()
		heap()
		b.StartTimer()
	}
	result := work()
	with := heap()
	runtime.KeepAlive(result)
	b.ReportMetric(with-heap(), "MiB-kept")
}

func benchmarkClient(b *testing.B, name string, client any, script string, only ...string) {
	b.Run("Bind", func(b *testing.B) { measure(b, func() any { return bind(b, name, client) }) })
	b.Run("BindOneService", func(b *testing.B) { measure(b, func() any { return bind(b, name, client, bindings.Only(only...)) }) })
	b.Run("BindAndCompileAScript", func(b *testing.B) {
		measure(b, func() any {
			program, err := autolang.Compile(script, []*bindings.Library{bind(b, name, client)})
			require.NoError(b, err)
			return program
		})
	})
	b.Run("BindAndCompileEverything", func(b *testing.B) {
		measure(b, func() any {
			lib := bind(b, name, client)
			compileAll(b, lib)
			return lib
		})
	})
	b.Run("BindAndMakeATool", func(b *testing.B) {
		measure(b, func() any {
			tool, err := agent.New([]*bindings.Library{bind(b, name, client)})
			require.NoError(b, err)
			return tool
		})
	})
}

func BenchmarkGitHub(b *testing.B) {
	client, _ := newGitHub(b)
	benchmarkClient(b, "github", client, `github.issues.update("o", "r", 7, UpdateIssueRequest(state = "closed")).title`, "Issues")
}

func BenchmarkStripe(b *testing.B) {
	client, _ := newStripe(b)
	benchmarkClient(b, "stripe", client, `stripe.v1Customers.list().sumOf { it.balance }`, "V1Customers")
}
