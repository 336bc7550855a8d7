package regex

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Match is a MatchResult.
type Match struct {
	regex   *Regex
	held    [2]value.Value // the Regex and the text
	offsets []int          // the start and end of each group in bytes, or -1
	index   int            // the code point at which it starts
}

// Entire matches a Regex against all of text, or returns nil.
func Entire(r *builtin.Run, regex, text value.Value) *Match {
	start := Match{regex: value.As[*Regex](regex), held: [2]value.Value{regex, text}}
	return start.with(r, start.regex.find(r, text.Str(), 0, 0, true), 0, 0)
}

// Find returns the first match of a Regex at or after code point index of text, or nil.
func Find(r *builtin.Run, regex, text value.Value, index int) *Match {
	start, from := Match{regex: value.As[*Regex](regex), held: [2]value.Value{regex, text}}, r.Text.Offset(text, index)
	return start.with(r, start.regex.find(r, text.Str(), from, from, false), from, index)
}

// with returns another match in the same text, or nil for no offsets. It is at or after the byte from, which is code point index.
func (m Match) with(r *builtin.Run, offsets []int, from, index int) *Match {
	if offsets == nil {
		return nil
	}
	m.offsets = slices.Clone(offsets)
	m.index = index + m.charsBetween(r, from, m.offsets[0])
	r.Alloc(m.Size())
	return &m
}

// charsBetween counts the code points from one byte offset to another. A group in a look-behind makes that negative.
func (m *Match) charsBetween(r *builtin.Run, from, to int) int {
	switch {
	case m.held[1].Length() == len(m.text()):
		return to - from
	case to < from:
		return -m.charsBetween(r, to, from)
	}
	r.Work(1 + (to-from)>>3)
	return utf8.RuneCountInString(m.text()[from:to])
}

func (m *Match) text() string { return m.held[1].Str() }

// Next returns the following match, or nil.
func (m *Match) Next(r *builtin.Run) *Match {
	return m.with(r, m.regex.findNext(r, m.text(), m.offsets[0], m.offsets[1]), m.offsets[0], m.index)
}

// advance is Next for a match that no script has seen, and whose index does not matter, so it is used again.
func (m *Match) advance(r *builtin.Run) *Match {
	if copy(m.offsets, m.regex.findNext(r, m.text(), m.offsets[0], m.offsets[1])) == 0 {
		return nil
	}
	return m
}

// findNext is find for the match after the one from start to end.
func (re *Regex) findNext(r *builtin.Run, text string, start, end int) []int {
	if start < end {
		return re.find(r, text, end, end, false)
	}
	if end == len(text) {
		return nil
	}
	_, size := utf8.DecodeRuneInString(text[end:])
	return re.find(r, text, end, end+size, false)
}

// Groups returns the number of groups, counting the whole match.
func (m *Match) Groups() int { return len(m.offsets) / 2 }

// Named returns the number of a named group, or throws.
func (m *Match) Named(r *builtin.Run, name, brackets string) int {
	r.Work(2 + len(name)>>4)
	group := m.regex.names[name]
	if group == 0 {
		r.Throw(builtin.IllegalArgument, "No group with name %c%.100s%c", brackets[0], name, brackets[1])
	}
	return group
}

// Start returns the code point at which a group starts, or -1 if it took no part.
func (m *Match) Start(r *builtin.Run, group int64) int {
	m.check(r, group)
	if m.offsets[2*group] < 0 {
		return -1
	}
	return m.index + m.charsBetween(r, m.offsets[0], m.offsets[2*group])
}

// Group returns what a group matched, which is empty if it took no part.
func (m *Match) Group(r *builtin.Run, group int64) value.Value {
	return r.Text.Substring(m.held[1], m.part(r, group))
}

func (m *Match) check(r *builtin.Run, group int64) {
	if group < 0 || group >= int64(m.Groups()) {
		r.Throw(builtin.IndexOutOfBounds, "No group %d", group)
	}
}

func (m *Match) part(r *builtin.Run, group int64) string {
	m.check(r, group)
	if m.offsets[2*group] < 0 {
		return ""
	}
	return m.text()[m.offsets[2*group]:m.offsets[2*group+1]]
}

// Replace returns text with the first match, or all of them, replaced by a template with $1 and ${name}.
func Replace(r *builtin.Run, regex, text value.Value, template string, all bool) value.Value {
	m := Find(r, regex, text, 0)
	if m == nil {
		return text
	}
	b, done := r.Text.Buffer(), 0
	for m != nil {
		b = m.expand(r, r.Text.Append(b, text.Str()[done:m.offsets[0]]), template)
		done = m.offsets[1]
		if !all {
			break
		}
		m = m.advance(r)
	}
	return r.Text.Finish(r.Text.Append(b, text.Str()[done:]))
}

func (m *Match) expand(r *builtin.Run, b []byte, template string) []byte {
	r.Work(len(template))
	for {
		at := strings.IndexAny(template, `\$`)
		if at < 0 {
			return r.Text.Append(b, template)
		}
		b = r.Text.Append(b, template[:at])
		switch rest := template[at+1:]; {
		case template[at] == '$':
			var group int
			group, template = m.reference(r, rest)
			b = r.Text.Append(b, m.part(r, int64(group)))
		case rest == "":
			r.Throw(builtin.IllegalArgument, "character to be escaped is missing")
		default:
			b, template = r.Text.Append(b, rest[:1]), rest[1:]
		}
	}
}

// reference reads what follows a $. As in Java, it takes as many digits as still name a group.
func (m *Match) reference(r *builtin.Run, template string) (group int, rest string) {
	switch {
	case template == "":
		r.Throw(builtin.IllegalArgument, "Illegal group reference: group index is missing")
	case template[0] == '{':
		name, rest, closed := strings.Cut(template[1:], "}")
		if !closed {
			r.Throw(builtin.IllegalArgument, "named capturing group is missing trailing '}'")
		}
		return m.Named(r, name, "{}"), rest
	case template[0]-'0' > 9:
		r.Throw(builtin.IllegalArgument, "Illegal group reference")
	}
	group, rest = int(template[0]-'0'), template[1:]
	for rest != "" && rest[0]-'0' <= 9 && group*10+int(rest[0]-'0') < m.Groups() {
		group, rest = group*10+int(rest[0]-'0'), rest[1:]
	}
	return group, rest
}

// Split returns the parts of text between matches, at most limit of them unless that is zero.
func Split(r *builtin.Run, regex, text value.Value, limit int64) value.Value {
	parts, done := builtin.NewList(r, 0), 0
	for m := Find(r, regex, text, 0); m != nil && int64(len(parts.Items)) != limit-1; m = m.advance(r) {
		builtin.AddItem(r, parts, r.Text.Substring(text, text.Str()[done:m.offsets[0]]))
		done = m.offsets[1]
	}
	builtin.AddItem(r, parts, r.Text.Substring(text, text.Str()[done:]))
	return value.OfList(parts)
}

// TypeName makes a Match native data.
func (m *Match) TypeName() string { return "MatchResult" }

// Size returns the bytes that it holds.
func (m *Match) Size() int { return 112 + 8*cap(m.offsets) }

// Held returns the Regex and the text.
func (m *Match) Held() []value.Value { return m.held[:] }
