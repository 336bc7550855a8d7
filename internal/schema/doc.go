package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// notedKeywords say what a type cannot. They are shown to the model, and left to the tool to enforce.
var notedKeywords = []string{
	"default", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "format", "pattern",
	"minLength", "maxLength", "minItems", "maxItems", "deprecated",
}

// doc returns a schema's description, and what it says that the type does not.
func (w *writer) doc(s shape, h hint) string {
	return strings.TrimSpace(s.description() + " " + w.notes(s, h, 0))
}

// withOnlyChoice returns a schema with the keywords of its one alternative that is not null, as Optional[T] is written.
func (s source) withOnlyChoice() node {
	n := s.flat()
	var choices []node
	for _, choice := range choicesOf(n) {
		if flat := s.within(choice).flat(); flat["type"] != "null" {
			choices = append(choices, flat)
		}
	}
	if len(choices) == 1 {
		return merge(choices[0], n)
	}
	return n
}

func (s source) description() string {
	own := as[string](s.withOnlyChoice()["description"])
	for _, choice := range choicesOf(s.flat()) {
		if flat := s.within(choice).flat(); flat["properties"] == nil { // a class has its own doc
			own = cmp.Or(own, as[string](flat["description"]))
		}
	}
	return own
}

func (w *writer) notes(s shape, h hint, depth int) string {
	notes := s.keywordNotes("")
	if s.kind == list {
		notes = append(notes, s.item.keywordNotes("each ")...)
	}
	if alternatives := w.alternatives(s, h, depth); alternatives != "" {
		notes = append(notes, "("+alternatives+")")
	}
	return strings.Join(notes, " ")
}

func (s shape) keywordNotes(prefix string) (notes []string) {
	n := s.withOnlyChoice()
	switch {
	case len(s.values) > 0:
		notes = append(notes, note(prefix+"one of", slices.Compact(slices.Clone(s.values))))
	case len(listed(n)) > 0:
		notes = append(notes, note(prefix+"one of", listed(n)))
	}
	for _, keyword := range notedKeywords {
		if v := n[keyword]; v == true && keyword == "deprecated" {
			notes = append(notes, "(deprecated)")
		} else if isWorthNoting(v) && keyword != "deprecated" {
			notes = append(notes, note(prefix+keyword, v))
		}
	}
	return notes
}

// isWorthNoting leaves out JavaScript's safe range, by which Zod bounds every integer.
func isWorthNoting(v any) bool {
	return v != nil && !strings.HasSuffix(string(as[json.Number](v)), "9007199254740991")
}

func note(label string, v any) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // it was decoded from JSON
	return fmt.Sprintf("(%s %.2000s)", label, strings.TrimSpace(encoded.String()))
}
