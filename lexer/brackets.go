package lexer

import (
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/diag"
)

// templateEnd is the Text of the brace that ends a template, which no other bracket pairs with.
const templateEnd = "$}"

type shape uint8

const (
	round shape = iota
	square
	curly
	dollar
	shapes
)

var (
	openers = [shapes]string{"(", "[", "{", "${"}
	closers = [shapes]string{")", "]", "}", templateEnd}
)

func (t *Token) shape() shape {
	switch t.Text[0] {
	case '(', ')':
		return round
	case '[', ']':
		return square
	case '{', '}':
		return curly
	}
	return dollar
}

// pair links each bracket to its partner and decides which line ends matter: those directly
// in braces, unless the next line can only continue this one. It fails if the brackets do not pair.
func (s *scanner) pair() bool {
	var open [maxNesting]int32
	depth := 0
	for i := range s.Tokens {
		t := &s.Tokens[i]
		if t.Leads {
			t.Newline = (depth == 0 || s.Tokens[open[depth-1]].shape() == curly) && !continuesLine(t.Text)
		}
		switch t.Kind {
		case Open:
			if depth == maxNesting {
				s.refuseNesting(t.Span)
				return false
			}
			open[depth] = int32(i)
			depth++
		case Close:
			depth--
			if depth < 0 || s.Tokens[open[depth]].shape() != t.shape() {
				return false
			}
			t.Partner, s.Tokens[open[depth]].Partner = open[depth], int32(i)
		}
	}
	return depth == 0
}

func continuesLine(text string) bool {
	switch text {
	case ".", "?.", "?:", "??", "&&", "||", "as", "as?", "?", ":":
		return true
	}
	return false
}

// mender rewrites tokens so that their brackets pair. Counting says which shape of bracket is
// missing, and indentation says where.
type mender struct {
	*scanner
	out     []Token
	open    []opening
	surplus [shapes]int // openers less closers, not yet explained
	margin  uint16      // the indentation of the line on which the current one logically began
	unread  diag.Span   // the last Invalid token, which may hold a closer
	blamed  []diag.Span // the lines that have a mistake already
}

type opening struct {
	index  int
	shape  shape
	margin uint16
}

func (s *scanner) mend() {
	m := mender{scanner: s, out: make([]Token, 0, len(s.Tokens)+8)}
	for i := range s.Tokens {
		switch t := &s.Tokens[i]; t.Kind {
		case Open:
			m.surplus[t.shape()]++
		case Close:
			m.surplus[t.shape()]--
		case Invalid:
			m.blame(t.Span)
		}
	}
	for i := 0; i < len(s.Tokens) && !s.refused; i++ {
		m.add(s.Tokens[i], s.Tokens[i+1:])
	}
	if !s.refused {
		s.Tokens, s.Damaged = m.out, true
	}
}

func (m *mender) top() *opening { return &m.open[len(m.open)-1] }

func (m *mender) add(t Token, rest []Token) {
	if t.Leads {
		m.margin = t.Indent
	}
	for len(m.open) > 0 && (t.Kind == End || m.outdents(&t)) {
		if m.top().margin+1 == m.margin {
			m.margin--
		}
		m.supplyCloser(&t)
	}
	switch t.Kind {
	case Close:
		m.addCloser(t, rest)
		return
	case Invalid:
		m.unread = t.Span
	case Open:
		if len(m.open) == maxNesting {
			m.refuseNesting(t.Span)
		}
		m.open = append(m.open, opening{len(m.out), t.shape(), m.margin})
	}
	m.out = append(m.out, t)
}

// outdents reports whether t starts a line too far left to be inside the innermost bracket.
func (m *mender) outdents(t *Token) bool {
	top := m.top()
	if !t.Leads || m.surplus[top.shape] <= 0 || top.shape == dollar {
		return false
	}
	// Where `} else` has lost its brace, the space after the brace is still there.
	if t.Indent == top.margin+1 {
		return m.endsLine() && m.out[top.index+1].Indent > t.Indent
	}
	return t.Indent < top.margin || t.Indent == top.margin && t.Kind != Close
}

func (m *mender) addCloser(t Token, rest []Token) {
	shape := t.shape()
	for len(m.open) > 0 && m.top().shape != shape {
		top := m.top().shape
		if m.surplus[shape] < 0 && m.surplus[top] > 0 && top != dollar {
			m.replaceCloser(t)
			return
		}
		if shape != dollar && (m.surplus[shape] < 0 || !m.isOpen(shape)) {
			m.dropCloser(t)
			return
		}
		m.supplyCloser(&t)
	}
	if len(m.open) == 0 || shape != dollar && m.surplus[shape] < 0 && m.comesEarly(&t, rest) {
		m.dropCloser(t)
		return
	}
	m.margin = min(m.margin, m.top().margin)
	m.close(t)
}

func (m *mender) isOpen(shape shape) bool {
	for _, o := range slices.Backward(m.open) {
		if o.shape == shape || o.shape == dollar {
			return o.shape == shape
		}
	}
	return false
}

