package build

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/autolang/autolang/internal/bytecode"
)

// maxLibraryFile is the most bytes that a library read from a file may have.
const maxLibraryFile = 4 << 20

// FromFiles returns a library "a/b" for each a/b.atl. A file is read only when it is needed.
func FromFiles(files fs.FS) (libraries []*Library, err error) {
	err = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if name, ok := strings.CutSuffix(path, ".atl"); ok && !entry.IsDir() {
			text := func() (string, error) { return readLibrary(files, path) }
			libraries = append(libraries, NewLibrary(Definition{Name: name, Text: text, Bind: refuseNatives}))
		}
		return nil
	})
	return libraries, err
}

func readLibrary(files fs.FS, path string) (string, error) {
	file, err := files.Open(path)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxLibraryFile+1))
	if len(data) > maxLibraryFile {
		err = fmt.Errorf("%s passes the limit of %d MiB", path, maxLibraryFile>>20)
	}
	return string(data), errors.Join(err, file.Close())
}

func refuseNatives(natives []*bytecode.Host) error {
	if len(natives) > 0 {
		return fmt.Errorf("%s is @native, but a library in a file has no Go function behind it", natives[0].Name)
	}
	return nil
}
