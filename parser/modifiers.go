package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// header is what comes before the keyword of a declaration.
type header struct {
	start     diag.Span
	mods      ast.Modifiers
	native    *ast.Name
	annotated bool
}

// modifierOf returns the modifier that a word stands for, which is 0 if it has no effect.
func modifierOf(word string) (mod ast.Modifiers, ok bool) {
	switch word {
	case "private":
		return ast.Private, true
	case "protected":
		return ast.Protected, true
	case "open":
		return ast.Open, true
	case "abstract":
		return ast.Abstract, true
	case "override":
		return ast.Override, true
	case "sealed":
		return ast.Sealed, true
	case "data", "value":
		return ast.Data, true
	case "enum":
		return ast.Enum, true
	case "inner":
		return ast.Inner, true
	case "companion":
		return ast.Companion, true
	case "static":
		return ast.Static, true
	case "const":
		return ast.Const, true
	case "lateinit":
		return ast.Lateinit, true
	case "inline":
		return ast.Inline, true
	case "infix":
		return ast.Infix, true
	case "operator":
		return ast.Operator, true
	case "tailrec":
		return ast.Tailrec, true
	case "vararg":
		return ast.Vararg, true
	case "external":
		return ast.External, true
	case "public", "internal", "final", "suspend", "crossinline", "noinline",
		"annotation", "async", "export":
		return 0, true
	}
	return 0, false
}

// pastModifiers returns the index past the modifier words and annotations at an index.
func (p *parser) pastModifiers(index int) int {
	for range maxLookahead {
		if _, ok := modifierOf(p.token(index).Text); ok {
			index++
		} else if p.token(index).Text == "@" {
			index = p.pastAnnotation(index)
		} else {
			break
		}
	}
	return index
}

func (p *parser) pastAnnotation(index int) int {
	index++
	if p.token(index).Kind != lexer.Name && p.token(index).Text != "[" {
		return index
	}
	index = p.indexAfter(index)
	for (p.adjacent(index, ".") || p.adjacent(index, ":")) && p.isNameOnLine(index+1) {
		index += 2
	}
	if p.adjacent(index, "(") {
		return p.indexAfter(index)
	}
	return index
}

// modifiers parses the annotations before a statement, and the modifiers if it is a declaration.
// Anywhere else those words are names.
func (p *parser) modifiers(h *header, where place) {
	for p.is("@") && !p.adjacent(p.at+1, "import") {
		p.annotation(h)
	}
	if _, ok := modifierOf(p.tok.Text); !ok || p.peek(1).StartsLine && where != inClass {
		return
	}
	end := p.pastModifiers(p.at)
	if last := p.tokens[end-1].Text; (last == "enum" || last == "const") && p.isNameOnLine(end) && p.token(end).Text != "func" {
		end--
	} else if where != inClass && !p.startsDeclaration(end) {
		return
	}
	p.takeModifiers(h, end, where)
}

func (p *parser) takeModifiers(h *header, end int, where place) {
	for p.at < end {
		if p.is("@") {
			p.annotation(h)
			continue
		}
		word := p.next()
		switch mod, _ := modifierOf(word.Text); {
		case word.Text == "annotation":
			p.report(word.Span, diag.Unsupported, "a script cannot declare annotations").Hintf("remove the class and its uses")
		case word.Text == "async" || word.Text == "export":
			p.reportNeedless(word)
		case mod == ast.Static && where != topLevel && where != inClass:
			p.report(word.Span, diag.Unsupported, "a local declaration cannot be static").
				Hintf("declare it at the top level of the script, where it keeps its value between calls")
		default:
			h.mods |= mod
		}
	}
}

// annotation parses one annotation. Those that are not Autolang's have no effect.
func (p *parser) annotation(h *header) {
	start, end, name := p.at, p.pastAnnotation(p.at), p.peek(1)
	p.next()
	if end == start+1 {
		p.expected("an annotation's name")
		return
	}
	h.annotated = true
	switch name.Text {
	case "override", "Override":
		h.mods |= ast.Override
	case "js_object":
		h.mods |= ast.Handle
	case "native":
		key, whole := p.peek(2), p.tokens[start].To(p.tokens[end-1].Span)
		if end != start+5 || key.Kind != lexer.String {
			p.report(whole, diag.Syntax, "@native takes one key, as a plain string").Hintf(`write @native("key")`)
		}
		h.native = &ast.Name{Span: whole, Text: key.Value}
	}
	p.seek(end)
}

func (p *parser) doc(start diag.Span) string {
	if p.stream.Docs == nil {
		return ""
	}
	return p.stream.Docs[start.Start]
}
