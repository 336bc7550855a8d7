package lower

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// Var returns a new local variable.
func (b *Builder) Var(name string, mutable bool) *ir.Var {
	v := b.vars.New()
	v.ID, v.Name, v.Mutable = b.varCount, name, mutable
	b.varCount++
	return v
}

// Temporary returns a variable that the script has no name for.
func (b *Builder) Temporary() *ir.Var { return b.Var("", false) }

// MakeGlobal moves v out of its function's frame, so that every function can reach it. It returns v.
func (b *Builder) MakeGlobal(v *ir.Var) *ir.Var {
	if v.Global != nil {
		return v
	}
	v.Global = &bytecode.Global{Name: v.Name, Slot: -1}
	if b.target == Script {
		v.Global.Slot = b.out.Globals
		b.out.Globals++
	}
	return v
}

// CapturedCopy returns the variable through which closures read global, a val that has been set.
// Each closure copies the value, so it is freed with the closure and does not depend on the slot.
func (b *Builder) CapturedCopy(global *ir.Var) *ir.Var {
	if v := b.copies[global]; v != nil {
		return v
	}
	if b.copies == nil {
		b.copies = map[*ir.Var]*ir.Var{}
	}
	v := b.Var(global.Name, false)
	v.Global, v.CapturedByValue = global.Global, true
	b.copies[global] = v
	return v
}

// ThrowIfUnset makes a read of v throw until v has a value. Reads of globals and cells check that and reads of registers do
// not, so a local is moved to a cell.
func ThrowIfUnset(v *ir.Var) {
	if v.Global == nil {
		v.Captured = true
	}
}

// InitializeOnFirstUse makes the first read of a global evaluate init.
func (b *Builder) InitializeOnFirstUse(at ir.At, source *diag.Source, global *ir.Var, init ir.Expr) {
	global.Global.Init = b.newCode(global.Name, source)
	b.out.Funcs = append(b.out.Funcs, &ir.Func{At: at, Code: global.Global.Init, Body: init})
}

// InitializeByCalling makes the first read of a global call f.
func InitializeByCalling(global *ir.Var, f *Func) { global.Global.Init = f.code }

// DeclareInput makes a global one that the host sets before each run.
func (b *Builder) DeclareInput(global *ir.Var, t *value.Type) {
	b.out.Inputs = append(b.out.Inputs, bytecode.Input{Global: global.Global, Type: t})
}

// Declare declares v, which lasts until the end of the enclosing sequence. first may be nil.
func (b *Builder) Declare(at ir.At, v *ir.Var, first ir.Expr) ir.Expr {
	return b.declares.Put(ir.Declare{At: at, Var: v, Value: first})
}

// Assign sets v.
func Assign(at ir.At, v *ir.Var, x ir.Expr) ir.Expr { return &ir.Assign{At: at, Var: v, Value: x} }

// EvalOnce returns a node that can be used several times while x is evaluated once. It adds that evaluation to setUp.
func (b *Builder) EvalOnce(x ir.Expr, setUp *[]ir.Expr) ir.Expr {
	switch e := x.(type) {
	case *ir.Const:
		return x
	case *ir.Var:
		if !e.Mutable && e.Global == nil {
			return x
		}
	}
	temporary := b.Temporary()
	*setUp = b.Append(*setUp, b.Declare(0, temporary, x))
	return temporary
}

// After returns x, evaluated after setUp.
func (b *Builder) After(setUp []ir.Expr, x ir.Expr) ir.Expr {
	if len(setUp) == 0 {
		return x
	}
	return b.Sequence(b.Append(setUp, x))
}
