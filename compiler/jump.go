package compiler

import "github.com/autolang/autolang/internal/bytecode"

// jumpList is the jumps whose common target is not known yet: 1 + the pc of the latest, or 0.
// Until it is patched, each jump holds the rest of the list in place of its distance.
type jumpList int32

const noJumps jumpList = 0

// addJump adds a jump to a list.
func (f *function) addJump(list jumpList, jump int) jumpList {
	f.instr(jump).SetJ(int(list))
	return jumpList(jump + 1)
}

// jump adds an unconditional jump to a list.
func (f *function) jump(list jumpList) jumpList {
	return f.addJump(list, f.emit(bytecode.Jump, 0, 0, 0))
}

// patch points jumps at target.
func (f *function) patch(list jumpList, target int) {
	for list != noJumps {
		in, after := f.instr(int(list)-1), int(list)
		list = jumpList(in.J())
		in.SetJ(target - after)
	}
}

// patchToHere points jumps at the next instruction.
func (f *function) patchToHere(list jumpList) { f.patch(list, f.pc()) }
