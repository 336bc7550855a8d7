package lower

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
)

// Loop is the two labels that a loop's body can leave.
type Loop struct{ Break, Continue ir.Label }

// While lowers a while loop.
func (b *Builder) While(at ir.At, l *Loop, cond, body ir.Expr) ir.Expr {
	return b.Block(&l.Break, &ir.While{At: at, Cond: cond, Body: b.Block(&l.Continue, body)})
}

// DoWhileBody prepares the statements of a do-while loop. It must be called before the condition is lowered.
// The condition can read the body's variables, so they must outlast a continue that skips their declarations.
func (b *Builder) DoWhileBody(l *Loop, statements []ir.Expr) []ir.Expr {
	if l.Continue.Breaks == 0 {
		return statements
	}
	var hoisted []ir.Expr
	for i, statement := range statements {
		d, ok := statement.(*ir.Declare)
		if !ok {
			continue
		}
		hoisted = append(hoisted, b.Declare(0, d.Var, nil))
		d.Var.Mutable = true
		ThrowIfUnset(d.Var)
		statements[i] = Unit
		if d.Value != nil {
			statements[i] = Assign(d.At, d.Var, d.Value)
		}
	}
	return append(hoisted, b.Block(&l.Continue, b.Sequence(statements)))
}

// DoWhile lowers a do-while loop, from what DoWhileBody returned.
func (b *Builder) DoWhile(at ir.At, l *Loop, body []ir.Expr, cond ir.Expr) ir.Expr {
	body = append(body, If(0, Not(cond), b.Leave(at, &l.Break, Unit, false), nil))
	return b.Block(&l.Break, &ir.While{At: at, Cond: True(), Body: b.Sequence(body)})
}

// RangeKind says how a range runs to its limit.
type RangeKind uint8

// The kinds of range.
const (
	UpTo   RangeKind = iota // first..limit
	Until                   // first..<limit
	DownTo                  // first downTo limit
)

// Range is a range of integers that is written out, so a loop needs no object for it. Step may be nil.
type Range struct {
	Kind               RangeKind
	First, Limit, Step ir.Expr
}

// ForRange lowers a loop that counts through r.
func (b *Builder) ForRange(at ir.At, l *Loop, counter *ir.Var, r Range, body ir.Expr) ir.Expr {
	if r.Step == nil {
		r.Step = Int(1)
	}
	flags := [...]uint16{Until: bytecode.RangeOpen, DownTo: bytecode.RangeDown}[r.Kind]
	return b.Block(&l.Break, &ir.CountLoop{At: at, Var: counter, First: r.First, Limit: r.Limit, Step: r.Step, Flags: flags, Body: b.Block(&l.Continue, body)})
}

// ForEach lowers a loop over elements. With mapValue, it is over a map, and element is the key.
func (b *Builder) ForEach(at ir.At, l *Loop, element, mapValue *ir.Var, over, body ir.Expr) ir.Expr {
	return b.Block(&l.Break, &ir.EachLoop{At: at, Var: element, Value: mapValue, Over: over, Body: b.Block(&l.Continue, body)})
}
