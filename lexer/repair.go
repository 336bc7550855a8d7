package lexer

import (
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/diag"
)

// bracketRepair rewrites tokens so that their brackets pair. Counting says which shape of bracket is
// missing, and indentation says where.
type bracketRepair struct {
	*scanner
	out           []Token
	open          []openBracket
	surplus       [shapes]int // openers less closers, not yet explained
	margin        uint16      // the indentation of the line on which the current one logically began
	lastInvalid   diag.Span   // the last Invalid token, which may hold a closer
	reportedLines []diag.Span // the lines that have a mistake already
}

// openBracket is an opener whose closer has not been seen: its index in out, and the margin at it.
type openBracket struct {
	index  int
	shape  shape
	margin uint16
}

// repairBrackets inserts, replaces and drops closers until all brackets pair, and reports each change.
func (s *scanner) repairBrackets() {
	r := bracketRepair{scanner: s, out: make([]Token, 0, len(s.Tokens)+8)}
	for i := range s.Tokens {
		switch t := &s.Tokens[i]; t.Kind {
		case Open:
			r.surplus[t.shape()]++
		case Close:
			r.surplus[t.shape()]--
		case Invalid:
			r.claimLine(t.Span)
		}
	}
	for i := 0; i < len(s.Tokens) && !s.refused; i++ {
		r.add(s.Tokens[i], s.Tokens[i+1:])
	}
	if !s.refused {
		s.Tokens, s.Damaged = r.out, true
	}
}

func (r *bracketRepair) top() *openBracket { return &r.open[len(r.open)-1] }

// add copies t to the output, after closing any bracket that its indentation shows to have ended.
func (r *bracketRepair) add(t Token, rest []Token) {
	if t.StartsLine {
		r.margin = t.Indent
	}
	for len(r.open) > 0 && (t.Kind == End || r.outdents(&t)) {
		if r.top().margin+1 == r.margin {
			r.margin--
		}
		r.insertCloser(&t)
	}
	switch t.Kind {
	case Close:
		r.addCloser(t, rest)
		return
	case Invalid:
		r.lastInvalid = t.Span
	case Open:
		if len(r.open) == maxNesting {
			r.refuseNesting(t.Span)
		}
		r.open = append(r.open, openBracket{len(r.out), t.shape(), r.margin})
	}
	r.out = append(r.out, t)
}

// outdents reports whether t starts a line too far left to be inside the innermost bracket.
func (r *bracketRepair) outdents(t *Token) bool {
	top := r.top()
	if !t.StartsLine || r.surplus[top.shape] <= 0 || top.shape == dollar {
		return false
	}
	// Where `} else` has lost its brace, the space after the brace is still there.
	if t.Indent == top.margin+1 {
		return r.endsLine() && r.out[top.index+1].Indent > t.Indent
	}
	return t.Indent < top.margin || t.Indent == top.margin && t.Kind != Close
}

// addCloser pairs t with an open bracket, or else drops it.
func (r *bracketRepair) addCloser(t Token, rest []Token) {
	shape := t.shape()
	for len(r.open) > 0 && r.top().shape != shape {
		top := r.top().shape
		if r.surplus[shape] < 0 && r.surplus[top] > 0 && top != dollar {
			r.replaceCloser(t)
			return
		}
		if shape != dollar && (r.surplus[shape] < 0 || !r.isOpen(shape)) {
			r.dropCloser(t)
			return
		}
		r.insertCloser(&t)
	}
	if len(r.open) == 0 || shape != dollar && r.surplus[shape] < 0 && r.comesEarly(&t, rest) {
		r.dropCloser(t)
		return
	}
	r.margin = min(r.margin, r.top().margin)
	r.close(t)
}

// isOpen reports whether a bracket of a shape is open, looking no further out than the innermost template.
func (r *bracketRepair) isOpen(shape shape) bool {
	for _, o := range slices.Backward(r.open) {
		if o.shape == shape || o.shape == dollar {
			return o.shape == shape
		}
	}
	return false
}

// comesEarly reports whether the layout shows the innermost bracket going on past the closer t.
func (r *bracketRepair) comesEarly(t *Token, rest []Token) bool {
	const lookahead = 200 // tokens; keeps a very long line from being read again for each closer
	margin := r.top().margin
	if t.StartsLine || r.margin <= margin {
		return r.margin > margin
	}
	for _, next := range rest[:min(len(rest), lookahead)] {
		if next.StartsLine {
			return next.Indent > margin && next.Text != "." && !r.endsHeader(rest, next.Start) ||
				next.Indent >= margin && (next.Kind == Close || next.Text == ".") && r.endsLine()
		}
	}
	return false
}

