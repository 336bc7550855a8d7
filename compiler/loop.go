package compiler

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
)

// while puts the test after the body, so that each iteration takes one jump.
func (f *function) while(e *ir.While) {
	f.at = e.At
	enter, body := f.jump(noJumps), f.pc()
	f.loopBody(e.Body)
	f.patchToHere(enter)
	f.at = e.At
	f.patch(f.branch(e.Cond, true, noJumps), body)
}

func (f *function) countLoop(e *ir.CountLoop) {
	f.at = e.At
	state := f.push(e.First)
	f.push(e.Limit)
	f.push(e.Step)
	f.at = e.At
	enter, body := f.addJump(noJumps, f.emit(bytecode.RangeStart, state, 0, int(e.Flags))), f.pc()
	f.bind(e.Var, state)
	f.loopBody(e.Body)
	f.at = e.At
	f.patch(f.addJump(noJumps, f.emit(bytecode.RangeNext, state, 0, 0)), body)
	f.patchToHere(enter)
}

func (f *function) eachLoop(e *ir.EachLoop) {
	f.at = e.At
	state := f.push(e.Over)
	f.reserve(4)
	f.at = e.At
	enter, body := f.addJump(noJumps, f.emit(bytecode.EachStart, state, 0, 0)), f.pc()
	f.bind(e.Var, state+3)
	if e.Value != nil {
		f.bind(e.Value, state+4)
	}
	f.loopBody(e.Body)
	f.patchToHere(enter)
	f.at = e.At
	next := f.emit(bytecode.EachNext, state, 0, flag(e.Value != nil))
	f.patch(f.addJump(noJumps, next), body)
	if first := f.instr(body); (first.Op == bytecode.CheckType || first.Op == bytecode.CheckKind) && int(first.A) == state+3 && !f.plain {
		f.instr(next).B, f.instr(next).Type = first.B, first.Type
	}
}

// loopBody compiles the body of a loop.
func (f *function) loopBody(body ir.Expr) {
	repeats := f.isRepeated
	f.isRepeated = true
	f.compileInto(body, discard)
	f.isRepeated = repeats
}
