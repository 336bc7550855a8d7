package regex

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Options is a set of RegexOption entries, a bit for each ordinal.
type Options uint8

// The options.
const (
	IgnoreCase Options = 1 << iota
	Multiline
	Literal
	UnixLines
	Comments
	DotMatchesAll
	_
	unicodeClasses // (?U), which is no RegexOption
)

// Problem is why a pattern is refused, and what to write instead.
type Problem struct{ Message, Hint string }

// target is what a pattern is translated for.
type target int

const (
	forBacktracker  target = iota // what RE2 lacks, or means otherwise, becomes a marked group
	forLinearSearch               // plain RE2
	forLinearEntire               // the same, to match all of a text, so $ need not allow for a last line break
)

// lineEndGroup names the groups that stand for a $ in RE2. See linearForm.isEnd.
const lineEndGroup = "end"

// translation is a pattern in RE2's syntax.
type translation struct {
	text              []byte
	groups, lineEnds  int
	names             map[string]int // the number of each named group
	needsBacktracking bool           // RE2 cannot run it
	lastReferenced    int            // the highest group that it refers back to, or 0
	work              int            // the operations that parsing its classes takes
}

const noOperand = -1

type translator struct {
	translation
	source, rest string
	target       target
	options      Options
	outer        []openGroup
	operand      int // where in text the part that a quantifier would repeat starts
	classDepth   int
	problem      *Problem
}

func translate(source string, options Options, target target) (translation, *Problem) {
	t := translator{source: source, rest: source, options: options, target: target, operand: noOperand}
	if options&IgnoreCase != 0 {
		t.emit("(?i)")
	}
	if options&Literal != 0 {
		t.quoted(source)
		t.rest = ""
	}
	for t.rest != "" {
		t.step()
	}
	if len(t.outer) > 0 {
		t.malformed("Unclosed group", len(source))
	}
	if t.lastReferenced > t.groups {
		t.refuse(fmt.Sprintf("the pattern refers back to group %d, which it does not have", t.lastReferenced), "groups are counted by their ( from 1, leaving out those that start with (?:")
	}
	return t.translation, t.problem
}

func (t *translator) emit(text string) { t.text = append(t.text, text...) }

func (t *translator) next() rune {
	c, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return c
}

func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

// last returns where the byte just read is.
func (t *translator) last() int { return len(t.source) - len(t.rest) - 1 }

// refuse keeps the first problem, and ends the translation.
func (t *translator) refuse(message, hint string) {
	t.rest = ""
	if t.problem == nil {
		t.problem = &Problem{Message: message, Hint: hint}
	}
}

func (t *translator) malformed(what string, at int) {
	t.refuse(fmt.Sprintf("%s near index %d", what, at), `to match a special character itself, put \ before it or use Regex.escape`)
}

func (t *translator) literal(c rune) {
	if c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
		t.text = append(t.text, byte(c))
		return
	}
	t.text = fmt.Appendf(t.text, `\x{%x}`, c)
}

func (t *translator) quoted(text string) {
	for _, c := range text {
		t.operand = len(t.text)
		t.literal(c)
	}
}

// skipsComment passes over what COMMENTS ignores, if c starts that.
func (t *translator) skipsComment(c rune) bool {
	if t.options&Comments == 0 {
		return false
	}
	if c == '#' {
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
	return c == '#' || c == ' ' || c >= '\t' && c <= '\r'
}

func (t *translator) step() {
	c := t.next()
	if t.skipsComment(c) {
		return
	}
	if strings.ContainsRune("*+?{", c) {
		t.repetition(c)
		return
	}
	t.operand = len(t.text)
	switch c {
	case '\\':
		t.escape()
	case '[':
		start := t.operand
		t.class()
		t.operand = start // a quotation inside it moves that
	case '(':
		t.group()
	case ')':
		t.closeGroup()
	case '|':
		t.emit("|")
		t.operand = noOperand
	case '.':
		t.dot()
	case '^':
		t.lineStart()
	case '$':
		t.lineEnd(t.options&Multiline != 0)
	default:
		t.literal(c)
	}
}

func (t *translator) dot() {
	switch {
	case t.options&DotMatchesAll != 0:
		t.emit(`(?s:.)`)
	case t.options&UnixLines != 0:
		t.emit(`.`)
	default:
		t.emit(`[^\n\r\x{85}\x{2028}\x{2029}]`)
	}
}

// anchor requires a place, which RE2 writes as linear, or lacks if that is empty.
func (t *translator) anchor(place rune, linear string) {
	if t.target != forBacktracker {
		t.emit(linear)
		return
	}
	t.needsBacktracking = t.needsBacktracking || linear == ""
	t.openMarked(markAnchor, string(place))
	t.emit(")")
}

func upperIf(upper bool, place rune) rune {
	if upper {
		return unicode.ToUpper(place)
	}
	return place
}

func (t *translator) wordEdge(negated bool) {
	if t.options&unicodeClasses != 0 {
		t.anchor(upperIf(negated, atAnyWordEdge), "")
		return
	}
	place := upperIf(negated, atWordEdge)
	t.anchor(place, `\`+string(place))
}

func (t *translator) lineStart() {
	if t.options&Multiline == 0 {
		t.anchor(atTextStart, `\A`)
		return
	}
	t.anchor(upperIf(t.options&UnixLines != 0, atLineStart), `(?m:^)`)
}

// lineEnd translates $ or \Z, which in Java also match before a last line break.
func (t *translator) lineEnd(multiline bool) {
	place, linear, lineBreak := atLastLineEnd, `\z`, `\r?\n\z`
	if multiline {
		place, linear, lineBreak = atLineEnd, `(?m:$)`, `\r`
	}
	unixLines := t.options&UnixLines != 0
	if t.target != forLinearEntire && (!multiline || !unixLines && strings.TrimLeft(t.rest, ")") == "") {
		t.lineEnds++
		linear = `(?:` + linear + `|(?P<` + lineEndGroup + `>)` + lineBreak + `)`
	}
	t.anchor(upperIf(unixLines, place), linear)
}

func (t *translator) repetition(c rune) {
	if c != '{' && t.operand == noOperand {
		t.malformed(fmt.Sprintf("Dangling meta character '%c'", c), t.last())
	}
	t.emit(string(c))
	if c == '{' {
		counts, rest, closed := strings.Cut(t.rest, "}")
		if !closed || counts == "" || counts[0] == ',' || strings.Trim(counts, "0123456789") != "," && strings.Trim(counts, "0123456789") != "" {
			t.malformed("Illegal repetition", t.last()+1)
			return
		}
		t.emit(counts + "}")
		t.rest = rest
	}
	if t.operand != noOperand && t.take("+") {
		repeated := string(t.text[t.operand:])
		t.text = t.text[:t.operand]
		t.openNested(markAtomic)
		t.emit(repeated + ")")
		t.operand = noOperand
	} else if t.take("?") {
		t.emit("?")
	}
}
