package lexer

import (
	"strings"
	"unicode"

	"github.com/autolang/autolang/internal/diag"
)

func (s *scanner) blockComment() {
	start := s.at
	s.at, s.spaced = s.at+2, true
	for depth := 1; depth > 0; {
		switch {
		case s.at >= len(s.text):
			s.report(span(start, start+2), diag.Syntax, "this comment is never closed").
				Hintf("end it with */; comments nest, so each /* inside it needs a */ too")
			s.ranToEnd = true
			return
		case s.hasPrefix("*/"):
			s.at, depth = s.at+2, depth-1
		case s.hasPrefix("/*"):
			s.at, depth = s.at+2, depth+1
		default:
			s.startsLine = s.startsLine || s.text[s.at] == '\n'
			s.at++
		}
	}
	if comment := s.text[start:s.at]; len(comment) > len("/***/") && comment[2] == '*' {
		s.keepDoc(comment[3 : len(comment)-2])
	}
}

func (s *scanner) keepDoc(comment string) {
	lines := strings.Split(comment, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "*"))
	}
	if s.Docs == nil {
		s.Docs = map[int32]string{}
	}
	next := len(s.text) - len(strings.TrimLeftFunc(s.text[s.at:], unicode.IsSpace))
	s.Docs[int32(next)] = strings.TrimSpace(strings.Join(lines, "\n"))
}
