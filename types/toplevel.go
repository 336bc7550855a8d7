package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

func (c *checker) topLevel(stmts []ast.Node) {
	isScript := c.module.name == ""
	if isScript {
		c.body = &body{name: "the script", label: new(ir.Label), isMain: true}
		c.main = &context{scope: c.scope, body: c.body}
	}
	for _, stmt := range stmts {
		if name, ok := declaredName(stmt); ok {
			c.declare(stmt, c.mem.enter(&c.module.names, name), nil, false)
		} else if v, ok := stmt.(*ast.Var); ok && isScript {
			c.hoistParts(v, v.Parts)
		} else if _, bad := stmt.(*ast.Bad); !isScript && !bad {
			c.errorf(stmt, diag.Misplaced, "a library can only declare things").Hintf("move this into a function")
		}
	}
	c.resolveDeclarations()
	if !isScript {
		c.finishDeclarations()
		return
	}
	items, _ := c.statements(stmts, want{use: valueIfAny})
	c.finishDeclarations()
	c.out.DefineScript(c.scope.file.source, c.body.label, c.callMain(items))
}

// declaredName returns the name that a statement declares, unless it destructures or is an expression.
func declaredName(stmt ast.Node) (name string, ok bool) {
	switch d := stmt.(type) {
	case *ast.Func:
		name = d.Name.Text
	case *ast.Class:
		name = d.Name.Text
	case *ast.TypeAlias:
		name = d.Name.Text
	case *ast.Var:
		name = d.Name.Text
	}
	return name, name != ""
}

// hoistParts declares the names of a top-level destructuring, so that functions can see them.
func (c *checker) hoistParts(decl *ast.Var, parts []ast.Binding) {
	for _, part := range parts {
		c.hoistParts(decl, part.Parts)
		if part.Name.Text != "" && part.Name.Text != "_" {
			v := c.newLocal(part.Name, nil, decl.Mutable)
			v.decl, v.topLevel = decl, true
			c.enterVariable(c.mem.enter(&c.module.names, part.Name.Text), v, part.Name)
		}
	}
}

// callMain ends the script with a call of fun main, if it has one that nothing calls.
func (c *checker) callMain(items []ir.Expr) []ir.Expr {
	n := c.module.names.find("main")
	if n == nil || slices.ContainsFunc(n.funcs, func(f *function) bool { return f.used }) {
		return items
	}
	for _, f := range n.funcs {
		var args []ir.Expr
		if len(f.params) == 1 && (f.params[0].vararg || f.params[0].typ.isStandard("Array")) {
			args = []ir.Expr{lower.List(0)}
		}
		if len(args) == len(f.params) && f.receiver == nil && len(f.typeParams) == 0 {
			return append(items, c.out.Call(f.span, &f.code, args, lower.Plain))
		}
	}
	return items
}

// finishDeclarations checks every body and initializer that is waiting.
func (c *checker) finishDeclarations() {
	for c.resolveDeclarations(); len(c.variables)+len(c.bodies) > 0; c.resolveDeclarations() {
		if len(c.variables) > 0 {
			c.finishVariable(popFront(&c.variables))
		} else {
			c.checkBody(popFront(&c.bodies))
		}
	}
}

func popFront[T any](queue *[]T) T {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}
