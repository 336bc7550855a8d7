package lexer

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/diag"
)

const tabWidth = 4

type scanner struct {
	*Stream
	text string
	at   int // the offset of the next byte to scan

	// The space before the next token, which emit copies into it.
	indent             int
	spaced, startsLine bool

	templates     int  // how many ${ are open
	lineQuote     int  // 1 + the offset of the innermost open one-line string, or 0
	innerUnclosed bool // a string inside a template is unclosed, and the one around it must give up
	ranToEnd      bool // something unclosed took the rest of the text, closing brackets included
	refused       bool // the nesting limit was passed, so the script gives no tokens
}

func span(start, end int) diag.Span { return diag.Span{Start: int32(start), End: int32(end)} }

func (s *scanner) report(at diag.Span, code diag.Code, format string, args ...any) *diag.Diagnostic {
	if len(s.Mistakes) >= maxMistakes {
		return new(diag.Diagnostic)
	}
	return s.Mistakes.Addf(at, code, format, args...)
}

func (s *scanner) refuseNesting(at diag.Span) {
	s.Mistakes = nil
	s.report(at, diag.TooComplex, "the code is nested too deeply: the nesting limit is %d", maxNesting).
		Hintf("move inner parts into variables or functions")
	s.refused, s.at = true, len(s.text)
}

// emit adds the token that runs from start to the current offset.
func (s *scanner) emit(kind Kind, start int, text string) *Token {
	n := len(s.Tokens)
	if n == cap(s.Tokens) {
		// append alone grows a long slice in many small steps, so guess the rest from the text so far.
		rest := int(int64(n) * int64(len(s.text)-s.at) / int64(max(s.at, 1)))
		s.Tokens = slices.Grow(s.Tokens, min(max(rest+rest/8, n/4), 8*n)+64)
	}
	s.Tokens = s.Tokens[:n+1] // the spare capacity is always kept zeroed
	t := &s.Tokens[n]
	t.Span, t.Kind, t.Text = span(start, s.at), kind, text
	t.Indent, t.Spaced, t.StartsLine = uint16(min(s.indent, math.MaxUint16)), s.spaced, s.startsLine
	s.spaced, s.startsLine = false, false
	return t
}

func (s *scanner) emitInvalid(start int) {
	s.emit(Invalid, start, "").Damaged = true
	s.Damaged = true
}

// take emits the next n bytes as they stand.
func (s *scanner) take(kind Kind, n int) {
	s.at += n
	s.emit(kind, s.at-n, s.text[s.at-n:s.at])
}

// byteAt returns the byte at an offset, or 0 past the end.
func (s *scanner) byteAt(at int) byte {
	if at < len(s.text) {
		return s.text[at]
	}
	return 0
}

