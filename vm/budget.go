package vm

import (
	"fmt"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// pollInterval is how many operations are granted at a time. The host is polled between grants, so
// it gets to look at the clock about once a millisecond at worst.
const pollInterval = 1 << 16

func (m *machine) usage() run.Usage {
	memory := m.peak
	if memory == 0 {
		memory = min(m.Allocated, m.memoryLimit)
	}
	return run.Usage{Ops: min(m.granted-m.Fuel, m.job.Limits.Ops), Memory: memory}
}

// Refuel ends the run if it is over its budget. Otherwise it polls the host and grants more of the budget.
func (m *machine) Refuel() {
	limit := m.job.Limits.Ops
	if -m.Fuel > limit-m.granted {
		m.stop(&run.Failure{Kind: run.OpLimit, Message: fmt.Sprintf("the script passed its limit of %d operations", limit)})
	}
	if m.granted > 0 {
		m.job.Host.Poll(m.usage())
	}
	more := min(pollInterval-m.Fuel, limit-m.granted)
	m.granted += more
	m.Fuel += more
}

// refuelAndJump finishes a jump that has left Fuel negative.
func (m *machine) refuelAndJump(in *bytecode.Instr) {
	m.frames[m.depth].pc = in
	m.Refuel()
	m.frames[m.depth].pc = value.Advance(in, in.J()+1)
}
