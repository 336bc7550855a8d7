package compiler

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
)

// functionID is unique among all the functions that a unit ever compiles, so an old entry of unit.locations is never
// mistaken for a current one.
type functionID uint64

// location is the register that holds a variable. Only its owner finds the variable there; others capture it.
type location struct {
	owner    functionID
	register int
}

func (f *function) locationOf(v *ir.Var) *location {
	if f.inlined != nil {
		return &f.inlined.locations[f.inlined.info.number(v)]
	}
	return f.ownLocation(v)
}

// ownLocation is locationOf for a variable that does not belong to an inlined function.
func (u *unit) ownLocation(v *ir.Var) *location {
	if missing := int(v.ID) + 1 - len(u.locations); missing > 0 {
		u.locations = append(u.locations, make([]location, missing)...)
	}
	return &u.locations[v.ID]
}

func (f *function) register(v *ir.Var) int { return f.locationOf(v).register }

// valueRegister returns the register that holds v's value, unless v is a global, in a cell or captured.
func (f *function) valueRegister(v *ir.Var) (register int, ok bool) {
	if v.Global != nil || inCell(v) {
		return 0, false
	}
	where := f.locationOf(v)
	return where.register, where.owner == f.id
}

func (f *function) inRegister(v *ir.Var) bool {
	_, ok := f.valueRegister(v)
	return ok
}

// locate returns the register that has v's value or its cell, loading a capture into spare if need be.
func (f *function) locate(v *ir.Var, spare int) int {
	switch where := f.locationOf(v); {
	case v.CapturedByValue && f.captures == nil:
		f.global(bytecode.GetGlobal, spare, v.Global)
		return spare
	case where.owner == f.id:
		return where.register
	case f.isSelf(v):
		return 0
	}
	f.emit(bytecode.GetCapture, spare, 0, f.captures.indexOf(v))
	return spare
}

// isSelf reports whether v is the closure that is running. If v is in a cell, it is captured like any other.
func (f *function) isSelf(v *ir.Var) bool {
	return f.source.Env != nil && v == f.source.Env.Self && !inCell(v)
}

func (f *function) global(op bytecode.Op, r int, g *bytecode.Global) {
	f.emitK(op, r, 0, 0, int64(g.Slot)<<32|intern(&f.out.Globals, g))
}

func (f *function) read(v *ir.Var, dest int) {
	switch {
	case v.Global != nil && !v.CapturedByValue:
		f.global(bytecode.GetGlobal, dest, v.Global)
	case f.lambdaIn(v) != nil:
		lambda, inlined := f.lambdaIn(v), f.inlined
		f.inlined = nil
		f.closure(lambda, dest)
		f.inlined = inlined
	case inCell(v):
		f.emit(bytecode.GetField, dest, f.locate(v, dest), 0)
	default:
		f.move(dest, f.locate(v, dest))
	}
}

var noValue = new(ir.Const)

// declare leaves the variable's register reserved; the enclosing Seq frees it.
func (f *function) declare(e *ir.Declare) {
	if e.Var.Global != nil {
		if e.Value != nil {
			f.compileInto(&ir.Assign{At: e.At, Var: e.Var, Value: e.Value}, discard)
		}
		return
	}
	f.at = e.At
	if e.Value == nil {
		f.bind(e.Var, f.push(noValue))
	} else {
		f.bind(e.Var, f.push(e.Value))
	}
	f.box(e.Var)
}

func (f *function) assign(e *ir.Assign) {
	v := e.Var
	f.at = e.At
	if f.inRegister(v) && writesLast(e.Value) && !f.plain {
		f.value(e.Value, f.register(v))
		return
	}
	r := f.operand(e.Value)
	f.at = e.At
	switch {
	case v.Global != nil:
		f.global(bytecode.SetGlobal, r, v.Global)
	case inCell(v):
		f.emit(bytecode.SetField, r, f.locate(v, f.reserve(1)), 0)
	default:
		f.move(f.register(v), r)
	}
}

// writesLast reports whether e touches its destination only once nothing can fail,
// so that it can be computed straight into a variable.
func writesLast(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Const, *ir.Prim, *ir.Field, *ir.Template:
		return true
	}
	return false
}

func (f *function) bind(v *ir.Var, register int) {
	*f.locationOf(v) = location{f.id, register}
}

// inCell reports whether v is kept in a heap cell, so that a closure and its function see each other's assignments.
func inCell(v *ir.Var) bool { return v.Captured && v.Mutable && v.Global == nil }

// box moves a variable that has just been given its first value into a cell, if it needs one.
func (f *function) box(v *ir.Var) {
	if inCell(v) {
		f.emit(bytecode.NewCell, f.register(v), 0, 0)
	}
}
