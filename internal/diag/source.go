package diag

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Source is the text of a script or library. It is safe for concurrent use.
type Source struct {
	Name string
	Text string

	once   sync.Once
	starts []int32 // the offset of each line, found when a position is first asked for
}

// Line returns the line that holds an offset, counting from 1.
func (s *Source) Line(offset int32) int {
	s.once.Do(s.findLines)
	line, exact := slices.BinarySearch(s.starts, offset)
	if exact {
		line++
	}
	return max(line, 1)
}

// Position returns the line and column of an offset. Both count from 1, and columns count code points.
func (s *Source) Position(offset int32) (line, column int) {
	line = s.Line(offset)
	start := s.starts[line-1]
	end := min(max(offset, start), int32(len(s.Text)))
	return line, utf8.RuneCountInString(s.Text[start:end]) + 1
}

// LineText returns a line without its ending.
func (s *Source) LineText(line int) string {
	s.once.Do(s.findLines)
	text, _, _ := strings.Cut(s.Text[s.starts[line-1]:], "\n")
	return strings.TrimSuffix(text, "\r")
}

// Slice returns the text of a span.
func (s *Source) Slice(span Span) string { return s.Text[span.Start:span.End] }

func (s *Source) findLines() {
	s.starts = make([]int32, 1, strings.Count(s.Text, "\n")+1)
	if strings.HasPrefix(s.Text, "\uFEFF") {
		s.starts[0] = int32(len("\uFEFF"))
	}
	for at := 0; ; {
		n := strings.IndexByte(s.Text[at:], '\n')
		if n < 0 {
			return
		}
		at += n + 1
		s.starts = append(s.starts, int32(at))
	}
}
