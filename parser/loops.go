package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// loop parses a for, while or do loop, from its keyword.
func (p *parser) loop(start diag.Span, label string) ast.Node {
	if node := p.pythonBlock(); node != nil {
		return node
	}
	switch p.next().Text {
	case "while":
		rule := parseRule(p, &whileLoops)
		return &ast.While{Span: p.spanFrom(start), Label: label, Cond: rule.Cond.node, Body: rule.Body.node}
	case "do":
		rule := parseRule(p, &doLoops)
		return &ast.While{Span: p.spanFrom(start), Label: label, Cond: rule.Cond.node, Body: rule.Body.node, BodyFirst: true}
	}
	loop := p.foreignFor()
	if loop == nil {
		loop = p.forLoop()
	}
	loop.Span, loop.Label = p.spanFrom(start), label
	return loop
}

// forLoop parses from past the keyword. After a mistake in the header it still parses the body.
func (p *parser) forLoop() *ast.For {
	header, start, bodyStart := p.tok, p.at, p.indexAfter(p.at)
	rule := parseRule(p, &forLoops)
	loop := &ast.For{Var: rule.Var.node, Over: rule.Over.node, Body: rule.Body.node}
	if p.failed && header.Text == "(" && p.failedAt < bodyStart {
		loop.Over = &ast.Bad{Span: p.noteSkipped(start, bodyStart)}
		if loop.Var.Name.Text == "" && loop.Var.Parts == nil {
			loop.Var.Name = ast.Name{Span: header.Span, Text: "_"}
		}
		p.resume(bodyStart)
		loop.Body = p.body()
	}
	return loop
}
