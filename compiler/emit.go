package compiler

import (
	"slices"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// reserve takes n registers and returns the first.
func (f *function) reserve(n int) int {
	f.unwritten &= 1<<f.top - 1
	f.top += n
	f.out.Registers = max(f.out.Registers, f.top)
	return f.top - n
}

// reserveResult takes a register that the code to follow will fill in last.
func (f *function) reserveResult() int {
	r := f.reserve(1)
	f.unwritten |= 1 << r
	return r
}

func (f *function) pc() int { return len(f.code) - f.start }

func (f *function) emit(op bytecode.Op, a, b, c int) int { return f.emitK(op, a, b, c, 0) }

// emitK adds an instruction and returns its pc. If op has no use for k, it gets the mask of [bytecode.Instr.Leftovers].
func (f *function) emitK(op bytecode.Op, a, b, c int, k int64) int {
	if len(f.code) == cap(f.code) {
		f.code = slices.Grow(f.code, len(f.code)+64) // append alone grows a long slice in many small steps
	}
	f.code = append(f.code, bytecode.Instr{})
	in := &f.code[len(f.code)-1] // filling it in place is quicker than copying it there
	in.Op, in.A, in.B, in.C, in.K = op, uint16(a), uint16(b), uint16(c), k
	if !op.UsesK() {
		in.K = int64(f.unwritten | ^uint64(0)<<f.top)
	}
	f.unwritten &^= 1 << a
	f.positions = append(f.positions, int32(f.position()))
	return f.pc() - 1
}

func (f *function) emitTyped(op bytecode.Op, a, b, c int, t *value.Type) {
	f.instr(f.emit(op, a, b, c)).Type = t
}

func (f *function) instr(pc int) *bytecode.Instr { return &f.code[f.start+pc] }

func (f *function) constant(v value.Value) int64 {
	f.consts = append(f.consts, v)
	return int64(len(f.consts) - f.firstConst - 1)
}

// intern returns the index of item in a table, adding it unless it is one of the latest.
func intern[T comparable](table *[]T, item T) int64 {
	const latest = 8
	from := max(len(*table)-latest, 0)
	if i := slices.Index((*table)[from:], item); i >= 0 {
		return int64(from + i)
	}
	*table = append(*table, item)
	return int64(len(*table) - 1)
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}