// endsHeader reports whether the line before the offset end finishes a header of several lines and
// opens its block, as `b) {` does after `if (a &&`.
func (r *bracketRepair) endsHeader(rest []Token, end int32) bool {
	n := slices.IndexFunc(rest, func(t Token) bool { return t.Start == end })
	return n > 0 && rest[n-1].Text == "{" && r.top().shape == round && !r.endsLine()
}

// endsLine reports whether the innermost bracket is the last token on its line.
func (r *bracketRepair) endsLine() bool {
	first := r.top().index + 1
	return first < len(r.out) && r.out[first].StartsLine
}

func (r *bracketRepair) close(t Token) {
	t.Partner = int32(r.top().index)
	r.open = r.open[:len(r.open)-1]
	r.out = append(r.out, t)
}

// insertCloser closes the innermost bracket just before next.
func (r *bracketRepair) insertCloser(next *Token) {
	top := *r.top()
	opener, last := &r.out[top.index], &r.out[len(r.out)-1]
	inInvalid := r.lastInvalid.Start > opener.Start && strings.Contains(r.text[r.lastInvalid.Start:r.lastInvalid.End], closers[top.shape])
	if inInvalid {
		r.lastInvalid = diag.Span{}
	} else if (next.Kind != End || !r.ranToEnd) && r.claimLine(opener.Span) {
		r.report(opener.Span, diag.Syntax, "this `%s` is never closed", opener.Text).
			Hintf("add the missing `%s`", closers[top.shape])
	}
	// Where an indented block ends is plain to see. Anywhere else it is a guess.
	block := top.shape == curly && last.Indent > top.margin && (next.StartsLine || next.Kind == End) && !r.ranToEnd
	r.surplus[top.shape]--
	r.close(Token{Span: last.After(), Kind: Close, Text: closers[top.shape], Indent: last.Indent, Damaged: !block})
}

// replaceCloser turns t, which is of the wrong shape, into the closer of the innermost bracket.
func (r *bracketRepair) replaceCloser(t Token) {
	top := *r.top()
	if opener := &r.out[top.index]; r.claimLine(opener.Span) {
		r.report(opener.Span, diag.Syntax, "this `%s` is closed by `%s`", opener.Text, t.Text).
			Hintf("close it with `%s`", closers[top.shape])
	}
	r.surplus[top.shape]--
	r.surplus[t.shape()]++
	t.Text, t.Damaged = closers[top.shape], true
	r.close(t)
}

// dropCloser makes an Invalid token of a closer with no opener, and of the block that it ends.
func (r *bracketRepair) dropCloser(t Token) {
	shape := t.shape()
	r.surplus[shape]++
	if start := r.blockStart(&t); start > 0 {
		header := r.out[start-1]
		if r.claimLine(header.Span) {
			r.report(header.Span, diag.Syntax, "a `%s` is missing on this line", openers[shape]).
				Hintf("add it, or remove the `%s` that ends the indented lines below", t.Text)
		}
		t.Start, t.StartsLine, t.Newline = r.out[start].Start, false, false
		r.out = r.out[:start]
	} else if r.claimLine(t.Span) {
		r.report(t.Span, diag.Syntax, "this `%s` has no `%s` before it", t.Text, openers[shape]).
			Hintf("add the missing `%s`, or remove the `%s`", openers[shape], t.Text)
	}
	t.Kind, t.Text, t.Damaged = Invalid, "", true
	r.out = append(r.out, t)
}

// blockStart returns the index at which the indented lines before a closer begin, or 0.
func (r *bracketRepair) blockStart(t *Token) int {
	if last := len(r.out) - 1; !t.StartsLine && (last < 0 || r.out[last].Kind != Close || !r.out[last].StartsLine) {
		return 0
	}
	start := 0
	for i := len(r.out) - 1; i >= 0; i-- {
		unclosed := r.out[i].Kind == Open
		if r.out[i].Kind == Close {
			i = int(r.out[i].Partner)
		}
		switch at := &r.out[i]; {
		case at.Indent <= t.Indent:
			return start
		case unclosed:
			return 0
		case at.StartsLine:
			start = i
		}
	}
	return 0
}

// claimLine notes a mistake on a line and reports whether it is the first there.
func (r *bracketRepair) claimLine(at diag.Span) bool {
	known := func(line diag.Span) bool { return line.Start <= at.Start && at.Start <= line.End }
	if len(r.reportedLines) >= maxMistakes || slices.ContainsFunc(r.reportedLines, known) {
		return false
	}
	start := int(at.Start)
	for start > 0 && r.text[start-1] != '\n' {
		start--
	}
	r.reportedLines = append(r.reportedLines, span(start, r.lineEnd(int(at.Start))))
	return true
}
