package regex

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// charClass is a set of characters, as the inside of a class in RE2's syntax. With a leading ^ it is negated.
type charClass string

func (c charClass) negatedIf(negated bool) charClass {
	if negated {
		return "^" + c
	}
	return c
}

// class translates what follows a [. RE2 cannot nest or intersect classes, so look-aheads stand for what needs that.
func (t *translator) class() {
	negated := t.take("^")
	var operands []string // of &&
	for first, more := true, true; more; first = false {
		var operand string
		operand, more = t.classUnion(first)
		if operand != "" {
			operands = append(operands, operand)
		}
	}
	if len(operands) == 0 {
		t.malformed("Bad class syntax", t.last())
		return
	}
	last := operands[len(operands)-1]
	if len(operands) == 1 && last[0] == '[' {
		t.emit("[" + string(charClass(last[1:]).negatedIf(negated)))
		return
	}
	if negated {
		t.emit("(?:")
		t.openNested(markNotAhead)
	}
	t.openNested(markAtomic)
	for _, operand := range operands[:len(operands)-1] {
		t.openNested(markAhead)
		t.emit(operand + ")")
	}
	t.emit(last + ")")
	if negated {
		t.emit(")(?s:.))")
	}
}

// classUnion reads up to the && or ] that ends a part of a class. It returns the part's translation, which is
// a plain class if it can be, and whether a && ended it.
func (t *translator) classUnion(first bool) (translation string, more bool) {
	start := len(t.text)
	var others []string // what cannot join the plain class
	for ; ; first = false {
		if t.rest == "" {
			t.malformed("Unclosed character class", len(t.source)-1)
			break
		}
		more = t.take("&&")
		if more || !first && t.take("]") {
			break
		}
		if other := t.classMember(); other != "" {
			others = append(others, other)
		}
	}
	plain := string(t.text[start:])
	t.text = t.text[:start]
	switch {
	case plain == "" && len(others) == 0:
		return "", more
	case len(others) == 0:
		return "[" + plain + "]", more
	case plain != "":
		others = append(others, "["+plain+"]")
	}
	return "(?:" + strings.Join(others, "|") + ")", more
}

// classMember emits a member of a class, or else returns a pattern that stands for it.
func (t *translator) classMember() (other string) {
	const deepest = 20
	switch start := len(t.text); {
	case t.take(`\Q`):
		t.quote()
	case t.take("["):
		t.classDepth++
		if t.classDepth > deepest {
			t.refuse(fmt.Sprintf("a regular expression cannot nest classes more than %d deep", deepest), "list the ranges in one class")
		}
		t.class()
		t.classDepth--
		other, t.text = string(t.text[start:]), t.text[:start]
	default:
		if set := t.classRange(); set != "" {
			other = "[" + string(set) + "]"
		}
	}
	if strings.HasPrefix(other, "[") && other[1] != '^' {
		t.emit(other[1 : len(other)-1])
		return ""
	}
	return other
}

// classRange emits a character or a range of them, or else returns the set that an escape names.
func (t *translator) classRange() (set charClass) {
	low := t.next()
	if t.skipsComment(low) {
		return ""
	}
	if low == '\\' {
		low, set = t.escaped()
	}
	if set != "" {
		return set
	}
	t.literal(low)
	if strings.HasPrefix(t.rest, "-]") || strings.HasPrefix(t.rest, "-[") || !t.take("-") {
		return ""
	}
	high := t.next()
	if high == '\\' {
		high, set = t.escaped()
	}
	if set != "" || high < low {
		t.malformed("Illegal character range", t.last())
		return ""
	}
	t.emit("-")
	t.literal(high)
	t.payToFold(low, high)
	return ""
}

// payToFold counts the work of a range whose case is ignored, which RE2 folds one character at a time.
func (t *translator) payToFold(low, high rune) {
	const mostFolded = 0x20000
	if t.options&IgnoreCase != 0 {
		t.work += 3 * int(min(high-low, mostFolded))
	}
}

