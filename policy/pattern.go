package policy

import (
	"slices"
	"strings"
)

func validPattern(pattern string) bool {
	return !slices.ContainsFunc(strings.Split(pattern, "/"), func(segment string) bool {
		return segment == "" || segment != "**" && strings.Contains(segment, "**")
	})
}

// matches reports whether a name fits a pattern. An empty name has no segments.
func matches(pattern, name string) bool {
	if pattern == "" {
		return name == ""
	}
	want, patternRest, _ := strings.Cut(pattern, "/")
	segment, nameRest, _ := strings.Cut(name, "/")
	if want == "**" {
		return matches(patternRest, name) || name != "" && matches(pattern, nameRest)
	}
	return name != "" && matchesSegment(want, segment) && matches(patternRest, nameRest)
}

// matchesBelow reports whether a pattern fits some name that starts with the given segments and has more.
func matchesBelow(pattern, start string) bool {
	want, patternRest, _ := strings.Cut(pattern, "/")
	if start == "" || want == "**" {
		return pattern != ""
	}
	segment, startRest, _ := strings.Cut(start, "/")
	return matchesSegment(want, segment) && matchesBelow(patternRest, startRest)
}

// matchesSegment is not path.Match, because ? and [ are ordinary characters in a name.
func matchesSegment(pattern, segment string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	segment, ok := strings.CutPrefix(segment, head)
	if !ok || !starred {
		return ok && segment == ""
	}
	for {
		var part string
		if part, pattern, starred = strings.Cut(pattern, "*"); !starred {
			return strings.HasSuffix(segment, part)
		}
		if _, segment, ok = strings.Cut(segment, part); !ok {
			return false
		}
	}
}