func (s *scanner) hasPrefix(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

func (s *scanner) lineEnd(from int) int {
	if n := strings.IndexAny(s.text[from:], "\r\n"); n >= 0 {
		return from + n
	}
	return len(s.text)
}

// code scans to the end of the text, a Markdown fence, or the brace that ends the open template.
func (s *scanner) code() {
	for braces := 0; s.at < len(s.text) && !s.innerUnclosed; {
		switch c := s.text[s.at]; c {
		case ' ':
			n := s.countRepeats(' ')
			s.space(n, n)
		case '\t', '\f':
			s.space(1, tabWidth)
		case '\n', '\r':
			s.at++
			s.spaced, s.startsLine, s.indent = true, true, 0
		case '{':
			braces++
			s.take(Open, 1)
		case '}':
			braces--
			if braces < 0 && s.templates > 0 {
				return
			}
			s.take(Close, 1)
		case '(', '[':
			s.take(Open, 1)
		case ')', ']':
			s.take(Close, 1)
		case '"':
			s.stringLiteral(s.at, 1)
		case '\'':
			s.singleQuoted(s.at, "'", "'")
		case '`':
			if s.templates == 0 && s.hasPrefix(fence) {
				return
			}
			s.backQuoted()
		default:
			if isLetter(c) {
				s.word()
			} else {
				s.nonLetter(c)
			}
		}
	}
}

// nonLetter scans what starts with c, which is no ASCII letter, space, bracket or quote.
func (s *scanner) nonLetter(c byte) {
	switch next := s.byteAt(s.at + 1); {
	case isDigit(c), c == '.' && isDigit(next):
		s.number()
	case c == '/' && next == '/':
		s.at, s.spaced = s.lineEnd(s.at), true
	case c == '/' && next == '*':
		s.blockComment()
	case c == '#':
		s.hashComment()
	case c == '$':
		s.dollars()
	case c >= utf8.RuneSelf:
		s.nonASCII()
	default:
		s.operator()
	}
}

// space passes size bytes of white space, which indent a line by width columns.
func (s *scanner) space(size, width int) {
	s.at += size
	s.spaced = true
	if s.startsLine {
		s.indent += width
	}
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

func (s *scanner) startsName(at int) bool {
	r, _ := utf8.DecodeRuneInString(s.text[at:])
	return r == '_' || unicode.IsLetter(r)
}

// isNameByte is true for the ASCII letters and digits, and the underscore.
var isNameByte = func() (is [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		is[c] = isLetter(c) || isDigit(c)
	}
	return is
}()

func (s *scanner) nameEnd(at int) int {
	for text := s.text; at < len(text); {
		c := text[at]
		if isNameByte[c] {
			at++
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			break
		}
		at += size
	}
	return at
}

func (s *scanner) word() {
	start := s.at
	s.at = s.nameEnd(start)
	switch word, next := s.text[start:s.at], s.byteAt(s.at); {
	case word == "as" && next == '?':
		s.at++
		s.emit(Symbol, start, "as?")
	case word == "f" && (next == '"' || next == '\''):
		s.formatString(start)
	default:
		s.emitWord(start)
	}
}

func (s *scanner) emitWord(start int) {
	switch word := s.text[start:s.at]; word {
	case "as", "break", "class", "continue", "do", "else", "false", "for", "fun", "if", "in",
		"interface", "is", "null", "object", "return", "super", "this", "throw", "true", "try",
		"typealias", "val", "var", "when", "while":
		s.emit(Symbol, start, word)
	default:
		s.emit(Name, start, word).Value = word
	}
}

// number takes any letters that follow too, so that the parser can say what is wrong with them.
func (s *scanner) number() {
	start := s.at
	s.at = s.nameEnd(s.at)
	if s.byteAt(s.at) == '.' && isDigit(s.byteAt(s.at+1)) {
		s.at = s.nameEnd(s.at + 1)
	}
	sign, hex := s.byteAt(s.at), s.byteAt(start+1)|0x20 == 'x'
	if (sign == '+' || sign == '-') && s.text[s.at-1]|0x20 == 'e' && !hex && isDigit(s.byteAt(s.at+1)) {
		s.at = s.nameEnd(s.at + 1)
	}
	s.emit(Number, start, "")
}

// operator never joins > to what follows, because it may end type arguments: List<Set<T>>= ...
func (s *scanner) operator() {
	rest := s.text[s.at:]
	switch rest[:min(3, len(rest))] {
	case "===", "!==", "..<", "...":
		s.take(Symbol, 3)
		return
	case "!in", "!is":
		if s.nameEnd(s.at+3) == s.at+3 {
			s.take(Symbol, 3)
			return
		}
	}
	switch rest[:min(2, len(rest))] {
	case "==", "!=", "<=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "->", "..", "::",
		"?.", "?:", "??", "!!", "=>", "**", "<<":
		s.take(Symbol, 2)
		return
	}
	switch rest[0] {
	case '.', ',', ':', ';', '=', '<', '>', '+', '-', '*', '/', '%', '!', '?', '@', '|', '&', '^':
		s.take(Symbol, 1)
	default:
		s.strayCharacter()
	}
}

func (s *scanner) nonASCII() {
	switch r, size := utf8.DecodeRuneInString(s.text[s.at:]); {
	case unicode.IsLetter(r):
		s.word()
	case unicode.IsSpace(r):
		s.space(size, 1)
	case r == '\uFEFF', r == '\u200B', r == '\u2060':
		s.space(size, 0)
	case r == '“', r == '”', r == '„':
		s.typographicString(size)
	case r == '‘', r == '’':
		s.singleQuoted(s.at, string(r), "’")
	default:
		s.strayCharacter()
	}
}

// strayCharacter reports a character that has no meaning outside a string.
func (s *scanner) strayCharacter() {
	start := s.at
	r, size := utf8.DecodeRuneInString(s.text[start:])
	s.at += size
	if last := len(s.Tokens) - 1; last >= 0 && s.Tokens[last].Kind == Invalid && !s.startsLine {
		s.Tokens[last].End = int32(s.at)
		return
	}
	d := s.report(span(start, s.at), diag.Syntax, "the character %q cannot be used outside a string", r)
	switch r {
	case '~':
		d.Hintf("to flip the bits of x, write x.inv()")
	case '$':
		d.Hintf("$ starts a template only inside a string; elsewhere write the name alone")
	case '\\':
		d.Hintf("to continue a line, end it with an operator or put the expression in parentheses")
	case '–', '—', '−':
		d.Hintf("write a plain minus sign: -")
	}
	s.emitInvalid(start)
}

// countRepeats counts the copies of c at the current offset.
func (s *scanner) countRepeats(c byte) int {
	n := 0
	for s.byteAt(s.at+n) == c {
		n++
	}
	return n
}
