package timevalue

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/builtin"
)

// Formatter is a DateTimeFormatter.
type Formatter struct {
	Pattern string
	// ISO is strict about days, and allows three more letters: f, a fraction if there is one;
	// r, a zone's name in brackets; and g, an offset such as +0200, or GMT for none.
	ISO   bool
	Zone  *Zone // for instants, if withZone gave one
	Weeks Weeks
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
func (f Formatter) Size() int { return 72 + len(f.Pattern) }

// Check throws if the pattern is wrong.
func (f Formatter) Check(r *builtin.Run) { f.parts(r) }

// HasNames reports whether the pattern names a month or a day.
func (f Formatter) HasNames(r *builtin.Run) bool {
	return slices.ContainsFunc(f.parts(r), func(p part) bool { return p.letter == 'E' || p.letter == 'M' && p.count >= 3 })
}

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
	if at := strings.IndexByte("uLcq", letter); at >= 0 {
		letter = "yMeQ"[at]
	}
	if letter == 'e' && count > 2 {
		letter = 'E'
	}
	most := 0
	switch {
	case strings.IndexByte("yYSn", letter) >= 0:
		most = 9
	case strings.IndexByte("XxZ", letter) >= 0:
		most = 5
	case strings.IndexByte("MEO", letter) >= 0:
		most = 4
	case letter == 'z' && count == 4:
		r.Throw(builtin.IllegalArgument, "zzzz, the long name of a zone, is not supported; write z for CEST or VV for Europe/Paris")
	case strings.IndexByte("DQz", letter) >= 0:
		most = 3
	case strings.IndexByte("dHhKkmsVwe", letter) >= 0:
		most = 2
	case letter == 'a' || letter == 'W' || f.ISO:
		most = 1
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
	const date, clock = "yMQdDE" + weekLetters, "HhKkamsSfn"
	has := date + clock
	switch k {
	case LocalDate:
		has = date
	case YearMonth:
		has = "yMQ"
	case LocalTime:
		has = clock
	case Instant:
		has = "Sfn"
	case OffsetDateTime, ZonedDateTime, Date:
		return ""
	}
	if letter == 0 || strings.IndexByte(has, letter) >= 0 {
		return ""
	}
	if at := strings.IndexByte(FieldLetters, letter); at > 0 {
		return fieldRanges[at].name
	}
	if at := strings.IndexByte("yQDEhKka"+weekLetters, letter); at >= 0 {
		return [...]string{
			"YearOfEra", "QuarterOfYear", "DayOfYear", "DayOfWeek", "ClockHourOfAmPm", "HourOfAmPm", "ClockHourOfDay", "AmPmOfDay",
			"DayOfWeek", "WeekOfMonth", "WeekOfYear", "WeekOfWeekBasedYear", "WeekBasedYear",
		}[at]
	}
	return "OffsetSeconds"
}

// Require throws if the kind does not have the field that a letter stands for.
func (k Kind) Require(r *builtin.Run, letter byte) {
	if name := k.missingField(letter); name != "" {
		r.Throw(unsupported, "Unsupported field: %s", name)
	}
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
		m = m.In(r, *f.Zone).As(ZonedDateTime)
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
			b = append(b, p.format(m, f.Weeks)...)
		case open < 0:
			m.Kind.Require(r, p.letter)
		default:
			b, sections, i = b[:sections[open]], sections[:open], sectionEnd(r, parts, i)
		}
	}
	return string(b)
}

func (p part) format(m Moment, weeks Weeks) string {
	switch p.letter {
	case 0:
		return p.text
	case 'f':
		return fraction(int64(m.Wall.Nanosecond()), "0")
	case 'S':
		return fmt.Sprintf("%09d", m.Wall.Nanosecond())[:p.count]
	case 'r':
		return m.Zone.bracketed()
	case 'V':
		return m.Zone.text()
	case 'z':
		return m.abbreviation()
	case 'X', 'x', 'Z', 'O', 'g':
		return p.offset(m.Zone)
	}
	n := m.Field(p.letter, weeks)
	if name := p.name(n); name != "" {
		return name
	}
	if p.isShortYear() {
		n %= 100
	}
	return fmt.Sprintf("%.*d", p.count, n)
}

func (p part) isYear() bool { return p.letter == 'y' || p.letter == 'Y' }

func (p part) isShortYear() bool { return p.isYear() && p.count == 2 }

// showsGMT reports whether the part is an offset that starts with GMT.
func (p part) showsGMT() bool { return p.letter == 'O' || p.letter == 'Z' && p.count == 4 }

func (p part) offset(zone Zone) string {
	switch {
	case p.showsGMT() && p.count == 4, p.letter == 'g' && zone.Offset == 0:
		return zone.gmtText()
	case p.showsGMT():
		return strings.NewReplacer("+0", "+", "-0", "-").Replace(strings.TrimSuffix(zone.gmtText(), ":00"))
	case p.letter == 'Z' && p.count == 5:
		return zone.offsetText()
	case p.letter == 'Z' || p.letter == 'g':
		p = part{letter: 'x', count: 2}
	}
	if p.count < 4 {
		zone.Offset -= zone.Offset % 60
	}
	text := zone.offsetText()
	if text == "Z" && p.letter == 'x' {
		text = "+00:00"
	}
	if p.count == 1 {
		text = strings.TrimSuffix(text, ":00")
	}
	if p.count != 3 && p.count != 5 {
		text = strings.ReplaceAll(text, ":", "")
	}
	return text
}
