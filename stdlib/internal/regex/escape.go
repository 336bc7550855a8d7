package regex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	horizontalSpace = ` \t\x{a0}\x{1680}\x{180e}\x{2000}-\x{200a}\x{202f}\x{205f}\x{3000}`
	verticalSpace   = `\n-\r\x{85}\x{2028}\x{2029}`
)

// escape translates what follows a backslash outside a class.
func (t *translator) escape() {
	switch {
	case t.take("Q"):
		t.quote()
	case t.take("A") || t.take("b") || t.take("B"):
		t.looksBehind = true
		t.emit(t.source[t.last()-1 : t.last()+1])
	case t.take("z"):
		t.emit(`\z`)
	case t.take("Z"):
		t.lineEnd(false)
	case t.take("R"):
		t.emit(`(?:\r\n|[` + verticalSpace + `])`)
	case t.take("H"):
		t.emit(`[^` + horizontalSpace + `]`)
	case t.take("V"):
		t.emit(`[^` + verticalSpace + `]`)
	default:
		if c, set := t.escaped(); set != "" {
			t.emit("[" + set + "]")
		} else {
			t.literal(c)
		}
	}
}

func (t *translator) quote() {
	var text string
	text, t.rest, _ = strings.Cut(t.rest, `\E`)
	t.quoted(text)
}

// escaped reads an escape that means one character, or else a set, which it returns as the inside of a class.
func (t *translator) escaped() (c rune, set string) {
	if t.rest == "" {
		t.malformed("Unescaped trailing backslash", len(t.source))
	}
	c = t.next()
	switch c {
	case 'd', 'D', 'w', 'W':
		return 0, `\` + string(c)
	case 's':
		return 0, "[:space:]"
	case 'S':
		return 0, "[:^space:]"
	case 'h':
		return 0, horizontalSpace
	case 'v':
		return 0, verticalSpace
	case 'p', 'P':
		return 0, t.property(c == 'P')
	case 't', 'n', 'r', 'f', 'a', 'e':
		return rune("\t\n\r\f\a\x1b"[strings.IndexRune("tnrfae", c)]), ""
	case 'c':
		return t.next() ^ '@', ""
	case '0':
		digits := t.rest[:min(len(t.rest), 3)]
		return t.code(len(digits)-len(strings.TrimLeft(digits, "01234567")), 8), ""
	case 'x':
		if !t.take("{") {
			return t.code(2, 16), ""
		}
		c = t.code(strings.IndexByte(t.rest, '}'), 16)
		t.take("}")
	case 'u':
		c = t.code(4, 16)
		if utf16.IsSurrogate(c) && t.take(`\u`) {
			c = utf16.DecodeRune(c, t.code(4, 16))
		}
	case 'k', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		t.refuse(unsupportedPrefix+"refer back to a group",
			"capture both parts and compare their groupValues; for runs of one character use zipWithNext or a loop")
	default:
		if c < unicode.MaxASCII && unicode.IsLetter(c) {
			t.malformed("Illegal/unsupported escape sequence", t.last())
		}
	}
	return c, ""
}

// code reads a character's number from the next length bytes.
func (t *translator) code(length, base int) rune {
	if length >= 0 && length <= len(t.rest) {
		if n, err := strconv.ParseUint(t.rest[:length], base, 21); err == nil {
			t.rest = t.rest[length:]
			return rune(n)
		}
	}
	t.malformed("Illegal character escape sequence", t.last()+1)
	return 0
}

func (t *translator) property(negated bool) string {
	const tableCost = 3000
	var name string
	if t.take("{") {
		var closed bool
		name, t.rest, closed = strings.Cut(t.rest, "}")
		if !closed {
			t.malformed("Unclosed character family", len(t.source))
		}
	} else {
		name = string(t.next())
	}
	switch name {
	case "Alpha", "Digit", "Alnum", "Upper", "Lower", "Punct", "Space", "Blank", "Cntrl", "XDigit", "Graph", "Print", "ASCII":
		if negated {
			name = "^" + name
		}
		return "[:" + strings.ToLower(name) + ":]"
	case "IsAlphabetic", "IsLetter", "javaLetter":
		name = "L"
	case "IsDigit", "javaDigit":
		name = "Nd"
	case "IsUppercase", "javaUpperCase":
		name = "Lu"
	case "IsLowercase", "javaLowerCase":
		name = "Ll"
	case "IsPunctuation":
		name = "P"
	}
	name = strings.TrimPrefix(name[strings.IndexByte(name, '=')+1:], "Is")
	if unicode.Categories[name] == nil && unicode.Scripts[name] == nil {
		t.refuse(fmt.Sprintf("Unknown character property name {%.100s}", name), `name a category or script, as in \p{L}, \p{Mn} or \p{IsGreek}`)
	}
	t.work += tableCost
	if t.options&IgnoreCase != 0 {
		t.work += 3 * tableCost
	}
	if negated {
		return `\P{` + name + `}`
	}
	return `\p{` + name + `}`
}

// class translates what follows a [. A class inside it joins it.
func (t *translator) class() {
	t.emit("[")
	if t.take("^") {
		t.emit("^")
	}
	for depth, first := 1, true; depth > 0; first = false {
		switch {
		case t.rest == "":
			t.malformed("Unclosed character class", len(t.source)-1)
			return
		case t.take("&&") || t.take("[^"):
			t.refuse(unsupportedPrefix+"intersect classes, or negate one inside another", "list the ranges that remain, as in [b-df-hj-np-tv-z]")
		case t.take("["):
			depth++
		case !first && t.take("]"):
			depth--
		case t.take(`\Q`):
			t.quote()
		default:
			t.classItem()
		}
	}
	t.emit("]")
}

func (t *translator) classItem() {
	low, set := t.next(), ""
	if t.skipsComment(low) {
		return
	}
	if low == '\\' {
		low, set = t.escaped()
	}
	if set != "" {
		t.emit(set)
		return
	}
	t.literal(low)
	if strings.HasPrefix(t.rest, "-]") || strings.HasPrefix(t.rest, "-[") || !t.take("-") {
		return
	}
	high := t.next()
	if high == '\\' {
		high, set = t.escaped()
	}
	if set != "" || high < low {
		t.malformed("Illegal character range", t.last())
		return
	}
	t.emit("-")
	t.literal(high)
	if t.options&IgnoreCase != 0 {
		const mostFolded = 0x20000
		t.work += 3 * int(min(high-low, mostFolded)) // RE2 folds a range one character at a time
	}
}
