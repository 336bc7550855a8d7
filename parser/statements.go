package parser

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
)

// place is what a list of statements belongs to.
type place uint8

const (
	topLevel place = iota
	inBlock
	inClass
	inBraces // a lambda, unless a comma or a colon after its first value makes it a literal
)

// statements parses up to the token at closer, and reports whether any text was skipped.
func (p *parser) statements(where place, closer int) (list []ast.Node, broken bool) {
	first := len(p.nodeStack)
	for p.at < closer {
		if p.accept(";") {
			continue
		}
		mark := p.checkpoint()
		node := p.statement(where)
		if where == inBraces {
			where = inBlock
			if (p.is(",") || p.is(":")) && isValue(node) {
				p.push(node)
				break
			}
		}
		p.endStatement(node, where)
		if !p.recoverFrom(mark, closer) {
			node = p.keepDeclaration(node, mark.start)
		}
		if _, skipped := node.(*ast.Bad); skipped {
			broken = true
			if where == inClass {
				continue
			}
		}
		if node != nil {
			p.push(node)
		}
	}
	return p.popNodes(first), broken
}

func isValue(node ast.Node) bool {
	switch node.(type) {
	case nil, *ast.Var, *ast.Func, *ast.Class, *ast.TypeAlias, *ast.Assign, *ast.For, *ast.While, *ast.Init, *ast.Constructor:
		return false
	}
	return true
}

func (p *parser) atStatementEnd() bool {
	return p.tok.Newline || p.tok.Kind == lexer.Close || p.tok.Kind == lexer.End || p.is(";")
}

// endStatement fails unless the statement is over. As in Kotlin, a declaration that ends with a brace needs no separator.
func (p *parser) endStatement(node ast.Node, where place) {
	if p.atStatementEnd() {
		return
	}
	last := p.tokens[p.at-1].Text
	if node == nil && last == ")" { // an @import
		return
	}
	if !isValue(node) && (last == "}" || where == inClass) && startsValueOrDeclaration(p.tok) {
		return
	}
	p.expected("the end of the statement")
}

// statement chooses a rule by the first token. It returns nil for an import, which goes in the file.
func (p *parser) statement(where place) ast.Node {
	h := header{start: p.tok.Span}
	if p.is("@") && p.adjacent(p.at+1, "import") {
		p.libraryImport()
		return nil
	}
	p.modifiers(&h, where)
	if node := p.declaration(&h, where); node != nil {
		return node
	}
	if where == inClass {
		return p.classMember(&h)
	}
	if h.annotated && (p.atStatementEnd() && !p.tok.Newline || p.is("@") || p.is("import") || p.is("package")) {
		return nil
	}
	switch p.tok.Text {
	case "for", "while", "do":
		return p.loop(p.tok.Span, "")
	case "import", "package":
		if next := p.peek(1); !next.StartsLine && next.Spaced && startsValue(next) {
			p.packageLine()
			return nil
		}
	}
	if p.atLabel() {
		if next := p.peek(2).Text; next == "for" || next == "while" || next == "do" {
			label := p.tok
			p.seek(p.at + 2)
			return p.loop(label.Span, label.Value)
		}
	}
	if node := p.foreignStatement(&h); node != nil {
		return node
	}
	return p.assignment()
}

func (p *parser) atLabel() bool { return p.tok.Kind == lexer.Name && p.adjacent(p.at+1, "@") }

// assignment parses an expression, and the rest of an assignment if it is the target of one.
func (p *parser) assignment() ast.Node {
	target := p.expression()
	op, ok := assignmentOp(p.tok.Text)
	if !ok || p.tok.Newline {
		return target
	}
	p.noteAssigned(target)
	switch unwrap(target).(type) {
	case *ast.Ident, *ast.Member, *ast.Index, *ast.Bad:
	default:
		if op == ast.NoOp {
			p.fail(target.Pos(), diag.Syntax, "%s cannot be assigned to", p.quote(target.Pos())).
				Hintf("only a variable, a property or an element can; to compare, write ==")
		}
	}
	p.next()
	value := p.expression()
	return &ast.Assign{Span: p.spanFrom(target.Pos()), Op: op, Target: target, Value: value}
}

func assignmentOp(text string) (op ast.Op, ok bool) {
	switch text {
	case "+=":
		return ast.Add, true
	case "-=":
		return ast.Sub, true
	case "*=":
		return ast.Mul, true
	case "/=":
		return ast.Div, true
	case "%=":
		return ast.Rem, true
	}
	return ast.NoOp, text == "="
}

func unwrap(x ast.Expr) ast.Expr {
	for {
		paren, ok := x.(*ast.Paren)
		if !ok {
			return x
		}
		x = paren.X
	}
}

func (p *parser) noteAssigned(target ast.Expr) {
	if name, ok := unwrap(target).(*ast.Ident); ok {
		p.file.Assigned = append(p.file.Assigned, ast.Name(*name))
	}
}

func (p *parser) block() *ast.Block {
	start := p.tok.Span
	if !p.is("{") {
		p.expected("`{`")
		return &ast.Block{Span: p.afterLast(), Broken: true}
	}
	closer := p.open()
	stmts, broken := p.statements(inBlock, closer)
	p.close(closer)
	return p.blocks.Put(ast.Block{Span: p.spanFrom(start), Stmts: stmts, Broken: broken})
}

// body parses what an if, a loop or a branch controls: a block, one statement or nothing.
func (p *parser) body() *ast.Block {
	if p.is("{") && !p.declaresParameters(p.at+1) {
		return p.block()
	}
	if p.is(";") || p.is("else") && p.tokens[p.at-1].Text == ")" {
		return &ast.Block{Span: p.afterLast()}
	}
	p.enter()
	node := p.statement(inBlock)
	p.leave()
	if node == nil {
		return &ast.Block{Span: p.afterLast()}
	}
	return p.blockOf(node)
}

// condition parses the parentheses after if or while.
func (p *parser) condition() ast.Expr {
	if brace := p.bareHeader(); brace > 0 {
		return p.bareCondition(brace)
	}
	start := p.tok.Span
	if !p.is("(") {
		p.expected("`(`").Hintf("a condition goes in parentheses: if (x > 0) { ... }")
		return p.bad(start)
	}
	closer := p.open()
	x := p.expression()
	if p.close(closer) {
		return x
	}
	return p.bad(start)
}

// binding parses `name`, `name: Type` or `(a, b)`.
func (p *parser) binding() (b ast.Binding) {
	if p.is("(") {
		b = p.destructuring()
	} else {
		b.Name = p.name()
	}
	if p.accept(":") {
		b.Type = p.typ()
	}
	return b
}

func (p *parser) destructuring() (b ast.Binding) {
	start := p.tok.Span
	valid := p.list(func() {
		part := ast.Binding{Name: p.name()}
		if p.accept(":") {
			part.Type = p.declaredType()
		}
		if part.Name.Text != "" {
			b.Parts = p.bindings.Append(b.Parts, part)
		}
	})
	b.Name.Span = p.spanFrom(start)
	if valid && b.Parts == nil {
		p.fail(b.Name.Span, diag.Syntax, "expected names between these brackets")
	}
	if !valid {
		p.halt()
	}
	return b
}
