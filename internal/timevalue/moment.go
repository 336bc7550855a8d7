// Package timevalue is java.time: dates, times, zones, durations and their patterns.
// What is given a run pays for any work beyond a small constant.
package timevalue

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Kind is the class of a Moment.
type Kind string

// The kinds.
const (
	LocalDate      Kind = "LocalDate"
	LocalTime      Kind = "LocalTime"
	LocalDateTime  Kind = "LocalDateTime"
	YearMonth      Kind = "YearMonth"
	Instant        Kind = "Instant"
	OffsetDateTime Kind = "OffsetDateTime"
	ZonedDateTime  Kind = "ZonedDateTime"
	Date           Kind = "Date" // Autolang's
)

const (
	dateTimeException = "DateTimeException"
	unsupported       = "UnsupportedTemporalTypeException"
	maxYear           = 999_999_999
	secondsPerDay     = 86400
)

// Moment is any value on the calendar or the clock.
type Moment struct {
	Kind Kind
	Wall time.Time // what a clock in Zone shows, held as UTC; a LocalTime is on 1970-01-01
	Zone Zone
}

// OfInstant returns t as an Instant. It takes 104 bytes, which it does not pay for.
func OfInstant(t time.Time) value.Value { return value.OfNative(Moment{Kind: Instant, Wall: t.UTC()}) }

// Time returns the instant of m. A value with no zone is read as UTC.
func (m Moment) Time() time.Time { return m.Wall.Add(-time.Duration(m.Zone.Offset) * time.Second) }

// As returns m as another kind, without the parts that this kind lacks.
func (m Moment) As(kind Kind) Moment {
	switch kind {
	case ZonedDateTime:
		return Moment{kind, m.Wall, m.Zone}
	case OffsetDateTime:
		return Moment{kind, m.Wall, Zone{Offset: m.Zone.Offset}}
	case Instant, Date:
		return Moment{Kind: kind, Wall: m.Time()}
	case LocalDate:
		m.Wall = time.Date(m.Wall.Year(), 1, m.Wall.YearDay(), 0, 0, 0, 0, time.UTC)
	case YearMonth:
		m.Wall = time.Date(m.Wall.Year(), m.Wall.Month(), 1, 0, 0, 0, 0, time.UTC)
	case LocalTime:
		m.Wall = time.Unix(m.secondOfDay(), int64(m.Wall.Nanosecond())).UTC()
	}
	return Moment{Kind: kind, Wall: m.Wall}
}

// Convert is [Moment.As], but throws if m lacks a part that the kind needs.
func (m Moment) Convert(r *builtin.Run, kind Kind) Moment {
	lacks := func(letter rune) bool {
		return kind.missingField(byte(letter)) == "" && m.Kind.missingField(byte(letter)) != ""
	}
	if strings.ContainsFunc("MdHX", lacks) || kind == Instant && m.Kind != Instant && m.Kind.missingField('X') != "" {
		r.Throw(dateTimeException, "Unable to obtain %s from a %s", kind, m.Kind)
	}
	return m.As(kind)
}

func (m Moment) secondOfDay() int64 {
	return (m.Wall.Unix()%secondsPerDay + secondsPerDay) % secondsPerDay
}

// Fields are the year, month, day, hour, minute, second and nanosecond.
type Fields [7]int64

// The indexes of Fields.
const (
	fieldYear = iota
	fieldMonth
	fieldDay
	fieldHour
	fieldMinute
	fieldSecond
	fieldNano
)

// FieldLetters are the pattern letters of Fields.
const FieldLetters = "yMdHmsn"

var fieldRanges = [...]struct {
	name      string
	low, high int64
}{
	{"Year", -maxYear, maxYear}, {"MonthOfYear", 1, 12}, {"DayOfMonth", 1, 31}, {"HourOfDay", 0, 23},
	{"MinuteOfHour", 0, 59}, {"SecondOfMinute", 0, 59}, {"NanoOfSecond", 0, 999_999_999},
}

