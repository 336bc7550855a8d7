package lexer

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/diag"
)

// quoteStyle is what a string starts with.
type quoteStyle uint8

const (
	plainQuote       quoteStyle = iota // "
	rawQuote                           // """
	typographicQuote                   // “, which is reported
)

// literal is a string being scanned.
type literal struct {
	start     int
	dollars   int // how many $ start a template
	style     quoteStyle
	templated bool             // it has had a template, so its opening Quote has been emitted
	piece     int              // where the text since the last template starts
	copied    int              // how much of that text is in decoded
	decoded   []byte           // nil while the text needs no decoding
	template  int              // the offset of the ${ that is open, or 0
	badEscape *diag.Diagnostic // the one report for all of its bad escapes
}

// dollars scans $$"...", in which it takes that many dollar signs to start a template.
func (s *scanner) dollars() {
	start := s.at
	n := s.countRepeats('$')
	s.at += n
	if s.byteAt(s.at) == '"' {
		s.stringLiteral(start, n)
		return
	}
	s.at--
	s.strayCharacter()
}

func (s *scanner) stringLiteral(start, dollars int) {
	l := literal{start: start, dollars: dollars}
	if s.hasPrefix(`"""`) {
		l.style = rawQuote
		s.at += 3
	} else {
		s.at++
	}
	s.quoted(&l)
}

func (s *scanner) typographicString(size int) {
	l := literal{start: s.at, dollars: 1, style: typographicQuote}
	s.at += size
	if !s.quoted(&l) {
		return
	}
	_, last := utf8.DecodeLastRuneInString(s.text[:s.at])
	s.reportTypographic(span(l.start, s.at)).Fix(span(l.start, l.start+size), `"`).Fix(span(s.at-last, s.at), `"`)
}

func (s *scanner) reportTypographic(at diag.Span) *diag.Diagnostic {
	return s.report(at, diag.Encoding, "typographic quotes cannot start or end a string").
		Hintf(`write plain quotes: "text"`)
}

// quoted scans from past the opening quote. An unclosed string becomes one Invalid token.
func (s *scanner) quoted(l *literal) (closed bool) {
	tokens, mistakes, outer := len(s.Tokens), len(s.Mistakes), s.lineQuote
	spaced, startsLine, indent := s.spaced, s.startsLine, s.indent
	s.lineQuote = 0
	if l.style != rawQuote {
		s.lineQuote = l.start + 1
	}
	closed = s.contents(l)
	s.lineQuote, s.indent = outer, indent
	if closed || s.refused {
		return !s.refused
	}
	// The quote that seemed to open this string more likely closes the one around it.
	s.innerUnclosed = s.templates > 0 && (s.at >= len(s.text) || outer > 0 && s.lineEnd(outer) >= l.start)
	if !s.innerUnclosed {
		clear(s.Tokens[tokens:])
		s.Tokens, s.Mistakes = s.Tokens[:tokens], s.Mistakes[:mistakes]
		s.spaced, s.startsLine = spaced, startsLine
		s.reportUnclosed(l)
		s.emitInvalid(l.start)
		s.ranToEnd = s.at >= len(s.text)
	}
	return false
}

func (s *scanner) reportUnclosed(l *literal) {
	line := span(l.start, s.lineEnd(l.start))
	switch {
	case l.template > 0:
		s.report(span(l.template, l.template+2), diag.Syntax, "this `${` is never closed").
			Hintf("end the template with }, and check the quotes inside it")
	case l.style == rawQuote:
		s.report(line, diag.Syntax, "this string is never closed").Hintf(`end it with """`)
	case l.style == typographicQuote || strings.ContainsAny(s.text[line.Start:line.End], "“”"):
		s.reportTypographic(line)
	default:
		s.report(line, diag.Syntax, "this string is never closed").
			Hintf(`end it with " on the same line; text of several lines goes between """ and """`)
	}
}

// contents scans the inside of a string, and its closing quote.
func (s *scanner) contents(l *literal) (closed bool) {
	l.piece, l.copied = s.at, s.at
	for s.at < len(s.text) {
		switch c := s.text[s.at]; {
		case c > '$' && c != '\\' && c < utf8.RuneSelf:
			s.at++
		case c == '"' && l.style != rawQuote:
			return s.finish(l, 1)
		case c == '"':
			n := s.countRepeats('"')
			s.at += n
			if n >= 3 {
				s.at -= 3
				return s.finish(l, 3)
			}
		case c == '$':
			if !s.template(l) {
				return false
			}
		case c == '\\' && l.style != rawQuote:
			s.stringEscape(l)
		case (c == '\n' || c == '\r') && l.style != rawQuote:
			return false
		case c == '\r' && s.hasPrefix("\r\n"):
			s.replace(l, s.at, s.at+2, '\n')
		case l.style == typographicQuote && (s.hasPrefix("”") || s.hasPrefix("“")):
			return s.finish(l, len("”"))
		default:
			s.at++
		}
	}
	return false
}

// replace puts r in place of the text from start to end, and moves past it.
func (s *scanner) replace(l *literal, start, end int, r rune) {
	l.decoded = utf8.AppendRune(append(l.decoded, s.text[l.copied:start]...), r)
	l.copied, s.at = end, end
}

