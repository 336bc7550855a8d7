package agent

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/declare"
)

// inputsName is the name that a model passes to describe to get the declarations of the inputs.
const inputsName = "inputs"

// describe returns, in at most room characters, the declarations with the given names, then as many as fit of
// the types that those use, and then the names of what was left out.
func (v *view) describe(names []string, inputs string, room int) string {
	const mostNames = 100
	d := description{view: v, seen: map[*entry]bool{}, types: map[string][]*entry{}}
	named := map[string][]*entry{}
	v.each(func(e *entry) {
		if !v.shows(e) {
			return
		}
		inner := strings.TrimPrefix(e.path(), declare.Namespace(e.library.name)+".")
		for _, name := range slices.Compact([]string{e.path(), inner, e.name, e.library.name + "/" + inner, e.library.name + "/" + e.name, e.library.name + "." + e.name}) {
			named[name] = append(named[name], e)
		}
		if !e.isFunction() {
			d.types[e.name] = append(d.types[e.name], e)
		}
	})
	var notes string
	for _, name := range names[:min(len(names), mostNames)] {
		at := slices.IndexFunc(v.libraries, func(l *library) bool { return l.name == name })
		switch {
		case at >= 0 && v.libraries[at].unavailable:
			notes += fmt.Sprintf("The library %q is not available now.\n", name)
		case at >= 0:
			d.requestLibrary(v.libraries[at])
		case len(named[name]) > 0:
			d.request(named[name]...)
		case name == inputsName && inputs != "":
			notes += inputs
		default:
			notes += fmt.Sprintf("Nothing is named %.80q; try \"search\".\n", name)
		}
	}
	return notes + d.text(room-utf8.RuneCountInString(notes))
}

// description is one answer of describe.
type description struct {
	*view
	types     map[string][]*entry // classes and aliases, by name
	seen      map[*entry]bool
	requested []*entry
	shown     []part
	leftOut   []*entry
	room      int
}

// part is an entry, and the text that shows it.
type part struct {
	*entry
	text string
}

func (d *description) requestLibrary(lib *library) {
	isType := func(e *entry) bool { return !e.isFunction() && !e.isObject() }
	d.request(slices.DeleteFunc(slices.Clone(lib.entries), isType)...)
	d.request(lib.entries...)
}

// request takes the members of an object one by one, as they may not all fit.
func (d *description) request(entries ...*entry) {
	for _, e := range entries {
		switch {
		case d.seen[e] || !d.shows(e):
		case e.isObject() && len(e.members) > 0:
			d.seen[e] = true
			d.request(e.members...)
		default:
			d.seen[e], d.requested = true, append(d.requested, e)
		}
	}
}

func (d *description) text(room int) string {
	const shareForNames = 8
	d.room = room - room/shareForNames - len(absentLegend)
	d.showRequested()
	for i := 0; i < len(d.shown); i++ {
		for _, used := range d.typesOf(d.shown[i].entry) {
			if !d.seen[used] {
				d.seen[used] = true
				d.show(used, wholeDoc, noDoc)
			}
		}
	}
	text := d.joined()
	text += legend(text)
	return text + d.namesLeftOut(room-utf8.RuneCountInString(text))
}

// showRequested shortens the docs until all the requested entries fit. Failing that, it shows those that do, and at least the first.
func (d *description) showRequested() {
	room := d.room
	for _, longestDoc := range []int{wholeDoc, 400, 120, noDoc} {
		d.shown, d.leftOut, d.room = nil, nil, room
		for _, e := range d.requested {
			d.show(e, longestDoc)
		}
		if d.leftOut == nil {
			return
		}
	}
	if d.shown == nil { // a truncated declaration is more use than only its name
		d.shown, d.leftOut = []part{{d.requested[0], d.declaration(d.requested[0], noDoc)}}, d.leftOut[1:]
	}
}

// show adds an entry, with its docs cut to the first of longestDocs that lets it fit, or else notes it as left out.
func (d *description) show(e *entry, longestDocs ...int) {
	for _, longestDoc := range longestDocs {
		if d.room <= 0 {
			break
		}
		p := part{e, d.declaration(e, longestDoc)}
		size := utf8.RuneCountInString(p.text)
		if last := len(d.shown) - 1; last < 0 || d.shown[last].library != e.library || d.shown[last].owner != e.owner {
			size = utf8.RuneCountInString(e.library.importLine() + d.nestIn(e.owner, p.text))
		}
		if size <= d.room {
			d.shown, d.room = append(d.shown, p), d.room-size
			return
		}
	}
	d.leftOut = append(d.leftOut, e)
}

// typesOf returns the types that an entry and its members use. One of its own library hides those of the others.
func (d *description) typesOf(e *entry) (types []*entry) {
	walk([]*entry{e}, func(each *entry) {
		for _, name := range each.uses {
			own := slices.ContainsFunc(d.types[name], func(t *entry) bool { return t.library == e.library })
			for _, t := range d.types[name] {
				if !own || t.library == e.library {
					types = append(types, t)
				}
			}
		}
	})
	return types
}

// nestIn wraps the text of members in the declaration of owner, and of each class around that.
// A class gets a long doc only if it was itself requested.
func (d *description) nestIn(owner *entry, members string) string {
	for ; owner != nil; owner = owner.owner {
		longestDoc := 200
		if d.seen[owner] {
			longestDoc = 4000
		}
		members = d.withMembers(owner, members, longestDoc)
	}
	return members
}

func (d *description) joined() string {
	var b, members strings.Builder
	for i, p := range d.shown {
		if i == 0 || d.shown[i-1].library != p.library {
			b.WriteString(p.library.importLine())
		}
		members.WriteString(p.text)
		if next := i + 1; next == len(d.shown) || d.shown[next].library != p.library || d.shown[next].owner != p.owner {
			b.WriteString(d.nestIn(p.owner, members.String()))
			members.Reset()
		}
	}
	return b.String()
}

func (d *description) namesLeftOut(room int) string {
	const roomForCount = 40
	if len(d.leftOut) == 0 {
		return ""
	}
	text := "\nThese did not fit, so describe them by name:"
	for i, e := range d.leftOut {
		if len(text)+len(e.path())+roomForCount > room {
			return text + fmt.Sprintf(" and %d more.", len(d.leftOut)-i)
		}
		text += " " + e.path() + ","
	}
	return strings.TrimSuffix(text, ",")
}
