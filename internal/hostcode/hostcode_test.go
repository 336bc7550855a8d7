package hostcode

import (
	"errors"
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type unprintable struct{}

func (unprintable) Error() string { panic("no text") }

type incomparable struct{}

func (incomparable) Error() string { return "odd" }
func (incomparable) Is(error) bool { panic("no comparison") }

func TestSafeErrorsCanBePrintedAndUnwrapped(t *testing.T) {
	var nilPath *os.PathError
	for want, err := range map[string]error{
		"a nil *fs.PathError": nilPath,
		"reading: <nil>":      fmt.Errorf("reading: %w", nilPath),
		"text cannot be read": unprintable{},
		"odd":                 incomparable{},
	} {
		safe := Safe(err)
		assert.ErrorContains(t, safe, want)
		assert.False(t, errors.Is(safe, io.EOF))
	}
}

func TestASoundErrorKeepsItsChain(t *testing.T) {
	assert.NoError(t, Safe(nil))
	assert.ErrorIs(t, Run("it", func() error { return fmt.Errorf("reading: %w", io.EOF) }), io.EOF)
}

func TestAPanicBecomesAnError(t *testing.T) {
	err := Run("the audit", func() error { panic(42) })
	var panicked *Panic
	require.ErrorAs(t, err, &panicked)
	assert.EqualError(t, err, "the audit panicked")
	assert.Equal(t, 42, panicked.Value)
	assert.Contains(t, string(panicked.Stack), "TestAPanicBecomesAnError")
}
