package jsonvalue

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// MaxDepth is how deeply text may nest. It leaves room to print the result inside other values.
const MaxDepth = builtin.MaxNesting / 2

// scanner checks text and notes where each value is. encoding/json cannot be metered, or keep the order of keys.
// Its methods take the offset of what they read, and return the offset after it.
type scanner struct {
	run       *builtin.Run
	text      string
	tokens    []token
	depth     int
	hasSpaces bool
}

// Scan checks JSON text, and returns its root. It builds no value. A byte order mark is ignored.
func Scan(r *builtin.Run, text string) Node {
	if len(text) > value.MaxString {
		r.Throw(Exception, "JSON cannot have more than %d bytes", value.MaxString)
	}
	r.Work(len(text) >> 2)
	s := scanner{run: r, text: strings.TrimPrefix(text, "\uFEFF")}
	if end := s.skipSpace(s.value(s.skipSpace(0))); end < len(s.text) {
		s.fail(end, "the end of the text")
	}
	return Node{&document{text: s.text, tokens: s.tokens, hasSpaces: s.hasSpaces}, 0}
}

func (s *scanner) fail(at int, want string) {
	before, found := s.text[:at], "the end"
	if c, size := utf8.DecodeRuneInString(s.text[at:]); size > 0 {
		found = strconv.QuoteRune(c)
	}
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	s.run.Throw(Exception, "invalid JSON at line %d, column %d: expected %s, found %s", strings.Count(before, "\n")+1, column, want, found)
}

// peek returns 0 at the end.
func (s *scanner) peek(at int) byte {
	if uint(at) < uint(len(s.text)) {
		return s.text[at]
	}
	return 0
}

func (s *scanner) skipSpace(at int) int {
	for text := s.text; at < len(text) && isSpace[text[at]]; at++ {
		s.hasSpaces = true
	}
	return at
}

var isSpace = [256]bool{' ': true, '\n': true, '\t': true, '\r': true}

func (s *scanner) add(start int, end uint32) {
	if len(s.tokens) == cap(s.tokens) {
		s.grow(start)
	}
	s.tokens = append(s.tokens, token{uint32(start), end})
}

// grow expects the rest of the text to be like what has been read, so the tokens are mostly copied once.
func (s *scanner) grow(read int) {
	const sample, tokenCost = 1024, 1
	more := min(len(s.text)/4+4, sample)
	if len(s.tokens) >= sample {
		expected := int(float64(len(s.tokens)) * float64(len(s.text)-read) / float64(read))
		more = max(min(expected+expected/16, 1000*len(s.tokens)), len(s.tokens)/4)
	}
	s.run.Pay(builtin.Cost{Ops: int64(tokenCost * more), Bytes: tokenSize * int64(more)})
	s.tokens = append(make([]token, 0, len(s.tokens)+more), s.tokens...)
}

func (s *scanner) value(at int) int {
	switch s.peek(at) {
	case '"':
		return s.string(at)
	case '{':
		return s.container(at, '}')
	case '[':
		return s.container(at, ']')
	case 't':
		return s.word(at, "true")
	case 'f':
		return s.word(at, "false")
	case 'n':
		return s.word(at, "null")
	}
	return s.number(at)
}

func (s *scanner) word(at int, word string) int {
	if !strings.HasPrefix(s.text[at:], word) {
		s.fail(at, "a value")
	}
	s.add(at, uint32(at+len(word)))
	return at + len(word)
}

func (s *scanner) container(at int, closer byte) int {
	s.depth++
	if s.depth > MaxDepth {
		s.run.Throw(Exception, "JSON cannot nest more than %d deep", MaxDepth)
	}
	first, count := len(s.tokens), uint32(0)
	s.add(at, 0)
	s.add(at, 0)
	at = s.skipSpace(at + 1)
	for more := s.peek(at) != closer; more; count++ {
		if closer == '}' {
			at = s.key(at)
		}
		at = s.skipSpace(s.value(at))
		more = s.peek(at) == ','
		if more {
			at = s.skipSpace(at + 1)
		}
	}
	if s.peek(at) != closer {
		s.fail(at, "',' or '"+string(closer)+"'")
	}
	s.tokens[first].end, s.tokens[first+1].start = uint32(len(s.tokens)), count
	s.depth--
	return at + 1
}

func (s *scanner) key(at int) int {
	if s.peek(at) != '"' {
		s.fail(at, "a key in double quotes")
	}
	at = s.skipSpace(s.string(at))
	if s.peek(at) != ':' {
		s.fail(at, "':'")
	}
	return s.skipSpace(at + 1)
}

// isPlain holds the bytes that stand for themselves in a string, and are a character each.
var isPlain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

func (s *scanner) string(start int) int {
	text, at, flags := s.text, start+1, uint32(0)
	for {
		for at < len(text) && isPlain[text[at]] {
			at++
		}
		switch c := s.peek(at); {
		case c == '"':
			if flags == isWide && !utf8.ValidString(text[start:at]) {
				flags |= needsDecoding
			}
			s.add(start, uint32(at)|flags)
			return at + 1
		case c == '\\':
			at, flags = s.escape(start, at+1), flags|needsDecoding
		case c < ' ':
			s.fail(at, "a closing quote")
		default:
			at, flags = at+1, flags|isWide
		}
	}
}

func (s *scanner) escape(start, at int) int {
	const digits = 4
	switch c := s.peek(at); {
	case at == len(s.text):
		s.fail(at, "a closing quote")
	case strings.IndexByte(`"\/bfnrt`, c) >= 0:
		return at + 1
	case c == 'u' && at+digits < len(s.text) && strings.Trim(s.text[at+1:at+1+digits], "0123456789abcdefABCDEF") == "":
		return at + 1 + digits
	}
	s.fail(start, "a string with valid escapes")
	return 0
}

func (s *scanner) digits(at int) int {
	for text := s.text; at < len(text) && text[at]-'0' <= 9; {
		at++
	}
	return at
}

func (s *scanner) number(start int) int {
	const longest, alwaysFits = 1000, 18
	first := start
	if s.peek(first) == '-' {
		first++
	}
	at, flags := s.digits(first), uint32(0)
	isValid := at == first+1 || at > first && s.text[first] != '0'
	if s.peek(at) == '.' {
		first, flags = at+1, isNumeral
		at = s.digits(first)
		isValid = isValid && at > first
	}
	if s.peek(at)|0x20 == 'e' {
		first, flags = at+1, isNumeral
		if sign := s.peek(first); sign == '+' || sign == '-' {
			first++
		}
		at = s.digits(first)
		isValid = isValid && at > first
	}
	switch {
	case at-start > longest:
		s.fail(start, "a number of at most 1000 characters")
	case !isValid:
		s.fail(start, "a value")
	case flags == 0 && at-start > alwaysFits:
		s.run.Work(10)
		if _, err := strconv.ParseInt(s.text[start:at], 10, 64); err != nil {
			flags = isNumeral
		}
	}
	s.add(start, uint32(at)|flags)
	return at
}
