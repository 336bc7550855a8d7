package compiler

import (
	"math"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// branch compiles a test, and adds to jumps those that are taken when it gives sense.
func (f *function) branch(e ir.Expr, sense bool, jumps []int) []int {
	top := f.top
	switch e := e.(type) {
	case *ir.Const:
		if e.Value.Bool() == sense {
			jumps = append(jumps, f.emit(bytecode.Jump, 0, 0, 0))
		}
	case *ir.Not:
		jumps = f.branch(e.X, !sense, jumps)
	case *ir.Logic:
		if e.IsAnd != sense {
			return f.branch(e.Y, sense, f.branch(e.X, sense, jumps))
		}
		decided := f.branch(e.X, !sense, nil)
		jumps = f.branch(e.Y, sense, jumps)
		f.land(decided...)
	case *ir.IsNull:
		jumps = append(jumps, f.emit(bytecode.JumpNull, f.operand(e.X), 0, flag(sense)))
	case *ir.Compare:
		jumps = append(jumps, f.compare(e, sense))
	default:
		jumps = append(jumps, f.emit(bytecode.JumpBool, f.operand(e), 0, flag(sense)))
	}
	f.top = top
	return jumps
}

func (f *function) compare(e *ir.Compare, sense bool) int {
	f.at = e.At
	isInt := e.Op == bytecode.JumpEqInt || e.Op == bytecode.JumpLtInt || e.Op == bytecode.JumpLeInt
	if c, ok := e.Y.(*ir.Const); ok && isInt && !f.plain && c.Value.Int() > math.MinInt32 && c.Value.Int() < math.MaxInt32 {
		return f.compareConstant(e, c.Value.Int(), sense)
	}
	x, y := f.before(e.X, e.Y), f.operand(e.Y)
	if f.at = e.At; e.Swapped {
		x, y = y, x
	}
	switch {
	case !isInt || sense:
		return f.emit(e.Op, x, y, flag(sense))
	case e.Op == bytecode.JumpEqInt:
		return f.emit(bytecode.JumpNeInt, x, y, 0)
	case e.Op == bytecode.JumpLtInt:
		return f.emit(bytecode.JumpLeInt, y, x, 0)
	}
	return f.emit(bytecode.JumpLtInt, y, x, 0)
}

// compareConstant turns each ordering of x and k into x < h or x >= h.
func (f *function) compareConstant(e *ir.Compare, k int64, sense bool) int {
	yes, no := bytecode.JumpLtIntK, bytecode.JumpGeIntK
	if e.Op == bytecode.JumpEqInt {
		yes, no = bytecode.JumpEqIntK, bytecode.JumpNeIntK
	} else {
		if (e.Op == bytecode.JumpLeInt) != e.Swapped {
			k++
		}
		sense = sense != e.Swapped
	}
	if !sense {
		yes = no
	}
	return f.emitK(yes, f.operand(e.X), 0, 0, k<<32)
}

// boolean compiles a test for its value.
func (f *function) boolean(e ir.Expr, dest int) {
	failed := f.branch(e, false, nil)
	f.load(value.OfBool(true), dest)
	done := f.emit(bytecode.Jump, 0, 0, 0)
	f.land(failed...)
	f.load(value.OfBool(false), dest)
	f.land(done)
}
