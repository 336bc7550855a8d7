package bytecode

import "github.com/autolang/autolang/internal/value"

// Instr is one instruction. It is wide so that constants, callees and types need no table look-up.
type Instr struct {
	Op      Op
	A, B, C uint16
	K       int64
	Fn      *Func
	Type    *value.Type
}

// Leftovers returns a bit for each of the first 64 registers that holds nothing which will be read again.
// An instruction keeps that in K if it has no other use for K, as is true of nearly all that allocate.
func (in *Instr) Leftovers() uint64 {
	if in.Op.UsesK() {
		return 0
	}
	return uint64(in.K)
}

// J returns the distance of a jump, from the next instruction.
func (in *Instr) J() int { return int(int32(in.K)) }

// SetJ sets the distance of a jump.
func (in *Instr) SetJ(distance int) { in.K = in.K>>32<<32 | int64(uint32(int32(distance))) }

// H returns the high half of K: the constant of a comparison, or the slot of a global.
func (in *Instr) H() int64 { return in.K >> 32 }

// Index returns the low half of K, as an index of a table.
func (in *Instr) Index() int { return int(uint32(in.K)) }

// S returns C as a Boolean.
func (in *Instr) S() bool { return in.C != 0 }
