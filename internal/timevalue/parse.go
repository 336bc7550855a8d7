package timevalue

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/builtin"
)

// ISOFormatter returns the format that a kind parses by default, if it is a kind.
func ISOFormatter(kind Kind) (f Formatter, ok bool) {
	const date, clock = "yyyy-MM-dd", "HH:mm[:ssf]"
	switch kind {
	case LocalDate:
		f.Pattern = date
	case YearMonth:
		f.Pattern = "yyyy-MM"
	case LocalTime:
		f.Pattern = clock
	case LocalDateTime:
		f.Pattern = date + "'T'" + clock
	case Instant, Date:
		f.Pattern = date + "'T'HH:mm:ssfXXX"
	case OffsetDateTime:
		f.Pattern = date + "'T'" + clock + "XXX"
	case ZonedDateTime:
		f.Pattern = date + "'T'" + clock + "XXXr"
	}
	f.ISO = true
	return f, f.Pattern != ""
}

// parseState is what has been read of a text so far.
type parseState struct {
	rest                        string
	fields                      Fields
	seen                        string // the letters read, with X for any offset and V for any zone
	halfDay, weekday, dayOfYear int64
	week, weekYear              int64
	weeks                       Weeks
	offset, zone                Zone
}

// Parse reads text as a kind, or with none as the fullest that the text allows. If it cannot, it returns Java's error message.
func (f Formatter) Parse(r *builtin.Run, kind Kind, text string) (m Moment, problem string) {
	failure := func(format string, detail any) (Moment, string) {
		return Moment{}, fmt.Sprintf("Text '%.64s' could not be parsed"+format, text, detail)
	}
	state := parseState{rest: text, fields: Fields{1970, 1, 1}, weeks: f.Weeks}
	var sections []parseState // the state at the start of each optional section that is open
	parts := f.parts(r)
	for i := 0; i < len(parts); i++ {
		switch p, open := parts[i], len(sections)-1; {
		case p.letter == '[':
			sections = append(sections, state)
		case p.letter == ']':
			sections = sections[:max(open, 0)]
		case state.read(p):
		case open < 0:
			return failure(" at index %d", len(text)-len(state.rest))
		default: // the optional section does not match, so it is undone and skipped
			state, sections, i = sections[open], sections[:open], sectionEnd(r, parts, i)
		}
	}
	if state.rest != "" {
		return failure(", unparsed text found at index %d", len(text)-len(state.rest))
	}
	if f.Zone != nil && !state.has("V") && !state.has("X") {
		state.zone, state.seen = *f.Zone, state.seen+"V"
	}
	m, problem = state.resolve(r, kind, !f.ISO)
	if problem != "" {
		return failure(": %s", problem)
	}
	if f.Zone != nil && m.Kind == ZonedDateTime && !state.has("V") {
		m = m.In(r, *f.Zone)
	}
	return m, ""
}

// has reports whether each of the pattern letters has been read.
func (s *parseState) has(letters string) bool { return strings.Trim(letters, s.seen) == "" }

// resolve makes a Moment of the fields that were read, or says which are missing or in conflict.
func (s *parseState) resolve(r *builtin.Run, kind Kind, clamp bool) (m Moment, problem string) {
	if hour := s.fields[fieldHour]; s.has("ha") && hour <= 12 {
		s.fields[fieldHour], s.seen = hour%12+12*(s.halfDay-1), s.seen+"H"
	}
	m.Wall, problem = s.fields.Wall(clamp)
	if problem != "" {
		return m, problem
	}
	if s.has("yD") && !s.has("Md") {
		m.Wall = m.Wall.AddDate(0, 0, int(s.dayOfYear)-m.Wall.YearDay())
		if int64(m.Wall.Year()) == s.fields[fieldYear] {
			s.seen += "Md"
		}
	}
	if s.has("YwE") && !s.has("Md") {
		date := s.weeks.date(s.weekYear, s.week, (s.weekday+7-s.weeks.FirstDay)%7+1)
		m.Wall = date.Add(time.Duration(m.secondOfDay())*time.Second + time.Duration(m.Wall.Nanosecond()))
		if s.weeks.field(date, 'Y') == s.weekYear {
			s.seen += "yMd"
		}
	}
	if kind == "" {
		kind = s.fullestKind()
	}
	switch weekday := ISOWeeks.day(m.Wall); {
	case !s.fills(kind) && s.has("Y") && !s.has("w"):
		return m, fmt.Sprintf("Unable to obtain %s from TemporalAccessor; Y is the year of a week, so write yyyy", kind)
	case !s.fills(kind):
		return m, fmt.Sprintf("Unable to obtain %s from TemporalAccessor", kind)
	case s.has("yMdE") && s.weekday != weekday:
		return m, fmt.Sprintf("Conflict found: Field DayOfWeek %d differs from DayOfWeek %d derived from %s", weekday, s.weekday, m.Wall.Format("2006-01-02"))
	}
	return s.inZone(r, m, kind).As(kind), ""
}

