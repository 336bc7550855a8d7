package lexer

import (
	"strings"

	"github.com/autolang/autolang/internal/diag"
)

// This file scans what other languages write, so that each gets one diagnostic with a fix.

// hashComment passes a line that starts with #, which is a mistake unless it is a shebang.
func (s *scanner) hashComment() {
	start := s.at
	shebang := s.hasPrefix("#!") && len(s.Tokens) == 0
	s.at, s.spaced = s.lineEnd(start), true
	if !shebang {
		s.report(span(start, start+1), diag.ForeignSyntax, "a comment does not start with #").
			Hintf("write // before a comment").Fix(span(start, start+1), "//")
	}
}

// closeOnLine moves past the next closer that is not escaped and returns its offset.
// If there is none it moves to the end of the line and returns -1.
func (s *scanner) closeOnLine(closer string) int {
	for ; s.at < len(s.text) && s.text[s.at] != '\n' && s.text[s.at] != '\r'; s.at++ {
		if s.hasPrefix(closer) {
			s.at += len(closer)
			return s.at - len(closer)
		}
		if s.text[s.at] == '\\' && s.byteAt(s.at+1) >= ' ' {
			s.at++
		}
	}
	return -1
}

// singleQuoted scans a character, or text that was quoted as if it were one.
func (s *scanner) singleQuoted(start int, opener, closer string) {
	if s.hasPrefix("'''") && s.tripleQuoted(start, "'''") {
		s.report(span(start, start+3), diag.ForeignSyntax, "a string cannot be in single quotes").
			Hintf(`write """text""" with double quotes, or /* text */ for a comment`)
		return
	}
	s.at += len(opener)
	from := s.at
	to := s.closeOnLine(closer)
	whole := span(start, s.at)
	var d *diag.Diagnostic
	if opener != "'" {
		d = s.reportTypographic(whole)
	}
	if to < 0 {
		if d == nil {
			s.report(whole, diag.Syntax, "this quote is never closed").Hintf(`write a character as 'a' and a string as "text"`)
		}
		s.emitInvalid(start)
		return
	}
	text := s.text[from:to]
	if r, ok := s.character(from, to); ok {
		s.emit(Char, start, "").Rune = r
		if d != nil {
			d.Fix(whole, "'"+text+"'")
		}
		return
	}
	if d == nil {
		d = s.report(whole, diag.ForeignSyntax, "a string cannot be in single quotes, which hold one character").
			Hintf(`write it in double quotes: "text"`)
	}
	if !strings.Contains(text, `\`) {
		d.Fix(whole, `"`+strings.NewReplacer(`"`, `\"`, `$`, `\$`).Replace(text)+`"`)
	}
	s.emit(String, start, "").Value = text
}

// tripleQuoted emits Python's string of several lines, if it is closed.
func (s *scanner) tripleQuoted(start int, quotes string) bool {
	text, _, closed := strings.Cut(s.text[s.at+len(quotes):], quotes)
	if closed {
		s.at += len(text) + 2*len(quotes)
		s.emit(String, start, "").Value = text
	}
	return closed
}

// formatString scans Python's f"...", from its quote.
func (s *scanner) formatString(start int) {
	quote := s.text[s.at : s.at+1]
	d := s.report(span(start, s.at+1), diag.ForeignSyntax, "there are no f-strings").
		Hintf(`write a template: "total: ${total}", or "%%.2f".format(total) for a format`)
	if triple := strings.Repeat(quote, 3); s.hasPrefix(triple) && s.tripleQuoted(start, triple) {
		return
	}
	s.at++
	to := s.closeOnLine(quote)
	if to < 0 {
		s.emitInvalid(start)
		return
	}
	text := s.text[start+2 : to]
	d.Span = span(start, s.at)
	if holdsOnlyNames(text) {
		d.Fix(d.Span, `"`+strings.ReplaceAll(text, "{", "${")+`"`)
	}
	s.emit(String, start, "").Value = text
}

// holdsOnlyNames reports whether each field of an f-string is a plain path such as {order.id}.
func holdsOnlyNames(text string) bool {
	if strings.ContainsAny(text, `"$\`) {
		return false
	}
	for _, after := range strings.Split(text, "{")[1:] {
		field, _, closed := strings.Cut(after, "}")
		other := func(r rune) bool { return r > 'z' || !isLetter(byte(r)) && !isDigit(byte(r)) && r != '.' }
		if !closed || field == "" || strings.ContainsFunc(field, other) {
			return false
		}
	}
	return true
}

// backtickString scans JavaScript's template string.
func (s *scanner) backtickString() {
	start := s.at
	text, _, closed := strings.Cut(s.text[start+1:], "`")
	if !closed {
		s.at = s.lineEnd(start)
		s.report(span(start, start+1), diag.Syntax, "this back quote is never closed").Hintf(`write a string as "text"`)
		s.emitInvalid(start)
		return
	}
	s.at += len(text) + 2
	d := s.report(span(start, s.at), diag.ForeignSyntax, "a string cannot be in back quotes").
		Hintf(`write it in double quotes: "total: ${total}", or """ for several lines`)
	plainDollars := strings.Count(text, "$") - strings.Count(text, "${") - strings.Count(text, "$${")
	if plainDollars == 0 && !strings.ContainsAny(text, `"'\`) {
		quotes := `"`
		if strings.Contains(text, "\n") {
			quotes = `"""`
		}
		d.Fix(d.Span, quotes+text+quotes)
	}
	s.emit(String, start, "").Value = text
}
