package main

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

//go:embed workloads
var files embed.FS

func source(name, extension string) string {
	return string(must(files.ReadFile("workloads/" + name + "." + extension)))
}

// workload is one row of the table.
type workload struct {
	name         string
	compiledOnce bool
	inCLua       bool
	ofPeers      string // the program that the peers run, if it has another name
}

var workloads = []workload{
	{name: "json"}, {name: "typed", ofPeers: "json"},
	{name: "report"}, {name: "small"},
	{name: "report", compiledOnce: true}, {name: "small", compiledOnce: true},
	{name: "input", ofPeers: "small"}, {name: "input", ofPeers: "small", compiledOnce: true},
	{name: "logs"}, {name: "records"}, {name: "hostcall"},
	{name: "fib", inCLua: true}, {name: "loop", inCLua: true}, {name: "pi", inCLua: true},
	{name: "tree"}, {name: "strings"},
}

func (w workload) title() string {
	if w.compiledOnce {
		return w.name + ", compiled once"
	}
	return w.name
}

// on returns nil for an engine that has no library for the work.
func (w workload) on(e engine) func() string {
	name := w.name
	if e.name != engines[0].name {
		name = cmp.Or(w.ofPeers, name)
	}
	if _, err := fs.Stat(files, "workloads/"+name+"."+e.extension); err != nil {
		return nil
	}
	text := source(name, e.extension)
	if w.compiledOnce {
		return e.compile(text)
	}
	return func() string { return e.compile(text)() }
}

// row is the median time of a workload on each engine, in plain Go, and in C Lua if it was run there.
type row struct {
	workload
	engines     []time.Duration
	plain, cLua time.Duration
}

func (r row) ratio() float64 {
	peers := slices.DeleteFunc(slices.Clone(r.engines[1:]), func(took time.Duration) bool { return took == 0 })
	return float64(slices.Min(peers)) / float64(r.engines[0])
}

// measure gives each contender a turn in each round, so that a slow spell of the machine falls on all alike.
func (w workload) measure(rounds int) row {
	var contenders []func() string
	for _, e := range engines {
		contenders = append(contenders, w.on(e))
	}
	contenders = append(contenders, inGo[w.name])
	if lua, err := exec.LookPath("lua5.4"); err == nil && w.inCLua {
		contenders = append(contenders, func() string {
			command := exec.Command(lua, "-")
			command.Stdin = strings.NewReader(source(w.name, "lua"))
			return string(must(command.Output()))
		})
	}
	expected, samples := inGo[w.name](), make([][]time.Duration, len(contenders))
	for range rounds {
		for i, run := range contenders {
			if run == nil {
				continue
			}
			samples[i] = append(samples[i], timeRuns(func() {
				if answer := run(); answer != expected {
					panic(fmt.Sprintf("%s: contender %d printed %q, not %q", w.title(), i, answer, expected))
				}
			}))
		}
	}
	medians := make([]time.Duration, len(engines)+2)
	for i := range samples {
		if samples[i] != nil {
			medians[i] = median(samples[i])
		}
	}
	return row{w, medians[:len(engines)], medians[len(engines)], medians[len(engines)+1]}
}

// timeRuns returns the mean time of as many runs as fit in a tenth of a second, garbage collection included.
func timeRuns(run func()) time.Duration {
	runtime.GC()
	start, runs := time.Now(), 0
	for ; time.Since(start) < 100*time.Millisecond; runs++ {
		run()
	}
	return time.Since(start) / time.Duration(runs)
}

func median[T time.Duration | float64](samples []T) T {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}
