package lexer

import (
	"strings"

	"github.com/autolang/autolang/internal/diag"
)

const fence = "```"

// script scans the text, or only its fenced code if it is Markdown. Blocks tagged with our
// language are read as one script. Without any, the first block is the script.
func (s *scanner) script() {
	if first := s.nextFence(0); first >= 0 && s.opensBlock(first) {
		s.at = s.taggedBlock(first)
		if s.at < 0 {
			s.at = s.lineEnd(first)
		}
	}
	for {
		s.code()
		if s.at >= len(s.text) {
			return
		}
		end := s.at
		s.at += s.countRepeats('`')
		if rest := strings.TrimLeft(s.text[s.at:], " \t\r"); !s.startsLine && rest != "" && rest[0] != '\n' {
			s.report(span(end, s.at), diag.Syntax, "a Markdown fence must be on a line of its own")
			s.emitInvalid(end)
			continue
		}
		s.at = s.taggedBlock(s.nextFence(s.lineEnd(end)))
		if s.at < 0 {
			s.at = end
			return
		}
	}
}

// nextFence returns the offset of the next fence that starts a line, or -1.
func (s *scanner) nextFence(from int) int {
	for {
		n := strings.Index(s.text[from:], fence)
		if n < 0 {
			return -1
		}
		before := strings.TrimRight(s.text[:from+n], " \t\u00A0\uFEFF")
		if before == "" || before[len(before)-1] == '\n' {
			return from + n
		}
		from += n + len(fence)
	}
}

// opensBlock tells an opening fence from one in a raw string or comment, or one left after the code.
func (s *scanner) opensBlock(at int) bool {
	before := s.text[:at]
	quoted := strings.Count(before, `"""`)%2 == 1
	commented := strings.LastIndex(before, "/*") > strings.LastIndex(before, "*/") && strings.Contains(s.text[at:], "*/")
	return !quoted && !commented && strings.Trim(s.text[at:], "` \t\r\n") != ""
}

// taggedBlock returns where the code of the next block in our language starts, or -1.
func (s *scanner) taggedBlock(at int) int {
	for ; at >= 0; at = s.nextFence(s.lineEnd(at)) {
		tag, _, _ := strings.Cut(strings.Trim(s.text[at:s.lineEnd(at)], "` \t"), " ")
		switch strings.ToLower(tag) {
		case "kotlin", "kt", "kts", "autolang", "atl":
			return s.lineEnd(at)
		}
	}
	return -1
}
