package timevalue

import (
	"fmt"
	"strconv"
	"strings"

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

// reading is how far a parse has come.
type reading struct {
	rest                   string
	fields                 Fields
	seen                   string // the letters read
	halfDay, weekday, days int64
	zone                   Zone
}

// Parse reads text as a kind. If it cannot, it returns Java's complaint.
func (f Formatter) Parse(r *builtin.Run, kind Kind, text string) (m Moment, problem string) {
	failure := func(format string, detail any) (Moment, string) {
		return Moment{}, fmt.Sprintf("Text '%.64s' could not be parsed"+format, text, detail)
	}
	now := reading{rest: text, fields: Fields{1970, 1, 1}}
	var sections []reading
	parts := f.parts(r)
	for i := 0; i < len(parts); i++ {
		switch p, open := parts[i], len(sections)-1; {
		case p.letter == '[':
			sections = append(sections, now)
		case p.letter == ']':
			sections = sections[:max(open, 0)]
		case now.read(p):
		case open < 0:
			return failure(" at index %d", len(text)-len(now.rest))
		default:
			now, sections, i = sections[open], sections[:open], sectionEnd(r, parts, i)
		}
	}
	if now.rest != "" {
		return failure(", unparsed text found at index %d", len(text)-len(now.rest))
	}
	if f.Zone != nil && !now.has("X") {
		now.zone, now.seen = *f.Zone, now.seen+"X"
	}
	m, problem = now.resolve(kind, !f.ISO)
	if problem != "" {
		return failure(": %s", problem)
	}
	return m, ""
}

func (g *reading) has(letters string) bool { return strings.Trim(letters, g.seen) == "" }

func (g *reading) resolve(kind Kind, clamp bool) (m Moment, problem string) {
	if hour := g.fields[3]; g.has("ha") && hour <= 12 {
		g.fields[3], g.seen = hour%12+12*(g.halfDay-1), g.seen+"H"
	}
	m.Wall, problem = g.fields.Wall(clamp)
	if problem != "" {
		return m, problem
	}
	if g.has("yD") && !g.has("Md") {
		m.Wall = m.Wall.AddDate(0, 0, int(g.days)-m.Wall.YearDay())
		if m.Field('y') == g.fields[0] {
			g.seen += "Md"
		}
	}
	needs := "yMdHX"
	m.Zone = g.zone
	switch kind {
	case YearMonth:
		needs = "yM"
	case LocalDate:
		needs = "yMd"
	case LocalTime:
		needs = "H"
	case LocalDateTime:
		needs = "yMdH"
	}
	switch {
	case !g.has(needs):
		return m, fmt.Sprintf("Unable to obtain %s from TemporalAccessor", kind)
	case g.has("yMdE") && g.weekday != m.Field('E'):
		return m, fmt.Sprintf("Conflict found: Field DayOfWeek %d differs from DayOfWeek %d derived from %s", m.Field('E'), g.weekday, m.Wall.Format("2006-01-02"))
	}
	return m.As(kind), ""
}

func (g *reading) take(prefix string) (found bool) {
	g.rest, found = strings.CutPrefix(g.rest, prefix)
	return found
}

// digits reads a number, and returns how long it was, or zero.
func (g *reading) digits(least, most int) (n int64, length int) {
	head := g.rest[:min(most, len(g.rest))]
	length = len(head) - len(strings.TrimLeft(head, "0123456789"))
	if length < least {
		return 0, 0
	}
	n, _ = strconv.ParseInt(head[:length], 10, 64) // at most nine digits
	g.rest = g.rest[length:]
	return n, length
}

func (g *reading) nanos(least, most int) bool {
	n, length := g.digits(least, most)
	for range 9 - length {
		n *= 10
	}
	g.fields[6] = n
	return length > 0
}

func (g *reading) read(p part) bool {
	switch p.letter {
	case 0:
		return g.take(p.text)
	case 'f':
		return !g.take(".") || g.nanos(1, 9)
	case 'S':
		return g.nanos(p.count, p.count)
	case 'r':
		if g.zone.Offset == 0 && g.take("[UTC]") {
			g.zone.Name = "UTC"
		}
		return true
	case 'X', 'x', 'Z', 'V', 'z':
		return g.readZone(p)
	}
	n, ok := g.number(p)
	switch at := strings.IndexByte(FieldLetters, p.letter); {
	case at >= 0:
		g.fields[at] = n
	case p.letter == 'h':
		g.fields[3] = n
	case p.letter == 'a':
		g.halfDay = n
	case p.letter == 'E':
		g.weekday = n
	case p.letter == 'D':
		g.days = n
	}
	g.note(p.letter)
	return ok
}

func (g *reading) note(letter byte) {
	if strings.IndexByte(g.seen, letter) < 0 {
		g.seen += string(rune(letter))
	}
}

func (g *reading) readZone(p part) bool {
	g.note('X')
	if (p.letter == 'V' || p.letter == 'z') && g.take("UTC") {
		g.zone = Zone{Name: "UTC"}
		return true
	}
	zone, rest, ok := cutOffset(g.rest)
	if ok {
		g.zone, g.rest = zone, rest
	}
	return ok
}

func (g *reading) number(p part) (n int64, ok bool) {
	if p.name(1) != "" {
		for n = 1; n <= 12; n++ {
			if g.take(p.name(n)) {
				return n, true
			}
		}
		return 0, false
	}
	most := 2
	switch {
	case p.letter == 'D':
		most = 3
	case p.letter == 'y' && p.count != 2:
		most = max(p.count, 4)
	}
	n, length := g.digits(p.count, most)
	if p.letter == 'y' && p.count == 2 {
		n += 2000
	}
	return n, length > 0
}
