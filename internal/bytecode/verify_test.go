package bytecode

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func verify(in Instr) error {
	return (&Func{Registers: 8, Code: []Instr{{Op: Move}, in, {Op: Move}, {Op: Return}}}).Verify()
}

func TestVerifyChecksEachRegisterOperand(t *testing.T) {
	for op := range numOps {
		operands := ops[op].operands
		assert.NoError(t, verify(Instr{Op: op}), "%s", op)
		assert.Error(t, verify(Instr{Op: op, A: 8}), "%s", op)
		assert.Equal(t, strings.ContainsAny(operands, "Bn"), verify(Instr{Op: op, B: 8, C: 1}) != nil, "B of %s", op)
		assert.Equal(t, strings.ContainsAny(operands, "Cna"), verify(Instr{Op: op, C: 9}) != nil, "C of %s", op)
	}
}

func TestVerifyAcceptsUpToTheLastRegister(t *testing.T) {
	for _, test := range []struct{ last, past Instr }{
		{Instr{Op: AddInt, A: 7, B: 7, C: 7}, Instr{Op: AddInt, C: 8}},
		{Instr{Op: Call, A: 5, C: 2}, Instr{Op: Call, A: 5, C: 3}},
		{Instr{Op: NewList, B: 5, C: 3}, Instr{Op: NewList, B: 5, C: 4}},
		{Instr{Op: NewList, B: 8}, Instr{Op: NewList, B: math.MaxUint16, C: 2}},
		{Instr{Op: RangeStart, A: 5}, Instr{Op: RangeStart, A: 6}},
		{Instr{Op: RangeNext, A: 5}, Instr{Op: RangeNext, A: 6}},
		{Instr{Op: EachStart, A: 3}, Instr{Op: EachStart, A: 4}},
		{Instr{Op: EachNext, A: 3}, Instr{Op: EachNext, A: 4}},
	} {
		assert.NoError(t, verify(test.last), "%v", test.last)
		assert.ErrorContains(t, verify(test.past), "instruction 1 ("+test.past.Op.String()+") is out of range")
	}
}

func TestVerifyChecksEachJump(t *testing.T) {
	for op := range numOps {
		if !strings.Contains(ops[op].operands, "j") {
			continue
		}
		furthest := 1
		if op == EachNext { // it may skip the instruction at its target
			furthest = 0
		}
		for _, distance := range []int{math.MinInt32, -3, -2, 0, 1, 2, 1 << 30} {
			in := Instr{Op: op}
			in.SetJ(distance)
			assert.Equal(t, distance >= -2 && distance <= furthest, verify(in) == nil, "%s by %d", op, distance)
		}
	}
}

func TestVerifyNeedsAReturnAndRoomForParameters(t *testing.T) {
	assert.NoError(t, (&Func{Registers: 3, Params: 2, Code: []Instr{{Op: Return}}}).Verify())
	assert.Error(t, (&Func{Registers: 2, Params: 2, Code: []Instr{{Op: Return}}}).Verify())
	assert.Error(t, (&Func{Registers: 1}).Verify())
	assert.Error(t, (&Func{Registers: 1, Code: []Instr{{Op: Return}, {Op: Move}}}).Verify())
}

func TestAJumpAndAConstantShareK(t *testing.T) {
	in := Instr{K: -7 << 32}
	in.SetJ(-3)
	assert.Equal(t, -3, in.J())
	assert.Equal(t, int64(-7), in.H())
}
