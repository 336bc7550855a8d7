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
)

// Problem is why a pattern is refused, and what to write instead.
type Problem struct {
	Message, Hint string
	Unsupported   bool // it is good Java
}

// unsupportedPrefix starts the message for what RE2 lacks.
const unsupportedPrefix = "a regular expression cannot "

// translation is a pattern in RE2's syntax.
type translation struct {
	text   []byte
	groups []int          // RE2's number for each of the script's groups, from 1
	names  map[string]int // the script's number for each name
	// endGroups are empty groups that stand for a $. RE2 cannot look ahead, so the line
	// break after one is consumed, and the match is then cut back to the group.
	endGroups   []int
	looksBehind bool // it has ^, \A, \b or \B
	work        int  // the operations that parsing its classes takes
}

type translator struct {
	translation
	source, rest string
	options      Options
	outer        []Options // those to restore at the end of each open group
	entire       bool      // it is to match all of a text, so $ need not allow for a last line break
	problem      *Problem
}

func translate(source string, options Options, entire bool) (translation, *Problem) {
	t := translator{source: source, rest: source, options: options, entire: entire}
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
		t.problem = &Problem{Message: message, Hint: hint, Unsupported: strings.HasPrefix(message, unsupportedPrefix)}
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
	switch c {
	case '\\':
		t.escape()
	case '[':
		t.class()
	case '(':
		t.group()
	case ')':
		if len(t.outer) == 0 {
			t.malformed("Unmatched closing ')'", t.last()-1)
			return
		}
		t.options, t.outer = t.outer[len(t.outer)-1], t.outer[:len(t.outer)-1]
		t.emit(")")
	case '|':
		t.emit("|")
	case '.':
		t.dot()
	case '^':
		t.looksBehind = true
		if t.options&Multiline != 0 {
			t.emit(`(?m:^)`)
		} else {
			t.emit(`\A`)
		}
	case '$':
		t.lineEnd(t.options&Multiline != 0)
	case '*', '+', '?', '{':
		t.repetition(c)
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

// lineEnd translates $ or \Z, which in Java also match before a last line break. See translation.endGroups.
func (t *translator) lineEnd(multiline bool) {
	plain, lineBreak := `\z`, `\r?\n\z`
	if multiline {
		plain, lineBreak = `(?m:$)`, `\r`
	}
	if t.entire || multiline && (t.options&UnixLines != 0 || strings.TrimLeft(t.rest, ")") != "") {
		t.emit(plain)
		return
	}
	t.endGroups = append(t.endGroups, t.nextGroup())
	t.emit(`(?:` + plain + `|()` + lineBreak + `)`)
}

func (t *translator) nextGroup() int { return len(t.groups) + len(t.endGroups) + 1 }

func (t *translator) repetition(c rune) {
	if at := t.last(); c != '{' && (at == 0 || len(t.text) > 0 && t.text[len(t.text)-1] == '(') {
		t.malformed(fmt.Sprintf("Dangling meta character '%c'", c), at)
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
	if t.take("+") {
		t.refuse(unsupportedPrefix+"have a possessive quantifier", "drop the last +; matching takes linear time without it")
	} else if t.take("?") {
		t.emit("?")
	}
}

func (t *translator) group() {
	t.outer = append(t.outer, t.options)
	switch {
	case t.take("?=") || t.take("?!"):
		t.refuse(unsupportedPrefix+"look ahead with (?= or (?!",
			"match that text too and take the part you want from a group, or test each condition with a Regex of its own")
	case t.take("?<=") || t.take("?<!"):
		t.refuse(unsupportedPrefix+"look behind with (?<= or (?<!",
			`match that text too and take the part you want from a group, as in replace(Regex("([a-z])([A-Z])"), "$1 $2")`)
	case t.take("?>"):
		t.refuse(unsupportedPrefix+"have an atomic group", "write (?: instead; matching takes linear time without it")
	case t.take("?<"):
		t.groupName()
		fallthrough
	case !t.take("?"):
		t.groups = append(t.groups, t.nextGroup())
		t.emit("(")
	default:
		t.flags()
	}
}

func (t *translator) groupName() {
	name, rest, closed := strings.Cut(t.rest, ">")
	if !closed || name == "" || strings.ContainsFunc(name, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		t.malformed("named capturing group is missing trailing '>'", t.last()+1)
		return
	}
	t.rest = rest
	if t.names[name] != 0 {
		t.malformed(fmt.Sprintf("Named capturing group <%.100s> is already defined", name), t.last())
	}
	if t.names == nil {
		t.names = map[string]int{}
	}
	t.names[name] = len(t.groups) + 1
}

// flags reads the rest of (?flags) or (?flags:. RE2 is told only about case; the others change what is emitted.
func (t *translator) flags() {
	const letters = "im\x00dxs" // in the order of the options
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
			t.refuse(fmt.Sprintf("Unknown inline modifier near index %d", t.last()), `the flags are i, m, s, x, d and u; for letters of any script write \p{L}`)
			return
		case on:
			t.options |= 1 << bit
		default:
			t.options &^= 1 << bit
		}
	}
}