// pieceValue returns the text between the last template and the current offset.
func (s *scanner) pieceValue(l *literal) string {
	if l.decoded == nil {
		return s.text[l.piece:s.at]
	}
	value := string(append(l.decoded, s.text[l.copied:s.at]...))
	l.decoded = nil
	return value
}

func (s *scanner) emitPiece(l *literal) {
	if s.at > l.piece {
		s.emit(String, l.piece, "").Value = s.pieceValue(l)
	}
}

// finish emits the end of a string, at its closing quote. It returns true, for contents to pass on.
func (s *scanner) finish(l *literal, quoteSize int) bool {
	if l.templated {
		s.emitPiece(l)
		s.at += quoteSize
		s.emit(Quote, s.at-quoteSize, "")
		return true
	}
	value := s.pieceValue(l)
	s.at += quoteSize
	s.emit(String, l.start, "").Value = value
	return true
}

// template scans a run of dollar signs and the template, if any, that the last of them start.
func (s *scanner) template(l *literal) (closed bool) {
	n := s.countRepeats('$')
	after := s.at + n
	if n < l.dollars || s.byteAt(after) != '{' && !s.startsName(after) && s.backQuotedEnd(after) < 0 {
		s.at = after
		return true
	}
	if !l.templated {
		l.templated = true
		s.emit(Quote, l.start, "").End = int32(l.piece)
	}
	s.at = after - l.dollars
	s.emitPiece(l)
	s.at = after
	switch s.text[after] {
	case '{':
		l.template = after - 1
		if !s.templateCode() {
			return false
		}
		l.template = 0
	case '`':
		s.backQuoted()
	default:
		s.at = s.nameEnd(after)
		s.emitWord(after)
	}
	l.piece, l.copied = s.at, s.at
	return true
}

// templateCode scans a template from its opening brace.
func (s *scanner) templateCode() (closed bool) {
	s.at++
	open := s.emit(Open, s.at-2, "${").Span
	if s.templates == maxNesting {
		s.refuseNesting(open)
		return false
	}
	s.templates++
	s.code()
	s.templates--
	if s.innerUnclosed || s.at >= len(s.text) {
		return false
	}
	s.at++
	s.emit(Close, s.at-1, templateEnd)
	return true
}

func (s *scanner) stringEscape(l *literal) {
	r, end := s.escape(s.at)
	if end > 0 {
		s.replace(l, s.at, end, r)
		return
	}
	start := s.at
	s.at++
	if s.byteAt(s.at) < ' ' {
		return
	}
	r, size := utf8.DecodeRuneInString(s.text[s.at:])
	if l.badEscape == nil {
		l.badEscape = s.report(span(start, s.at+size), diag.Syntax, `\%c is not an escape`, r).
			Hintf(`write \\ for a backslash, or use a raw string: """\d+"""; the escapes are \t \b \n \r \' \" \\ \$ and \uXXXX`)
	}
	// These mean something in a pattern and nothing as an escape in any common language.
	if strings.ContainsRune(`dDwWsSpP.()[]{}|+*?^-`, r) {
		l.badEscape.Fix(span(start, start), `\`)
	}
}

// escape decodes the escape at an offset and returns where it ends, or 0 if there is none.
func (s *scanner) escape(at int) (r rune, end int) {
	if i := strings.IndexByte(`tbnr'"\$`, s.byteAt(at+1)); i >= 0 {
		return rune("\t\b\n\r'\"\\$"[i]), at + 2
	}
	const size = len(`\u0000`)
	r = s.codeUnit(at)
	if r < 0 {
		return 0, 0
	}
	if pair := utf16.DecodeRune(r, s.codeUnit(at+size)); pair != utf8.RuneError {
		return pair, at + 2*size
	}
	return r, at + size
}

// codeUnit returns the value of the \uXXXX at an offset, or -1.
func (s *scanner) codeUnit(at int) rune {
	if at+6 > len(s.text) || s.text[at:at+2] != `\u` {
		return -1
	}
	n, err := strconv.ParseUint(s.text[at+2:at+6], 16, 16)
	if err != nil {
		return -1
	}
	return rune(n)
}

// character returns the one character that the text from start to end spells.
func (s *scanner) character(start, end int) (r rune, ok bool) {
	if s.text[start] == '\\' {
		r, after := s.escape(start)
		return r, after == end
	}
	r, size := utf8.DecodeRuneInString(s.text[start:end])
	return r, size > 0 && start+size == end
}

// backQuotedEnd returns the end of the back-quoted name at an offset, or -1 if there is none.
func (s *scanner) backQuotedEnd(at int) int {
	if s.byteAt(at) != '`' {
		return -1
	}
	n := strings.IndexAny(s.text[at+1:], "`\r\n.;[]/<>:\\{\"")
	if n <= 0 || s.text[at+1+n] != '`' {
		return -1
	}
	return at + n + 2
}

func (s *scanner) backQuoted() {
	start, end := s.at, s.backQuotedEnd(s.at)
	if end < 0 {
		s.backtickString()
		return
	}
	s.at = end
	s.emit(Name, start, s.text[start:end]).Value = s.text[start+1 : end-1]
}
