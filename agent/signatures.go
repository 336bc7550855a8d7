package agent

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/lazy"
	"github.com/autolang/autolang/internal/schema"
)

// entryBuilder turns a library's tree into entries. It leaves out bodies, annotations and what is private.
type entryBuilder struct {
	library    *library
	longestDoc int      // of a parameter
	uses       []string // of the entry being made
}

// Lengths to cut a doc to.
const noDoc, wholeDoc = 0, math.MaxInt

const hidden = ast.Private | ast.Protected

func (b *entryBuilder) entries(decls []ast.Node, owner *entry) (entries []*entry) {
	for _, decl := range decls {
		e := &entry{library: b.library, owner: owner, node: decl}
		if !b.fill(e) {
			continue
		}
		if class, ok := decl.(*ast.Class); ok {
			e.members = append(b.enumEntries(class, e), b.entries(class.Members, e)...)
		}
		entries = append(entries, e)
	}
	return entries
}

// fill reads an entry's node, and reports whether a script can use it.
func (b *entryBuilder) fill(e *entry) bool {
	var mods ast.Modifiers
	b.uses = nil
	switch d := e.node.(type) {
	case *ast.Func:
		mods, e.name, e.doc, e.signature = d.Mods, d.Name.Text, d.Doc, b.function(d, e.indent())
	case *ast.Var:
		mods, e.name, e.doc, e.signature = d.Mods, d.Name.Text, d.Doc, b.property(d)
	case *ast.Class:
		mods, e.name, e.doc, e.signature = d.Mods, d.Name.Text, d.Doc, b.class(d, e.indent())
	case *ast.Constructor:
		mods, e.name, e.signature = d.Mods, "constructor", "constructor"+b.params(d.Params, e.indent())
	case *ast.TypeAlias:
		e.name, e.doc, e.signature = d.Name.Text, d.Doc, "typealias "+d.Name.Text+b.typeParams(d.TypeParams)+" = "+b.typ(d.Type)
	default:
		return false
	}
	b.recordAlternatives(e.doc)
	e.signature, e.uses = modifiers(mods)+e.signature, b.uses
	return !mods.Has(hidden)
}

// signatureWith returns the signature with the docs of its parameters cut short.
func (e *entry) signatureWith(longestDoc int) string {
	shortened := *e
	if longestDoc != wholeDoc {
		(&entryBuilder{library: e.library, longestDoc: longestDoc}).fill(&shortened)
	}
	return shortened.signature
}

var typeInDoc = lazy.Regexp(`(?:one of |\| |<|, )(\p{Lu}[\p{L}\d_]*)`)

// recordAlternatives records the classes of a union, which only a doc names.
func (b *entryBuilder) recordAlternatives(doc string) {
	if at := strings.Index(doc, "one of "); at >= 0 {
		for _, found := range typeInDoc().FindAllStringSubmatch(doc[at:], -1) {
			b.uses = append(b.uses, found[1])
		}
	}
}

func modifiers(mods ast.Modifiers) (text string) {
	for _, m := range []struct {
		bit  ast.Modifiers
		word string
	}{
		{ast.Static, "static"}, {ast.Companion, "companion"}, {ast.Open, "open"}, {ast.Abstract, "abstract"}, {ast.Sealed, "sealed"},
		{ast.Data, "data"}, {ast.Enum, "enum"}, {ast.Infix, "infix"}, {ast.Operator, "operator"}, {ast.Vararg, "vararg"},
		{ast.Handle, "external"}, {ast.FunInterface, "fun"},
	} {
		if mods.Has(m.bit) {
			text += m.word + " "
		}
	}
	return text
}

func (b *entryBuilder) source(n ast.Node) string { return b.library.text[n.Pos().Start:n.Pos().End] }

// typ returns a type as it was written, and records the names in it.
func (b *entryBuilder) typ(t *ast.Type) string {
	b.recordUses(t)
	return b.source(t)
}

func (b *entryBuilder) recordUses(types ...*ast.Type) {
	for _, t := range types {
		if t == nil {
			continue
		}
		for _, name := range t.Path {
			b.uses = append(b.uses, name.Text)
		}
		b.recordUses(t.Args...)
		if t.Func != nil {
			b.recordUses(t.Func.Params...)
			b.recordUses(t.Func.Receiver, t.Func.Result)
		}
	}
}

