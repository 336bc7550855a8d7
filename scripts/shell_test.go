//go:build integration

package scripts

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// shell runs commands in one folder, with additions to the environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func checkout(t *testing.T) shell {
	dir, err := filepath.Abs("..")
	require.NoError(t, err)
	return shell{t: t, dir: dir}
}

func (s shell) try(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(), s.env...)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	out, err := s.try(program, args...)
	require.NoError(s.t, err, "%s %v\n%s", program, args, out)
	return out
}

func (s shell) path(name string) string { return filepath.Join(s.dir, name) }

func (s shell) read(name string) string {
	data, err := os.ReadFile(s.path(name))
	require.NoError(s.t, err)
	return string(data)
}

func (s shell) write(name, text string) {
	require.NoError(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	require.NoError(s.t, os.WriteFile(s.path(name), []byte(text), 0o700))
}
