package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// typeParameters parses <T, R>, if it is there.
func (p *parser) typeParameters() (params []ast.TypeParam) {
	if !p.continuesWith("<") {
		return nil
	}
	params = p.plainTypeParameters()
	if params != nil {
		return params
	}
	for _, rule := range parseRule(p, &typeParameters).Params {
		param := ast.TypeParam{Name: nameOf(rule.Name)}
		for _, word := range rule.Modifiers {
			if word == "reified" {
				param.Reified = true
			} else {
				param.Variance = varianceOf(word)
			}
		}
		if rule.Bound.node != nil {
			param.Bounds = []*ast.Type{rule.Bound.node}
		}
		if param.Name.Text != "" {
			params = append(params, param)
		}
	}
	return params
}

// plainTypeParameters parses a list of nothing but names, which is not worth a rule, or else returns nil.
func (p *parser) plainTypeParameters() []ast.TypeParam {
	isName := func(t *lexer.Token) bool { return t.Kind == lexer.Name && t.Text != "out" && t.Text != "reified" }
	last := p.at + 1
	for isName(p.token(last)) && p.token(last+1).Text == "," {
		last += 2
	}
	if !isName(p.token(last)) || p.token(last+1).Text != ">" {
		return nil
	}
	params := make([]ast.TypeParam, (last-p.at+1)/2)
	for i := range params {
		p.next()
		params[i].Name = p.name()
	}
	p.next()
	return params
}

// constrain adds the bounds of a where clause to the type parameters that they name.
func (p *parser) constrain(params []ast.TypeParam, clauses []constraintSlot) {
	if len(clauses) == 0 || p.failed {
		return
	}
	byName := make(map[string]*ast.TypeParam, len(params))
	for i := range params {
		byName[params[i].Name.Text] = &params[i]
	}
	for _, clause := range clauses {
		name := nameOf(clause.rule.Name)
		if param := byName[name.Text]; param != nil {
			param.Bounds = append(param.Bounds, clause.rule.Bound.node)
		} else {
			p.report(name.Span, diag.UnknownType, "%s is not a type parameter of this declaration", p.quote(name.Span))
		}
	}
}
