package regex

import (
	"fmt"
	"strings"
	"unicode"
)

// openGroup is what to restore when a group ends.
type openGroup struct {
	options Options
	start   int // in the translation
}

// openMarked starts a group that the compiler tells apart by its name.
func (t *translator) openMarked(mark byte, detail any) {
	t.text = fmt.Appendf(t.text, "(?P<%c%v>", mark, detail)
}

// openNested starts a part that only the backtracker can match.
func (t *translator) openNested(mark byte) {
	t.needsBacktracking = true
	t.openMarked(mark, "")
}

func (t *translator) group() {
	t.outer = append(t.outer, openGroup{t.options, len(t.text)})
	t.operand = noOperand
	switch {
	case t.take("?="):
		t.openNested(markAhead)
	case t.take("?!"):
		t.openNested(markNotAhead)
	case t.take("?<="):
		t.openNested(markBehind)
	case t.take("?<!"):
		t.openNested(markNotBehind)
	case t.take("?>"):
		t.openNested(markAtomic)
	case t.take("?P<"):
		t.refuse(fmt.Sprintf("Unknown inline modifier near index %d", t.last()-1), "name a group as (?<name>...), with no P")
	case t.take("?<"):
		t.nameGroup()
		fallthrough
	case !t.take("?"):
		t.groups++
		t.openMarked(markGroup, t.groups)
	default:
		t.flags()
	}
}

func (t *translator) closeGroup() {
	if len(t.outer) == 0 {
		t.malformed("Unmatched closing ')'", t.last()-1)
		return
	}
	open := t.outer[len(t.outer)-1]
	t.options, t.operand, t.outer = open.options, open.start, t.outer[:len(t.outer)-1]
	t.emit(")")
}

// groupName reads a name and the > after it.
func (t *translator) groupName() string {
	name, rest, closed := strings.Cut(t.rest, ">")
	if !closed || name == "" || strings.ContainsFunc(name, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		t.malformed("named capturing group is missing trailing '>'", t.last()+1)
		return ""
	}
	t.rest = rest
	return name
}

func (t *translator) nameGroup() {
	name := t.groupName()
	if t.names[name] != 0 {
		t.malformed(fmt.Sprintf("Named capturing group <%.100s> is already defined", name), t.last())
	}
	if t.names == nil {
		t.names = map[string]int{}
	}
	t.names[name] = t.groups + 1
}

func (t *translator) namedReference() {
	name := t.groupName()
	if t.names[name] == 0 {
		t.malformed(fmt.Sprintf("named capturing group <%.100s> does not exist", name), t.last())
	}
	t.reference(t.names[name])
}

// numberedReference takes, as Java does, as many digits as still name a group that has started.
func (t *translator) numberedReference() {
	group := int(t.next() - '0')
	for t.rest != "" && t.rest[0]-'0' <= 9 && group*10+int(t.rest[0]-'0') <= t.groups {
		group = group*10 + int(t.next()-'0')
	}
	t.reference(group)
}

func (t *translator) reference(group int) {
	mark := byte(markReference)
	if t.options&IgnoreCase != 0 {
		mark = markFoldedReference
	}
	t.needsBacktracking, t.lastReferenced = true, max(t.lastReferenced, group)
	t.openMarked(mark, group)
	t.emit(")")
}

// flags reads the rest of (?flags) or (?flags:. RE2 is told only about case; the others change what is emitted.
func (t *translator) flags() {
	const letters = "im\x00dxs\x00U" // in the order of the options
	for on := true; ; {
		c := t.next()
		switch bit := strings.IndexRune(letters, c); {
		case c == ':' || c == ')':
			if c == ')' {
				t.outer = t.outer[:len(t.outer)-1]
			}
			if t.options&IgnoreCase != 0 {
				t.emit("(?i" + string(c))
			} else {
				t.emit("(?-i" + string(c))
			}
			return
		case c == '-':
			on = false
		case c == 'u':
		case bit < 0 || c == 0:
			t.refuse(fmt.Sprintf("Unknown inline modifier near index %d", t.last()), "the flags are i, m, s, x, d, u and U")
			return
		case on:
			t.options |= 1 << bit
		default:
			t.options &^= 1 << bit
		}
	}
}
