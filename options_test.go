package autolang_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
)

func TestAProgramTellsItsLimits(t *testing.T) {
	program, err := autolang.Compile("", nil, autolang.WithLimits(autolang.Limits{Ops: autolang.Unlimited, Timeout: autolang.Unlimited, Calls: 5}))
	require.NoError(t, err)
	assert.Equal(t, autolang.Limits{
		Ops: autolang.Unlimited, Memory: 64 << 20, Timeout: autolang.Unlimited, Depth: 10_000, Calls: 5, Output: 1 << 20, Source: 256 << 10, Parallel: 8,
	}, program.Limits())
}

func TestANegativeLimitIsRefused(t *testing.T) {
	_, err := autolang.Run("1", nil, autolang.WithLimits(autolang.Limits{Ops: -5}))
	assert.ErrorContains(t, err, "Limits.Ops is -5")
}

func TestTheSourceHasADefaultLimit(t *testing.T) {
	_, err := autolang.Run(strings.Repeat(" ", 256<<10+1), nil)
	assert.ErrorContains(t, err, "limit of 256 KiB of source")
}