// Fields returns what the calendar and clock show.
func (m Moment) Fields() Fields {
	year, month, day := m.Wall.Date()
	second := m.secondOfDay()
	return Fields{int64(year), int64(month), int64(day), second / 3600, second / 60 % 60, second % 60, int64(m.Wall.Nanosecond())}
}

// Wall returns the time that f names, or Java's error message. With clamp, a day past its month's end is the last.
func (f Fields) Wall(clamp bool) (wall time.Time, problem string) {
	for i, field := range fieldRanges {
		if f[i] < field.low || f[i] > field.high {
			high := strings.Replace(fmt.Sprint(field.high), "31", "28/31", 1)
			return wall, fmt.Sprintf("Invalid value for %s (valid values %d - %s): %d", field.name, field.low, high, f[i])
		}
	}
	month := time.Month(f[fieldMonth])
	switch last := int64(time.Date(int(f[fieldYear]), month+1, 0, 0, 0, 0, 0, time.UTC).Day()); {
	case f[fieldDay] <= last:
	case clamp:
		f[fieldDay] = last
	case f[fieldDay] == 29:
		return wall, fmt.Sprintf("Invalid date 'February 29' as '%d' is not a leap year", f[fieldYear])
	default:
		return wall, fmt.Sprintf("Invalid date '%s %d'", strings.ToUpper(month.String()), f[fieldDay])
	}
	return time.Date(int(f[fieldYear]), month, int(f[fieldDay]), int(f[fieldHour]), int(f[fieldMinute]), int(f[fieldSecond]), int(f[fieldNano]), time.UTC), ""
}

// With returns m with other fields, or throws.
func (m Moment) With(r *builtin.Run, f Fields, clamp bool) Moment {
	wall, problem := f.Wall(clamp)
	if problem != "" {
		r.Throw(dateTimeException, "%s", problem)
	}
	m.Wall = wall
	return m.Placed(r, m.Zone)
}

// Field returns a part of m by its pattern letter. E is the weekday from Monday as 1.
func (m Moment) Field(letter byte, weeks Weeks) int64 {
	switch letter {
	case 'E':
		return ISOWeeks.day(m.Wall)
	case 'D':
		return int64(m.Wall.YearDay())
	case 'Q':
		return int64(m.Wall.Month()+2) / 3
	case 'a':
		return int64(m.Wall.Hour()/12 + 1)
	case 'h':
		return int64((m.Wall.Hour()+11)%12 + 1)
	case 'K':
		return int64(m.Wall.Hour() % 12)
	case 'k':
		return int64((m.Wall.Hour()+23)%24 + 1)
	case 'e', 'W', 'o', 'w', 'Y':
		return weeks.field(m.Wall, letter)
	}
	return m.Fields()[strings.IndexByte(FieldLetters, letter)]
}

// PlusMonths keeps the day of the month where it can.
func (m Moment) PlusMonths(r *builtin.Run, months int64) Moment {
	const beyondAnyYear = 100 * maxYear
	f := m.Fields()
	total := f[fieldYear]*12 + f[fieldMonth] - 1 + min(max(months, -beyondAnyYear), beyondAnyYear)
	month := (total%12 + 12) % 12
	f[fieldYear], f[fieldMonth] = (total-month)/12, month+1
	return m.With(r, f, true)
}

// Plus returns m after d has passed. A LocalTime wraps at midnight.
func (m Moment) Plus(r *builtin.Run, d Duration) Moment {
	return m.clockMoved(r, d).In(r, m.Zone).As(m.Kind)
}

// PlusOnClock returns m with its clock moved by d, whatever its zone's clocks do meanwhile.
func (m Moment) PlusOnClock(r *builtin.Run, d Duration) Moment {
	return m.clockMoved(r, d).Placed(r, m.Zone).As(m.Kind)
}

func (m Moment) clockMoved(r *builtin.Run, d Duration) Moment {
	const longest = 2 * 366 * maxYear * secondsPerDay
	m.Wall = time.Unix(m.Wall.Unix()+d.Seconds%longest, int64(m.Wall.Nanosecond())+d.Nanos).UTC()
	if year := m.Wall.Year(); d.Seconds/longest != 0 || year > maxYear || year < -maxYear {
		r.Throw(dateTimeException, "Instant exceeds minimum or maximum instant")
	}
	return m
}

