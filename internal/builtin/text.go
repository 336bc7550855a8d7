package builtin

import (
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/value"
)

// NewString pays for s, which the caller has just made, and returns it as a value.
// Where s could be large, pay before making it and use value.OfString.
func (r *Run) NewString(s string) value.Value {
	r.Alloc(max(len(s), value.SharedText))
	return value.OfString(s)
}

// Substring pays for and returns part, a slice of whole. It copies unless whole is short,
// so that a small string cannot keep a large one alive.
func (r *Run) Substring(whole value.Value, part string) value.Value {
	size := len(whole.Str())
	if len(part) == size {
		return whole
	}
	r.Alloc(max(len(part), value.SharedText))
	if size > value.SharedText {
		part = strings.Clone(part)
	}
	if whole.Length() == size {
		return value.OfCounted(part, len(part))
	}
	return value.OfString(part)
}

// Buffer returns an empty buffer to build text in. Finish or Recycle gives it back.
func (r *Run) Buffer() []byte {
	b := r.scratch
	r.scratch = nil
	if b == nil {
		return make([]byte, 0, 128)
	}
	return b
}

// Recycle gives back a buffer whose text is no longer needed.
func (r *Run) Recycle(b []byte) {
	const worthKeeping = 2048
	if cap(b) <= worthKeeping {
		r.scratch = b[:0]
	}
}

// Finish pays for and returns the text in b, and gives the buffer back.
func (r *Run) Finish(b []byte) value.Value {
	r.Alloc(max(len(b), value.SharedText))
	s := value.OfString(string(b))
	r.Recycle(b)
	return s
}

// Reserve pays for room for n more bytes in b, and for filling it.
func (r *Run) Reserve(b []byte, n int) []byte {
	if n > cap(b)-len(b) {
		return r.regrow(b, n)
	}
	r.Work(1 + max(n, 0)>>5)
	return b
}

func (r *Run) regrow(b []byte, n int) []byte {
	cost := Bytes(n).Plus(Bytes(len(b) + len(b)/2 + 32))
	r.Pay(cost)
	r.checkLength(cost.Bytes)
	r.Release(cap(b))
	return append(make([]byte, 0, cost.Bytes), b...)
}

func (r *Run) checkLength(bytes int64) {
	if bytes > value.MaxString {
		r.Throw(IllegalState, "a string cannot be longer than 1 GiB")
	}
}

// Append pays for adding s to b.
func (r *Run) Append(b []byte, s string) []byte {
	return append(r.Reserve(b, len(s)), s...)
}

// AppendChar pays for adding c to b.
func (r *Run) AppendChar(b []byte, c rune) []byte {
	return utf8.AppendRune(r.Reserve(b, utf8.UTFMax), c)
}

// Concat returns the string head followed by tail.
//
// A long result is given spare room, and remembered. Appending to it again writes into that room,
// which no other string can see, so building a string in a loop takes linear time.
func (r *Run) Concat(head value.Value, tail []byte) value.Value {
	const long = 256
	s := head.Str()
	size, runes := len(s)+len(tail), head.Length()+utf8.RuneCount(tail)
	r.checkLength(int64(size))
	if size < long {
		r.Alloc(max(size, value.SharedText))
		return value.OfCounted(value.Frozen(append(append(make([]byte, 0, size), s...), tail...)), runes)
	}
	slot := -1
	for i, b := range r.tails {
		if len(b) == len(s) && len(b) > 0 && value.OfCounted(value.Frozen(b), 0).Address() == head.Address() {
			slot = i
		}
	}
	var b []byte
	if slot >= 0 && size <= cap(r.tails[slot]) {
		b = r.tails[slot]
		r.Work(1 + len(tail)>>4)
	} else {
		r.Alloc(size + size/4)
		b = append(make([]byte, 0, size+size/4), s...)
	}
	if slot < 0 {
		slot = r.nextTail
		r.nextTail = (slot + 1) % len(r.tails)
	}
	r.tails[slot] = append(b, tail...)
	return value.OfCounted(value.Frozen(r.tails[slot]), runes)
}

// cursor remembers where a code point of a string starts.
type cursor struct {
	text          value.Value
	index, offset int
}

// Offset returns the byte at which code point index of the string s starts, for 0 <= index <= length.
// It goes on from the last place asked for, so walking a string by index is linear in all.
func (r *Run) Offset(s value.Value, index int) int {
	text := s.Str()
	if s.Length() == len(text) {
		return index
	}
	at := r.nearest(s, index)
	r.Work(1 + abs(index-at.index)>>2)
	for ; at.index < index; at.index++ {
		for at.offset++; at.offset < len(text) && !utf8.RuneStart(text[at.offset]); at.offset++ {
		}
	}
	for ; at.index > index; at.index-- {
		for at.offset--; !utf8.RuneStart(text[at.offset]); at.offset-- {
		}
	}
	return at.offset
}

// nearest returns a cursor to move to index. With two, a walk from both ends or over two strings is linear too.
func (r *Run) nearest(s value.Value, index int) *cursor {
	best, distance := -1, min(index, s.Length()-index)
	for i, c := range r.cursors {
		if d := abs(index - c.index); c.text == s && d <= distance {
			best, distance = i, d
		}
	}
	if best != 0 {
		r.cursors[0], r.cursors[1] = r.cursors[1], r.cursors[0]
	}
	if best < 0 {
		r.cursors[0] = cursor{text: s}
		if index > s.Length()/2 {
			r.cursors[0] = cursor{s, s.Length(), len(s.Str())}
		}
	}
	return &r.cursors[0]
}

func abs(n int) int { return max(n, -n) }

// CharAt returns code point index of the string s, or throws.
func (r *Run) CharAt(s value.Value, index int64) rune {
	if uint64(index) >= uint64(s.Length()) {
		r.Throw(StringIndexOutOfBounds, "Index %d out of bounds for length %d", index, s.Length())
	}
	c, _ := utf8.DecodeRuneInString(s.Str()[r.Offset(s, int(index)):])
	return c
}
