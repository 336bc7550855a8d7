package vm

import (
	"math"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/value"
)

// dispatch runs instructions until the frame at depth floor returns, or the script throws.
//
// Only the common case of the common instructions is here; anything else goes to step. Neither in nor r
// is used after a call, but both are read again from the frame, so that they can stay in machine registers.
// A loop takes a quarter longer if the switch's own machine code crosses a cache line, which
// TestDispatchSwitchIsInOneCacheLine checks.
//
// A call pays for the whole of a function's code. A jump then adds its distance to Fuel: going forward
// refunds what was skipped, and going back pays for another iteration. So each instruction costs exactly one.
func (m *machine) dispatch(floor int) value.Value {
	var (
		in     *bytecode.Instr
		r      value.Window
		callee *bytecode.Func
	)
	in, r = m.frames[m.depth].pc, m.window()
	for {
		switch in.Op {
		case bytecode.Move:
			*r.At(in.A) = *r.At(in.B)
		case bytecode.LoadInt:
			r.At(in.A).SetInt(in.K)
		case bytecode.LoadFloat:
			r.At(in.A).SetFloat(math.Float64frombits(uint64(in.K)))
		case bytecode.LoadConst:
			*r.At(in.A) = m.frames[m.depth].fn.Consts[in.K]
		case bytecode.LoadNull:
			*r.At(in.A) = value.NullValue()
		case bytecode.LoadUnit:
			*r.At(in.A) = value.UnitValue()

		case bytecode.AddInt:
			x, y := r.At(in.B).Int(), r.At(in.C).Int()
			if ((x+y)^x)&((x+y)^y) < 0 {
				goto slow
			}
			r.At(in.A).SetInt(x + y)
		case bytecode.AddIntK:
			x, y := r.At(in.B).Int(), in.K
			if ((x+y)^x)&((x+y)^y) < 0 {
				goto slow
			}
			r.At(in.A).SetInt(x + y)
		case bytecode.SubInt:
			x, y := r.At(in.B).Int(), r.At(in.C).Int()
			if (x^y)&((x-y)^x) < 0 {
				goto slow
			}
			r.At(in.A).SetInt(x - y)
		case bytecode.MulInt:
			x, y := r.At(in.B).Int(), r.At(in.C).Int()
			if mayOverflow(x, y) {
				goto slow
			}
			r.At(in.A).SetInt(x * y)
		case bytecode.MulIntK:
			x, y := r.At(in.B).Int(), in.K
			if mayOverflow(x, y) {
				goto slow
			}
			r.At(in.A).SetInt(x * y)
		case bytecode.DivInt:
			y := r.At(in.C).Int()
			if y <= 0 {
				goto slow
			}
			r.At(in.A).SetInt(r.At(in.B).Int() / y)
		case bytecode.RemInt:
			y := r.At(in.C).Int()
			if y <= 0 {
				goto slow
			}
			r.At(in.A).SetInt(r.At(in.B).Int() % y)
		case bytecode.DivIntK:
			r.At(in.A).SetInt(r.At(in.B).Int() / in.K)
		case bytecode.RemIntK:
			r.At(in.A).SetInt(r.At(in.B).Int() % in.K)
		case bytecode.And:
			r.At(in.A).SetInt(r.At(in.B).Int() & r.At(in.C).Int())
		case bytecode.Or:
			r.At(in.A).SetInt(r.At(in.B).Int() | r.At(in.C).Int())
		case bytecode.Xor:
			r.At(in.A).SetInt(r.At(in.B).Int() ^ r.At(in.C).Int())

		case bytecode.AddFloat:
			r.At(in.A).SetFloat(r.At(in.B).Float() + r.At(in.C).Float())
		case bytecode.SubFloat:
			r.At(in.A).SetFloat(r.At(in.B).Float() - r.At(in.C).Float())
		case bytecode.MulFloat:
			r.At(in.A).SetFloat(r.At(in.B).Float() * r.At(in.C).Float())
		case bytecode.DivFloat:
			r.At(in.A).SetFloat(r.At(in.B).Float() / r.At(in.C).Float())
		case bytecode.AddFloatK:
			r.At(in.A).SetFloat(r.At(in.B).Float() + math.Float64frombits(uint64(in.K)))
		case bytecode.MulFloatK:
			r.At(in.A).SetFloat(r.At(in.B).Float() * math.Float64frombits(uint64(in.K)))
		case bytecode.DivFloatK:
			r.At(in.A).SetFloat(r.At(in.B).Float() / math.Float64frombits(uint64(in.K)))
		case bytecode.NegFloat:
			r.At(in.A).SetFloat(-r.At(in.B).Float())
		case bytecode.IntToFloat:
			if !r.At(in.B).IsInt() || !value.FitsDouble(r.At(in.B).Int()) {
				goto slow
			}
			r.At(in.A).SetFloat(float64(r.At(in.B).Int()))
		case bytecode.CharCode:
			r.At(in.A).SetInt(r.At(in.B).Int())

		case bytecode.Jump:
			goto jump
		case bytecode.JumpBool:
			if r.At(in.A).Int() == int64(in.C) {
				goto jump
			}
		case bytecode.JumpNull:
			if r.At(in.A).CountsAsNull() == in.S() {
				goto jump
			}
		case bytecode.JumpSet:
			if r.At(in.A).IsSet() {
				goto jump
			}
		case bytecode.JumpEqInt:
			if r.At(in.A).Int() == r.At(in.B).Int() {
				goto jump
			}
		case bytecode.JumpNeInt:
			if r.At(in.A).Int() != r.At(in.B).Int() {
				goto jump
			}
		case bytecode.JumpLtInt:
			if r.At(in.A).Int() < r.At(in.B).Int() {
				goto jump
			}
		case bytecode.JumpLeInt:
			if r.At(in.A).Int() <= r.At(in.B).Int() {
				goto jump
			}
		case bytecode.JumpEqIntK:
			if r.At(in.A).Int() == in.H() {
				goto jump
			}
		case bytecode.JumpNeIntK:
			if r.At(in.A).Int() != in.H() {
				goto jump
			}
		case bytecode.JumpLtIntK:
			if r.At(in.A).Int() < in.H() {
				goto jump
			}
		case bytecode.JumpGeIntK:
			if r.At(in.A).Int() >= in.H() {
				goto jump
			}
		case bytecode.JumpMultiple:
			if (r.At(in.A).Int()%in.H() == 0) == in.S() {
				goto jump
			}
		case bytecode.JumpEqFloat:
			if (r.At(in.A).Float() == r.At(in.B).Float()) == in.S() {
				goto jump
			}
		case bytecode.JumpLtFloat:
			if (r.At(in.A).Float() < r.At(in.B).Float()) == in.S() {
				goto jump
			}
		case bytecode.JumpLeFloat:
			if (r.At(in.A).Float() <= r.At(in.B).Float()) == in.S() {
				goto jump
			}
		case bytecode.JumpSame:
			if (*r.At(in.A) == *r.At(in.B)) == in.S() {
				goto jump
			}

		case bytecode.RangeNext:
			if loop := r.Shift(int(in.A)); loop.At(0).Int() != loop.At(1).Int() {
				loop.At(0).SetInt(loop.At(0).Int() + loop.At(2).Int())
				goto jump
			}
		case bytecode.EachStart:
			loop := r.Shift(int(in.A))
			l := loop.At(eachSource).ListOrNil()
			if l == nil || l.IsPartial() {
				goto slow
			}
			loop.At(eachPosition).SetInt(0)
			loop.At(eachCheck).SetInt(int64(l.Changes))
			goto jump
		case bytecode.EachNext:
			loop := r.Shift(int(in.A))
			l, i := loop.At(eachSource).ListOrNil(), loop.At(eachPosition).Int()
			if l == nil || int64(l.Changes) != loop.At(eachCheck).Int() {
				goto slow
			}
			if uint64(i) >= uint64(len(l.Items)) {
				break
			}
			item := l.Items[i]
			loop.At(eachPosition).SetInt(i + 1)
			*loop.At(eachItem) = item
			// Skip the type check at the top of the loop, if the item plainly passes it.
			fuel := m.Fuel + int64(in.J())
			if in.Type == nil || fuel < 0 || !item.IsExactly(in.Type.Class) && in.B>>(item.Kind()&15)&1 == 0 {
				goto jump
			}
			m.Fuel, in = fuel, value.Advance(in, in.J()+2)
			continue

		case bytecode.CheckKind:
			if in.B>>(r.At(in.A).Kind()&15)&1 == 0 {
				goto slow
			}
		case bytecode.CheckType:
			if !r.At(in.A).IsExactly(in.Type.Class) {
				goto slow
			}
		case bytecode.NotNull:
			if r.At(in.A).IsNull() {
				goto slow
			}
		case bytecode.New:
			m.newObject(in, r)
			goto next
		case bytecode.GetField:
			if rows, row := r.At(in.B).Row(); rows != nil {
				column := rows.Column(int(in.C))
				if column == nil {
					goto slow
				}
				column.Read(row, r.At(in.A))
				break
			}
			field := r.At(in.B).Slot(value.Object, in.C)
			if field == nil || !field.IsSet() {
				goto slow
			}
			*r.At(in.A) = *field
		case bytecode.SetField:
			field := r.At(in.B).Slot(value.Object, in.C)
			if field == nil {
				goto slow
			}
			*field = *r.At(in.A)
		case bytecode.GetCapture:
			capture := r.At(0).Slot(value.Func, in.C)
			if capture == nil {
				goto slow
			}
			*r.At(in.A) = *capture
		case bytecode.GetGlobal:
			if uint64(in.H()) >= uint64(len(m.globals)) || !m.globals[in.H()].IsSet() {
				goto slow
			}
			*r.At(in.A) = m.globals[in.H()]
		case bytecode.SetGlobal:
			if uint64(in.H()) >= uint64(len(m.globals)) {
				goto slow
			}
			m.globals[in.H()] = *r.At(in.A)

		case bytecode.ListGet:
			l, i := r.At(in.B).ListOrNil(), r.At(in.C).Int()
			if l == nil || uint64(i) >= uint64(len(l.Items)) {
				goto slow
			}
			*r.At(in.A) = l.Items[i]
		case bytecode.ListSet:
			l, i := r.At(in.A).ListOrNil(), r.At(in.B).Int()
			if l == nil || uint64(i) >= uint64(len(l.Items)) {
				goto slow
			}
			l.Items[i] = *r.At(in.C)
		case bytecode.ListAdd:
			l := r.At(in.A).ListOrNil()
			if l == nil || len(l.Items) >= cap(l.Items) {
				goto slow
			}
			l.Items = l.Items[:len(l.Items)+1]
			l.Items[len(l.Items)-1] = *r.At(in.B)
			l.Changes++
		case bytecode.MapGet:
			m.mapGet(in, r)
			goto next
		case bytecode.MapSet:
			m.mapSet(in, r)
			goto next
		case bytecode.GroupAdd:
			m.groupAdd(in, r)
			goto next
		case bytecode.Template:
			m.template(in, r)
			goto next
		case bytecode.Size:
			l := r.At(in.B).ListOrNil()
			if l == nil || l.IsPartial() {
				goto slow
			}
			r.At(in.A).SetInt(int64(len(l.Items)))
		case bytecode.Length:
			r.At(in.A).SetInt(int64(r.At(in.B).Length()))
		case bytecode.CharAt:
			c, isASCII := r.At(in.B).ASCIIAt(r.At(in.C).Int())
			if !isASCII {
				goto slow
			}
			*r.At(in.A) = value.OfChar(c)

		case bytecode.Call:
			callee = in.Fn
			goto call
		case bytecode.CallValue:
			callee = value.CodeOrNil[bytecode.Func](*r.At(in.A))
			if callee == nil || callee.Params != int(in.C) {
				goto slow
			}
			goto call
		case bytecode.Return:
			*r.At(0) = *r.At(in.A)
			m.Fuel += in.K
			m.depth--
			if m.depth < floor {
				return value.Value{}
			}
			caller := &m.frames[m.depth]
			in = caller.pc
			r = r.Shift(-int(in.A))
		case bytecode.CallBuiltin:
			m.callBuiltin(in, r)
			goto next
		case bytecode.CallHost:
			m.callHost(in, r)
			goto next
		case bytecode.Throw, bytecode.Escape, bytecode.Resume:
			m.frames[m.depth].pc = in
			if pending := m.raise(in, r); pending.IsSet() {
				return pending
			}
			goto next
		default:
			goto slow
		}
		in = value.Advance(in, 1)
		continue

	next: // after an instruction that may have moved the stack
		in, r = value.Advance(m.frames[m.depth].pc, 1), m.window()
		continue

	jump:
		m.Fuel += int64(in.J())
		if m.Fuel < 0 {
			goto refuel
		}
		in = value.Advance(in, in.J()+1)
		continue

	call: // falls through to slow if the stack or the fuel is short
		if depth := m.depth + 1; depth < len(m.frames) {
			caller := &m.frames[depth-1]
			base, fuel := caller.base+int(in.A), m.Fuel-int64(len(callee.Code))
			if base+callee.Registers <= len(m.stack) && fuel >= 0 {
				caller.pc = in
				m.frames[depth].fn, m.frames[depth].base = callee, base
				m.depth, m.Fuel = depth, fuel
				r = r.Shift(int(in.A))
				in = &callee.Code[0]
				continue
			}
		}

	slow:
		m.frames[m.depth].pc = in
		m.step(in, r)
		goto reload

	refuel:
		m.refuelAndJump(in)

	reload:
		in, r = m.frames[m.depth].pc, m.window()
	}
}
