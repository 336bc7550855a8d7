package convert

import (
	"bytes"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/wire"
)

// textTag starts a journal's value that is a tool's own text.
const textTag = `{"Text":`

// RecordText returns a tool's JSON as a journal stores it: as it came, without the spaces.
func RecordText(r *builtin.Run, text []byte) ([]byte, *wire.Mismatch) {
	root, bad := ScanJSON(r, text)
	if bad != nil {
		return nil, bad
	}
	r.Alloc(len(text))
	recorded := append(make([]byte, 0, len(textTag)+len(text)+len("null}")), textTag...)
	return append(root.AppendDocument(recorded), '}'), nil
}

// RecordedText returns what was given to [RecordText], if that made the value.
func RecordedText(recorded []byte) (text []byte, isText bool) {
	text, isText = bytes.CutPrefix(recorded, []byte(textTag))
	return bytes.TrimSuffix(text, []byte("}")), isText
}
