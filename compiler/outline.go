package compiler

import (
	"github.com/autolang/autolang/internal/ir"
)

// The most that a function can have, and still be inlined.
const (
	maxOutlined = 120 // nodes
	maxVars     = 15
	maxLabels   = 4
)

// outline measures a function, once, and numbers its variables and labels.
// Finding it again while that is under way means recursion, and it does not fit.
func outline(f *ir.Func) *ir.Outline {
	if f.Outline.Known {
		return &f.Outline
	}
	f.Outline.Known = true
	if f.Body == nil || f.Env != nil || f.Defaults != nil || f.Tailrec || f.Code.Builtin != nil || f.Code.Host != nil {
		return &f.Outline
	}
	var s survey
	for _, p := range f.Params {
		s.declare(p)
	}
	s.visit(f.Body)
	if s.size > maxOutlined {
		return &f.Outline
	}
	f.Outline.Fits, f.Outline.Size = true, s.size
	for i := range f.Params {
		if s.uses[i+1] == 1 && s.called[i+1] {
			f.Outline.Holes |= 1 << i
		}
	}
	return &f.Outline
}

// survey is a walk over one body. What cannot be inlined counts as too large.
type survey struct {
	size, vars, labels int
	uses               [maxVars + 1]int
	called             [maxVars + 1]bool
}

func (s *survey) refuse() { s.size += maxOutlined }

func (s *survey) declare(v *ir.Var) {
	s.vars++
	if s.vars > maxVars || v.Global != nil {
		s.refuse()
		return
	}
	v.Number = uint8(s.vars)
}

func (s *survey) visit(nodes ...ir.Expr) {
	for _, e := range nodes {
		if e != nil && s.size <= maxOutlined {
			s.size++
			s.node(e)
		}
	}
}

// node leaves out closures and handlers, whose state belongs to one function, and the host's calls,
// which a policy must find just once.
func (s *survey) node(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Const:
	case *ir.Var:
		s.uses[e.Number]++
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

func (s *survey) control(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Seq:
		s.visit(e.Items...)
	case *ir.If:
		s.visit(e.Cond, e.Then, e.Else)
	case *ir.Block:
		if e.Label.Breaks > 0 {
			e.Label.Number = uint8(s.labels)
			s.labels++
		}
		if s.labels > maxLabels || e.Label.Token != nil {
			s.refuse()
		}
		s.visit(e.Body)
	case *ir.Break:
		s.visit(e.Value)
	case *ir.While:
		s.visit(e.Cond, e.Body)
	case *ir.Count:
		s.declare(e.Var)
		s.visit(e.First, e.Limit, e.Step, e.Body)
	case *ir.Each:
		s.declare(e.Var)
		if e.Value != nil {
			s.declare(e.Value)
		}
		s.visit(e.Over, e.Body)
	case *ir.Throw:
		s.visit(e.X)
	default:
		s.refuse()
	}
}

func (s *survey) call(e *ir.Call) {
	if e.Fn.Host != nil || e.Env != nil {
		s.refuse()
	}
	s.visit(e.Args...)
	// Only the standard library's callees are followed, as a script could chain its own without end.
	if e.Callee == nil || !e.Fn.Standard {
		return
	}
	for i, arg := range e.Args {
		if inner := outline(e.Callee); inner.Holes>>i&1 != 0 {
			s.noteCalled(arg)
		}
	}
}

func (s *survey) noteCalled(fn ir.Expr) {
	if v, ok := fn.(*ir.Var); ok {
		s.called[v.Number] = true
	}
}
