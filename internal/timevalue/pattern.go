package timevalue

import (
	"fmt"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/builtin"
)

// Formatter is a DateTimeFormatter.
type Formatter struct {
	Pattern string
	// ISO is strict about days, and allows the letters f, a fraction if there is one, and r, a zone's name in brackets.
	ISO  bool
	Zone *Zone // for instants, if withZone gave one
}

// part is a run of one pattern letter, a bracket, or else literal text.
type part struct {
	letter byte
	count  int
	text   string
}

// TypeName makes a Formatter native data.
func (f Formatter) TypeName() string { return "DateTimeFormatter" }

// Size returns the bytes that it holds.
func (f Formatter) Size() int { return 56 + len(f.Pattern) }

// Check throws if the pattern is wrong.
func (f Formatter) Check(r *builtin.Run) { f.parts(r) }

// parts splits the pattern, or throws.
func (f Formatter) parts(r *builtin.Run) []part {
	const longest = 1000
	if len(f.Pattern) > longest {
		r.Throw(builtin.IllegalArgument, "a date pattern cannot be longer than %d bytes", longest)
	}
	r.Work(20 + 10*len(f.Pattern))
	parts := make([]part, 0, len(f.Pattern))
	for rest, quoted := f.Pattern, false; ; {
		if rest == "" {
			if quoted {
				r.Throw(builtin.IllegalArgument, "Pattern ends with an incomplete string literal: %s", f.Pattern)
			}
			return parts
		}
		c, length := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			parts, length = append(parts, part{text: "'"}), 2
		case c == '\'':
			quoted = !quoted
		case !quoted && (c == '[' || c == ']'):
			parts = append(parts, part{letter: c})
		case !quoted && c|' ' >= 'a' && c|' ' <= 'z':
			length = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			parts = append(parts, f.letterPart(r, c, length))
		default:
			parts = append(parts, part{text: rest[:1]})
		}
		rest = rest[length:]
	}
}

func (f Formatter) letterPart(r *builtin.Run, letter byte, count int) part {
	if at := strings.IndexByte("uL", letter); at >= 0 {
		letter = "yM"[at]
	}
	most := 0
	switch {
	case letter == 'y' || letter == 'S':
		most = 9
	case letter == 'M' || letter == 'E':
		most = 4
	case strings.IndexByte("DQXxZz", letter) >= 0:
		most = 3
	case strings.IndexByte("dHhmsV", letter) >= 0:
		most = 2
	case letter == 'a' || f.ISO:
		most = 1
	case letter == 'Y':
		r.Throw(builtin.IllegalArgument, "the pattern letter Y is the year of a week, which is not supported; write yyyy")
	default:
		r.Throw(builtin.IllegalArgument, "Unknown pattern letter: %c", letter)
	}
	if count > most {
		r.Throw(builtin.IllegalArgument, "Too many pattern letters: %c", letter)
	}
	return part{letter: letter, count: count}
}

// name returns the English for value n of a part, from 1, or nothing if the part is a number.
func (p part) name(n int64) (name string) {
	switch {
	case p.letter == 'a':
		return [...]string{"PM", "AM"}[n%2]
	case p.letter == 'Q' && p.count == 3:
		return fmt.Sprint("Q", n)
	case p.letter == 'E':
		name = time.Weekday(n % 7).String()
	case p.letter == 'M' && p.count >= 3:
		name = time.Month(n).String()
	}
	if name != "" && p.count < 4 {
		return name[:3]
	}
	return name
}

// missingField returns the name of the field that a letter needs, if the kind does not have it.
func (k Kind) missingField(letter byte) string {
	has := "yMQdDEHhamsSf"
	switch k {
	case LocalDate:
		has = "yMQdDE"
	case YearMonth:
		has = "yMQ"
	case LocalTime:
		has = "HhamsSf"
	case Instant:
		has = "Sf"
	case OffsetDateTime, ZonedDateTime, Date:
		return ""
	}
	if letter == 0 || strings.IndexByte(has, letter) >= 0 {
		return ""
	}
	if at := strings.IndexByte(FieldLetters, letter); at > 0 {
		return fieldRanges[at].name
	}
	if at := strings.IndexByte("yQDEha", letter); at >= 0 {
		return [...]string{"YearOfEra", "QuarterOfYear", "DayOfYear", "DayOfWeek", "ClockHourOfAmPm", "AmPmOfDay"}[at]
	}
	return "OffsetSeconds"
}

// sectionEnd returns the position of the bracket that closes the section around parts[at], or len(parts).
func sectionEnd(r *builtin.Run, parts []part, at int) int {
	r.Work(len(parts) >> 3)
	for depth := 1; at < len(parts); at++ {
		switch parts[at].letter {
		case '[':
			depth++
		case ']':
			depth--
			if depth == 0 {
				return at
			}
		}
	}
	return at
}

// Format writes m by the pattern.
func (f Formatter) Format(r *builtin.Run, m Moment) string {
	if f.Zone != nil && (m.Kind == Instant || m.Kind == ZonedDateTime || m.Kind == OffsetDateTime) {
		m = m.In(*f.Zone).As(ZonedDateTime)
	}
	var b []byte
	var sections []int // where each open one starts in b
	parts := f.parts(r)
	for i := 0; i < len(parts); i++ {
		switch p, open := parts[i], len(sections)-1; {
		case p.letter == '[':
			sections = append(sections, len(b))
		case p.letter == ']':
			sections = sections[:max(open, 0)]
		case m.Kind.missingField(p.letter) == "":
			b = append(b, p.format(m)...)
		case open < 0:
			r.Throw(unsupported, "Unsupported field: %s", m.Kind.missingField(p.letter))
		default:
			b, sections, i = b[:sections[open]], sections[:open], sectionEnd(r, parts, i)
		}
	}
	return string(b)
}

func (p part) format(m Moment) string {
	switch p.letter {
	case 0:
		return p.text
	case 'f':
		return fraction(m.Field('n'), "0")
	case 'S':
		return fmt.Sprintf("%09d", m.Field('n'))[:p.count]
	case 'r':
		return m.Zone.bracketed()
	case 'V', 'z':
		return m.Zone.id()
	case 'X', 'x', 'Z':
		return p.offset(m.Zone)
	}
	n := m.Field(p.letter)
	if name := p.name(n); name != "" {
		return name
	}
	if p.letter == 'y' && p.count == 2 {
		n %= 100
	}
	return fmt.Sprintf("%.*d", p.count, n)
}

func (p part) offset(zone Zone) string {
	text := zone.offsetText()
	if text == "Z" && p.letter != 'X' {
		text = "+00:00"
	}
	if p.count == 1 && p.letter != 'Z' {
		text = strings.TrimSuffix(text, ":00")
	}
	if p.count < 3 || p.letter == 'Z' {
		text = strings.Replace(text, ":", "", 1)
	}
	return text
}
