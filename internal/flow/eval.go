package flow

import (
	"slices"

	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
	"github.com/autolang/autolang/internal/wasmstack"
)

func (a *Analysis) eval(e ir.Expr) val {
	a.spend(1)
	if a.depth++; a.depth > maxDepth {
		panic(gaveUp{})
	}
	wasmstack.Step(a.depth)
	var v val
	switch e := e.(type) {
	case *ir.Const:
		v = a.constant(e)
	case *ir.Var:
		v = a.readVar(e)
	case *ir.Seq:
		v = unit
		for _, item := range e.Items {
			v = a.eval(item)
		}
	case *ir.Declare, *ir.Assign, *ir.SetField, *ir.While, *ir.CountLoop, *ir.EachLoop:
		a.statement(e)
		v = unit
	case *ir.Break:
		a.leaveBlock(e)
	case *ir.Throw:
		a.throw(a.eval(e.X), dep{})
	default:
		v = a.compute(e)
	}
	a.depth--
	return v
}

func (a *Analysis) evalAll(list []ir.Expr) []val {
	values := a.mem.vals.Take(len(list))
	for i, e := range list {
		values[i] = a.eval(e)
	}
	return values
}

func (a *Analysis) constant(c *ir.Const) val {
	if c.Value.Kind() == value.Native {
		if t, isType := c.Value.Native().(*value.Type); isType {
			return a.typeValue(c, t)
		}
	}
	if c.Value.Kind() > value.String { // nothing else that is shared by runs is known here
		panic(gaveUp{})
	}
	return constant(c)
}

func (a *Analysis) statement(e ir.Expr) {
	switch e := e.(type) {
	case *ir.Declare:
		var first val
		if e.Value != nil {
			first = a.eval(e.Value)
		}
		a.moveTo(e.At)
		a.declare(e.Var, first, false)
		if c, isLocal := a.frame.vars.get(e.Var); isLocal && e.Value == nil {
			c.mayBeUnset = true
		} else if e.Value == nil {
			a.global(e.Var.Global).mayBeUnset = true
		}
	case *ir.Assign:
		assigned := a.eval(e.Value)
		a.moveTo(e.At)
		a.assign(e.Var, assigned)
	case *ir.SetField:
		owner, assigned := a.eval(e.X), a.eval(e.Value)
		a.moveTo(e.At)
		for _, o := range instancesOf(owner) {
			a.setField(o, e.Slot, assigned, owner.dep)
		}
	case *ir.While:
		a.while(e)
	case *ir.CountLoop:
		a.count(e)
	case *ir.EachLoop:
		a.forEach(e)
	}
}

// moveTo notes where a frame is, for the steps of a way. Nodes that the checker has added are at 0.
func (a *Analysis) moveTo(at ir.At) {
	if at != 0 {
		a.frame.at = int32(at)
	}
}

func (a *Analysis) compute(e ir.Expr) val {
	switch e := e.(type) {
	case *ir.Call:
		return a.call(e)
	case *ir.CallValue:
		fn, args := a.eval(e.Fn), a.evalAll(e.Args)
		a.moveTo(e.At)
		return a.callValue(e, fn, args)
	case *ir.CallMethod:
		args := a.evalAll(e.Args)
		a.moveTo(e.At)
		return a.callMethod(e, e.Method, e.Default, args)
	case *ir.Field:
		return a.readField(e)
	case *ir.Prim:
		return a.primitive(e)
	case *ir.Template:
		return scalar(a.printed(e, a.evalAll(e.Parts)...).dep)
	case *ir.Check:
		return a.check(e)
	case *ir.NotNull:
		v := a.eval(e.X)
		a.mayThrow(v.dep)
		return v
	case *ir.If:
		return a.choice(e.At, a.eval(e.Cond), e.Then, e.Else)
	case *ir.Block:
		return a.block(e)
	case *ir.Try:
		return a.try(e)
	case *ir.Compare, *ir.IsNull, *ir.Not, *ir.Logic:
		return a.test(e)
	}
	return a.create(e)
}

func (a *Analysis) create(e ir.Expr) val {
	switch e := e.(type) {
	case *ir.New:
		fields := a.evalAll(e.Fields)
		o := a.allocate(e, nil, func() *object { return a.newInstance(e.Type.Class, nil) })
		a.moveTo(e.At)
		for slot, first := range fields {
			c := a.field(o, slot)
			c.mayBeUnset = false
			a.setField(o, slot, a.named(first, c), dep{})
		}
		return o.val()
	case *ir.List:
		return a.listOf(e)
	case *ir.Table:
		return a.tableOf(e)
	case *ir.Closure:
		o := a.allocate(e, nil, func() *object {
			o := a.newObject(closure, nil)
			o.env, o.outer = e.Env, a.frame
			return o
		})
		return o.val().chosenBy(a.frame.closure.dep) // it captures what that has
	case *ir.MakeType:
		return a.makeType(e)
	}
	panic(gaveUp{})
}

