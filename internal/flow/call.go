package flow

import (
	"slices"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// frame is a function as it is called by one chain of calls.
type frame struct {
	fn         *ir.Func
	source     *diag.Source
	isStandard bool
	caller     *frame
	node       ir.Expr // the call
	args       []val   // of the latest call
	// closure is what the function was called through, and has its captures.
	closure   val
	vars      smallMap[*ir.Var, *cell]
	sites     smallMap[site, any] // the frames, objects and loops that its nodes make
	recursion *recursion
	at        int32 // the offset that it has got to
}

type site struct {
	at   *ir.At // of the node, which is quicker to compare
	role any
}

// siteOf returns what the current frame keeps for a node, and makes that the first time.
func siteOf[T any](a *Analysis, node ir.Expr, role any, create func() T) T {
	key := site{ir.Place(node), role}
	kept, found := a.frame.sites.get(key)
	if !found {
		kept = create()
		a.frame.sites.add(&a.mem.sites, key, kept)
	}
	return kept.(T)
}

// role tells apart the things that one node makes. A function, a type or an object can do that too.
type role uint8

const (
	ownLoop role = iota
	callbackLoop
	constructorLoop
	constructorArguments
	resumingLoop
	callbackResults
	mixedResult
	groupList
	typeObject
)

func (a *Analysis) loopOf(node ir.Expr, which role) *loop {
	return siteOf(a, node, which, func() *loop { return a.mem.loops.New() })
}

func codeOf(fn value.Value) *bytecode.Func { return value.CodeOf[bytecode.Func](fn) }

func (a *Analysis) call(e *ir.Call) val {
	var env val
	if e.Env != nil {
		env = a.eval(e.Env)
	}
	args := a.evalAll(e.Args)
	a.frame.at = int32(e.At)
	switch {
	case e.FillsDefaults:
	case e.Fn.Host != nil:
		return a.callHost(e, e.Fn.Host, args)
	case e.Fn.Builtin != nil:
		return a.callBuiltin(e, e.Fn, args)
	}
	return a.enter(e, treeOf(e.Fn), env, args)
}

func (a *Analysis) callCode(node ir.Expr, code *bytecode.Func, args []val) val {
	return a.enter(node, treeOf(code), val{}, args)
}

// callValue calls each function that fn can be, if it takes so many arguments.
func (a *Analysis) callValue(node ir.Expr, fn val, args []val) val {
	targets := make([]target, 0, 2)
	for _, o := range fn.objects {
		if o.kind == closure && len(o.env.Funcs) > 0 && len(o.env.Funcs[0].Params) == len(args) {
			targets = addTarget(targets, o.env.Funcs[0], o)
		}
	}
	return a.dispatch(targets, fn, func(t target, through val) val { return a.enter(node, t.fn, through, args) })
}

// callMethod calls a method of args[0]. inInterface is its default, which a lambda that stands for an instance has.
func (a *Analysis) callMethod(node ir.Expr, method value.Selector, inInterface *bytecode.Func, args []val) (result val) {
	targets := make([]target, 0, 2)
	for _, o := range args[0].objects {
		switch {
		case o.kind == instance && o.class.Methods[method].IsSet():
			targets = addTarget(targets, treeOf(codeOf(o.class.Methods[method])), o)
		case o.kind == closure && inInterface != nil:
			targets = addTarget(targets, treeOf(inInterface), o)
		case o.kind == closure && len(o.env.Funcs) > 0 && len(o.env.Funcs[0].Params) == len(args)-1:
			targets = addTarget(targets, o.env.Funcs[0], o)
		case o.kind == opaque: // an exception that Go code has made
			result = result.or(a.read(o.items))
		}
	}
	called := a.dispatch(targets, args[0], func(t target, receiver val) val {
		if t.fn.Code == nil || t.objects[0].kind == closure && inInterface == nil {
			return a.enter(node, t.fn, receiver, args[1:])
		}
		return a.enter(node, t.fn, val{}, append([]val{receiver}, args[1:]...))
	})
	if result.isNone() {
		return called
	}
	return result.or(called).chosenBy(args[0].dep)
}

// target is a function, and the objects that lead to it. They share one frame, or what chose among them would be lost.
type target struct {
	fn      *ir.Func
	objects []*object
}

func addTarget(targets []target, fn *ir.Func, o *object) []target {
	at := slices.IndexFunc(targets, func(t target) bool { return t.fn == fn })
	if at < 0 {
		return append(targets, target{fn, o.ref[:]})
	}
	targets[at].objects = union(targets[at].objects, o.ref[:])
	return targets
}

func (a *Analysis) dispatch(targets []target, chooser val, call func(target, val) val) (result val) {
	a.spend(len(chooser.objects) * len(targets))
	isChoice := len(targets) > 1
	for _, t := range targets {
		through := chooser
		through.objects, through.mayBeScalar = t.objects, false
		if !isChoice {
			return call(t, through)
		}
		a.openBranch(chooser.dep)
		result = result.or(call(t, through))
		a.close()
	}
	return result.chosenBy(chooser.dep)
}

// enter runs a function. closure is what it captures through, if anything.
func (a *Analysis) enter(node ir.Expr, fn *ir.Func, closure val, args []val) val {
	if len(args) != len(fn.Params) {
		panic(gaveUp{})
	}
	if slices.ContainsFunc(args, val.isNone) {
		return val{}
	}
	if running := a.sameCall(node, fn, closure, args); running != nil {
		return a.recur(running, closure, args)
	}
	caller := a.frame
	f := siteOf(a, node, fn, func() *frame { return a.newFrame(node, fn, closure) })
	f.args, f.closure, f.at, a.frame = args, closure, int32(fn.At), f
	var result val
	if f.recursion != nil {
		result = a.runRecursive(f)
	} else {
		for i, param := range fn.Params {
			a.declare(param, args[i], i < len(fn.Defaults) && fn.Defaults[i] != nil)
		}
		result = a.runBody(f)
	}
	a.frame = caller
	return result
}

func (a *Analysis) newFrame(node ir.Expr, fn *ir.Func, closure val) *frame {
	a.spend(4)
	f := a.mem.frames.New()
	f.fn, f.caller, f.node = fn, a.frame, node
	if fn.Code != nil {
		f.source, f.isStandard = fn.Code.Source, fn.Code.Standard
	} else {
		f.source, f.isStandard = closure.objects[0].outer.source, closure.objects[0].outer.isStandard
	}
	if a.initializing == nil {
		a.frames = append(a.frames, f)
	}
	return f
}

// runBody fills in the defaults of the current frame, whose parameters have been declared, and runs it.
func (a *Analysis) runBody(f *frame) val {
	if f.fn.LoadEnv != nil {
		f.closure = a.eval(f.fn.LoadEnv)
	}
	for i, fallback := range f.fn.Defaults {
		if fallback != nil {
			a.fillDefault(f, i, fallback)
		}
	}
	return a.eval(f.fn.Body)
}

// fillDefault needs no branch. Only a recursion or a decoded object can have a choice of omitting an argument, and their loops carry it.
func (a *Analysis) fillDefault(f *frame, i int, fallback ir.Expr) {
	param, _ := f.vars.get(f.fn.Params[i])
	given := f.args[i]
	if f.recursion != nil {
		given = a.read(param)
	}
	if !given.mayBeOmitted {
		return
	}
	first := a.eval(fallback)
	if given.isOmitted() {
		first = a.named(first, param)
	}
	a.write(param, first, dep{})
}