// payForTables counts the work of a class that has some of Unicode's tables.
func (t *translator) payForTables(count int) {
	const tableCost = 3000
	t.work += count * tableCost
	if t.options&IgnoreCase != 0 {
		t.work += 3 * count * tableCost
	}
}

// property translates what follows \p or \P.
func (t *translator) property(negated bool) charClass {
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
	if t.options&unicodeClasses != 0 && unicodeProperty("Is"+name) != "" {
		name = "Is" + name
	}
	switch name {
	case "Alpha", "Digit", "Alnum", "Upper", "Lower", "Punct", "Space", "Blank", "Cntrl", "XDigit", "Graph", "Print", "ASCII":
		return "[:" + charClass(strings.ToLower(name)).negatedIf(negated) + ":]"
	}
	if low, high, ok := block(name); ok {
		t.payToFold(low, high)
		return charClass(fmt.Sprintf(`\x{%x}-\x{%x}`, low, high)).negatedIf(negated)
	}
	set := unicodeProperty(name)
	if strings.HasPrefix(set, `\`) {
		t.payForTables(2)
		return charClass(set).negatedIf(negated)
	}
	name = cmp.Or(set, strings.TrimPrefix(name[strings.IndexByte(name, '=')+1:], "Is"))
	if unicode.Categories[name] == nil && unicode.Scripts[name] == nil {
		t.refuse(fmt.Sprintf("Unknown character property name {%.100s}", name), `name a category or script, as in \p{L}, \p{Mn} or \p{IsGreek}`)
	}
	t.payForTables(1)
	if negated {
		return charClass(`\P{` + name + `}`)
	}
	return charClass(`\p{` + name + `}`)
}

// unicodeProperty returns the category that one of Java's names stands for, or else the inside of a class, or "".
func unicodeProperty(name string) string {
	switch name {
	case "IsAlphabetic", "IsAlpha", "IsLetter", "javaLetter":
		return "L"
	case "IsDigit", "javaDigit":
		return "Nd"
	case "IsUppercase", "IsUpper", "javaUpperCase":
		return "Lu"
	case "IsLowercase", "IsLower", "javaLowerCase":
		return "Ll"
	case "IsPunctuation", "IsPunct":
		return "P"
	case "IsControl", "IsCntrl":
		return "Cc"
	case "IsAlnum", "javaLetterOrDigit":
		return `\p{L}\p{Nd}`
	case "IsWhite_Space", "IsWhiteSpace", "IsSpace":
		return unicodeSpace
	}
	return ""
}

// block returns the range of one of the commoner Unicode blocks, given a name such as InGreek.
func block(name string) (low, high rune, ok bool) {
	name = strings.Map(dropSeparators, name)
	for _, b := range [...]struct {
		name      string
		low, high rune
	}{
		{"InBasicLatin", 0, 0x7f}, {"InLatin1Supplement", 0x80, 0xff}, {"InCombiningDiacriticalMarks", 0x300, 0x36f},
		{"InGreek", 0x370, 0x3ff}, {"InCyrillic", 0x400, 0x4ff}, {"InHebrew", 0x590, 0x5ff}, {"InArabic", 0x600, 0x6ff},
		{"InDevanagari", 0x900, 0x97f}, {"InThai", 0xe00, 0xe7f}, {"InGeneralPunctuation", 0x2000, 0x206f},
		{"InHiragana", 0x3040, 0x309f}, {"InKatakana", 0x30a0, 0x30ff}, {"InCJKUnifiedIdeographs", 0x4e00, 0x9fff},
		{"InHangulSyllables", 0xac00, 0xd7af}, {"InEmoticons", 0x1f600, 0x1f64f},
	} {
		if strings.EqualFold(b.name, name) {
			return b.low, b.high, true
		}
	}
	return 0, 0, false
}

func dropSeparators(c rune) rune {
	if c == '_' || c == '-' || c == ' ' {
		return -1
	}
	return c
}
