package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestColorIsOnlyForATerminalThatWantsIt(t *testing.T) {
	for _, c := range []struct {
		device, term, noColor string
		want                  bool
	}{
		{"/dev/ptmx", "xterm", "", true}, // opening it makes a new terminal
		{"/dev/ptmx", "xterm", "1", false},
		{"/dev/ptmx", "dumb", "", false},
		{os.DevNull, "xterm", "", false},
	} {
		t.Setenv("TERM", c.term)
		t.Setenv("NO_COLOR", c.noColor)
		device, err := os.OpenFile(c.device, os.O_WRONLY, 0)
		require.NoError(t, err)
		assert.Equal(t, c.want, wantsColor(device), c)
		require.NoError(t, device.Close())
	}
}
