package main

import (
	"testing"

	"github.com/autolang/autolang"
)

// BenchmarkAutolang is for profiles: go test -bench Autolang/report$ -cpuprofile cpu.prof
func BenchmarkAutolang(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.title(), func(b *testing.B) {
			run := w.on(engines[0])
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
	b.Run("corpus", func(b *testing.B) {
		scripts, libs := corpus()
		b.ReportAllocs()
		for b.Loop() {
			for _, script := range scripts {
				must(autolang.Run(script, libs))
			}
		}
	})
}

func TestEveryEngineGivesTheSameAnswer(t *testing.T) {
	for _, w := range workloads {
		for i, e := range engines {
			if quick := w.name == "small" || w.name == "report"; i > 0 && !quick {
				continue // make bench checks the peers on the long ones
			}
			if answer, expected := w.on(e)(), inGo[w.name](); answer != expected {
				t.Errorf("%s on %s printed %q, not %q", w.title(), e.name, answer, expected)
			}
		}
	}
}
