package vm

import (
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
		if m.takesJump(in, r) {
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

func (m *machine) takesJump(in *bytecode.Instr, r value.Window) bool {
	switch in.Op {
	case bytecode.JumpEqual:
		return builtin.Equal(&m.Run, *r.At(in.A), *r.At(in.B)) == in.S()
	case bytecode.JumpIs:
		return m.isInstance(value.As[*value.Type](*r.At(in.B)), *r.At(in.A)) == in.S()
	case bytecode.RangeStart:
		return !m.startRange(r.Span(in.A, 3), in.C)
	case bytecode.EachStart:
		m.startEach(in, *r.At(in.A))
		return true
	}
	return m.nextEach(in, r)
}

func (m *machine) isInstance(t *value.Type, v value.Value) bool {
	if v.IsObject() {
		m.Work(len(v.Class().Supers) >> 4)
	}
	return t.Has(v)
}

// cellClass is the class of the box that holds a var which a closure captures.
var cellClass = &value.Class{Name: "variable", Fields: []value.Field{{Hidden: true}}}

// compute returns the new value of R[A], or Unset if the instruction leaves it alone.
func (m *machine) compute(in *bytecode.Instr, r value.Window) value.Value {
	fn := m.frames[m.depth].fn
	switch in.Op {
	case bytecode.NewCell:
		return m.NewObject(cellClass, *r.At(in.A))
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
		return builtin.ItemAt(&m.Run, r.At(in.B).List(), r.At(in.C).Int())
	case bytecode.Size:
		if r.At(in.B).Kind() == value.List {
			return value.OfInt(builtin.Size(*r.At(in.B)))
		}
		return value.OfInt(r.At(in.B).Table().Len())
	case bytecode.CharAt:
		return value.OfChar(m.Text.CharAt(*r.At(in.B), r.At(in.C).Int()))
	case bytecode.Compare:
		return value.OfInt(builtin.Compare(&m.Run, *r.At(in.B), *r.At(in.C)))
	case bytecode.GetGlobal:
		return m.global(fn.Globals[in.Index()])
	case bytecode.HasField:
		object, slot := r.At(in.B), int(in.C)
		return value.OfBool(object.Field(slot).IsSet() && object.Flaw(slot) == nil)
	case bytecode.MakeType:
		return m.makeType(in.Type, r.Span(in.B, in.C))
	case bytecode.NewToken:
		m.state.Tokens++
		return value.OfInt(m.state.Tokens)
	}
	if in.Op <= bytecode.IntToChar {
		return m.arithmetic(in, r)
	}
	m.applyEffect(in, r, fn)
	return value.Value{}
}

// applyEffect runs the instructions that give no value, and those that got here only to throw.
func (m *machine) applyEffect(in *bytecode.Instr, r value.Window, fn *bytecode.Func) {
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
		item := *r.At(in.C)
		*builtin.Slot(&m.Run, a.List(), r.At(in.B).Int()) = item
	case bytecode.GetField:
		m.throwBadField(*r.At(in.B), int(in.C))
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
	case m.isInstance(t, v):
	case v.IsNull():
		m.Throw(builtin.NullPointer, "null cannot be cast to non-null type %s", t)
	default:
		m.Throw(builtin.ClassCast, "%s cannot be cast to %s", v.TypeName(), t)
	}
}

const uninitialized = "UninitializedPropertyAccessException"

func (m *machine) throwBadField(object value.Value, slot int) {
	switch {
	case slot >= object.NumFields():
		panic(value.WrongKind{Want: value.Object})
	case object.Flaw(slot) != nil:
		m.Throw("HostException", "%s", object.Flaw(slot).Message)
	case object.LacksField(slot):
		m.Throw("HostException", "this %s was fetched before it had the field %s; fetch it again", object.Class().Name, object.Class().Fields[slot].Name)
	case object.Class() == cellClass:
		m.Throw(uninitialized, "a variable was read before it was given a value")
	}
	m.Throw(uninitialized, "lateinit property %s has not been initialized", object.Class().Fields[slot].Name)
}
