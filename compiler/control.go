package compiler

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
)

// control compiles e if it is a node that hands dest on to its parts.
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
		f.inPlace(dest, func(dest int) { f.try(e, dest) })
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
		x, item := f.before(e.X, e.Value), f.operand(e.Value)
		f.emit(bytecode.SetField, item, x, e.Slot)
	case *ir.While:
		f.while(e)
	case *ir.Count:
		f.count(e)
	case *ir.Each:
		f.each(e)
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
	f.steps(items[:len(items)-1])
	f.into(items[len(items)-1], dest)
}

// steps compiles items for their effects. The variables that they declare stay reserved.
func (f *function) steps(items []ir.Expr) {
	for _, item := range items {
		if d, ok := item.(*ir.Declare); ok {
			f.declare(d)
		} else {
			f.into(item, discard)
		}
	}
}

func (f *function) conditional(e *ir.If, dest int) {
	f.at = e.At
	failed := f.branch(e.Cond, false, none)
	f.into(e.Then, dest)
	if e.Else == nil && dest == discard {
		f.land(failed)
		return
	}
	done := none
	if dest != returned {
		done = f.jump(none)
	}
	f.land(failed)
	if e.Else == nil {
		f.unitInto(dest)
	} else {
		f.into(e.Else, dest)
	}
	f.land(done)
}

// inPlace runs compile with a real register, or discard, for code that has work left once it has its value.
func (f *function) inPlace(dest int, compile func(dest int)) {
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
		f.into(e.Body, dest)
		return
	}
	label := f.exit(e.Label)
	label.Jumps = none
	if e.Label.Token == nil {
		label.Into = dest
		f.into(e.Body, dest)
		f.land(label.Jumps)
		return
	}
	f.inPlace(dest, func(dest int) {
		if dest == discard {
			dest = f.reserve(1)
		}
		token := f.reserve(1)
		f.bind(e.Label.Token, token)
		start := f.emit(bytecode.NewToken, token, 0, 0)
		label.Into = dest
		f.into(e.Body, dest)
		f.land(label.Jumps)
		f.handle(bytecode.Landing, start, f.pc(), dest).Token = uint16(token)
	})
}

func (f *function) leave(e *ir.Break) {
	f.at = e.At
	if e.Unwinds {
		f.emit(bytecode.Escape, f.operand(e.Label.Token), f.operand(e.Value), 0)
		return
	}
	label := f.exit(e.Label)
	if into := label.Into; into < 0 {
		f.into(e.Value, into)
	} else {
		f.move(into, f.operand(e.Value)) // a call must not start at into, below registers that are in use
	}
	if label.Into != returned {
		label.Jumps = f.jump(label.Jumps)
	}
}

// handle adds a handler whose target is the next instruction.
func (f *function) handle(kind bytecode.HandlerKind, start, end, into int) *bytecode.Handler {
	f.unwritten &^= 1 << into
	f.out.Handlers = append(f.out.Handlers, bytecode.Handler{Kind: kind, Start: start, End: end, Target: f.pc(), Into: uint16(into)})
	return &f.out.Handlers[len(f.out.Handlers)-1]
}

// try compiles a finally once. Every way into it but the normal one unwinds, and Resume goes on from there.
func (f *function) try(e *ir.Try, dest int) {
	pending, start := f.reserve(1), f.pc()
	f.tries++
	defer func() { f.tries-- }()
	f.into(e.Body, dest)
	if e.Catch != nil {
		end, done := f.pc(), f.jump(none)
		f.handle(bytecode.Catch, start, end, pending)
		f.bind(e.Caught, pending)
		f.into(e.Catch, dest)
		f.land(done)
	}
	if e.Finally != nil {
		f.handle(bytecode.Finally, start, f.emit(bytecode.LoadNull, pending, 0, 0), pending)
		f.into(e.Finally, discard)
		f.emit(bytecode.Resume, pending, 0, 0)
	}
}

// while puts the test after the body, so that each turn takes one jump.
func (f *function) while(e *ir.While) {
	f.at = e.At
	enter, body := f.jump(none), f.pc()
	f.turn(e.Body)
	f.land(enter)
	f.at = e.At
	f.aim(f.branch(e.Cond, true, none), body)
}

func (f *function) count(e *ir.Count) {
	f.at = e.At
	state := f.push(e.First)
	f.push(e.Limit)
	f.push(e.Step)
	f.at = e.At
	enter, body := f.wait(none, f.emit(bytecode.RangeStart, state, 0, int(e.Flags))), f.pc()
	f.bind(e.Var, state)
	f.turn(e.Body)
	f.at = e.At
	f.aim(f.wait(none, f.emit(bytecode.RangeNext, state, 0, 0)), body)
	f.land(enter)
}

func (f *function) each(e *ir.Each) {
	f.at = e.At
	state := f.push(e.Over)
	f.reserve(4)
	f.at = e.At
	enter, body := f.wait(none, f.emit(bytecode.EachStart, state, 0, 0)), f.pc()
	f.bind(e.Var, state+3)
	if e.Value != nil {
		f.bind(e.Value, state+4)
	}
	f.turn(e.Body)
	f.land(enter)
	f.at = e.At
	next := f.emit(bytecode.EachNext, state, 0, flag(e.Value != nil))
	f.aim(f.wait(none, next), body)
	if first := f.instr(body); (first.Op == bytecode.CheckType || first.Op == bytecode.CheckKind) && int(first.A) == state+3 && !f.plain {
		f.instr(next).B, f.instr(next).Type = first.B, first.Type
	}
}

// turn compiles the body of a loop.
func (f *function) turn(body ir.Expr) {
	repeats := f.repeats
	f.repeats = true
	f.into(body, discard)
	f.repeats = repeats
}
