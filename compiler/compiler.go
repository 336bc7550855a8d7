// Package compiler translates a checked program into register bytecode.
//
// Its input has passed the checker, so the only error left to report is a limit of the encoding:
// a function that needs too many registers. The result is immutable: any number of VMs may run it at once.
package compiler

import (
	"slices"
	"sync"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// Compile fills in the code of each function, and of the lambdas and local classes inside it, and returns
// them all. With plain it takes no shortcuts, which lets tests show that the shortcuts change nothing.
func Compile(funcs []*ir.Func, plain bool) ([]*bytecode.Func, diag.List) {
	u := units.Get().(*unit)
	u.plain, u.done, u.errors = plain, make([]*bytecode.Func, 0, 2*len(funcs)+4), nil
	u.room = maxInlined
	for _, f := range funcs {
		u.compile(f, nil)
		if f.Code.Standard {
			outline(f) // now, as other goroutines will share it
		}
	}
	done, errors := u.done, u.errors
	clear(u.code[:u.mostCode])
	u.done, u.mostCode, u.lambda = nil, 0, nil
	units.Put(u)
	return done, errors
}

// unit is one call of Compile. An inner function is written past the end of the outer one's
// unfinished code, then copied out, so that one buffer serves them all.
type unit struct {
	plain     bool
	code      []bytecode.Instr
	positions []int32
	calls     []bytecode.Inlined
	consts    []value.Value
	mostCode  int
	done      []*bytecode.Func
	errors    diag.List

	room   int            // how many more nodes may be inlined
	spare  []*expansion   // not in use
	lambda *bytecode.Func // what a stack trace shows for an inlined lambda
}

var units = sync.Pool{New: func() any { return new(unit) }}

// captures is what the functions of one ir.Env take from outside.
type captures struct {
	vars  []*ir.Var
	index map[*ir.Var]int // made once a scan of vars would be slow
}

func (c *captures) place(v *ir.Var) int {
	const scanLimit = 16
	if i := slices.Index(c.vars[:min(len(c.vars), scanLimit)], v); i >= 0 {
		return i
	}
	if i, ok := c.index[v]; ok {
		return i
	}
	if len(c.vars) >= scanLimit {
		if c.index == nil {
			c.index = map[*ir.Var]int{}
		}
		c.index[v] = len(c.vars)
	}
	c.vars = append(c.vars, v)
	return len(c.vars) - 1
}

// function is the state of compiling one function.
type function struct {
	*unit
	source   *ir.Func
	out      *bytecode.Func
	captures *captures
	tries    int // how many try blocks are open
	top      int // the first free register
	at       ir.At

	start, firstCall, firstConst int // where its parts begin in the unit's buffers

	unwritten uint64 // a bit for each reserved register that is still waiting for its value

	repeats bool       // this point may be reached many times
	inlined *expansion // the call whose body is being written, if any
}

// Places that a value can be wanted in, besides a register.
const (
	discard  = -1
	returned = -2
)

func (u *unit) compile(source *ir.Func, captured *captures) {
	f := function{unit: u, source: source, out: source.Code, captures: captured, start: len(u.code), firstCall: len(u.calls), firstConst: len(u.consts), at: source.At}
	f.repeats = f.out.Name != ir.ScriptName
	u.done = append(u.done, f.out)
	f.reserve(1)
	f.prologue()
	f.into(source.Body, returned)
	f.finish()
}

func (f *function) prologue() {
	params := f.source.Params
	f.out.Params = len(params)
	for _, p := range params {
		f.bind(p, f.reserve(1))
	}
	if f.source.LoadEnv != nil {
		f.emit(bytecode.Move, 0, f.operand(f.source.LoadEnv), 0)
	}
	for i, p := range params {
		if i < len(f.source.Defaults) && f.source.Defaults[i] != nil {
			given := f.wait(none, f.emit(bytecode.JumpSet, int(p.Register), 0, 0))
			top := f.top
			f.emit(bytecode.Move, int(p.Register), f.operand(f.source.Defaults[i]), 0)
			f.top = top
			f.land(given)
		}
		f.box(p)
	}
}

func (f *function) finish() {
	if f.pc() == 0 || f.code[len(f.code)-1].Op != bytecode.Return {
		f.emit(bytecode.Return, 0, 0, 0) // never reached; it keeps every jump inside the code
	}
	code := slices.Clone(f.code[f.start:])
	for pc := range code {
		if code[pc].Op == bytecode.Return {
			code[pc].K = int64(len(code) - pc - 1)
		}
	}
	f.out.Code, f.out.Positions = code, slices.Clone(f.positions[f.start:])
	f.out.Inlined, f.out.Consts = takeFrom(&f.calls, f.firstCall), takeFrom(&f.consts, f.firstConst)
	f.mostCode = max(f.mostCode, len(f.code))
	f.code, f.positions = f.code[:f.start], f.positions[:f.start]
	if f.out.Registers > bytecode.MaxRegisters {
		at := int32(f.source.At)
		f.errors.Addf(diag.Span{Start: at, End: at}, diag.TooComplex, "%s needs more than %d values at once", f.out.Name, bytecode.MaxRegisters).
			Hintf("split it into smaller functions")
	} else if err := f.out.Verify(); err != nil {
		panic(err)
	}
}

// takeFrom moves the end of a buffer into a slice of its own.
func takeFrom[T any](buffer *[]T, start int) []T {
	end := (*buffer)[start:]
	if len(end) == 0 {
		return nil
	}
	own := slices.Clone(end)
	clear(end)
	*buffer = (*buffer)[:start]
	return own
}

// reserve takes n registers and returns the first.
func (f *function) reserve(n int) int {
	f.unwritten &= 1<<f.top - 1
	f.top += n
	f.out.Registers = max(f.out.Registers, f.top)
	return f.top - n
}

// reserveResult takes a register that the code to follow will fill in last.
func (f *function) reserveResult() int {
	r := f.reserve(1)
	f.unwritten |= 1 << r
	return r
}

func (f *function) bind(v *ir.Var, register int) {
	*f.home(v) = ir.Home{Owner: f.source, Register: uint16(register)}
}

func inCell(v *ir.Var) bool { return v.Captured && v.Mutable && v.Global == nil }

// box moves a variable that has just been given its first value into a cell, if it needs one.
func (f *function) box(v *ir.Var) {
	if inCell(v) {
		f.emit(bytecode.NewCell, f.register(v), 0, 0)
	}
}

func (f *function) pc() int { return len(f.code) - f.start }

func (f *function) emit(op bytecode.Op, a, b, c int) int { return f.emitK(op, a, b, c, 0) }

func (f *function) emitK(op bytecode.Op, a, b, c int, k int64) int {
	if len(f.code) == cap(f.code) {
		f.code = slices.Grow(f.code, len(f.code)+64) // append alone grows a long slice in many small steps
	}
	f.code = append(f.code, bytecode.Instr{})
	in := &f.code[len(f.code)-1] // filling it in place is quicker than copying it there
	in.Op, in.A, in.B, in.C, in.K = op, uint16(a), uint16(b), uint16(c), k
	if !op.UsesK() {
		in.K = int64(f.unwritten | ^uint64(0)<<f.top)
	}
	f.unwritten &^= 1 << a
	f.positions = append(f.positions, int32(f.position()))
	return f.pc() - 1
}

func (f *function) emitTyped(op bytecode.Op, a, b, c int, t *value.Type) {
	f.instr(f.emit(op, a, b, c)).Type = t
}

func (f *function) instr(pc int) *bytecode.Instr { return &f.code[f.start+pc] }

func (f *function) constant(v value.Value) int64 {
	f.consts = append(f.consts, v)
	return int64(len(f.consts) - f.firstConst - 1)
}

// place returns the index of item in a table, adding it unless it is one of the latest.
func place[T comparable](table *[]T, item T) int64 {
	const latest = 8
	from := max(len(*table)-latest, 0)
	if i := slices.Index((*table)[from:], item); i >= 0 {
		return int64(from + i)
	}
	*table = append(*table, item)
	return int64(len(*table) - 1)
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}
