package schema

import "strings"

// formerDoc is the doc that the first release gave a schema. It must not change: classes with the same
// fields and docs are one, so the names that scripts use depend on it, and so do the hashes in journals.
func formerDoc(n node, s shape) string {
	notes := []string{as[string](n["description"])}
	switch {
	case len(s.values) > 0:
		notes = append(notes, note("one of", s.values))
	case s.kind == list && len(s.item.values) > 0:
		notes = append(notes, note("each one of", s.item.values))
	case len(listed(n)) > 0:
		notes = append(notes, note("one of", listed(n)))
	}
	keywords := []string{"default", "minimum", "maximum", "format"}
	if s.kind == dynamic {
		keywords = append(keywords, "anyOf", "oneOf")
	}
	if s.kind == dynamic && len(as[[]any](n["type"])) > 1 {
		notes = append(notes, note("type", n["type"]))
	}
	for _, keyword := range keywords {
		if v := n[keyword]; isWorthNoting(v) {
			notes = append(notes, note(keyword, v))
		}
	}
	return strings.TrimSpace(strings.Join(notes, " "))
}
