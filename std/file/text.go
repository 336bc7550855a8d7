package file

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// largeFile is the size from which a file is read by one call at a time, and its text is shared.
const largeFile = 1 << 20

// content is the text of a file, and its lines once they are wanted.
type content struct {
	text  string
	lines func() []string // nil for too many
}

// latestContent remembers the last large text. A script pays for an answer only when its turn comes,
// so without this, parallel reads of one file would each hold a copy that no limit counts.
type latestContent struct {
	mu sync.Mutex
	content
}

func (l *latestContent) of(data []byte) content {
	if len(data) < largeFile {
		return newContent(string(data))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.text != string(data) {
		l.content = newContent(string(data))
	}
	return l.content
}

func newContent(text string) content {
	return content{text, sync.OnceValue(func() []string {
		text := text
		if strings.Contains(text, "\r") {
			text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
		}
		text = strings.TrimSuffix(text, "\n")
		if strings.Count(text, "\n") >= maxLines {
			return nil
		}
		return strings.Split(text, "\n")
	})}
}

func (f *FS) content(path string) (content, error) {
	data, err := f.ReadFile(path)
	if err != nil {
		return content{}, err
	}
	if !utf8.Valid(data) { // a spreadsheet's "Unicode text" is UTF-16 with a byte-order mark
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil || !utf8.Valid(data) {
		return content{}, fmt.Errorf("%q is not UTF-8 text; save it as UTF-8", path)
	}
	return f.latest.of(bytes.TrimPrefix(data, []byte("\uFEFF"))), nil
}

func (f *FS) text(path string) (string, error) {
	c, err := f.content(path)
	return c.text, err
}

func (f *FS) lines(path string) ([]string, error) {
	c, err := f.content(path)
	if err != nil || c.text == "" {
		return nil, err
	}
	if c.lines() == nil {
		return nil, fmt.Errorf("%q passes the limit of %d lines", path, maxLines)
	}
	return c.lines(), nil
}
