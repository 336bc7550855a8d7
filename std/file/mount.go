package file

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
)

// mount is the store of a host's folder. os.Root keeps symbolic links inside it.
type mount struct {
	root     *os.Root
	writable bool

	readingLarge sync.Mutex

	mu           sync.Mutex
	quota, spent int64
}

var errReadOnly = errors.New("its folder is read-only")

// checkRegular refuses what is not an ordinary file, since opening a pipe or a device could block for ever.
func (m *mount) checkRegular(name string) error {
	switch info, err := m.root.Stat(name); {
	case err != nil:
		return err
	case info.IsDir():
		return errFolder
	case !info.Mode().IsRegular():
		return errors.New("it is not an ordinary file")
	}
	return nil
}

func (m *mount) read(name string) ([]byte, error) {
	if err := m.checkRegular(name); err != nil {
		return nil, err
	}
	file, err := m.root.Open(name)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil && info.Size() >= largeFile {
		m.readingLarge.Lock()
		defer m.readingLarge.Unlock()
		data.Grow(int(min(info.Size(), maxRead)) + 2*bytes.MinRead)
	}
	_, err = data.ReadFrom(io.LimitReader(file, maxRead+1))
	if data.Len() > maxRead {
		err = fmt.Errorf("it passes the limit of %d MiB", maxRead>>20)
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

func (m *mount) write(name, text string, appending bool) error {
	const blockSize = 4096 // what a new file or folder takes on a disk, however empty
	if !m.writable {
		return errReadOnly
	}
	cost := int64(len(text))
	if err := m.checkRegular(name); errors.Is(err, fs.ErrNotExist) {
		cost += blockSize * int64(1+strings.Count(name, "/"))
	} else if err != nil {
		return err
	}
	if err := m.spend(cost); err != nil {
		return err
	}
	if err := m.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	how := os.O_TRUNC
	if appending {
		how = os.O_APPEND
	}
	file, err := m.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|how, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func (m *mount) spend(bytes int64) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if bytes > m.quota-m.spent {
		return fmt.Errorf("writes to its folder would pass their quota of %d bytes", m.quota)
	}
	m.spent += bytes
	return nil
}

func (m *mount) list(name string) (names []string, err error) {
	if err := m.checkRegular(name); !errors.Is(err, errFolder) {
		if err == nil {
			err = errNotFolder
		}
		return nil, err
	}
	folder, err := m.root.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	entries, err := folder.ReadDir(maxEntries + 1)
	if len(entries) > maxEntries {
		return nil, fmt.Errorf("it passes the limit of %d entries", maxEntries)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
		if entry.IsDir() {
			names[len(names)-1] += "/"
		}
	}
	return names, nil
}

func (m *mount) exists(name string) (bool, error) {
	_, err := m.root.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (m *mount) remove(name string) error {
	if !m.writable {
		return errReadOnly
	}
	if err := m.checkRegular(name); err != nil {
		return err
	}
	return m.root.Remove(name)
}
