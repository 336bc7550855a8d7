package agent

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// search lists the functions that match the most words of query. A rare word counts for more, and so does one in a name.
func (c catalog) search(query string) string {
	const mostShown, mostWords, longestDoc = 20, 32, 120
	functions, scores := c.functions(), map[*entry]float64{}
	words := strings.FieldsFunc(strings.ToLower(query), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	for _, word := range words[:min(len(words), mostWords)] {
		word = cmp.Or(strings.TrimSuffix(word, "s"), word)
		weights := map[*entry]float64{}
		for _, f := range functions {
			if weight := f.weight(word); weight > 0 {
				weights[f] = weight
			}
		}
		for f, weight := range weights {
			scores[f] += weight * math.Log(1+float64(len(functions))/float64(len(weights)))
		}
	}
	found := slices.DeleteFunc(functions, func(f *entry) bool { return scores[f] == 0 })
	if len(found) == 0 {
		return "No function matches. The libraries:\n" + c.overview()
	}
	slices.SortStableFunc(found, func(a, b *entry) int { return cmp.Compare(scores[b], scores[a]) })
	var b strings.Builder
	for _, f := range found[:min(len(found), mostShown)] {
		b.WriteString(strings.TrimSuffix(f.path()+": "+summary(f.doc, longestDoc), ": ") + "\n")
	}
	if len(found) > mostShown {
		fmt.Fprintf(&b, "%d more match less well.\n", len(found)-mostShown)
	}
	return b.String() + `Use "describe" for their declarations.`
}

// weight says how well a word matches e: best in its name, then in its doc, then in its signature.
func (e *entry) weight(word string) float64 {
	switch {
	case strings.Contains(strings.ToLower(e.library.name+" "+e.path()), word):
		return 4
	case strings.Contains(strings.ToLower(e.doc), word):
		return 2
	case strings.Contains(strings.ToLower(e.signature), word):
		return 1
	}
	return 0
}

// describe returns the declarations with the given names, and those of the types that they use.
func (c catalog) describe(names []string) string {
	const mostNames = 100
	s := selection{shown: map[*entry]bool{}, withMembers: map[*entry]bool{}, types: map[string][]*entry{}}
	named := map[string][]*entry{}
	c.each(func(e *entry) {
		for _, name := range []string{e.path(), e.name, e.library.name, e.library.name + "/" + e.name} {
			named[name] = append(named[name], e)
		}
		if !e.isFunction() {
			s.types[e.name] = append(s.types[e.name], e)
		}
	})
	var unknown string
	for _, name := range names[:min(len(names), mostNames)] {
		if len(named[name]) == 0 {
			unknown += fmt.Sprintf("Nothing is named %.80q; try \"search\".\n", name)
		}
		for _, e := range named[name] {
			s.add(e)
		}
	}
	return strings.TrimSpace(unknown + c.declarations(func(e *entry) bool { return s.shown[e] }))
}

// selection is the entries that describe will show. types finds a class or alias by its name.
type selection struct {
	shown, withMembers map[*entry]bool
	types              map[string][]*entry
}

// add shows e with all its members.
func (s *selection) add(e *entry) {
	if s.withMembers[e] {
		return
	}
	s.withMembers[e] = true
	s.show(e)
	for _, member := range e.members {
		s.add(member)
	}
}

// show shows the signature of e, what it is in, and the types that it uses.
func (s *selection) show(e *entry) {
	if e == nil || s.shown[e] {
		return
	}
	s.shown[e] = true
	s.show(e.owner)
	for _, name := range e.uses {
		own := slices.ContainsFunc(s.types[name], func(t *entry) bool { return t.library == e.library })
		for _, t := range s.types[name] {
			if !own || t.library == e.library {
				s.add(t)
			}
		}
	}
}
