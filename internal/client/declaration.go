package client

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/autolang/autolang/internal/declare"
	"github.com/autolang/autolang/internal/goclass"
)

// text returns the whole declaration, which is shown to a model and hashed for a journal, but never compiled.
func (l *library) text() (string, error) {
	var b strings.Builder
	for _, c := range l.classes {
		b.WriteString(l.declareClass(c))
	}
	l.declareService(&b, l.root, "", true)
	return b.String(), nil
}

// core returns the objects, without their functions.
func (l *library) core() string {
	var b strings.Builder
	l.declareService(&b, l.root, "", false)
	return b.String()
}

func (l *library) declareService(b *strings.Builder, s *service, indent string, isWhole bool) {
	if !s.hasFunctions() {
		return
	}
	doc := ""
	if isWhole {
		doc = cmp.Or(l.Docs[s.path].Text, l.Names.Type(s.declared).Doc)
	}
	b.WriteString(declare.Line(indent, doc, "object "+declare.Quote(s.name)+" {"))
	for _, f := range s.functions {
		if isWhole {
			b.WriteString(declare.Line(indent+"  ", l.docOf(f), f.declaration()))
		}
	}
	for _, inner := range s.services {
		l.declareService(b, inner, indent+"  ", isWhole)
	}
	b.WriteString(indent + "}\n")
}

func (l *library) docOf(f *function) string {
	doc := cmp.Or(l.Docs[f.path].Text, l.sourceOf(f.method).Doc)
	for _, p := range f.params {
		if p.doc != "" {
			doc += fmt.Sprintf(" %s: %s", p.name, p.doc)
		}
	}
	return doc
}

func (f *function) declaration() string {
	params := make([]declare.Param, len(f.params))
	for i, p := range f.params {
		params[i] = declare.Param{Name: p.name, Type: p.inLibrary()}
		if f.goSignature.isVariadic && i == len(params)-1 {
			params[i].Modifiers = "vararg "
		} else if p.isNullable() {
			params[i].Default = "null"
		}
	}
	text := fmt.Sprintf(`@native("%s") fun %s%s`, f.path, declare.Quote(f.name), declare.Params(params, ""))
	switch {
	case f.sequence != nil:
		return text + ": Sequence<" + f.result.inLibrary() + ">"
	case f.answer != nil:
		return text + ": " + f.result.inLibrary()
	}
	return text
}

func (l *library) declareClass(c *class) string {
	params := make([]declare.Param, len(c.Fields))
	for i, f := range c.Fields {
		params[i] = f.InLibrary()
		params[i].Doc = strings.TrimSpace(l.fieldDoc(c.goFields[i]) + " " + params[i].Doc)
	}
	doc := l.Names.Type(c.GoType).Doc
	if name := c.GoType.Name(); name != "" {
		doc = cmp.Or(l.Docs[name].Text, doc)
	}
	return declare.Class(c.Name, doc, params)
}

func (l *library) fieldDoc(at fieldPlace) string {
	return cmp.Or(at.owner.Field(at.index).Tag.Get("doc"), l.Names.Member(at.owner, at.owner.Field(at.index).Name).Doc)
}

// inLibrary returns the type as the library's text has it.
func (t scriptType) inLibrary() string {
	if t.class == nil {
		return t.text
	}
	return strings.Replace(t.text, goclass.Placeholder, t.class.Name, 1)
}