func (a *Analysis) typeValue(node ir.Expr, t *value.Type) val {
	return siteOf(a, node, typeObject, func() *object {
		o := a.newObject(typeValue, &beforeAll)
		o.typ = t
		return o
	}).val()
}

func (a *Analysis) makeType(e *ir.MakeType) val {
	var filled value.Type
	for _, arg := range a.evalAll(e.Args) {
		if len(arg.objects) != 1 {
			panic(gaveUp{})
		}
		filled.Args = append(filled.Args, arg.objects[0].typ)
	}
	return a.typeValue(e, e.Type.In(&filled))
}

// instancesOf returns the objects of a value, with the entries of an enum for one that stands for them.
func instancesOf(v val) []*object {
	objects := v.objects
	for _, o := range v.objects {
		if o.entries != nil {
			objects = slices.Concat(objects, o.entries)
		}
	}
	return objects
}

func (a *Analysis) setField(o *object, slot int, v val, by dep) {
	c := a.field(o, slot)
	if c == nil {
		return
	}
	if o.kind == instance && !o.class.Standard {
		v.dep = a.through(v.dep, Field, o.class.Fields[slot].Name)
	}
	a.write(c, v, by)
}

func (a *Analysis) readField(e *ir.Field) (result val) {
	owner := a.eval(e.X)
	for _, o := range instancesOf(owner) {
		switch c := a.field(o, e.Slot); {
		case c == nil:
		case e.TestsSet && !c.mayBeUnset && o.family == nil && !a.read(c).mayBeOmitted:
			result = result.or(always)
		case e.TestsSet:
			result = result.or(scalar(a.choiceOf(c)))
		default:
			if c.mayBeUnset || c.value.mayBeOmitted || o.family != nil && o.class.Record != nil { // a tool's answer may have a flaw there
				a.mayThrow(owner.dep)
			}
			result = result.or(a.read(c))
		}
	}
	return result.chosenBy(owner.dep)
}

func (a *Analysis) check(e *ir.Check) val {
	v := a.eval(e.X)
	if e.Reified != nil {
		a.eval(e.Reified) // it gives up if there is a choice of types
	}
	a.mayThrow(v.dep)
	if e.Reified != nil || e.Type.Class == nil {
		return v
	}
	return v.only(func(o *object) bool { return o.mayBe(e.Type.Class) })
}

func (a *Analysis) primitive(e *ir.Prim) val {
	x := a.eval(e.X)
	var y val
	if e.Y != nil {
		y = a.eval(e.Y)
	}
	switch e.Op {
	case bytecode.IntToFloat: // it leaves all but an integer alone
		x.sole = identity{}
		return x
	case bytecode.Size:
		return scalar(a.shapeOf(x))
	case bytecode.Compare:
		x = scalar(a.observe(e, x, y))
	}
	d := x.join(y.dep)
	a.mayThrow(d)
	return scalar(d)
}

func (a *Analysis) test(e ir.Expr) val {
	switch e := e.(type) {
	case *ir.Compare:
		x, y := a.eval(e.X), a.eval(e.Y)
		if e.Op == bytecode.JumpEqual {
			return scalar(a.observe(e, x, y))
		}
		if e.Op == bytecode.JumpIs {
			return typeTest(x, y)
		}
		return scalar(x.join(y.dep))
	case *ir.IsNull:
		return scalar(a.eval(e.X).dep)
	case *ir.Not:
		return scalar(a.eval(e.X).dep)
	case *ir.Logic:
		x := a.eval(e.X)
		a.openBranch(x.dep)
		y := a.eval(e.Y)
		a.close()
		return scalar(x.join(y.dep))
	}
	panic(gaveUp{})
}

// typeTest returns whether v is of a type. Where its objects settle that, the library's code for other types is not followed.
func typeTest(v, typ val) val {
	if v.mayBeScalar || v.isNone() || len(typ.objects) != 1 || typ.objects[0].typ.Class == nil {
		return scalar(v.dep)
	}
	class, all, none := typ.objects[0].typ.Class, true, true
	for _, o := range instancesOf(v) {
		may := o.mayBe(class)
		all, none = all && may && o.kind == instance, none && !may
	}
	switch {
	case all:
		return always
	case none:
		return never
	}
	return scalar(v.dep)
}
