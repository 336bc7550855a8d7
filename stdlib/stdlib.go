// Package stdlib is the library that every script has.
//
// Functions that work directly on values are Go entries. Classes, and functions that take a lambda, are written in the
// language, under src/, so the VM meters them. Both are found by name and parsed on first use.
package stdlib

import (
	"strings"

	"github.com/autolang/autolang/internal/builtin"
)

// Entries returns every declaration of the library, unparsed.
func Entries() []builtin.Entry {
	entries := make([]builtin.Entry, 0, 3000)
	for _, family := range families {
		for i := range family.funcs {
			f := &family.funcs[i]
			entries = append(entries, builtin.Entry{Family: family.name, Text: f.Decl, Doc: f.Doc, Func: f})
		}
	}
	for _, source := range sources {
		entries = appendSource(entries, source.family, *source.text)
	}
	return entries
}

// family is a group of Go entries, and a section of the reference.
type family struct {
	name  string
	funcs []builtin.Func
}

// appendSource cuts a file into declarations. Each starts with a one-line /** doc */ in the first column.
func appendSource(entries []builtin.Entry, family, text string) []builtin.Entry {
	for start := nextDoc(text, 0); start < len(text); {
		body := start + strings.IndexByte(text[start:], '\n') + 1
		end := nextDoc(text, body)
		doc, code := text[start+len("/** "):body-len(" */\n")], text[body:end]
		if end < len(text) {
			code = code[:len(code)-1]
		}
		entries = append(entries, builtin.Entry{Family: family, Text: code, Doc: doc})
		start = end
	}
	return entries
}

// nextDoc returns where the next /** in the first column is, or the end of text.
// This runs at every start-up, so it looks for the slash, which is much rarer than a line end or a space.
func nextDoc(text string, from int) int {
	for {
		skip := strings.IndexByte(text[from:], '/')
		if skip < 0 {
			return len(text)
		}
		from += skip
		if (from == 0 || text[from-1] == '\n') && strings.HasPrefix(text[from:], "/** ") {
			return from
		}
		from++
	}
}
