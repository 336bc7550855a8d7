package vm

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// step runs an instruction that dispatch left to it, and moves the frame on. Paying or calling can
// move the stack, so r is good for reading operands only, and results go through set.
func (m *machine) step(in *bytecode.Instr, r value.Window) {
	m.Begin()
	distance := 1
	switch in.Op {
	case bytecode.Call, bytecode.CallValue, bytecode.CallMethod:
		m.enter(in, &m.frames[m.depth])
		return
	case bytecode.JumpEqual, bytecode.JumpIs, bytecode.RangeStart, bytecode.EachStart, bytecode.EachNext:
		if m.jumps(in, r) {
			m.Work(-in.J())
			distance += in.J()
		}
	default:
		if result := m.compute(in, r); result.IsSet() {
			m.set(in.A, result)
		}
	}
	m.frames[m.depth].pc = value.Advance(in, distance)
}

func (m *machine) set(register uint16, v value.Value) {
	m.stack[m.frames[m.depth].base+int(register)] = v
}

func (m *machine) jumps(in *bytecode.Instr, r value.Window) bool {
	switch in.Op {
	case bytecode.JumpEqual:
		return builtin.Equal(&m.Run, *r.At(in.A), *r.At(in.B)) == in.S()
	case bytecode.JumpIs:
		return m.has(value.As[*value.Type](*r.At(in.B)), *r.At(in.A)) == in.S()
	case bytecode.RangeStart:
		return !m.startRange(r.Span(in.A, 3), in.C)
	case bytecode.EachStart:
		m.startEach(in.A, *r.At(in.A))
		return true
	}
	return m.nextEach(in, r)
}

func (m *machine) has(t *value.Type, v value.Value) bool {
	if v.IsObject() {
		m.Work(len(v.Class().Supers) >> 4)
	}
	return t.Has(v)
}

var cell = &value.Class{Name: "variable", Fields: []value.Field{{Hidden: true}}}

// compute returns the new value of R[A], or Unset if the instruction leaves it alone.
func (m *machine) compute(in *bytecode.Instr, r value.Window) value.Value {
	fn := m.frames[m.depth].fn
	switch in.Op {
	case bytecode.NewCell:
		return m.NewObject(cell, *r.At(in.A))
	case bytecode.Closure:
		m.Alloc(value.SlotSize * (int(in.C) + 1))
		return value.NewClosure(in.Fn, r.Span(in.B, in.C)...)
	case bytecode.NewList:
		l := builtin.NewList(&m.Run, int(in.C))
		l.Items = append(l.Items, r.Span(in.B, in.C)...)
		return value.OfList(l)
	case bytecode.NewTable:
		if in.S() {
			return value.OfSet(builtin.NewTable(&m.Run, 0))
		}
		return value.OfMap(builtin.NewTable(&m.Run, 0))
	case bytecode.ListGet:
		return m.badIndex(*r.At(in.B), r.At(in.C).Int())
	case bytecode.Size:
		return value.OfInt(r.At(in.B).Table().Len())
	case bytecode.CharAt:
		return value.OfChar(m.Text.CharAt(*r.At(in.B), r.At(in.C).Int()))
	case bytecode.Compare:
		return value.OfInt(builtin.Compare(&m.Run, *r.At(in.B), *r.At(in.C)))
	case bytecode.GetGlobal:
		return m.global(fn.Globals[in.Index()])
	case bytecode.HasField:
		return value.OfBool(r.At(in.B).Field(int(in.C)).IsSet())
	case bytecode.MakeType:
		return m.makeType(in.Type, r.Span(in.B, in.C))
	case bytecode.NewToken:
		m.state.Tokens++
		return value.OfInt(m.state.Tokens)
	}
	if in.Op <= bytecode.IntToChar {
		return m.arithmetic(in, r)
	}
	m.perform(in, r, fn)
	return value.Value{}
}

// perform runs the instructions that give no value, and those that got here only to throw.
func (m *machine) perform(in *bytecode.Instr, r value.Window, fn *bytecode.Func) {
	switch a := *r.At(in.A); in.Op {
	case bytecode.ListAdd:
		builtin.AddItem(&m.Run, a.List(), *r.At(in.B))
	case bytecode.Extend:
		m.extend(a.List(), r.Span(in.B, in.C))
	case bytecode.Spread:
		m.extend(a.List(), builtin.Items(&m.Run, *r.At(in.B)))
	case bytecode.SetGlobal:
		m.setGlobal(fn.Globals[in.Index()], a)
	case bytecode.CheckKind, bytecode.CheckType:
		m.cast(a, in.Type)
	case bytecode.CheckIn:
		m.cast(a, value.As[*value.Type](*r.At(in.B)))
	case bytecode.NotNull:
		m.Throw(builtin.NullPointer, "%s is null", fn.Consts[in.K].Str())
	case bytecode.ListSet:
		m.badIndex(a, r.At(in.B).Int())
	case bytecode.GetField:
		m.badField(*r.At(in.B), int(in.C))
	case bytecode.SetField:
		r.At(in.B).SetField(int(in.C), a)
	default:
		m.Throw(builtin.IllegalState, "a local class was used outside the function that declares it")
	}
}

