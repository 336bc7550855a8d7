package timevalue

import (
	"fmt"
	"strings"
	"time"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

// Zone is a ZoneId or ZoneOffset.
type Zone struct {
	Name   string // empty for a bare offset
	Offset int64  // in seconds, of whole minutes
}

// ZoneOf reads a name for UTC or an offset such as +05:30, or throws.
func ZoneOf(r *builtin.Run, id string) Zone {
	for _, name := range [...]string{"UTC", "GMT", "Etc/UTC"} {
		if id == name {
			return Zone{Name: name}
		}
	}
	zone, rest, ok := cutOffset(id)
	if !ok || rest != "" {
		r.Throw(dateTimeException, `Unknown time-zone ID: %.100s; there are only "UTC" and fixed offsets such as "+02:00"`, id)
	}
	return zone
}

// cutOffset reads the offset that text starts with.
func cutOffset(text string) (zone Zone, rest string, ok bool) {
	const furthest = 18 * 3600
	for _, layout := range [...]string{"Z07:00", "Z0700", "Z07", "Z"} {
		length := min(len(layout), len(text))
		if t, err := time.Parse(layout, text[:length]); err == nil {
			_, offset := t.Zone()
			return Zone{Offset: int64(offset)}, text[length:], max(offset, -offset) <= furthest
		}
	}
	return Zone{}, text, false
}

func (z Zone) offsetText() string {
	switch minutes := z.Offset / 60; {
	case minutes > 0:
		return fmt.Sprintf("+%02d:%02d", minutes/60, minutes%60)
	case minutes < 0:
		return "-" + strings.TrimPrefix(Zone{Offset: -z.Offset}.offsetText(), "+")
	}
	return "Z"
}

func (z Zone) bracketed() string {
	if z.Name == "" {
		return ""
	}
	return "[" + z.Name + "]"
}

func (z Zone) id() string {
	if z.Name == "" {
		return z.offsetText()
	}
	return z.Name
}

// TypeName makes a Zone native data.
func (z Zone) TypeName() string { return "ZoneId" }

// Size returns the bytes that it holds.
func (z Zone) Size() int { return 24 }

// AppendTo prints the zone's id.
func (z Zone) AppendTo(r *builtin.Run, b []byte) []byte {
	r.Work(10)
	return r.Text.Append(b, z.id())
}

// Equals tells UTC from Z, as Java does.
func (z Zone) Equals(_ *builtin.Run, other value.NativeData) bool { return other == z }

// Hash agrees with Equals.
func (z Zone) Hash(*builtin.Run) uint64 { return uint64(z.Offset) }
