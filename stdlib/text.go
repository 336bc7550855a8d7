package stdlib

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/value"
)

var textFuncs = []builtin.Func{
	{
		Decl: "val String.length: Int",
		Doc:  "The number of code points.", Instruction: "length",
		Flow: builtin.ReadsSafely, Cost: builtin.Fixed, Body: func(a args) val { return value.OfInt(a.At(0).Length()) },
	},
	{
		Decl: "operator fun String.get(index: Int): Char",
		Doc:  "Returns the character at an index, or throws.", Instruction: "char.at",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val { return value.OfChar(a.Text.CharAt(a.At(0), a.Int(1))) },
	},
	{
		Decl: "fun String.substring(startIndex: Int, endIndex: Int? = null): String",
		Doc:  "Returns the part from startIndex until endIndex, or to the end.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			s := a.At(0)
			from, to := textRange(a, s.Length())
			return a.Text.Substring(s, s.Str()[a.Text.Offset(s, from):a.Text.Offset(s, to)])
		},
	},
	{
		Decl: "fun String.repeat(n: Int): String",
		Doc:  "Joins n copies of the string.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: func(a args) val {
			if a.Int(1) < 0 {
				return a.Throw(builtin.IllegalArgument, "Count 'n' must be non-negative, but was %d.", a.Int(1))
			}
			return repeatText(a.Run, a.At(0), a.Int(1))
		},
	},
	{
		Decl: "fun String.uppercase(): String",
		Doc:  "Returns the string in capitals.",
		Flow: builtin.ReadsSafely, Cost: builtin.Metered, Body: func(a args) val { return changeCase(a, strings.ToUpper, upperCase) },
	},
	{
		Decl: "fun String.lowercase(): String",
		Doc:  "Returns the string in small letters.",
		Flow: builtin.ReadsSafely, Cost: builtin.Metered, Body: func(a args) val { return changeCase(a, strings.ToLower, lowerCase) },
	},
	{
		Decl: "fun String.trim(): String",
		Doc:  "Removes whitespace from both ends.",
		Flow: builtin.ReadsSafely, Cost: builtin.Metered, Body: func(a args) val { return a.Text.Substring(a.At(0), trimEnd(a.Run, trimStart(a.Run, a.Str(0)))) },
	},
	{
		Decl: "fun String.trimStart(): String",
		Doc:  "Removes whitespace from the start.",
		Flow: builtin.ReadsSafely, Cost: builtin.Metered, Body: func(a args) val { return a.Text.Substring(a.At(0), trimStart(a.Run, a.Str(0))) },
	},
	{
		Decl: "fun String.trimEnd(): String",
		Doc:  "Removes whitespace from the end.",
		Flow: builtin.ReadsSafely, Cost: builtin.Metered, Body: func(a args) val { return a.Text.Substring(a.At(0), trimEnd(a.Run, a.Str(0))) },
	},
	{
		Decl: "fun String.isBlank(): Boolean",
		Doc:  "Tells whether the string has nothing but whitespace.",
		Flow: builtin.ReadsSafely, Cost: builtin.Metered, Body: func(a args) val { return value.OfBool(trimStart(a.Run, a.Str(0)) == "") },
	},
	{
		Decl: "fun String.reversed(): String",
		Doc:  "Returns the characters in the opposite order.",
		Flow: builtin.ReadsSafely, Cost: builtin.Metered, Body: func(a args) val {
			s := a.Str(0)
			a.Work(len(s) >> 1)
			b := a.Text.Reserve(a.Text.Buffer(), len(s))
			for s != "" {
				_, size := utf8.DecodeLastRuneInString(s)
				b, s = append(b, s[len(s)-size:]...), s[:len(s)-size]
			}
			return a.Text.Finish(b)
		},
	},
	{
		Decl: "fun String.toCharArray(): CharArray",
		Doc:  "Returns a new array of the characters.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: charsOf,
	},
	{
		Decl: "fun String.toList(): List<Char>",
		Doc:  "Returns a list of the characters.",
		Flow: builtin.Reads, Cost: builtin.Metered, Body: charsOf,
	},
}

// textRange checks the first two parameters as a range within length. A null end is length.
func textRange(a args, length int) (from, to int) {
	start, end := a.Int(1), int64(length)
	if !a.At(2).IsNull() {
		end = a.Int(2)
	}
	if start < 0 || start > end || end > int64(length) {
		a.Throw(builtin.StringIndexOutOfBounds, "Range [%d, %d) out of bounds for length %d", start, end, length)
	}
	return int(start), int(end)
}

func repeatText(r *builtin.Run, s val, count int64) val {
	cost := builtin.Bytes(len(s.Str())).Times(count)
	r.Pay(cost.Plus(builtin.Bytes(value.MinStringSize)))
	if cost.Bytes > value.MaxString {
		return r.Throw(builtin.IllegalState, "a string cannot be longer than 1 GiB")
	}
	copies := value.ClampInt(count)
	return value.OfCounted(strings.Repeat(s.Str(), copies), s.Length()*copies)
}

func charsOf(a args) val {
	a.Work(len(a.Str(0)))
	l := builtin.NewList(a.Run, a.At(0).Length())
	for _, c := range a.Str(0) {
		l.Items = append(l.Items, value.OfChar(c))
	}
	return value.OfList(l)
}

func trimStart(r *builtin.Run, s string) string {
	return strings.TrimLeftFunc(s, func(c rune) bool { r.Work(1); return isWhitespace(c) })
}

func trimEnd(r *builtin.Run, s string) string {
	return strings.TrimRightFunc(s, func(c rune) bool { r.Work(1); return isWhitespace(c) })
}

// changeCase maps ASCII text with one call of ascii. For other text it calls appendMapped with each code point and its offset.
func changeCase(a args, ascii func(string) string, appendMapped func(b []byte, s string, at int, c rune) []byte) val {
	const longestMapping, lookupCost = 8, 4
	s := a.Str(0)
	if a.At(0).IsASCII() {
		a.Pay(builtin.Bytes(max(len(s), value.MinStringSize)).Plus(builtin.Ops(len(s) / 6)))
		return value.OfCounted(ascii(s), len(s))
	}
	b := a.Text.Buffer()
	for at, c := range s {
		a.Work(lookupCost)
		b = appendMapped(a.Text.Reserve(b, longestMapping), s, at, c)
	}
	return a.Text.Finish(b)
}

func upperCase(b []byte, _ string, _ int, c rune) []byte {
	switch {
	case c == 'ß':
		return append(b, "SS"...)
	case c >= 'ﬀ' && c <= 'ﬆ':
		return append(b, [...]string{"FF", "FI", "FL", "FFI", "FFL", "ST", "ST"}[c-'ﬀ']...)
	}
	return utf8.AppendRune(b, unicode.ToUpper(c))
}

func lowerCase(b []byte, s string, at int, c rune) []byte {
	switch c {
	case 'İ':
		return append(b, "i\u0307"...)
	case 'Σ':
		before, _ := utf8.DecodeLastRuneInString(s[:at])
		after, _ := utf8.DecodeRuneInString(s[at+len("Σ"):])
		if unicode.IsLetter(before) && !unicode.IsLetter(after) {
			return append(b, "ς"...)
		}
	}
	return utf8.AppendRune(b, unicode.ToLower(c))
}