func (m *machine) extend(l *value.ListData, items []value.Value) {
	builtin.GrowList(&m.Run, l, len(items))
	m.Work(len(items) >> 2)
	l.Items = append(l.Items, items...)
}

func (m *machine) makeType(t *value.Type, args []value.Value) value.Value {
	m.Alloc(256)
	owner := &value.Type{}
	for _, arg := range args {
		owner.Args = append(owner.Args, value.As[*value.Type](arg))
	}
	return value.OfNative(t.In(owner))
}

func (m *machine) cast(v value.Value, t *value.Type) {
	switch {
	case m.has(t, v):
	case v.IsNull():
		m.Throw(builtin.NullPointer, "null cannot be cast to non-null type %s", t)
	default:
		m.Throw(builtin.ClassCast, "%s cannot be cast to %s", v.TypeName(), t)
	}
}

func (m *machine) badIndex(list value.Value, index int64) value.Value {
	return m.Throw(builtin.IndexOutOfBounds, "Index %d out of bounds for length %d", index, len(list.List().Items))
}

const uninitialized = "UninitializedPropertyAccessException"

func (m *machine) badField(object value.Value, slot int) {
	switch {
	case slot >= object.NumFields():
		panic(value.WrongKind{Want: value.Object})
	case object.Class() == cell:
		m.Throw(uninitialized, "a variable was read before it was given a value")
	}
	m.Throw(uninitialized, "lateinit property %s has not been initialized", object.Class().Fields[slot].Name)
}

// global returns a library's global, or one that has no value yet.
func (m *machine) global(g *bytecode.Global) value.Value {
	m.Work(1)
	v, started := m.state.Statics[g]
	if v.IsSet() {
		return v
	}
	if g.Init == nil || started {
		m.Throw(uninitialized, "%s was read before it was given a value", g.Name)
	}
	m.setStatic(g, value.Value{})
	done := false
	defer func() {
		if !done || g.Slot >= 0 {
			delete(m.state.Statics, g)
		}
	}()
	v = m.CallAlone(g.Init.Closure())
	m.setGlobal(g, v)
	done = true
	return v
}

func (m *machine) setGlobal(g *bytecode.Global, v value.Value) {
	if g.Slot >= 0 {
		m.globals[g.Slot] = v
	} else {
		m.setStatic(g, v)
	}
}

func (m *machine) setStatic(g *bytecode.Global, v value.Value) {
	m.Work(2)
	if m.state.Statics == nil {
		m.state.Statics = map[*bytecode.Global]value.Value{}
	}
	m.state.Statics[g] = v
}

// raise returns the exception or escape that an instruction starts on its way, if any.
func (m *machine) raise(in *bytecode.Instr, r value.Window) value.Value {
	a := *r.At(in.A)
	switch {
	case in.Op == bytecode.Escape:
		leaving := &escape{[2]value.Value{a, *r.At(in.B)}}
		m.Begin()
		m.Alloc(leaving.Size())
		return value.OfNative(leaving)
	case in.Op == bytecode.Resume && a.IsNull():
		return value.Value{}
	case in.Op == bytecode.Throw && a.Class().Shape != value.Throwable:
		panic(value.WrongKind{Want: value.Object})
	}
	return a
}

func (m *machine) arithmetic(in *bytecode.Instr, r value.Window) value.Value {
	x, y := r.At(in.B).Int(), r.At(in.C).Int()
	switch in.Op {
	case bytecode.MulInt:
		return m.multiply(x, y)
	case bytecode.MulIntK:
		return m.multiply(x, in.K)
	case bytecode.DivInt, bytecode.RemInt:
		switch {
		case y == 0:
			return m.Throw(builtin.Arithmetic, "/ by zero")
		case in.Op == bytecode.RemInt:
			return value.OfInt(x % y)
		case x != math.MinInt64 || y != -1:
			return value.OfInt(x / y)
		}
	case bytecode.RemFloat:
		// math.Mod loops once for each bit by which the exponent of x exceeds that of y.
		x, y := r.At(in.B).Float(), r.At(in.C).Float()
		m.Work(2 + max(exponent(x)-exponent(y), 0))
		return value.OfFloat(math.Mod(x, y))
	case bytecode.IntToFloat:
		return *r.At(in.B)
	case bytecode.IntToChar:
		if x != int64(rune(x)) || !utf8.ValidRune(rune(x)) {
			return m.Throw(builtin.IllegalArgument, "Invalid Char code: %d", x)
		}
		return value.OfChar(rune(x))
	}
	return m.ThrowOverflow()
}

func (m *machine) multiply(x, y int64) value.Value {
	high, low := bits.Mul64(uint64(x), uint64(y))
	if int64(high)-(x>>63&y)-(y>>63&x) != int64(low)>>63 {
		return m.ThrowOverflow()
	}
	return value.OfInt(int64(low))
}

// exponent returns the binary exponent of f. Those of zero, infinity and NaN are just outside the range of all others.
func exponent(f float64) int { return min(max(math.Ilogb(f), -1100), 1100) }
