package timevalue

import (
	"time"

	"github.com/autolang/autolang/internal/builtin"
)

// lookupCost pays for finding one offset. For recent years, Go parses the region's rule each time.
const lookupCost = 12

// IsRegion reports whether the offset comes from the database.
func (z Zone) IsRegion() bool { return z.rules != nil }

// at returns z with the offset that is in force at an instant.
func (z Zone) at(r *builtin.Run, instant time.Time) Zone {
	if z.rules != nil {
		r.Work(lookupCost)
		_, offset := instant.In(z.rules).Zone()
		z.Offset = int64(offset)
	}
	return z
}

// In returns the same instant on the clocks of another zone.
func (m Moment) In(r *builtin.Run, zone Zone) Moment {
	instant := m.Time()
	zone = zone.at(r, instant)
	return Moment{m.Kind, instant.Add(time.Duration(zone.Offset) * time.Second), zone}
}

// Placed returns the same clock reading in a zone, by Java's rules. A time that was skipped moves later
// by the length of the gap. One that happened twice keeps m's offset if it can, or else takes the earlier.
func (m Moment) Placed(r *builtin.Run, zone Zone) Moment {
	if zone.rules == nil {
		return Moment{m.Kind, m.Wall, zone}
	}
	// No offset is as large as a day, so these are from either side of any change near this time.
	before, after := zone.at(r, m.Wall.Add(-24*time.Hour)), zone.at(r, m.Wall.Add(24*time.Hour))
	if before == after {
		return Moment{m.Kind, m.Wall, before}
	}
	choices := [...]Zone{before, after}
	if m.Kind == ZonedDateTime && m.Zone.Offset == after.Offset {
		choices = [...]Zone{after, before}
	}
	for _, choice := range choices {
		placed := Moment{m.Kind, m.Wall, choice}
		if zone.at(r, placed.Time()) == choice {
			return placed
		}
	}
	return Moment{m.Kind, m.Wall, before}.In(r, zone)
}

// abbreviation returns a name such as CEST, or one such as GMT+08:00 where the region has none.
func (m Moment) abbreviation() string {
	if m.Zone.rules == nil {
		return m.Zone.text()
	}
	name, _ := m.Time().In(m.Zone.rules).Zone()
	if name[0] == '+' || name[0] == '-' {
		return m.Zone.gmtText()
	}
	return name
}

// Transition returns the first change of offset after an instant, or else the last at or before it.
func (z Zone) Transition(r *builtin.Run, from time.Time, forward bool) (at time.Time, ok bool) {
	if z.rules == nil {
		return at, false
	}
	// Go's periods also end at a new year, and where only the name changes.
	for {
		r.Work(lookupCost)
		at, end := from.In(z.rules).ZoneBounds()
		next := at.Add(-time.Second)
		if forward {
			// In a leap year, Go ends the last period a day early.
			at, next = end, end
			if !end.IsZero() && !end.After(from) {
				from = from.Add(24 * time.Hour)
				continue
			}
		}
		if at.IsZero() {
			return at, false
		}
		if z.at(r, at) != z.at(r, at.Add(-time.Second)) {
			return at, true
		}
		from = next
	}
}

// StandardOffset returns the offset at an instant without any summer time.
func (z Zone) StandardOffset(r *builtin.Run, instant time.Time) int64 {
	offset := z.at(r, instant).Offset
	if z.rules == nil || !z.isSummerTime(r, instant) {
		return offset
	}
	for at := instant; z.isSummerTime(r, at); {
		start, _ := at.In(z.rules).ZoneBounds()
		if start.IsZero() {
			break
		}
		at = start.Add(-time.Second)
		offset = min(offset, z.at(r, at).Offset)
	}
	return offset
}

func (z Zone) isSummerTime(r *builtin.Run, instant time.Time) bool {
	r.Work(lookupCost)
	flagged := instant.In(z.rules).IsDST()
	if z.Name == "Europe/Dublin" || z.Name == "Eire" { // the database counts its summer as standard time, and Java its winter
		return z.at(r, instant).Offset > 0 && instant.Year() > 1971
	}
	return flagged
}