// Until returns the time from m to end.
func (m Moment) Until(end Moment) Duration {
	from, to := m.Time(), end.Time()
	return normalized(to.Unix()-from.Unix(), int64(to.Nanosecond()-from.Nanosecond()))
}

// DaysUntil returns the whole days from m to end, on the clocks of m's zone.
func (m Moment) DaysUntil(r *builtin.Run, end Moment) int64 {
	d := m.As(LocalDateTime).Until(end.In(r, m.Zone).As(LocalDateTime))
	if d.Seconds < 0 && d.Nanos > 0 {
		d.Seconds++
	}
	return d.Seconds / secondsPerDay
}

// MonthsUntil returns the whole months from m to end, on the clocks of m's zone.
func (m Moment) MonthsUntil(r *builtin.Run, end Moment) int64 {
	end = end.In(r, m.Zone)
	switch clock := end.As(LocalTime).Wall.Compare(m.As(LocalTime).Wall); {
	case clock < 0 && end.Wall.After(m.Wall):
		end.Wall = end.Wall.AddDate(0, 0, -1)
	case clock > 0 && end.Wall.Before(m.Wall):
		end.Wall = end.Wall.AddDate(0, 0, 1)
	}
	packed := func(f Fields) int64 { return (f[fieldYear]*12+f[fieldMonth])*32 + f[fieldDay] }
	return (packed(end.Fields()) - packed(m.Fields())) / 32
}

// TypeName returns m's class.
func (m Moment) TypeName() string { return string(m.Kind) }

// Size returns the bytes that it holds.
func (m Moment) Size() int { return 72 }

// CompareTo orders by instant, then by the clock, then by the zone's name.
func (m Moment) CompareTo(other value.NativeData) int {
	n := other.(Moment)
	return cmp.Or(m.Time().Compare(n.Time()), m.Wall.Compare(n.Wall), cmp.Compare(m.Zone.Name, n.Zone.Name))
}

// Equals needs the same zone too.
func (m Moment) Equals(_ *builtin.Run, other value.NativeData) bool {
	n, ok := other.(Moment)
	return ok && m.Kind == n.Kind && m.Zone == n.Zone && m.Wall.Equal(n.Wall)
}

// Hash agrees with Equals.
func (m Moment) Hash(*builtin.Run) uint64 {
	return builtin.MixHash(uint64(m.Wall.Unix()), uint64(m.Wall.Nanosecond()))
}

// AppendTo prints m as Java does.
func (m Moment) AppendTo(r *builtin.Run, b []byte) []byte {
	r.Work(40)
	f := m.Fields()
	b = r.Text.Reserve(b, 80)
	if m.Kind != LocalTime {
		if f[fieldYear] > 9999 {
			b = append(b, '+')
		}
		b = fmt.Appendf(b, "%.4d-%02d", f[fieldYear], f[fieldMonth])
		if m.Kind == YearMonth {
			return b
		}
		b = fmt.Appendf(b, "-%02d", f[fieldDay])
		if m.Kind == LocalDate {
			return b
		}
		b = append(b, 'T')
	}
	b = fmt.Appendf(b, "%02d:%02d", f[fieldHour], f[fieldMinute])
	if f[fieldSecond]+f[fieldNano] > 0 || m.Kind == Instant || m.Kind == Date {
		b = append(fmt.Appendf(b, ":%02d", f[fieldSecond]), fraction(f[fieldNano], "000")...)
	}
	if m.Kind == LocalTime || m.Kind == LocalDateTime {
		return b
	}
	return append(append(b, m.Zone.offsetText()...), m.Zone.bracketed()...)
}

// fraction returns nanoseconds as a point and digits, or nothing, with zeros dropped a group at a time.
func fraction(nanos int64, group string) string {
	if nanos == 0 {
		return ""
	}
	text := fmt.Sprintf(".%09d", nanos)
	for strings.HasSuffix(text, group) {
		text = strings.TrimSuffix(text, group)
	}
	return text
}
