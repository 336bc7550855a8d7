package builtin

import (
	"math"
	"math/bits"

	"golang.org/x/exp/constraints"
)

// Cost is time, in operations of at most 20 ns, and memory. Allocating the bytes also costs time,
// which the meter adds: an operation for each 16, or two in a large block.
type Cost struct{ Ops, Bytes int64 }

// MaxCost is where costs saturate, far enough from overflow that they can be added.
const MaxCost = math.MaxInt64 >> 8

func clamp(n int64) int64 { return min(max(n, 0), MaxCost) }

// Ops returns the cost of n operations.
func Ops[N constraints.Signed](n N) Cost { return Cost{Ops: clamp(int64(n))} }

// Bytes returns the cost of allocating n bytes.
func Bytes[N constraints.Signed](n N) Cost { return Cost{Bytes: clamp(int64(n))} }

// Plus returns the sum of two costs.
func (c Cost) Plus(d Cost) Cost { return Cost{clamp(c.Ops + d.Ops), clamp(c.Bytes + d.Bytes)} }

// Times returns n times c. It clamps, so no count can wrap round or earn a refund.
func (c Cost) Times(n int64) Cost { return Cost{product(c.Ops, n), product(c.Bytes, n)} }

func product(a, n int64) int64 {
	high, low := bits.Mul64(uint64(a), uint64(max(n, 0)))
	if high != 0 || low > MaxCost {
		return MaxCost
	}
	return int64(low)
}
