package regex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	horizontalSpace = ` \t\x{a0}\x{1680}\x{180e}\x{2000}-\x{200a}\x{202f}\x{205f}\x{3000}`
	verticalSpace   = `\n-\r\x{85}\x{2028}\x{2029}`
	unicodeSpace    = `\p{Z}\t-\r\x{85}`
	unicodeWord     = `\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc}`
)

// escape translates what follows a backslash outside a class.
func (t *translator) escape() {
	switch {
	case t.take("Q"):
		t.quote()
	case t.take("A"):
		t.anchor(atTextStart, `\A`)
	case t.take("z"):
		t.anchor(atTextEnd, `\z`)
	case t.take("G"):
		t.anchor(atSearchStart, "")
	case t.take("b"):
		t.wordEdge(false)
	case t.take("B"):
		t.wordEdge(true)
	case t.take("k<"):
		t.namedReference()
	case t.rest != "" && t.rest[0] >= '1' && t.rest[0] <= '9':
		t.numberedReference()
	case t.take("Z"):
		t.lineEnd(false)
	case t.take("R"):
		t.emit(`(?:\r\n|[` + verticalSpace + `])`)
	default:
		if c, set := t.escaped(); set != "" {
			t.emit("[" + string(set) + "]")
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

// escaped reads an escape that means one character, or else a set.
func (t *translator) escaped() (c rune, set charClass) {
	if t.rest == "" {
		t.malformed("Unescaped trailing backslash", len(t.source))
	}
	c = t.next()
	if t.options&unicodeClasses != 0 && strings.ContainsRune("dDsSwW", c) {
		t.payForTables(3)
		return 0, [...]charClass{`\p{Nd}`, unicodeSpace, unicodeWord}[strings.IndexRune("dsw", c|' ')].negatedIf(c < 'a')
	}
	switch c {
	case 'd', 'D', 'w', 'W':
		return 0, `\` + charClass(c)
	case 's':
		return 0, "[:space:]"
	case 'S':
		return 0, "[:^space:]"
	case 'h', 'H':
		return 0, charClass(horizontalSpace).negatedIf(c == 'H')
	case 'v', 'V':
		return 0, charClass(verticalSpace).negatedIf(c == 'V')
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
	default:
		if c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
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
