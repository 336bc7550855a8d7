package agent

import (
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/declare"
)

// outliner turns a library's tree into entries. It leaves out bodies, annotations and what is private.
type outliner struct {
	library *library
	text    string
	uses    []string // of the entry being made
}

const hidden = ast.Private | ast.Protected

func (o *outliner) entries(decls []ast.Node, owner *entry, indent string) (entries []*entry) {
	for _, decl := range decls {
		e := &entry{library: o.library, owner: owner, node: decl}
		var mods ast.Modifiers
		o.uses = nil
		switch d := decl.(type) {
		case *ast.Func:
			mods, e.name, e.doc, e.head = d.Mods, d.Name.Text, d.Doc, o.function(d, indent)
		case *ast.Var:
			mods, e.name, e.doc, e.head = d.Mods, d.Name.Text, d.Doc, o.property(d)
		case *ast.Class:
			mods, e.name, e.doc, e.head = d.Mods, d.Name.Text, d.Doc, o.class(d, indent)
		case *ast.Constructor:
			mods, e.name, e.head = d.Mods, "constructor", "constructor"+o.params(d.Params, indent)
		case *ast.TypeAlias:
			e.name, e.doc, e.head = d.Name.Text, d.Doc, "typealias "+d.Name.Text+o.typeParams(d.TypeParams)+" = "+o.typ(d.Type)
		}
		if e.head == "" || mods.Has(hidden) {
			continue
		}
		e.head, e.uses = modifiers(mods)+e.head, o.uses
		if class, ok := decl.(*ast.Class); ok {
			e.members = append(o.enumEntries(class, e), o.entries(class.Members, e, indent+"  ")...)
		}
		entries = append(entries, e)
	}
	return entries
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

func (o *outliner) source(n ast.Node) string { return o.text[n.Pos().Start:n.Pos().End] }

func (o *outliner) typ(t *ast.Type) string {
	o.note(t)
	return o.source(t)
}

func (o *outliner) note(types ...*ast.Type) {
	for _, t := range types {
		if t == nil {
			continue
		}
		for _, name := range t.Path {
			o.uses = append(o.uses, name.Text)
		}
		o.note(t.Args...)
		if t.Func != nil {
			o.note(t.Func.Params...)
			o.note(t.Func.Receiver, t.Func.Result)
		}
	}
}

func (o *outliner) typeParams(params []ast.TypeParam) string {
	if len(params) == 0 {
		return ""
	}
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = p.Name.Text
		if len(p.Bounds) > 0 {
			texts[i] += " : " + o.typ(p.Bounds[0])
		}
	}
	return "<" + strings.Join(texts, ", ") + ">"
}

func (o *outliner) params(params []*ast.Param, indent string) string {
	shown := make([]declare.Param, len(params))
	for i, p := range params {
		shown[i] = declare.Param{Name: p.Name.Text, Type: o.typ(p.Type), Doc: p.Doc, Modifiers: modifiers(p.Mods)}
		if p.Property && !p.Mods.Has(hidden) {
			shown[i].Modifiers += keyword(p.Mutable)
		}
		if p.Default != nil {
			shown[i].Default = strings.Replace(o.source(p.Default), declare.Absent, "…", 1)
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

func (o *outliner) name(typeParams []ast.TypeParam, receiver *ast.Type, name ast.Name) (text string) {
	if len(typeParams) > 0 {
		text = o.typeParams(typeParams) + " "
	}
	if receiver != nil {
		text += o.typ(receiver) + "."
	}
	return text + declare.Quote(name.Text)
}

// result returns a declared type, or else the start of the expression that gives it one.
func (o *outliner) result(t *ast.Type, value ast.Expr) string {
	const longest = 80
	switch {
	case t != nil:
		return ": " + o.typ(t)
	case value != nil:
		return " = " + summary(o.source(value), longest)
	}
	return ""
}

func (o *outliner) function(f *ast.Func, indent string) string {
	return "fun " + o.name(f.TypeParams, f.Receiver, f.Name) + o.params(f.Params, indent) + o.result(f.Result, f.Value)
}

func (o *outliner) property(v *ast.Var) string {
	value := v.Value
	if value == nil && v.Getter != nil {
		value = v.Getter.Value
	}
	return keyword(v.Mutable) + o.name(v.TypeParams, v.Receiver, v.Name) + o.result(v.Type, value)
}

func (o *outliner) class(c *ast.Class, indent string) string {
	text := [...]string{ast.PlainClass: "class ", ast.Interface: "interface ", ast.Object: "object "}[c.Kind]
	text += declare.Quote(c.Name.Text) + o.typeParams(c.TypeParams)
	if c.HasPrimary {
		text += o.params(c.Params, indent)
	}
	separator := " : "
	for _, super := range c.Supers {
		text, separator = text+separator+o.typ(super.Type), ", "
	}
	return text
}

// enumEntries returns the entries of an enum as one member.
func (o *outliner) enumEntries(c *ast.Class, owner *entry) []*entry {
	if len(c.Entries) == 0 {
		return nil
	}
	names := make([]string, len(c.Entries))
	for i, e := range c.Entries {
		names[i] = declare.Quote(e.Name.Text)
	}
	return []*entry{{library: o.library, owner: owner, name: "entries", head: strings.Join(names, ", ")}}
}

// summary returns the start of text, on one line.
func summary(text string, longest int) string {
	if letters := []rune(strings.Join(strings.Fields(text), " ")); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}
