package value_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/value"
)

func TestARoundedIntegerIsADoubleThatRemembersIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := []int64{0, 1<<53 + 1, 1<<62 + 512, 1<<62 + 1536, math.MaxInt64, math.MaxInt64 - 511, math.MinInt64, math.MinInt64 + 512}
	for range 10_000 {
		numbers = append(numbers, int64(random.Uint64())>>random.IntN(16))
	}
	for _, n := range numbers {
		v := value.OfRounded(n)
		require.Equal(t, value.Float, v.Kind())
		require.Equal(t, float64(n), v.Float())
		require.False(t, v.IsObject() || v.CountsAsNull() || v.ListOrNil() != nil)
		if original, changed := v.Unrounded(); changed {
			require.Equal(t, n, original)
		} else {
			require.Equal(t, n, int64(v.Float()))
		}
	}
}
