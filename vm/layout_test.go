package vm_test

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Every instruction passes through the few machine instructions that load its Op and jump through the
// switch's table. The linker aligns a function to 32 bytes, so they are sure to share a cache line only
// if they lie within one aligned 32. If this fails, reorder what comes before the loop in dispatch.
func TestDispatchSwitchIsInOneCacheLine(t *testing.T) {
	if runtime.GOARCH != "amd64" || !strings.HasPrefix(runtime.Version(), "go1.26") {
		t.Skip("the layout is tuned for Go 1.26 on amd64")
	}
	build := exec.Command("go", "build", "-gcflags=-S", ".")
	build.Env = append(os.Environ(), "GOFLAGS=")
	listing, err := build.CombinedOutput()
	require.NoError(t, err, "%s", listing)
	_, body, found := strings.Cut(string(listing), ".(*machine).dispatch STEXT")
	require.True(t, found)

	start, jumped := -1, false
	for _, line := range regexp.MustCompile(`(?m)^\t0x\w+ (\d+) \(.*?\)\t(\w+)\t?(.*)$`).FindAllStringSubmatch(body, -1) {
		offset, err := strconv.Atoi(line[1])
		require.NoError(t, err)
		switch op, operands := line[2], line[3]; {
		case jumped:
			require.Equal(t, start/32, (offset-1)/32, "the switch runs from byte %d to byte %d of dispatch", start, offset)
			return
		case op == "MOVBLZX":
			start = offset
		case op == "JMP" && strings.HasSuffix(operands, "*8)"):
			require.NotEqual(t, -1, start, "the load of Op was not found")
			jumped = true
		}
	}
	require.Fail(t, "dispatch has no jump table")
}
