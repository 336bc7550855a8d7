package bytecode

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachOperationHasARow(t *testing.T) {
	for op := range numOps {
		assert.NotEmpty(t, ops[op].name, "operation %d", op)
		assert.NotEmpty(t, ops[op].operands, "operation %d", op)
	}
}

func TestVerifyRefusesCodeThatLeavesItsFrame(t *testing.T) {
	function := func(in Instr) *Func { return &Func{Registers: 4, Code: []Instr{in, {Op: Return}}} }
	assert.NoError(t, function(Instr{Op: AddInt, A: 3, B: 3, C: 3}).Verify())
	for _, in := range []Instr{
		{Op: AddInt, C: 4}, {Op: Move, B: 4}, {Op: Call, A: 2, C: 2}, {Op: NewList, B: 2, C: 3},
		{Op: Jump, K: 1}, {Op: Jump, K: -2}, {Op: RangeNext, A: 2}, {Op: EachNext},
	} {
		assert.Error(t, function(in).Verify(), "%v", in)
	}
}
