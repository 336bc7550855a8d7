package timevalue

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// MaxOffset is how many seconds a zone may be from UTC.
const MaxOffset = 18 * 3600

// Zone is a ZoneId or ZoneOffset.
type Zone struct {
	Name string // empty for a bare offset
	// Offset is in seconds. For a region it is the one in force at the Moment that holds it, and else zero.
	Offset int64
	rules  *time.Location // nil unless it is a region
}

// ZoneOf reads a region such as Europe/Paris, or an offset such as +05:30 or UTC+2, or throws.
func ZoneOf(r *builtin.Run, id string) Zone {
	zone, ok := zoneNamed(id)
	if ok {
		return zone
	}
	if strings.ContainsAny(id[:min(len(id), len("UTC+"))], "+-") {
		r.Throw(dateTimeException, `Invalid ID for ZoneOffset: %.100s; write one from "-18:00" to "+18:00"`, id)
	}
	const searchCost = 2000
	r.Work(searchCost)
	r.Throw("ZoneRulesException", "Unknown time-zone ID: %.100s; write a region such as %q", id, cmp.Or(suggestRegion(id[:min(len(id), 100)]), "Europe/Paris"))
	return zone
}

func zoneNamed(id string) (zone Zone, ok bool) {
	const longest = 40
	if len(id) > longest {
		return zone, false
	}
	zone, rest, ok := cutFixedZone(id)
	if ok && rest == "" {
		return zone, true
	}
	return regionNamed(id)
}

// cutZone reads the zone that text starts with. With abbreviated, that may be a short name such as CEST.
func cutZone(text string, abbreviated bool) (zone Zone, rest string, ok bool) {
	head := text[:min(len(text), 40)]
	name := head[:len(head)-len(strings.TrimLeftFunc(head, func(c rune) bool {
		return c|' ' >= 'a' && c|' ' <= 'z' || c >= '0' && c <= '9' || strings.ContainsRune("/_+-", c)
	}))]
	if abbreviated {
		zone, ok = regionAbbreviated(name)
	}
	if !ok && name != "UTC" && name != "GMT" {
		zone, ok = regionNamed(name)
	}
	if ok {
		return zone, text[len(name):], true
	}
	return cutFixedZone(text)
}

// cutFixedZone reads an offset, a name for UTC, or the name and then an offset.
func cutFixedZone(text string) (zone Zone, rest string, ok bool) {
	for _, name := range [...]string{"UTC", "GMT", "UT"} {
		after, found := strings.CutPrefix(text, name)
		if !found {
			continue
		}
		zone, rest, ok = cutOffset(after)
		if !ok || after[0] == 'Z' {
			return Zone{Name: name}, after, true
		}
		zone.Name = name + strings.TrimPrefix(zone.offsetText(), "Z")
		return zone, rest, true
	}
	return cutOffset(text)
}

// cutOffset reads the offset that text starts with: Z, or a sign and h, hh, hhmm or hhmmss, with or without colons.
func cutOffset(text string) (zone Zone, rest string, ok bool) {
	if rest, found := strings.CutPrefix(text, "Z"); found {
		return zone, rest, true
	}
	if len(text) < 2 || text[0] != '+' && text[0] != '-' || !isDigit(text[1]) {
		return zone, text, false
	}
	hours, rest, ok := cutTwoDigits(text[1:])
	if !ok {
		hours, rest = int64(text[1]-'0'), text[2:]
	}
	zone.Offset = hours * 3600
	for _, size := range [...]int64{60, 1} {
		count, after, found := cutTwoDigits(strings.TrimPrefix(rest, ":"))
		if !found || count > 59 {
			break
		}
		zone.Offset, rest = zone.Offset+count*size, after
	}
	ok = zone.Offset <= MaxOffset
	if text[0] == '-' {
		zone.Offset = -zone.Offset
	}
	return zone, rest, ok
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func cutTwoDigits(text string) (n int64, rest string, ok bool) {
	if len(text) < 2 || !isDigit(text[0]) || !isDigit(text[1]) {
		return 0, text, false
	}
	return int64(text[0]-'0')*10 + int64(text[1]-'0'), text[2:], true
}

// ID returns the zone apart from any Moment.
func (z Zone) ID() Zone {
	if z.rules != nil {
		z.Offset = 0
	}
	return z
}

func (z Zone) offsetText() string {
	if z.Offset == 0 {
		return "Z"
	}
	sign, seconds := '+', z.Offset
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	return strings.TrimSuffix(fmt.Sprintf("%c%02d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60), ":00")
}

// gmtText returns the offset in the form GMT+02:00.
func (z Zone) gmtText() string { return "GMT" + strings.TrimPrefix(z.offsetText(), "Z") }

func (z Zone) bracketed() string {
	if z.Name == "" {
		return ""
	}
	return "[" + z.Name + "]"
}

func (z Zone) text() string {
	if z.Name == "" {
		return z.offsetText()
	}
	return z.Name
}

// TypeName makes a Zone native data.
func (z Zone) TypeName() string { return "ZoneId" }

// Size returns the bytes that it holds. The rules belong to the process.
func (z Zone) Size() int { return 32 }

// AppendTo prints the zone's id.
func (z Zone) AppendTo(r *builtin.Run, b []byte) []byte {
	r.Work(20)
	return r.Text.Append(b, z.text())
}

// Equals tells UTC from Z, as Java does.
func (z Zone) Equals(_ *builtin.Run, other value.NativeData) bool { return other == z }

// Hash agrees with Equals.
func (z Zone) Hash(r *builtin.Run) uint64 {
	return builtin.MixHash(builtin.Hash(r, value.OfString(z.Name)), uint64(z.Offset))
}
