package vm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/vm"
)

// fakeHost records what is printed. It treats printing as a host call, so a strand gives up its turn there.
type fakeHost struct {
	run.Host // nil: these scripts have no libraries, clock or random numbers
	lines    []string
	onPrint  func(line string)
	onPoll   func(run.Usage)
}

func (h *fakeHost) Print(r *builtin.Run, text []byte) {
	line := strings.TrimSuffix(string(text), "\n")
	h.lines = append(h.lines, line)
	if h.onPrint != nil {
		h.onPrint(line)
	}
	if !r.Scheduler.PassTurn(0) {
		r.Scheduler.Abandon()
	}
}

func (h *fakeHost) Poll(used run.Usage) {
	if h.onPoll != nil {
		h.onPoll(used)
	}
}

// testRun is a job, and after execute what came of it.
type testRun struct {
	run.Job
	host fakeHost

	result  string // the script's value as it prints
	usage   run.Usage
	failure *run.Failure
}

func newRun(main value.Value, globals int) *testRun {
	r := new(testRun)
	r.Job = run.Job{
		Main: main, Globals: globals, State: new(run.State), Host: &r.host, Class: build.StandardClass,
		Limits: run.Limits{Ops: 50_000_000, Memory: 16 << 20, Depth: 1000, Parallel: 8},
		Finish: func(meter *builtin.Run, v value.Value) { r.result = builtin.ToString(meter, v).Str() },
	}
	return r
}

func compile(t *testing.T, script string) *testRun {
	t.Helper()
	program, mistakes, err := build.Compile(build.Script{Source: &diag.Source{Text: script}})
	require.NoError(t, err)
	require.Empty(t, mistakes)
	return newRun(program.Main, program.Globals)
}

// assemble returns a run of code, which must end with a Return.
func assemble(t *testing.T, code ...bytecode.Instr) *testRun {
	t.Helper()
	return newRun(function(t, 0, code...).Closure(), 0)
}

// function returns verified code with eight registers. It gives each Return its refund, as the compiler does.
func function(t *testing.T, params int, code ...bytecode.Instr) *bytecode.Func {
	t.Helper()
	for pc := range code {
		if code[pc].Op == bytecode.Return {
			code[pc].K = int64(len(code) - pc - 1)
		}
	}
	fn := &bytecode.Func{Code: code, Registers: 8, Params: params, Positions: make([]int32, len(code))}
	require.NoError(t, fn.Verify())
	return fn
}

func jump(in bytecode.Instr, distance int) bytecode.Instr {
	in.SetJ(distance)
	return in
}

func (r *testRun) execute() *testRun {
	r.usage, r.failure = vm.Execute(&r.Job)
	return r
}

func (r *testRun) mustSucceed(t *testing.T) *testRun {
	t.Helper()
	require.Nil(t, r.execute().failure)
	return r
}

func (r *testRun) mustFail(t *testing.T, kind run.Kind) *testRun {
	t.Helper()
	require.NotNil(t, r.execute().failure, "the run gave %q", r.result)
	require.Equal(t, kind, r.failure.Kind, r.failure.Message)
	return r
}

// stackLines returns the line of each call in the failure's stack, innermost first.
func (r *testRun) stackLines() (lines []int) {
	for _, place := range r.failure.Stack {
		lines = append(lines, place.Source().Line(place.Offset))
	}
	return lines
}
