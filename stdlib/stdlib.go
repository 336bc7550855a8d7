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
	entries := make([]builtin.Entry, 0, 2600)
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
	_, text, more := strings.Cut(text, "/** ")
	for more {
		var chunk string
		chunk, text, more = strings.Cut(text, "\n/** ")
		doc, code, _ := strings.Cut(chunk, " */\n")
		entries = append(entries, builtin.Entry{Family: family, Text: code, Doc: doc})
	}
	return entries
}
