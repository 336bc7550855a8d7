package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/autolang/autolang/internal/message"
)

const maxFile = 64 << 20

// readFile parses a file, and names it in any error.
func readFile[T any](path string, parse func([]byte) (T, error)) (parsed T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return parsed, err
	}
	defer func() { _ = file.Close() }() // it was only read
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil { // so that a large file is held once
		data.Grow(int(min(info.Size(), maxFile)) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(file, maxFile+1)); err != nil {
		return parsed, err
	}
	if data.Len() > maxFile {
		return parsed, fmt.Errorf("%s passes the limit of %s", path, message.ByteCount(maxFile))
	}
	parsed, err = parse(data.Bytes())
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return parsed, err
}

func readBytes(path string) ([]byte, error) {
	return readFile(path, func(data []byte) ([]byte, error) { return data, nil })
}
