package parser

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
)

// The words `and` and `or` bind more tightly than a comparison in Kotlin, and less tightly in Autolang.
// This file groups a run of those operators wherever the syntax alone decides.

func isWord(op ast.Op) bool { return op == ast.And || op == ast.Or }

func isComparison(op ast.Op) bool { return !isWord(op) }

func isTypeOrMemberTest(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.Is:
		return true
	case *ast.Binary:
		return x.Op == ast.Within || x.Op == ast.Outside
	}
	return false
}

// groupRun turns a run of comparisons and words into a plain tree, unless that depends on types.
func (p *parser) groupRun(run *ast.WordChain, c *chain) ast.Expr {
	if !slices.ContainsFunc(run.Ops, isWord) {
		return p.groupComparisons(run)
	}
	mixed := slices.ContainsFunc(run.Ops, isComparison) || slices.ContainsFunc(run.Terms, isTypeOrMemberTest)
	out := &ast.WordChain{Span: run.Span, Terms: []ast.Expr{run.Terms[0]}}
	for i, op := range run.Ops {
		y, last := run.Terms[i+1], &out.Terms[len(out.Terms)-1]
		if mixed && !continuesBits(run, i) {
			out.Terms, out.Ops, out.OpSpans = append(out.Terms, y), append(out.Ops, op), append(out.OpSpans, run.OpSpans[i])
			continue
		}
		*last = p.insertInfix(*last, ast.Name{Span: run.OpSpans[i], Text: wordFor(op)}, y, c)
	}
	if len(out.Ops) == 0 {
		return out.Terms[0]
	}
	if !slices.ContainsFunc(out.Ops, isWord) {
		return p.groupComparisons(out)
	}
	return out
}

// continuesBits reports whether the word at index i is in a chain such as `n and 0xF0 shr 4`,
// which Kotlin reads from left to right, and is not between two comparisons.
func continuesBits(run *ast.WordChain, i int) bool {
	y, ok := run.Terms[i+1].(*ast.InfixCall)
	between := i > 0 && isComparison(run.Ops[i-1]) && i+1 < len(run.Ops) && isComparison(run.Ops[i+1])
	return ok && isWord(run.Ops[i]) && !between && !isTypeOrMemberTest(run.Terms[i]) &&
		slices.Contains([]string{"shl", "shr", "ushr", "xor"}, y.Name.Text)
}

// insertInfix joins two terms with an infix call, as if it had been parsed at its own level: below an
// elvis on either side, and at the left end of a chain of infix calls.
func (p *parser) insertInfix(x ast.Expr, name ast.Name, y ast.Expr, c *chain) ast.Expr {
	if right, ok := y.(*ast.Binary); ok && right.Op == ast.Elvis {
		p.link(c, 1)
		right.X, right.Start = p.insertInfix(x, name, right.X, c), x.Pos().Start
		return right
	}
	if left, ok := x.(*ast.Binary); ok && left.Op == ast.Elvis {
		left.Y, left.End = p.insertInfix(left.Y, name, y, c), y.Pos().End
		return left
	}
	if right, ok := y.(*ast.InfixCall); ok {
		p.link(c, 1)
		right.X, right.Start = p.insertInfix(x, name, right.X, c), x.Pos().Start
		return right
	}
	return &ast.InfixCall{Span: x.Pos().To(y.Pos()), Name: name, X: x, Y: y}
}

// groupComparisons binds <, <=, > and >= before the equalities.
func (p *parser) groupComparisons(run *ast.WordChain) ast.Expr {
	i := 0
	operand := func() ast.Expr {
		x := run.Terms[i]
		for ; i < len(run.Ops) && run.Ops[i] >= ast.Less && run.Ops[i] <= ast.GreaterEqual; i++ {
			x = p.join(x, run.Ops[i], run.OpSpans[i], run.Terms[i+1])
		}
		return x
	}
	x := operand()
	for i < len(run.Ops) {
		op, at := run.Ops[i], run.OpSpans[i]
		i++
		x = p.join(x, op, at, operand())
	}
	return x
}