// comesEarly reports whether the layout shows the innermost bracket going on past the closer t.
func (m *mender) comesEarly(t *Token, rest []Token) bool {
	const lookahead = 200 // tokens; keeps a very long line from being read again for each closer
	margin := m.top().margin
	if t.Leads || m.margin <= margin {
		return m.margin > margin
	}
	for _, next := range rest[:min(len(rest), lookahead)] {
		if next.Leads {
			return next.Indent > margin && next.Text != "." && !m.opensLast(rest, next.Start) ||
				next.Indent >= margin && (next.Kind == Close || next.Text == ".") && m.endsLine()
		}
	}
	return false
}

// opensLast reports whether the line ending before an offset opens a block, as in `b) {`, with a
// header that began beside the innermost bracket.
func (m *mender) opensLast(rest []Token, end int32) bool {
	n := slices.IndexFunc(rest, func(t Token) bool { return t.Start == end })
	return n > 0 && rest[n-1].Text == "{" && m.top().shape == round && !m.endsLine()
}

// endsLine reports whether the innermost bracket is the last token on its line.
func (m *mender) endsLine() bool {
	first := m.top().index + 1
	return first < len(m.out) && m.out[first].Leads
}

func (m *mender) close(t Token) {
	t.Partner = int32(m.top().index)
	m.open = m.open[:len(m.open)-1]
	m.out = append(m.out, t)
}

// supplyCloser closes the innermost bracket just before next.
func (m *mender) supplyCloser(next *Token) {
	top := *m.top()
	opener, last := &m.out[top.index], &m.out[len(m.out)-1]
	swallowed := m.unread.Start > opener.Start && strings.Contains(m.text[m.unread.Start:m.unread.End], closers[top.shape])
	if swallowed {
		m.unread = diag.Span{}
	} else if (next.Kind != End || !m.cutShort) && m.blame(opener.Span) {
		m.report(opener.Span, diag.Syntax, "this `%s` is never closed", opener.Text).
			Hintf("add the missing `%s`", closers[top.shape])
	}
	// Where an indented block ends is plain to see. Anywhere else it is a guess.
	block := top.shape == curly && last.Indent > top.margin && (next.Leads || next.Kind == End) && !m.cutShort
	m.surplus[top.shape]--
	m.close(Token{Span: last.After(), Kind: Close, Text: closers[top.shape], Indent: last.Indent, Damaged: !block})
}

func (m *mender) replaceCloser(t Token) {
	top := *m.top()
	if opener := &m.out[top.index]; m.blame(opener.Span) {
		m.report(opener.Span, diag.Syntax, "this `%s` is closed by `%s`", opener.Text, t.Text).
			Hintf("close it with `%s`", closers[top.shape])
	}
	m.surplus[top.shape]--
	m.surplus[t.shape()]++
	t.Text, t.Damaged = closers[top.shape], true
	m.close(t)
}

// dropCloser makes an Invalid token of a closer with no opener, and of the block that it ends.
func (m *mender) dropCloser(t Token) {
	shape := t.shape()
	m.surplus[shape]++
	if start := m.blockStart(&t); start > 0 {
		header := m.out[start-1]
		if m.blame(header.Span) {
			m.report(header.Span, diag.Syntax, "a `%s` is missing on this line", openers[shape]).
				Hintf("add it, or remove the `%s` that ends the indented lines below", t.Text)
		}
		t.Start, t.Leads, t.Newline = m.out[start].Start, false, false
		m.out = m.out[:start]
	} else if m.blame(t.Span) {
		m.report(t.Span, diag.Syntax, "this `%s` has no `%s` before it", t.Text, openers[shape]).
			Hintf("add the missing `%s`, or remove the `%s`", openers[shape], t.Text)
	}
	t.Kind, t.Text, t.Damaged = Invalid, "", true
	m.out = append(m.out, t)
}

// blockStart returns the index at which the indented lines before a closer begin, or 0.
func (m *mender) blockStart(t *Token) int {
	if last := len(m.out) - 1; !t.Leads && (last < 0 || m.out[last].Kind != Close || !m.out[last].Leads) {
		return 0
	}
	start := 0
	for i := len(m.out) - 1; i >= 0; i-- {
		unclosed := m.out[i].Kind == Open
		if m.out[i].Kind == Close {
			i = int(m.out[i].Partner)
		}
		switch at := &m.out[i]; {
		case at.Indent <= t.Indent:
			return start
		case unclosed:
			return 0
		case at.Leads:
			start = i
		}
	}
	return 0
}

// blame notes a mistake on a line and reports whether it is the first there.
func (m *mender) blame(at diag.Span) bool {
	known := func(line diag.Span) bool { return line.Start <= at.Start && at.Start <= line.End }
	if len(m.blamed) >= maxMistakes || slices.ContainsFunc(m.blamed, known) {
		return false
	}
	start := int(at.Start)
	for start > 0 && m.text[start-1] != '\n' {
		start--
	}
	m.blamed = append(m.blamed, span(start, m.lineEnd(int(at.Start))))
	return true
}
