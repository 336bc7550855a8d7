package main

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
)

// commentOf returns the doc comment of a type, a function, a method or a field, or else the comment at the end of its line.
func (l *loader) commentOf(object types.Object) string {
	if object.Pkg() == nil || l.packages[object.Pkg().Path()] == nil {
		return ""
	}
	p := l.packages[object.Pkg().Path()]
	if p.comments == nil {
		p.comments = map[token.Pos]string{}
		for _, file := range p.files {
			ast.Inspect(file, p.noteComments)
		}
	}
	return p.comments[object.Pos()]
}

func (p *sourcePackage) noteComments(node ast.Node) (descend bool) {
	switch n := node.(type) {
	case *ast.FuncDecl:
		p.comments[n.Name.Pos()] = n.Doc.Text()
		return false
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			if t, isType := spec.(*ast.TypeSpec); isType {
				p.comments[t.Name.Pos()] = cmp.Or(t.Doc.Text(), t.Comment.Text())
				if !n.Lparen.IsValid() {
					p.comments[t.Name.Pos()] = cmp.Or(n.Doc.Text(), t.Comment.Text())
				}
			}
		}
		return n.Tok == token.TYPE
	case *ast.Field:
		for _, name := range n.Names {
			p.comments[name.Pos()] = cmp.Or(n.Doc.Text(), n.Comment.Text())
		}
	}
	return true
}
