//go:build integration

package openapi_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkStart times a whole process of the command, and reports the most memory that any had resident.
// Linux starts a child's peak at its parent's, so run it with no tests: -run '^$'.
func BenchmarkStart(b *testing.B) {
	command := filepath.Join(b.TempDir(), "autolang")
	output, err := exec.CommandContext(b.Context(), "go", "build", "-o", command, "../cmd/autolang").CombinedOutput()
	require.NoError(b, err, "%s", output)
	for _, c := range []struct {
		name     string
		document published
		call     string
	}{
		{"GitHub", github, `issues_list_for_repo("acme", "app").map { it.title }`},
		{"TwilioYAML", twilioYAML, `ListMessage("AC1").messages?.map { it.body }`},
	} {
		config := filepath.Join(b.TempDir(), "config.json")
		text := `{"openapi": {"api": {"spec": ` + jsonText(c.document.fetch(b)) + `, "url": "https://api.invalid"}}}` // which is never dialled
		require.NoError(b, os.WriteFile(config, []byte(text), 0o600))
		for _, args := range [][]string{{"check", "-"}, {"prompt"}} {
			b.Run(c.name+"/"+args[0], func(b *testing.B) {
				var peak float64
				for b.Loop() {
					cmd := exec.CommandContext(b.Context(), command, append(args, "--config", config)...)
					cmd.Stdin = strings.NewReader(`@import("api") api.` + c.call)
					output, err := cmd.CombinedOutput()
					require.NoError(b, err, "%s", output)
					peak = max(peak, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
				}
				b.ReportMetric(peak, "peak-MiB")
			})
		}
	}
}
