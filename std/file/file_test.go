package file_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/std/file"
)

func run(files *file.FS, script string) (any, error) {
	result, err := autolang.Run("@import(\"std/file\")\n"+script, []*bindings.Library{files.Library()})
	return result.Value, err
}

func Example() {
	files := file.New(1 << 20)
	if err := files.WriteFile("in/names.txt", []byte("\uFEFFZoë\r\nAl")); err != nil {
		panic(err)
	}
	fmt.Println(run(files, `
		for (name in File.lines("in/names.txt").sorted()) File.append("out.txt", "$name;")
		File.list() + File.list("in/")`))
	data, err := files.ReadFile("out.txt")
	fmt.Println(string(data), err)
	// Output:
	// [in/ out.txt names.txt] <nil>
	// Al;Zoë; <nil>
}

func TestQuotaIsGivenBack(t *testing.T) {
	files := file.New(1000)
	_, err := run(files, `repeat(3) { File.write("a/b", "x".repeat(800)) }; File.append("a/b", "x".repeat(200))`)
	assert.ErrorContains(t, err, "quota of 1000 bytes")
	got, err := run(files, `val n = File.read("a/b").length; File.delete("a/b"); File.write("c", "x".repeat(900)); "$n ${File.exists("a")}"`)
	require.NoError(t, err)
	assert.Equal(t, "800 false", got)
}

func TestMountsCannotBeLeft(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "dir")
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(outside, "kept"), []byte("kept"), 0o600))
	require.NoError(t, os.Symlink("..", filepath.Join(dir, "up")))
	root, err := os.OpenRoot(dir)
	require.NoError(t, err)
	defer func() { assert.NoError(t, root.Close()) }()
	files := file.New(1000)
	require.NoError(t, files.Mount("ro", root))
	require.NoError(t, files.MountWritable("rw", root, 20_000))
	got, err := run(files, `File.write("rw/a/b", "1"); File.append("rw/a/b", "2"); File.list("ro") + File.read("ro/a/b")`)
	require.NoError(t, err)
	assert.Equal(t, []any{"a/", "up", "12"}, got)
	for call, want := range map[string]string{
		`read("rw/../kept")`: "not a path", `read("/rw/a/b")`: "not a path", `read("rw/up/kept")`: "escapes", `write("rw/up/new", "")`: "escapes",
		`list("rw/up")`: "escapes", `delete("rw/up/kept")`: "escapes", `write("ro/c", "")`: "read-only", `delete("ro/a/b")`: "read-only",
		`read("ro/a")`: "folder", `write("rw/c", "x".repeat(20000))`: "quota", `read("none")`: "does not exist",
	} {
		_, err := run(files, "File."+call)
		require.ErrorContains(t, err, want, call)
		assert.NotContains(t, err.Error(), outside)
	}
}

func TestEncodingsAndLargeFiles(t *testing.T) {
	files := file.New(8 << 20)
	require.NoError(t, files.WriteFile("excel.txt", []byte("\xff\xfea\x00\r\x00\n\x00\xe9\x00")))
	result, err := autolang.Run(`@import("std/file")
		val lasts = listOf("x", "y", "y").map {
			File.write("large", "0123456789".repeat(200_000) + "\r\n" + it)
			File.lines("large").last()
		}
		(File.lines("excel.txt") + lasts).toString()`, []*bindings.Library{files.Library()})
	require.NoError(t, err)
	assert.Equal(t, "[a, é, x, y, y]", result.Value)
}
