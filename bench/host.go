package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
)

// heldByWaitingRun returns the bytes of heap and stack that each of n runs of small holds, from its
// source on, while it waits in a host call. The goroutine that called Run is counted too.
func heldByWaitingRun(n int) int64 {
	var arrived, finished sync.WaitGroup
	release := make(chan struct{})
	waiting := []*bindings.Library{bindings.MustLibrary("bench/shop", shopDeclaration, bindings.Natives{"tax": tax, "orders": func(count int) []order {
		arrived.Done()
		<-release
		return orders(count)
	}})}
	script, before := source("small", "atl"), inUse()
	arrived.Add(n)
	for range n {
		finished.Go(func() { must(autolang.Run(script, waiting)) })
	}
	arrived.Wait()
	held := inUse() - before
	close(release)
	finished.Wait()
	return held / int64(n)
}

func inUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc + stats.StackInuse)
}

// scaling returns the rate of report on all cores, over that on one core times the number of cores.
func scaling(rounds int) float64 {
	cores, run := runtime.GOMAXPROCS(0), workloads[0].on(engines[0])
	defer runtime.GOMAXPROCS(cores)
	rate := func(n int) float64 {
		runtime.GOMAXPROCS(n)
		var runs atomic.Int64
		var workers sync.WaitGroup
		start := time.Now()
		for range 4 * n {
			workers.Go(func() {
				for ; time.Since(start) < 300*time.Millisecond; runs.Add(1) {
					run()
				}
			})
		}
		workers.Wait()
		return float64(runs.Load()) / time.Since(start).Seconds()
	}
	var ratios []float64
	for range rounds {
		ratios = append(ratios, rate(cores)/rate(1)/float64(cores))
	}
	return median(ratios)
}

// corpus returns the scripts that a model wrote for the tests, and the libraries that they import.
func corpus() (scripts []string, libs []*bindings.Library) {
	for _, lib := range must(build.FromFiles(os.DirFS("../testdata/corpus/libs"))) {
		libs = append(libs, (*bindings.Library)(lib))
	}
	for _, path := range must(filepath.Glob("../testdata/corpus/scripts/*.atl")) {
		scripts = append(scripts, string(must(os.ReadFile(path))))
	}
	return scripts, libs
}

// corpusCompileTime returns the median, over the corpus scripts, of the time to compile one.
func corpusCompileTime() time.Duration {
	scripts, libs := corpus()
	var times []time.Duration
	for _, script := range scripts {
		const repeats = 50
		must(autolang.Compile(script, libs))
		start := time.Now()
		for range repeats {
			must(autolang.Compile(script, libs))
		}
		times = append(times, time.Since(start)/repeats)
	}
	return median(times)
}

// overEmptyProcess returns how much longer than an empty Go program the command takes on one line, and on report.
func overEmptyProcess() (oneLine, report time.Duration) {
	dir := must(os.MkdirTemp("", "bench"))
	defer func() { check(os.RemoveAll(dir)) }()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	command, empty := filepath.Join(dir, "autolang"), filepath.Join(dir, "empty")
	must(exec.Command("go", "build", "-C", "..", "-o", command, "./cmd/autolang").Output())
	must(exec.Command("go", "build", "-o", empty, write("empty.go", "package main\n\nfunc main() {}\n")).Output())
	class, _, _ := strings.Cut(shopDeclaration, "@native")
	write("libs/bench/shop.atl", class+shopInScript)
	processes := [][]string{
		{empty},
		{command, "run", write("line.atl", "println(1 + 2)")},
		{command, "run", "--libs", filepath.Join(dir, "libs"), write("report.atl", source("report", "atl"))},
	}
	samples := make([][]time.Duration, len(processes))
	for range 101 {
		for i, args := range processes {
			start := time.Now()
			must(exec.Command(args[0], args[1:]...).Output())
			samples[i] = append(samples[i], time.Since(start))
		}
	}
	return median(samples[1]) - median(samples[0]), median(samples[2]) - median(samples[0])
}

// shopInScript stands for the Go functions, which the command does not have.
const shopInScript = `
private val countries = listOf("DE", "ES", "JP", "NL", "US")
fun orders(count: Int): List<Order> = List(count) { Order(1000 + it, "customer${it * 7 % 23}", countries[it % 5], 5 + it * 37 % 90, 1 + it * 11 % 4, it % 7 != 0) }
fun tax(amount: Int, rate: Int): Int = amount * rate / 100`
