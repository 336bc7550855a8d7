package timevalue

import "time"

// Weeks is a way of numbering weeks.
type Weeks struct {
	FirstDay int64 // from Monday as 1
	MinDays  int64 // how many days of a year or month its first week must hold
}

// ISOWeeks start on Monday, and week 1 holds the first Thursday.
var ISOWeeks = Weeks{FirstDay: 1, MinDays: 4}

// weekLetters are the fields that depend on a Weeks: the day of the week, the week of
// the month, the week of the calendar year, the week of the week-based year, and that year.
const weekLetters = "eWowY"

func (w Weeks) day(date time.Time) int64 { return (int64(date.Weekday())+7-w.FirstDay)%7 + 1 }

// field returns one of weekLetters.
func (w Weeks) field(date time.Time, letter byte) int64 {
	// A week belongs to the year or month that holds this day of it.
	ahead := 8 - w.MinDays - w.day(date)
	switch letter {
	case 'e':
		return w.day(date)
	case 'W':
		return (int64(date.Day()) + ahead + 6) / 7
	case 'o':
		return (int64(date.YearDay()) + ahead + 6) / 7
	case 'w':
		return int64(date.AddDate(0, 0, int(ahead)).YearDay()+6) / 7
	}
	return int64(date.AddDate(0, 0, int(ahead)).Year())
}

// date returns the start of a day of a week of a week-based year.
func (w Weeks) date(year, week, day int64) time.Time {
	inFirstWeek := time.Date(int(year), time.January, int(w.MinDays), 0, 0, 0, 0, time.UTC)
	return inFirstWeek.AddDate(0, 0, int(7*(week-1)+day-w.day(inFirstWeek)))
}
