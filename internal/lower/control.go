package lower

import "github.com/autolang/autolang/internal/ir"

// Sequence evaluates items in order and gives the last, or Unit. The variables that they declare end with it.
func (b *Builder) Sequence(items []ir.Expr) ir.Expr { return b.seqs.Put(ir.Seq{Items: items}) }

// Discard evaluates x and gives Unit.
func (b *Builder) Discard(x ir.Expr) ir.Expr { return b.Sequence(b.exprs.List(x, Unit)) }

// If chooses between two branches. otherwise may be nil.
func If(at ir.At, cond, then, otherwise ir.Expr) ir.Expr {
	return &ir.If{At: at, Cond: cond, Then: then, Else: otherwise}
}

// IfNotNull lowers ?. and ?:, whose left operand x has been through [Builder.EvalOnce].
func IfNotNull(at ir.At, x, then, otherwise ir.Expr) ir.Expr {
	return If(at, Not(IsNull(x)), then, otherwise)
}

// Branches is the branches of a when, or the catch clauses of a try. The zero value has none.
type Branches struct {
	first   ir.Expr
	last    *ir.If
	hasElse bool
}

// Add adds a branch that is taken if cond holds and no earlier branch was taken.
func (bs *Branches) Add(at ir.At, cond, then ir.Expr) {
	branch := &ir.If{At: at, Cond: cond, Then: then}
	bs.link(branch)
	bs.last = branch
}

// Else adds the branch that is taken if no earlier one was. Any that are added after it are dropped.
func (bs *Branches) Else(otherwise ir.Expr) {
	bs.link(otherwise)
	bs.hasElse = true
}

func (bs *Branches) link(e ir.Expr) {
	switch {
	case bs.hasElse:
	case bs.last == nil:
		bs.first = e
	default:
		bs.last.Else = e
	}
}

// HasElse reports whether Else has been called.
func (bs *Branches) HasElse() bool { return bs.hasElse }

// Expr returns the whole choice.
func (bs *Branches) Expr() ir.Expr {
	if bs.first == nil {
		return Unit
	}
	return bs.first
}

// Try lowers a try. The catches test the variable caught, and what none of them takes is thrown again. finally may be nil.
func Try(at ir.At, body ir.Expr, caught *ir.Var, catches Branches, finally ir.Expr) ir.Expr {
	try := &ir.Try{At: at, Body: body, Finally: finally}
	if catches.first != nil {
		catches.Else(Throw(at, caught))
		try.Caught, try.Catch = caught, catches.first
	}
	return try
}

// Throw throws x.
func Throw(at ir.At, x ir.Expr) ir.Expr { return &ir.Throw{At: at, X: x} }

// Block gives the value of body, or that of a Leave of its label.
func (b *Builder) Block(label *ir.Label, body ir.Expr) ir.Expr {
	return b.blocks.Put(ir.Block{Label: label, Body: body})
}

// Leave lowers return, break and continue. It unwinds if a lambda or a finally lies between it and the label's block.
func (b *Builder) Leave(at ir.At, label *ir.Label, result ir.Expr, unwinds bool) ir.Expr {
	label.Breaks++
	if unwinds && label.Token == nil {
		label.Token = b.Temporary()
	}
	return &ir.Break{At: at, Label: label, Value: result, Unwinds: unwinds}
}

// BlockBody lowers the statements of a function in braces, which give Unit unless they return.
// A return at their end is replaced by its value, so it needs no jump once the function is inlined.
func (b *Builder) BlockBody(label *ir.Label, statements ir.Expr) ir.Expr {
	var leave *ir.Break
	all, _ := statements.(*ir.Seq)
	if all != nil && len(all.Items) > 0 {
		leave, _ = all.Items[len(all.Items)-1].(*ir.Break)
	} else {
		leave, _ = statements.(*ir.Break)
	}
	if leave == nil || leave.Unwinds || leave.Label != label {
		return b.Discard(statements)
	}
	label.Breaks--
	if all == nil {
		return leave.Value
	}
	all.Items[len(all.Items)-1] = leave.Value
	return all
}
