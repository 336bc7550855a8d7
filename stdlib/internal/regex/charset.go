package regex

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// byteSet says which bytes may start a character of some set. It is exact for ASCII, and takes all other bytes or none.
type byteSet [256]bool

func (s *byteSet) addRange(low, high rune) {
	for c := low; c <= min(high, utf8.RuneSelf-1); c++ {
		s[c] = true
	}
	if high >= utf8.RuneSelf && !s[utf8.RuneSelf] {
		for c := utf8.RuneSelf; c < len(s); c++ {
			s[c] = true
		}
	}
}

func (s *byteSet) addRanges(ranges []rune) {
	for i := 0; i < len(ranges); i += 2 {
		s.addRange(ranges[i], ranges[i+1])
	}
}

func (s *byteSet) overlaps(other *byteSet) bool {
	for c := range utf8.RuneSelf + 1 {
		if s[c] && other[c] {
			return true
		}
	}
	return false
}

// charSet is what one character of a pattern may match.
type charSet struct {
	ranges []rune // sorted pairs of a first and a last
	bytes  byteSet
}

func newCharSet(ranges []rune) *charSet {
	s := &charSet{ranges: ranges}
	s.bytes.addRanges(ranges)
	return s
}

// wideWidth returns the length of the character that text starts with, which is not ASCII, if it is in the set. If not, it returns 0.
func (s *charSet) wideWidth(text string) int {
	c, size := utf8.DecodeRuneInString(text)
	at, found := slices.BinarySearch(s.ranges, c)
	if found || at%2 == 1 {
		return size
	}
	return 0
}

// rangesOf returns the characters that a node matches, if it always matches exactly one.
func rangesOf(node *syntax.Regexp) (ranges []rune, ok bool) {
	switch node.Op {
	case syntax.OpCharClass:
		return node.Rune, true
	case syntax.OpAnyChar:
		return []rune{0, unicode.MaxRune}, true
	case syntax.OpAnyCharNotNL:
		return []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}, true
	case syntax.OpNoMatch:
		return nil, true
	case syntax.OpLiteral:
		if len(node.Rune) == 1 {
			return literalRanges(node, node.Rune[0]), true
		}
	}
	return nil, false
}

// literalRanges returns the characters that one character of a literal node matches.
func literalRanges(node *syntax.Regexp, c rune) []rune {
	ranges := []rune{c, c}
	for other := unicode.SimpleFold(c); node.Flags&syntax.FoldCase != 0 && other != c; other = unicode.SimpleFold(other) {
		ranges = append(ranges, other, other)
	}
	slices.Sort(ranges)
	return ranges
}
