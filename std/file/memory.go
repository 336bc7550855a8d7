package file

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
)

// memory is the store of whatever is not mounted. A folder exists while there is a file in it.
type memory struct {
	mu          sync.Mutex
	quota, used int64
	files       map[string][]byte
	folders     map[string]int // how many files are below each
}

func newMemory(quota int64) *memory {
	return &memory{quota: quota, files: map[string][]byte{}, folders: map[string]int{}}
}

// overhead is what a file costs when it is empty.
func overhead(name string) int64 {
	const perSegment = 64
	return int64(len(name) + perSegment*(1+strings.Count(name, "/")))
}

func (m *memory) file(name string) ([]byte, error) {
	data, found := m.files[name]
	switch {
	case m.folders[name] > 0:
		return nil, errFolder
	case !found:
		return nil, fs.ErrNotExist
	}
	return data, nil
}

func (m *memory) read(name string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	data, err := m.file(name)
	return bytes.Clone(data), err
}

func (m *memory) write(name, text string, appending bool) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.folders[name] > 0 {
		return errFolder
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if _, isFile := m.files[folder]; isFile {
			return errNotFolder
		}
	}
	data, found := m.files[name]
	growth := int64(len(text))
	if !found {
		growth += overhead(name)
	} else if !appending {
		growth, data = growth-int64(len(data)), nil
	}
	if growth > m.quota-m.used {
		return fmt.Errorf("the files would pass their quota of %d bytes", m.quota)
	}
	m.files[name], m.used = append(data, text...), m.used+growth
	if !found {
		m.countInFolders(name, 1)
	}
	return nil
}

func (m *memory) countInFolders(name string, change int) {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		m.folders[folder] += change
		if m.folders[folder] == 0 {
			delete(m.folders, folder)
		}
	}
}

func (m *memory) list(folder string) (names []string, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, isFile := m.files[folder]; isFile {
		return nil, errNotFolder
	}
	if folder != "." && m.folders[folder] == 0 {
		return nil, fs.ErrNotExist
	}
	for name := range m.files {
		if path.Dir(name) == folder {
			names = append(names, path.Base(name))
		}
	}
	for name := range m.folders {
		if path.Dir(name) == folder {
			names = append(names, path.Base(name)+"/")
		}
	}
	return names, nil
}

func (m *memory) exists(name string) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, isFile := m.files[name]
	return isFile || m.folders[name] > 0, nil
}

func (m *memory) remove(name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	data, err := m.file(name)
	if err == nil {
		delete(m.files, name)
		m.used -= overhead(name) + int64(len(data))
		m.countInFolders(name, -1)
	}
	return err
}
