package compiler

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
)

// A jump that waits for its target holds, in place of its distance, the rest of the list that it is in.

const none ir.Jumps = 0

// wait adds a jump to a list.
func (f *function) wait(list ir.Jumps, jump int) ir.Jumps {
	f.instr(jump).SetJ(int(list))
	return ir.Jumps(jump + 1)
}

// jump adds an unconditional jump to a list.
func (f *function) jump(list ir.Jumps) ir.Jumps { return f.wait(list, f.emit(bytecode.Jump, 0, 0, 0)) }

// aim points jumps at target.
func (f *function) aim(list ir.Jumps, target int) {
	for list != none {
		in, after := f.instr(int(list)-1), int(list)
		list = ir.Jumps(in.J())
		in.SetJ(target - after)
	}
}

// land points jumps at the next instruction.
func (f *function) land(list ir.Jumps) { f.aim(list, f.pc()) }
