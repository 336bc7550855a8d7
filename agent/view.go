package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/policy"
)

// view is a catalog under a policy. The description, search and describe all read one.
type view struct {
	*catalog
	hidden map[*entry]bool
	terms  map[*entry]string
}

// viewUnder returns the catalog without the functions that p never allows, or any object that this leaves empty.
// Of several functions that are the same tool, it shows only one. p may be nil.
func (c *catalog) viewUnder(p *policy.Policy) *view {
	v := &view{catalog: c, hidden: map[*entry]bool{}, terms: map[*entry]string{}}
	c.each(func(e *entry) {
		if e.native == nil {
			return
		}
		v.hidden[e] = slices.ContainsFunc(e.native.Aliases, func(alias string) bool { return alias < e.native.Name })
		if p != nil {
			guard := p.Guard(*e.native)
			v.hidden[e], v.terms[e] = v.hidden[e] || guard.Forbids(), guard.Terms()
		}
	})
	return v
}

func (v *view) shows(e *entry) bool {
	return !v.hidden[e] && (!e.isObject() || len(e.members) == 0 || slices.ContainsFunc(e.members, v.shows))
}

// docOf returns an entry's doc, cut to longest characters, and then the conditions that the policy puts on it.
func (v *view) docOf(e *entry, longest int) string {
	if v.terms[e] == "" {
		return summary(e.doc, longest)
	}
	return summary(e.doc, longest) + " Policy: " + v.terms[e] + "."
}

func (v *view) functions(libraries ...*library) (functions []*entry) {
	for _, lib := range libraries {
		walk(lib.entries, func(e *entry) {
			if e.isFunction() && v.shows(e) {
				functions = append(functions, e)
			}
		})
	}
	return functions
}

func (l *library) importLine() string {
	if l.autoImport {
		return fmt.Sprintf("\n@import(\"%s\") // optional\n", l.name)
	}
	return fmt.Sprintf("\n@import(\"%s\")\n", l.name)
}

// declarations returns all that the view shows, under the imports.
func (v *view) declarations() string {
	var b strings.Builder
	for _, lib := range v.libraries {
		if lib.unavailable {
			fmt.Fprintf(&b, "\n// The library %q is not available now.\n", lib.name)
		}
		if slices.ContainsFunc(lib.entries, v.shows) {
			b.WriteString(lib.importLine())
		}
		for _, e := range lib.entries {
			b.WriteString(v.declaration(e, wholeDoc))
		}
	}
	return b.String()
}

// declaration returns an entry with its members, each doc cut to longestDoc characters.
func (v *view) declaration(e *entry, longestDoc int) string {
	if !v.shows(e) {
		return ""
	}
	var members strings.Builder
	for _, member := range e.members {
		members.WriteString(v.declaration(member, longestDoc))
	}
	return v.withMembers(e, members.String(), longestDoc)
}

// withMembers returns an entry with the given text of its members.
func (v *view) withMembers(e *entry, members string, longestDoc int) string {
	doc, signature := v.docOf(e, longestDoc), e.signatureWith(longestDoc)
	if members == "" {
		return declare.Line(e.indent(), doc, signature)
	}
	return declare.Line(e.indent(), doc, signature+" {") + members + e.indent() + "}\n"
}

// legend returns the note that explains absentDefault, which is not Kotlin, if declarations use it.
func legend(declarations string) string {
	if strings.Contains(declarations, "= "+absentDefault) {
		return absentLegend
	}
	return ""
}

const (
	absentDefault = "…"
	absentLegend  = "\n// A default of … means that the argument is not sent unless you give it. There, null is sent as null.\n"
)
