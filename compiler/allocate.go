package compiler

import (
	"fmt"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
)

// maxPartsAtOnce is how many parts of a literal or template are in registers at once, so that any length compiles.
const maxPartsAtOnce = 32

// allocate compiles the nodes that allocate.
func (f *function) allocate(e ir.Expr, dest int) {
	switch e := e.(type) {
	case *ir.New:
		first := f.pushAll(e.Fields)
		f.at = e.At
		f.emitTyped(bytecode.New, dest, first, len(e.Fields), e.Type)
	case *ir.MakeType:
		f.emitTyped(bytecode.MakeType, dest, f.pushAll(e.Args), len(e.Args), e.Type)
	case *ir.Template:
		f.template(e, dest)
	case *ir.List:
		f.list(e, dest)
	case *ir.Table:
		f.table(e, dest)
	case *ir.Closure:
		f.closure(e, dest)
	default:
		panic(fmt.Sprintf("compiler: unknown node %T", e))
	}
}

func (f *function) template(e *ir.Template, dest int) {
	first := f.top
	for _, part := range e.Parts {
		f.push(part)
		f.at = e.At
		if f.top-first == maxPartsAtOnce {
			f.emit(bytecode.Template, first, first, maxPartsAtOnce)
			f.top = first + 1
		}
	}
	f.emit(bytecode.Template, dest, first, f.top-first)
}

func (f *function) list(e *ir.List, dest int) {
	op, first := bytecode.NewList, f.top
	flush := func() {
		f.at = e.At
		if op == bytecode.NewList || f.top > first {
			f.emit(op, dest, first, f.top-first)
		}
		op, f.top = bytecode.Extend, first
	}
	for _, item := range e.Items {
		if spread, ok := item.(*ir.Spread); ok {
			flush()
			f.emit(bytecode.Spread, dest, f.operand(spread.X), 0)
			f.top = first
			continue
		}
		f.push(item)
		if f.top-first == maxPartsAtOnce {
			flush()
		}
	}
	flush()
}

func (f *function) table(e *ir.Table, dest int) {
	f.at = e.At
	f.emit(bytecode.NewTable, dest, 0, flag(e.IsSet))
	for items, top := e.Items, f.top; len(items) > 0; f.top = top {
		key := f.push(items[0])
		items = items[1:]
		if e.IsSet {
			f.unitInto(f.reserve(1))
		} else {
			f.push(items[0])
			items = items[1:]
		}
		f.emit(bytecode.MapSet, dest, key, key+1)
	}
}