// fills reports whether all the fields of a kind have been read.
func (s *parseState) fills(kind Kind) bool {
	switch kind {
	case YearMonth:
		return s.has("yM")
	case LocalDate:
		return s.has("yMd")
	case LocalTime:
		return s.has("H")
	case LocalDateTime:
		return s.has("yMdH")
	}
	return s.has("yMdHX") || s.has("yMdHV")
}

func (s *parseState) fullestKind() Kind {
	for _, kind := range [...]Kind{ZonedDateTime, LocalDateTime, LocalDate, LocalTime} {
		if s.fills(kind) {
			return kind
		}
	}
	return YearMonth
}

// inZone gives m the offset or zone that was read. With both, the offset says which instant is meant.
func (s *parseState) inZone(r *builtin.Run, m Moment, kind Kind) Moment {
	m.Zone = s.offset
	switch {
	case !s.has("V"):
	case s.has("X") && kind == ZonedDateTime:
		return m.In(r, s.zone)
	case !s.has("X") && (kind == ZonedDateTime || kind == OffsetDateTime || kind == Instant):
		return m.Placed(r, s.zone)
	}
	return m
}

func (s *parseState) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// digits reads a number, and returns how long it was, or zero.
func (s *parseState) digits(least, most int) (n int64, length int) {
	head := s.rest[:min(most, len(s.rest))]
	length = len(head) - len(strings.TrimLeft(head, "0123456789"))
	if length < least {
		return 0, 0
	}
	n, _ = strconv.ParseInt(head[:length], 10, 64) // at most nine digits
	s.rest = s.rest[length:]
	return n, length
}

func (s *parseState) nanos(least, most int) bool {
	n, length := s.digits(least, most)
	for range 9 - length {
		n *= 10
	}
	s.fields[fieldNano] = n
	return length > 0
}

// read takes one part of a pattern from the text, and reports whether it was there.
func (s *parseState) read(p part) bool {
	switch p.letter {
	case 0:
		return s.take(p.text)
	case 'f':
		return !s.take(".") || s.nanos(1, 9)
	case 'S':
		return s.nanos(p.count, p.count)
	case 'r':
		return !s.take("[") || s.readZone(false) && s.take("]")
	case 'V', 'z':
		return s.readZone(p.letter == 'z')
	case 'X', 'x', 'Z', 'O', 'g':
		return s.readOffset(p)
	}
	n, ok := s.number(p)
	switch at := strings.IndexByte(FieldLetters, p.letter); {
	case at >= 0:
		s.fields[at] = n
	case p.letter == 'h' || p.letter == 'K':
		s.fields[fieldHour], p.letter = n, 'h'
	case p.letter == 'k':
		s.fields[fieldHour], p.letter, ok = n%24, 'H', ok && n <= 24
	case p.letter == 'e':
		s.weekday, p.letter, ok = (n+s.weeks.FirstDay+5)%7+1, 'E', ok && n >= 1 && n <= 7
	case p.letter == 'w':
		s.week = n
	case p.letter == 'Y':
		s.weekYear = n
	case p.letter == 'a':
		s.halfDay = n
	case p.letter == 'E':
		s.weekday = n
	case p.letter == 'D':
		s.dayOfYear = n
	}
	s.markSeen(p.letter)
	return ok
}

func (s *parseState) markSeen(letter byte) {
	if strings.IndexByte(s.seen, letter) < 0 {
		s.seen += string(rune(letter))
	}
}

func (s *parseState) readZone(abbreviated bool) bool {
	zone, rest, ok := cutZone(s.rest, abbreviated)
	if ok {
		s.zone, s.rest = zone, rest
		s.markSeen('V')
	}
	return ok
}

func (s *parseState) readOffset(p part) bool {
	cut := cutOffset
	if p.showsGMT() || p.letter == 'g' {
		cut = cutFixedZone
	}
	zone, rest, ok := cut(s.rest)
	if ok {
		s.offset, s.rest = Zone{Offset: zone.Offset}, rest
		s.markSeen('X')
	}
	return ok
}

func (s *parseState) number(p part) (n int64, ok bool) {
	if p.name(1) != "" {
		for n = 1; n <= 12; n++ {
			if s.take(p.name(n)) {
				return n, true
			}
		}
		return 0, false
	}
	most := 2
	switch {
	case p.letter == 'D':
		most = 3
	case p.letter == 'n':
		most = 9
	case p.isYear() && !p.isShortYear():
		most = max(p.count, 4)
	}
	n, length := s.digits(p.count, most)
	if p.isShortYear() {
		n += 2000
	}
	return n, length > 0
}
