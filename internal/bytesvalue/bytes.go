// Package bytesvalue is the Bytes class.
package bytesvalue

import (
	"bytes"
	"encoding/base64"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Bytes is a growable run of bytes.
type Bytes struct{ Data []byte }

// Copy pays for and returns a Bytes with a copy of data.
func Copy[Data string | []byte](r *builtin.Run, data Data) value.Value {
	r.Alloc(64 + len(data))
	return value.OfNative(&Bytes{append([]byte(nil), data...)})
}

// TypeName makes Bytes native data.
func (b *Bytes) TypeName() string { return "Bytes" }

// Size returns the bytes that it holds.
func (b *Bytes) Size() int { return 24 + cap(b.Data) }

// AppendTo prints the bytes in Base64, which is also their form in JSON.
func (b *Bytes) AppendTo(r *builtin.Run, text []byte) []byte {
	r.Work(len(b.Data) >> 3)
	return base64.StdEncoding.AppendEncode(r.Text.Reserve(text, base64.StdEncoding.EncodedLen(len(b.Data))), b.Data)
}

// Equals compares contents.
func (b *Bytes) Equals(r *builtin.Run, other value.NativeData) bool {
	r.Work(1 + len(b.Data)>>5)
	c, ok := other.(*Bytes)
	return ok && bytes.Equal(b.Data, c.Data)
}

// Hash agrees with Equals.
func (b *Bytes) Hash(r *builtin.Run) uint64 {
	return builtin.Hash(r, value.OfCounted(value.UnsafeString(b.Data), 0)) // read at once, and never kept
}
