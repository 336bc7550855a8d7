// Package gonames reads and writes what Go's source says and reflection does not: comments, and the names of parameters.
//
// A table is text, with a line for each type or function, and under a type an indented line for each member:
//
//	example.com/shop.Orders Orders finds orders.
//		Get(ctx,id)(_,_) Get returns one order.
package gonames

import (
	"cmp"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"unicode"
)

// Entry describes a type, a field or a function.
type Entry struct {
	Doc string
	// IsFunc says that Params and Results have a name for each of the function's own, the context and the error too.
	IsFunc          bool
	Params, Results []string
}

// Unnamed stands for a parameter or a result that has no name.
const Unnamed = "_"

// Line returns the entry of a type or a function, whose name starts with the path of its package.
// The line can go in a raw string of Go.
func (e Entry) Line(name string) string {
	if e.IsFunc {
		name += "(" + strings.Join(e.Params, ",") + ")(" + strings.Join(e.Results, ",") + ")"
	}
	words := strings.FieldsFunc(strings.ToValidUTF8(strings.ReplaceAll(e.Doc, "`", "'"), " "), func(c rune) bool {
		return unicode.IsSpace(c) || unicode.IsControl(c) || c == '\uFEFF'
	})
	return strings.Join(append([]string{name}, words...), " ") + "\n"
}

// MemberLine is Line for a field or a method of the type before it.
func (e Entry) MemberLine(name string) string { return "\t" + e.Line(name) }

// parse reads the first line of text.
func parse(text string) (e Entry) {
	line, _, _ := strings.Cut(text, "\n")
	head, doc, _ := strings.Cut(line, " ")
	_, lists, isFunc := strings.Cut(head, "(")
	params, results, _ := strings.Cut(strings.TrimSuffix(lists, ")"), ")(")
	isComma := func(c rune) bool { return c == ',' }
	return Entry{doc, isFunc, strings.FieldsFunc(params, isComma), strings.FieldsFunc(results, isComma)}
}

// Table is text that is indexed when it is first used. It is safe for concurrent use.
type Table struct {
	blocks func() map[string]string // the lines of each type or function
}

// NewTable returns the table for text.
func NewTable(text string) Table {
	return Table{sync.OnceValue(func() map[string]string {
		blocks := map[string]string{}
		name, start, end := "", 0, 0
		for line := range strings.Lines(text) {
			if at := strings.IndexAny(line, "( \n"); line[0] != '\t' && at > 0 {
				name, start = line[:at], end
			}
			end += len(line)
			blocks[name] = text[start:end]
		}
		return blocks
	})}
}

// Tables is searched in order. What none of them has is the zero Entry.
type Tables []Table

func (ts Tables) block(name string) (lines string) {
	name, _, _ = strings.Cut(name, "[") // type arguments
	for _, t := range ts {
		lines = cmp.Or(lines, t.blocks()[name])
	}
	return lines
}

func (ts Tables) blockOf(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case len(ts) == 0 || t.Name() == "":
		return ""
	case strings.HasPrefix(t.String(), "main."): // in a test, package main has another path
		return ts.block(t.String())
	}
	return ts.block(t.PkgPath() + "." + t.Name())
}

// Type returns the entry of a type, or of the one that it points to.
func (ts Tables) Type(t reflect.Type) Entry { return parse(ts.blockOf(t)) }

// Member returns the entry of a field or a method.
func (ts Tables) Member(of reflect.Type, name string) Entry { return member(ts.blockOf(of), name) }

// Method returns the entry of a method, from the type that a value is declared as, or else from its own.
func (ts Tables) Method(declared, own reflect.Type, name string) Entry {
	if found := ts.Member(declared, name); found.IsFunc {
		return found
	}
	return ts.Member(own, name)
}

func member(block, name string) Entry {
	for _, after := range [...]string{"(", " "} {
		if at := strings.Index(block, "\n\t"+name+after); at >= 0 {
			return parse(block[at+len("\n\t"):])
		}
	}
	return Entry{}
}

// Func returns the entry of a declared function, or of a method value such as shop.Get.
func (ts Tables) Func(fn any) Entry {
	v := reflect.ValueOf(fn)
	if len(ts) == 0 || v.Kind() != reflect.Func || v.IsNil() {
		return Entry{}
	}
	symbol := strings.NewReplacer("%2e", ".", "(*", "", ")", "", "[...]", "").Replace(runtime.FuncForPC(v.Pointer()).Name())
	method, isMethod := strings.CutSuffix(symbol, "-fm")
	if dot := strings.LastIndexByte(method, '.'); isMethod && dot >= 0 {
		return member(ts.block(method[:dot]), method[dot+1:])
	}
	return parse(ts.block(symbol))
}
