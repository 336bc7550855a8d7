package autolang_test

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
)

func TestALongCheckObeysTheContextAndTheTimeout(t *testing.T) {
	wrongAtItsEnd := strings.Repeat("listOf(1).map { it }\n", 10_000) + "unknown"
	_, err := autolang.Compile(wrongAtItsEnd, nil)
	require.ErrorAs(t, err, new(*autolang.CompileError))

	_, err = autolang.Compile(wrongAtItsEnd, nil, autolang.WithLimits(autolang.Limits{Timeout: time.Nanosecond}))
	assert.ErrorIs(t, err, autolang.ErrTimeout)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = autolang.RunContext(ctx, wrongAtItsEnd, nil)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestLoadingAJournalObeysTheContext(t *testing.T) {
	var journal bytes.Buffer
	_, err := autolang.Run("1", nil, autolang.WithJournal(&journal))
	require.NoError(t, err)
	damagedAtItsEnd := autolang.WithReplay(append(journal.Bytes(), "damage"...))
	_, err = autolang.Run("1", nil, damagedAtItsEnd)
	require.ErrorIs(t, err, autolang.ErrJournal)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = autolang.RunContext(ctx, "1", nil, damagedAtItsEnd)
	assert.ErrorIs(t, err, context.Canceled)
}
