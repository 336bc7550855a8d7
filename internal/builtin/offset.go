package builtin

import (
	"unicode/utf8"

	"github.com/autolang/autolang/internal/value"
)

// cursor remembers where a code point of a string starts.
type cursor struct {
	text          value.Value
	index, offset int
}

// cursorCache is the latest cursors, newest first. With two, a walk from both ends or over two strings is linear too.
type cursorCache [2]cursor

// Offset returns the byte at which code point index of the string s starts, for 0 <= index <= length.
// It goes on from the last place asked for, so walking a string by index is linear in all.
func (t *Text) Offset(s value.Value, index int) int {
	text := s.Str()
	if s.Length() == len(text) {
		return index
	}
	at := t.cursors.nearest(s, index)
	t.run.Work(1 + abs(index-at.index)>>2)
	for ; at.index < index; at.index++ {
		at.offset++
		for at.offset < len(text) && !utf8.RuneStart(text[at.offset]) {
			at.offset++
		}
	}
	for ; at.index > index; at.index-- {
		at.offset--
		for !utf8.RuneStart(text[at.offset]) {
			at.offset--
		}
	}
	return at.offset
}

// nearest returns a cursor to move to index.
func (cache *cursorCache) nearest(s value.Value, index int) *cursor {
	best, distance := -1, min(index, s.Length()-index)
	for i, c := range cache {
		if d := abs(index - c.index); c.text == s && d <= distance {
			best, distance = i, d
		}
	}
	if best != 0 {
		cache[0], cache[1] = cache[1], cache[0]
	}
	if best < 0 {
		cache[0] = cursor{text: s}
		if index > s.Length()/2 {
			cache[0] = cursor{s, s.Length(), len(s.Str())}
		}
	}
	return &cache[0]
}

func abs(n int) int { return max(n, -n) }

// CharAt returns code point index of the string s, or throws.
func (t *Text) CharAt(s value.Value, index int64) rune {
	if uint64(index) >= uint64(s.Length()) {
		t.run.Throw(StringIndexOutOfBounds, "Index %d out of bounds for length %d", index, s.Length())
	}
	c, _ := utf8.DecodeRuneInString(s.Str()[t.Offset(s, int(index)):])
	return c
}