func (b *entryBuilder) typeParams(params []ast.TypeParam) string {
	if len(params) == 0 {
		return ""
	}
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = p.Name.Text
		if len(p.Bounds) > 0 {
			texts[i] += " : " + b.typ(p.Bounds[0])
		}
	}
	return "<" + strings.Join(texts, ", ") + ">"
}

func (b *entryBuilder) params(params []*ast.Param, indent string) string {
	// Hide the field that holds a tool's extra content. Few scripts need it, and printing the answer shows it.
	params = slices.DeleteFunc(slices.Clone(params), func(p *ast.Param) bool {
		return p.Name.Text == schema.ContentKey && p.Doc == "" && b.source(p.Type) == "Json?"
	})
	shown := make([]declare.Param, len(params))
	for i, p := range params {
		shown[i] = declare.Param{Name: p.Name.Text, Type: b.typ(p.Type), Doc: summary(p.Doc, b.longestDoc), Modifiers: modifiers(p.Mods)}
		b.recordAlternatives(p.Doc)
		if p.Property && !p.Mods.Has(hidden) {
			shown[i].Modifiers += keyword(p.Mutable)
		}
		if p.Default != nil {
			shown[i].Default = strings.Replace(b.source(p.Default), declare.Absent, absentDefault, 1)
		}
	}
	return declare.Params(shown, indent)
}

func keyword(mutable bool) string {
	if mutable {
		return "var "
	}
	return "val "
}

func (b *entryBuilder) name(typeParams []ast.TypeParam, receiver *ast.Type, name ast.Name) (text string) {
	if len(typeParams) > 0 {
		text = b.typeParams(typeParams) + " "
	}
	if receiver != nil {
		text += b.typ(receiver) + "."
	}
	return text + declare.Quote(name.Text)
}

// result returns a declared type, or else the start of the expression that gives it one.
func (b *entryBuilder) result(t *ast.Type, value ast.Expr) string {
	const longest = 80
	switch {
	case t != nil:
		return ": " + b.typ(t)
	case value != nil:
		return " = " + summary(b.source(value), longest)
	}
	return ""
}

func (b *entryBuilder) function(f *ast.Func, indent string) string {
	return "fun " + b.name(f.TypeParams, f.Receiver, f.Name) + b.params(f.Params, indent) + b.result(f.Result, f.Value)
}

func (b *entryBuilder) property(v *ast.Var) string {
	value := v.Value
	if value == nil && v.Getter != nil {
		value = v.Getter.Value
	}
	return keyword(v.Mutable) + b.name(v.TypeParams, v.Receiver, v.Name) + b.result(v.Type, value)
}

func (b *entryBuilder) class(c *ast.Class, indent string) string {
	text := [...]string{ast.PlainClass: "class ", ast.Interface: "interface ", ast.Object: "object "}[c.Kind]
	text += declare.Quote(c.Name.Text) + b.typeParams(c.TypeParams)
	if c.HasPrimary {
		text += b.params(c.Params, indent)
	}
	separator := " : "
	for _, super := range c.Supers {
		text, separator = text+separator+b.typ(super.Type), ", "
	}
	return text
}

// enumEntries returns the entries of an enum as one member.
func (b *entryBuilder) enumEntries(c *ast.Class, owner *entry) []*entry {
	if len(c.Entries) == 0 {
		return nil
	}
	names := make([]string, len(c.Entries))
	for i, e := range c.Entries {
		names[i] = declare.Quote(e.Name.Text)
	}
	return []*entry{{library: b.library, owner: owner, name: "entries", signature: strings.Join(names, ", ")}}
}

// summary returns the start of text, on one line.
func summary(text string, longest int) string {
	if longest == noDoc {
		return ""
	}
	line := strings.Join(strings.Fields(text), " ")
	if len(line) > longest && utf8.RuneCountInString(line) > longest {
		return string([]rune(line)[:longest]) + "…"
	}
	return line
}
