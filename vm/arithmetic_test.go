package vm_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/run"
)

func TestIntegerArithmeticIsExactOrThrows(t *testing.T) {
	numbers := []int64{0, 1, -1, 2, -2, math.MaxInt32, math.MinInt32, 1 << 31, 1 << 32, -1 << 32, 3037000499, 3037000500, 1 << 62, -1 << 62, math.MaxInt64, math.MinInt64}
	random := rand.New(rand.NewPCG(1, 2))
	for range 16 {
		numbers = append(numbers, int64(random.Uint64())>>random.IntN(64))
	}
	for op, exact := range map[bytecode.Op]func(z, x, y *big.Int) *big.Int{
		bytecode.AddInt: (*big.Int).Add, bytecode.AddIntK: (*big.Int).Add, bytecode.SubInt: (*big.Int).Sub,
		bytecode.MulInt: (*big.Int).Mul, bytecode.MulIntK: (*big.Int).Mul,
		bytecode.DivInt: (*big.Int).Quo, bytecode.RemInt: (*big.Int).Rem,
	} {
		for _, x := range numbers {
			for _, y := range numbers {
				in := instr{Op: op, A: 3, B: 1, C: 2}
				if op.UsesK() {
					in.K = y
				}
				r := assemble(t, instr{Op: bytecode.LoadInt, A: 1, K: x}, instr{Op: bytecode.LoadInt, A: 2, K: y}, in, instr{Op: bytecode.Return, A: 3})
				var want *big.Int
				if y != 0 || op != bytecode.DivInt && op != bytecode.RemInt {
					want = exact(new(big.Int), big.NewInt(x), big.NewInt(y))
				}
				if want != nil && want.IsInt64() {
					require.Equal(t, want.String(), r.execute().result, "%s %d %d", op, x, y)
				} else {
					require.Equal(t, builtin.Arithmetic, r.mustFail(t, run.Exception).failure.Class, "%s %d %d", op, x, y)
				}
			}
		}
	}
}

func TestLoopsStopAtTheEndsOfTheIntegers(t *testing.T) {
	r := compile(t, `val top = Long.MAX_VALUE
		val bottom = Long.MIN_VALUE
		for (n in top - 1..top) println(top - n)
		for (n in top - 3..top step 2) println(top - n)
		for (n in bottom + 1 downTo bottom) println(n - bottom)
		for (n in bottom..<bottom) println("never")
		val range: Iterable<Long> = top - 1..top
		for (n in range) println(top - n)`)
	require.Equal(t, []string{"1", "0", "3", "1", "1", "0", "1", "0"}, r.mustSucceed(t).host.lines)
}
