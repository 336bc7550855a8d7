package compiler

import (
	"slices"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
)

// control compiles e if it is control flow, whose branches write to dest themselves, and reports whether it is.
func (f *function) control(e ir.Expr, dest int) bool {
	switch e := e.(type) {
	case *ir.Seq:
		f.sequence(e.Items, dest)
	case *ir.If:
		f.conditional(e, dest)
	case *ir.Block:
		f.block(e, dest)
	case *ir.Break:
		f.leave(e)
	case *ir.Try:
		f.withoutReturning(dest, func(dest int) { f.try(e, dest) })
	case *ir.Throw:
		r := f.operand(e.X)
		f.at = e.At
		f.emit(bytecode.Throw, r, 0, 0)
	default:
		return false
	}
	return true
}

// statement compiles e if it is a node that gives Unit.
func (f *function) statement(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Declare:
		f.declare(e)
	case *ir.Assign:
		f.assign(e)
	case *ir.SetField:
		f.at = e.At
		x, item := f.operandBefore(e.X, e.Value), f.operand(e.Value)
		f.emit(bytecode.SetField, item, x, e.Slot)
	case *ir.While:
		f.while(e)
	case *ir.CountLoop:
		f.countLoop(e)
	case *ir.EachLoop:
		f.eachLoop(e)
	default:
		return false
	}
	return true
}

func (f *function) sequence(items []ir.Expr, dest int) {
	if len(items) == 0 {
		f.unitInto(dest)
		return
	}
	f.effects(items[:len(items)-1])
	f.compileInto(items[len(items)-1], dest)
}

// effects compiles items for their effects. The variables that they declare stay reserved.
func (f *function) effects(items []ir.Expr) {
	for _, item := range items {
		if d, ok := item.(*ir.Declare); ok {
			f.declare(d)
		} else {
			f.compileInto(item, discard)
		}
	}
}

func (f *function) conditional(e *ir.If, dest int) {
	f.at = e.At
	failed := f.branch(e.Cond, false, noJumps)
	f.compileInto(e.Then, dest)
	if e.Else == nil && dest == discard {
		f.patchToHere(failed)
		return
	}
	done := noJumps
	if dest != returned {
		done = f.jump(noJumps)
	}
	f.patchToHere(failed)
	if e.Else == nil {
		f.unitInto(dest)
	} else {
		f.compileInto(e.Else, dest)
	}
	f.patchToHere(done)
}

// withoutReturning calls compile with a destination other than returned, and emits the return afterwards. It is for code
// that has work left once it has its value.
func (f *function) withoutReturning(dest int, compile func(dest int)) {
	if dest != returned {
		compile(dest)
		return
	}
	r := f.reserve(1)
	compile(r)
	f.emit(bytecode.Return, r, 0, 0)
}

func (f *function) block(e *ir.Block, dest int) {
	if e.Label.Breaks == 0 {
		f.compileInto(e.Body, dest)
		return
	}
	if e.Label.Token == nil {
		f.labelled(e, dest)
		return
	}
	f.withoutReturning(dest, func(dest int) {
		if dest == discard {
			dest = f.reserve(1)
		}
		token := f.reserve(1)
		f.bind(e.Label.Token, token)
		start := f.emit(bytecode.NewToken, token, 0, 0)
		f.labelled(e, dest)
		f.addHandler(bytecode.CatchEscape, start, f.pc(), dest).Token = uint16(token)
	})
}

// openBlock is an ir.Block whose body is being compiled.
type openBlock struct {
	label  *ir.Label
	dest   int
	breaks jumpList
}

// labelled compiles the body of a block, and points the breaks that do not unwind at its end.
func (f *function) labelled(e *ir.Block, dest int) {
	depth := len(f.blocks)
	f.blocks = append(f.blocks, openBlock{label: e.Label, dest: dest})
	f.compileInto(e.Body, dest)
	f.patchToHere(f.blocks[depth].breaks)
	f.blocks = slices.Delete(f.blocks, depth, depth+1)
}

func (f *function) leave(e *ir.Break) {
	f.at = e.At
	if e.Unwinds {
		f.emit(bytecode.Escape, f.operand(e.Label.Token), f.operand(e.Value), 0)
		return
	}
	depth := len(f.blocks) - 1
	for f.blocks[depth].label != e.Label { // the innermost, as a function can be inlined within itself
		depth--
	}
	dest := f.blocks[depth].dest
	if dest == discard || dest == returned {
		f.compileInto(e.Value, dest)
	} else {
		f.move(dest, f.operand(e.Value)) // a call must not start at dest, below registers that are in use
	}
	if dest != returned {
		f.blocks[depth].breaks = f.jump(f.blocks[depth].breaks)
	}
}

// addHandler adds a handler whose target is the next instruction.
func (f *function) addHandler(kind bytecode.HandlerKind, start, end, into int) *bytecode.Handler {
	f.unwritten &^= 1 << into
	f.out.Handlers = append(f.out.Handlers, bytecode.Handler{Kind: kind, Start: start, End: end, Target: f.pc(), Into: uint16(into)})
	return &f.out.Handlers[len(f.out.Handlers)-1]
}

// try compiles a finally once. Every way into it but the normal one unwinds, and Resume goes on from there.
func (f *function) try(e *ir.Try, dest int) {
	pending, start := f.reserve(1), f.pc()
	f.tries++
	defer func() { f.tries-- }()
	f.compileInto(e.Body, dest)
	if e.Catch != nil {
		end, done := f.pc(), f.jump(noJumps)
		f.addHandler(bytecode.Catch, start, end, pending)
		f.bind(e.Caught, pending)
		f.compileInto(e.Catch, dest)
		f.patchToHere(done)
	}
	if e.Finally != nil {
		f.addHandler(bytecode.Finally, start, f.emit(bytecode.LoadNull, pending, 0, 0), pending)
		f.compileInto(e.Finally, discard)
		f.emit(bytecode.Resume, pending, 0, 0)
	}
}
