package e2e_test

import (
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/bindings"

	"github.com/autolang/autolang"
)

// TestMain moves to the top of the repository, where testdata and the manual are.
func TestMain(m *testing.M) {
	// A fuzzing worker is started there already.
	if _, err := os.Stat("go.mod"); err != nil {
		if err := os.Chdir(".."); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

// host returns a library that needs no import, with one native, act.
func host(signature string, native any) []*bindings.Library {
	return []*bindings.Library{bindings.MustLibrary("host", `@native("act") fun act`+signature, bindings.Natives{"act": native}, bindings.AutoImport())}
}

func failureOf(t testing.TB, err error) *autolang.RuntimeError {
	t.Helper()
	var failure *autolang.RuntimeError
	require.ErrorAs(t, err, &failure)
	return failure
}

func readText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// scriptsUnder returns the paths of the scripts in a folder and below.
func scriptsUnder(t testing.TB, dir string) (paths []string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".atl") {
			paths = append(paths, path)
		}
		return err
	}))
	require.NotEmpty(t, paths)
	return paths
}

func codeBlocks(t *testing.T, path, language string) (blocks []string) {
	t.Helper()
	for _, found := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(readText(t, path), -1) {
		blocks = append(blocks, found[1])
	}
	require.NotEmpty(t, blocks, path)
	return blocks
}
