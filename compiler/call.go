package compiler

import (
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// callBase returns the register that a call will start at and leave its result in.
func (f *function) callBase(dest int) int {
	if dest == f.top-1 {
		return dest
	}
	return f.reserveResult()
}

func (f *function) call(e *ir.Call, dest int) {
	if f.inline(e, func(body ir.Expr) { f.compileInto(body, dest) }) {
		return
	}
	op := bytecode.Call
	f.at = e.At
	if e.Fn.Host != nil && e.Fn != f.out {
		f.noteHostCall(e)
	}
	switch {
	case e.FillsDefaults:
	case e.Fn.Host != nil:
		op = bytecode.CallHost
	case e.Fn.Builtin != nil:
		if name := e.Fn.Builtin.Instruction; name != "" && !f.plain {
			f.instruction(name, e, dest)
			return
		}
		op = bytecode.CallBuiltin
	}
	f.emitCall(op, e, dest)
}

func (f *function) emitCall(op bytecode.Op, e *ir.Call, dest int) {
	base := f.callBase(dest)
	if e.Env != nil {
		f.compileInto(e.Env, base)
	}
	f.pushAll(e.Args)
	f.at = e.At
	f.instr(f.emit(op, base, 0, len(e.Args))).Fn = e.Fn
	f.move(dest, base)
}

func (f *function) noteHostCall(e *ir.Call) {
	site := bytecode.HostSite{Host: e.Fn.Host, Span: e.Span, Args: make([]value.Value, len(e.Args))}
	for i, arg := range e.Args {
		if c, ok := arg.(*ir.Const); ok {
			site.Args[i] = c.Value
		} else if v, ok := arg.(*ir.Var); ok && v.IsEntry {
			site.Args[i] = value.OfString(v.Name)
		}
	}
	f.out.HostSites = append(f.out.HostSites, site)
}

// instruction compiles a call of a built-in as the instruction that its entry names.
func (f *function) instruction(name string, e *ir.Call, dest int) {
	args := e.Args
	if name == "list.set" || name == "map.set" || name == "list.add" || name == "group.add" {
		f.collectionWrite(name, e, dest)
		return
	}
	if dest == discard {
		dest = f.reserve(1)
	}
	switch name {
	case "move":
		f.compileInto(args[0], dest)
	case "new.list":
		f.emit(bytecode.NewList, dest, 0, 0)
	default:
		prim := ir.Prim{At: e.At, Op: bytecode.Named(name), X: args[0]}
		if len(args) > 1 {
			prim.Y = args[1]
		}
		f.prim(&prim, dest)
	}
}

// collectionWrite compiles a write to a collection. Only when its result is used is it a real call.
func (f *function) collectionWrite(name string, e *ir.Call, dest int) {
	if dest != discard {
		f.emitCall(bytecode.CallBuiltin, e, dest)
		return
	}
	var r [3]int
	for i, arg := range e.Args {
		r[i] = f.operandBefore(arg, e.Args[i+1:]...)
	}
	f.at = e.At
	f.emit(bytecode.Named(name), r[0], r[1], r[2])
}

func (f *function) callValue(e *ir.CallValue, dest int) {
	if f.inlineLambda(e, func(body ir.Expr) { f.compileInto(body, dest) }) {
		return
	}
	base := f.callBase(dest)
	f.at = e.At
	f.compileInto(e.Fn, base)
	f.pushAll(e.Args)
	f.at = e.At
	f.emit(bytecode.CallValue, base, 0, len(e.Args))
	f.move(dest, base)
}

func (f *function) callMethod(e *ir.CallMethod, dest int) {
	base := f.callBase(dest)
	f.at = e.At
	f.pushAll(e.Args)
	f.at = e.At
	f.instr(f.emitK(bytecode.CallMethod, base, 0, len(e.Args), intern(&f.out.Methods, e.Method))).Fn = e.Default
	f.move(dest, base)
}

// tailCall compiles e as a jump to the start, if it is a tailrec function's call of itself.
func (f *function) tailCall(e ir.Expr) bool {
	if !f.source.Tailrec || f.tries > 0 {
		return false
	}
	var args []ir.Expr
	if call, ok := e.(*ir.Call); ok && call.Fn == f.out {
		f.at, args = call.At, call.Args
	} else if call, ok := e.(*ir.CallValue); ok && f.source.Env != nil && call.Fn == ir.Expr(f.source.Env.Self) {
		f.at, args = call.At, call.Args
	} else {
		return false
	}
	first := f.pushAll(args)
	for i := range args {
		f.move(1+i, first+i)
	}
	f.patch(f.jump(noJumps), 0)
	return true
}
