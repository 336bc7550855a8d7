package builtin

import (
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/value"
)

// Text makes the strings of one run, and pays for them.
type Text struct {
	run      *Run
	scratch  []byte // the buffer that was last given back
	growable growableStrings
	cursors  cursorCache
}

// New pays for s, which the caller has just made, and returns it as a value.
// Where s could be large, pay before making it and use value.OfString.
func (t *Text) New(s string) value.Value {
	t.run.Alloc(max(len(s), value.MinStringSize))
	return value.OfString(s)
}

// Substring pays for and returns part, a slice of whole. It copies unless whole is short,
// so that a small string cannot keep a large one alive.
func (t *Text) Substring(whole value.Value, part string) value.Value {
	size := len(whole.Str())
	if len(part) == size {
		return whole
	}
	t.run.Alloc(max(len(part), value.MinStringSize))
	if size > value.MinStringSize {
		part = strings.Clone(part)
	}
	if whole.Length() == size {
		return value.OfCounted(part, len(part))
	}
	return value.OfString(part)
}

// Buffer returns an empty buffer to build text in. Finish or Recycle gives it back.
func (t *Text) Buffer() []byte {
	b := t.scratch
	t.scratch = nil
	if b == nil {
		return make([]byte, 0, 128)
	}
	return b
}

// Recycle gives back a buffer whose text is no longer needed.
func (t *Text) Recycle(b []byte) {
	const worthKeeping = 2048
	if cap(b) <= worthKeeping {
		t.scratch = b[:0]
	}
}

// Finish pays for and returns the text in b, and gives the buffer back.
func (t *Text) Finish(b []byte) value.Value {
	t.run.Alloc(max(len(b), value.MinStringSize))
	s := value.OfString(string(b))
	t.Recycle(b)
	return s
}

// Reserve pays for room for n more bytes in b, and for filling it.
func (t *Text) Reserve(b []byte, n int) []byte {
	if n > cap(b)-len(b) {
		return t.regrow(b, n)
	}
	t.run.Work(1 + max(n, 0)>>5)
	return b
}

func (t *Text) regrow(b []byte, n int) []byte {
	cost := Bytes(n).Plus(Bytes(len(b) + len(b)/2 + 32))
	t.run.Pay(cost)
	t.checkLength(cost.Bytes)
	t.run.Release(cap(b))
	return append(make([]byte, 0, cost.Bytes), b...)
}

func (t *Text) checkLength(bytes int64) {
	if bytes > value.MaxString {
		t.run.Throw(IllegalState, "a string cannot be longer than 1 GiB")
	}
}

// Append pays for adding s to b.
func (t *Text) Append(b []byte, s string) []byte {
	return append(t.Reserve(b, len(s)), s...)
}

// AppendChar pays for adding c to b.
func (t *Text) AppendChar(b []byte, c rune) []byte {
	return utf8.AppendRune(t.Reserve(b, utf8.UTFMax), c)
}

// Concat returns the string head followed by tail.
//
// A long result is given spare room, and remembered. Appending to it again writes into that room,
// which no other string can see, so building a string in a loop takes linear time.
func (t *Text) Concat(head value.Value, tail []byte) value.Value {
	const long = 256
	s := head.Str()
	size, runes := len(s)+len(tail), head.Length()+utf8.RuneCount(tail)
	t.checkLength(int64(size))
	if size < long {
		t.run.Alloc(max(size, value.MinStringSize))
		return value.OfCounted(value.UnsafeString(append(append(make([]byte, 0, size), s...), tail...)), runes)
	}
	return value.OfCounted(value.UnsafeString(t.growable.extend(&t.run.Meter, s, tail)), runes)
}

// growableStrings is the buffers of the latest long results of [Text.Concat].
type growableStrings struct {
	buffers [4][]byte
	next    int // the buffer to replace
}

// extend returns head followed by tail, in the spare room of head's buffer if it has enough.
func (g *growableStrings) extend(m *Meter, head string, tail []byte) []byte {
	slot, size := -1, len(head)+len(tail)
	for i, b := range g.buffers {
		if value.IsViewOf(head, b) {
			slot = i
		}
	}
	var b []byte
	if slot >= 0 && size <= cap(g.buffers[slot]) {
		b = g.buffers[slot]
		m.Work(1 + len(tail)>>4)
	} else {
		m.Alloc(size + size/4)
		b = append(make([]byte, 0, size+size/4), head...)
	}
	if slot < 0 {
		slot = g.next
		g.next = (slot + 1) % len(g.buffers)
	}
	g.buffers[slot] = append(b, tail...)
	return g.buffers[slot]
}
