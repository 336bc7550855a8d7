package compiler

import (
	"slices"

	"github.com/autolang/autolang/internal/ir"
)

// The most that a function can have, and still be inlined.
const (
	maxNodes = 120
	maxVars  = 15 // parameters included
)

// inlineInfo is what it takes to write a function's body in place of a call.
type inlineInfo struct {
	size       int // in nodes
	vars       [maxVars]*ir.Var
	varCount   int
	onlyCalled uint16 // a bit for each parameter whose one use is to be called, or passed on to be called
}

// number returns the place of v among the function's variables, from 1, or 0 for a global.
func (info *inlineInfo) number(v *ir.Var) int { return slices.Index(info.vars[:info.varCount], v) + 1 }

func (info *inlineInfo) isOnlyCalled(param int) bool { return info.onlyCalled>>param&1 != 0 }

// inlineInfo examines f once. It returns nil if f cannot be inlined.
func (u *unit) inlineInfo(f *ir.Func) *inlineInfo {
	if f.Body == nil || f.Env != nil || f.Defaults != nil || f.Tailrec || f.Code.Builtin != nil || f.Code.Host != nil {
		return nil
	}
	known := u.scriptInfos
	if f.Code.Standard {
		known = u.standardInfos
	}
	if info, ok := known[f]; ok {
		return info
	}
	known[f] = nil // which is what a recursive call finds
	s := bodyScan{unit: u}
	for _, p := range f.Params {
		s.declare(p)
	}
	s.visit(f.Body)
	if s.size > maxNodes {
		return nil
	}
	info := s.inlineInfo
	for i := range f.Params {
		if s.uses[i+1] == 1 && s.called[i+1] {
			info.onlyCalled |= 1 << i
		}
	}
	known[f] = &info
	return &info
}

// bodyScan is a walk over one body. What cannot be inlined counts as too large.
type bodyScan struct {
	inlineInfo
	unit   *unit
	uses   [maxVars + 1]int // by inlineInfo.number
	called [maxVars + 1]bool
}

func (s *bodyScan) disqualify() { s.size += maxNodes }

func (s *bodyScan) declare(v *ir.Var) {
	if s.varCount == maxVars || v.Global != nil {
		s.disqualify()
		return
	}
	s.vars[s.varCount] = v
	s.varCount++
}

func (s *bodyScan) visit(nodes ...ir.Expr) {
	for _, e := range nodes {
		if e != nil && s.size <= maxNodes {
			s.size++
			s.node(e)
		}
	}
}

// node refuses closures and handlers, whose state belongs to one function, and calls of the host,
// each of which a policy must find exactly once.
func (s *bodyScan) node(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Const:
	case *ir.Var:
		s.uses[s.number(e)]++
	case *ir.Declare:
		s.declare(e.Var)
		s.visit(e.Value)
	case *ir.Assign:
		s.visit(e.Var, e.Value)
	case *ir.Field:
		s.visit(e.X)
	case *ir.SetField:
		s.visit(e.X, e.Value)
	case *ir.Prim:
		s.visit(e.X, e.Y)
	case *ir.Compare:
		s.visit(e.X, e.Y)
	case *ir.IsNull:
		s.visit(e.X)
	case *ir.Not:
		s.visit(e.X)
	case *ir.Logic:
		s.visit(e.X, e.Y)
	case *ir.Check:
		s.visit(e.X, e.Reified)
	case *ir.Template:
		s.visit(e.Parts...)
	case *ir.New:
		s.visit(e.Fields...)
	case *ir.Call:
		s.call(e)
	case *ir.CallValue:
		s.noteCalled(e.Fn)
		s.visit(e.Fn)
		s.visit(e.Args...)
	default:
		s.control(e)
	}
}

func (s *bodyScan) control(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Seq:
		s.visit(e.Items...)
	case *ir.If:
		s.visit(e.Cond, e.Then, e.Else)
	case *ir.Block:
		if e.Label.Token != nil {
			s.disqualify()
		}
		s.visit(e.Body)
	case *ir.Break:
		s.visit(e.Value)
	case *ir.While:
		s.visit(e.Cond, e.Body)
	case *ir.CountLoop:
		s.declare(e.Var)
		s.visit(e.First, e.Limit, e.Step, e.Body)
	case *ir.EachLoop:
		s.declare(e.Var)
		if e.Value != nil {
			s.declare(e.Value)
		}
		s.visit(e.Over, e.Body)
	case *ir.Throw:
		s.visit(e.X)
	default:
		s.disqualify()
	}
}

func (s *bodyScan) call(e *ir.Call) {
	if e.Fn.Host != nil || e.Env != nil {
		s.disqualify()
	}
	s.visit(e.Args...)
	// Only the standard library's callees are followed, as a script could chain its own without end.
	if e.Callee == nil || !e.Fn.Standard {
		return
	}
	inner := s.unit.inlineInfo(e.Callee)
	for i, arg := range e.Args {
		if inner != nil && inner.isOnlyCalled(i) {
			s.noteCalled(arg)
		}
	}
}

func (s *bodyScan) noteCalled(fn ir.Expr) {
	if v, ok := fn.(*ir.Var); ok {
		s.called[s.number(v)] = true
	}
}
