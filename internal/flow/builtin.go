package flow

import (
	"slices"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// builtinCall is a call of a standard function that is written in Go.
type builtinCall struct {
	*Analysis
	node   ir.Expr
	result *value.Type
	args   []val
}

func (a *Analysis) callBuiltin(node ir.Expr, code *bytecode.Func, args []val) val {
	if slices.ContainsFunc(args, val.isNone) {
		return val{}
	}
	c, flow := builtinCall{a, node, code.Result, args}, code.Builtin.Flow
	if flow >= builtin.Counts && len(args) > 0 && a.anyIsMixed(args[0]) {
		flow = builtin.Mixes
	}
	var result val
	if flow >= builtin.Counts {
		result = c.onCollection(flow)
	} else {
		result = c.general(flow)
	}
	switch {
	case isUnit(c.result):
		return unit
	case isScalar(c.result):
		return scalar(result.dep)
	}
	return result
}

func isUnit(t *value.Type) bool { return t != nil && t.Class != nil && t.Class.Kinds == 1<<value.Unit }

func (a *Analysis) anyIsMixed(v val) bool {
	return slices.ContainsFunc(v.objects, func(o *object) bool {
		if o.owner != nil {
			o = o.owner
		}
		return o.isMixed
	})
}

func (c builtinCall) general(flow builtin.Flow) val {
	switch flow {
	case builtin.Reads:
		all := c.printed(c.node, c.args...)
		c.mayThrow(all.dep)
		return c.computed(all)
	case builtin.ReadsSafely:
		return c.computed(c.printed(c.node, c.args...))
	case builtin.ReadsClock:
		if len(c.args) == 0 {
			return c.computed(scalar(c.everyTurn()))
		}
	case builtin.Draws:
		return c.computed(scalar(c.draw(c.mayFail(c.observe(c.node, c.args...))).join(c.everyTurn())))
	case builtin.Prints:
		c.show(c.printed(c.node, c.args...).dep)
		return unit
	case builtin.Waits:
		c.passTurn(c.observe(c.node, c.args...))
		return unit
	case builtin.Makes:
		return c.newResult()
	case builtin.MakesSorted:
		if len(c.args[0].objects) == 0 {
			return c.newResult()
		}
	case builtin.Orders:
		return scalar(c.mayFail(c.comparing(c.args[0], func() val { return c.args[1].or(c.args[2]) })))
	case builtin.Fills:
		made := c.newResult()
		c.mayThrow(c.args[0].dep)
		c.add(c.node, made, c.args[1], c.args[0].dep)
		return made
	case builtin.Calls:
		return c.callValue(c.node, c.args[0], nil)
	case builtin.Iterates:
		return c.callMethod(c.node, iteratorMethod, nil, c.args)
	case builtin.MapsInParallel:
		return c.parallelMap()
	case builtin.MakesGenerator, builtin.Resumes, builtin.Suspends:
		return c.onGenerator(flow)
	}
	return c.mix()
}

// computed returns a result that is made from all, and may have its objects where its type allows any.
func (c builtinCall) computed(all val) (result val) {
	if isScalar(c.result) {
		return scalar(all.dep)
	}
	isType := func(o *object) bool { return o.kind == typeValue }
	types := all.only(isType).objects
	aliases := all.only(func(o *object) bool {
		return o.kind == opaque || !isType(o) && len(types) == 0 && mayHoldAnything(c.result)
	}).objects
	if len(types) == 0 {
		return c.made(c.node, c.result, all.dep, aliases)
	}
	for _, reified := range types {
		t := siteOf(c.Analysis, c.node, reified, func() *value.Type { return filledWith(c.result, reified.typ) })
		result = result.or(c.made(c.node, t, all.dep, aliases))
	}
	return result
}

func mayHoldAnything(t *value.Type) bool {
	return t == nil || t.Class == nil || !t.Class.External || slices.ContainsFunc(t.Args, mayHoldAnything)
}

// filledWith returns a declared result with a reified type in the place of its type parameter.
func filledWith(declared, reified *value.Type) *value.Type {
	switch {
	case declared == nil || declared.Class == nil || !declared.Class.External:
		return reified
	case len(declared.Args) != 1:
		return declared
	}
	return &value.Type{Class: declared.Class, Args: []*value.Type{filledWith(declared.Args[0], reified)}}
}

// mix is for a built-in that declares nothing. Anything that it can reach may end up in its result or in any collection among those.
func (c builtinCall) mix() val {
	result := c.allocate(c.node, mixedResult, func() *object { return c.newOpaque(nil) })
	all := c.withResults(c.node, c.printed(c.node, append(slices.Clip(c.args), result.val())...), c.callAnything)
	c.mayThrow(all.dep)
	for _, o := range all.objects {
		if o.isCollection() {
			c.add(c.node, o.val(), all, all.dep)
			c.store(o.val(), valuesCell, all, dep{})
		}
	}
	for _, v := range append(slices.Clip(c.args), result.val()) {
		for _, o := range v.objects {
			o.isMixed = o.isCollection() // a loop that has used it is run again, as it has just gained elements
		}
	}
	return all
}

var compareMethod = value.SelectorOf("compare(_,_)")

// comparing returns what can be learnt by comparing the arguments and their parts: naturally, or by giving operands to a comparator.
func (c builtinCall) comparing(comparator val, operands func() val) dep {
	return c.withResults(c.node, c.reachable(c.args...), func(node ir.Expr, all val) val {
		operand := operands().chosenBy(all.dep)
		return c.callOverrides(node, all).or(c.callMethod(node, compareMethod, nil, []val{comparator, operand, operand}))
	}).dep
}

func (c builtinCall) newResult() val {
	kind, isCollection := collectionKind(c.result.Class)
	if !isCollection {
		return c.allocate(c.node, nil, func() *object { return c.newOpaque(nil) }).val()
	}
	return c.allocateCollection(c.node, kind).val()
}

// places returns what some arguments depend on, which are indexes or are looked at only for their size.
func (c builtinCall) places(args []val) (d dep) {
	for _, arg := range args {
		d = d.join(c.shapeOf(arg))
	}
	return d
}

func (c builtinCall) onCollection(flow builtin.Flow) val {
	self, last, middle := c.args[0], c.args[len(c.args)-1], c.args[min(1, len(c.args)-1):len(c.args)-1]
	switch flow {
	case builtin.Counts:
		return scalar(c.mayFail(c.places(c.args)))
	case builtin.Shares:
		return self.apart().chosenBy(c.mayFail(self.join(c.places(c.args[1:]))))
	case builtin.Gets:
		return c.element(c.mayFail(c.places(c.args)))
	case builtin.Takes:
		c.reshape(self, c.places(c.args[1:]))
		return c.element(c.mayFail(c.places(c.args)))
	case builtin.Sets:
		place := c.shapeOf(self).join(c.places(middle))
		old := c.element(c.mayFail(place))
		c.store(self, itemsCell, last, place)
		return old
	case builtin.Adds:
		c.add(c.node, self, last, c.mayFail(c.places(middle)))
		if c.handlers == 0 && !slices.ContainsFunc(self.objects, func(o *object) bool { return o.kind != list }) {
			return scalar(dep{}) // a list takes anything, and not reading its size saves a loop a second turn
		}
		return scalar(c.mayFail(c.shapeOf(self)))
	case builtin.AddsAll:
		c.addAll(c.node, self, last, c.places(middle))
		return scalar(c.mayFail(c.shapeOf(self)))
	case builtin.Copies:
		made := c.newResult()
		c.addAll(c.node, made, self, dep{})
		c.reshape(made, c.mayFail(c.places(c.args)))
		return made
	case builtin.Changes:
		c.reshape(self, c.printed(c.node, c.args[1:]...).dep)
		c.mayThrow(c.shapeOf(self))
		return self
	case builtin.Searches:
		var comparator val
		for _, arg := range c.args[1:] {
			comparator = comparator.or(arg)
		}
		c.reshape(self, c.comparing(comparator, func() val { return c.partsOf(self, itemsCell) }))
		return scalar(c.mayFail(c.shapeOf(self)))
	}
	return c.onMap(flow)
}

func (c builtinCall) mayFail(d dep) dep {
	c.mayThrow(d)
	return d
}

// element returns an element of the receiver, or for a map a key, at a place that by decides.
func (c builtinCall) element(by dep) val {
	element := c.partsOf(c.args[0], itemsCell)
	if c.result.Nullable || isScalar(c.result) {
		element = element.or(scalar(dep{}))
	}
	return element.chosenBy(by)
}

// apart returns v as something that may be another value with the same objects, such as a part of a list.
func (v val) apart() val {
	v.sole = identity{}
	return v
}

func (c builtinCall) onMap(flow builtin.Flow) val {
	self := c.args[0]
	switch flow {
	case builtin.HasKey:
		return scalar(c.find(c.node, self, c.args[1]).join(c.places(c.args[2:])))
	case builtin.GetsValue:
		found := c.lookUp(c.node, self, c.args[1])
		for _, fallback := range c.args[2:] {
			found = found.or(fallback)
		}
		c.mayThrow(c.find(c.node, self, c.args[1]))
		return found
	case builtin.TakesValue:
		c.reshape(self, c.find(c.node, self, c.args[1]))
		return c.lookUp(c.node, self, c.args[1])
	case builtin.Puts:
		c.put(c.node, self, c.args[1], c.args[2])
		if isUnit(c.result) {
			return unit
		}
		return c.lookUp(c.node, self, c.args[1])
	case builtin.PutsAll:
		c.putAll(c.node, self, c.args[1])
		return unit
	case builtin.CopiesPairs:
		made := c.newResult()
		c.putAll(c.node, made, self)
		return made
	case builtin.Groups:
		group := siteOf(c.Analysis, c.node, groupList, func() *object { return c.newCollection(list, self.objects[0].born) })
		c.put(c.node, self, c.args[1], group.val())
		c.add(c.node, c.lookUp(c.node, self, c.args[1]), c.args[2], dep{})
		return unit
	case builtin.SetsEntry:
		old := c.entryPart(self, value.EntryValue)
		owner := c.entryPart(self, value.EntryOwner)
		c.store(owner, valuesCell, c.args[1], c.find(c.node, owner, c.entryPart(self, value.EntryKey)))
		for _, entry := range self.objects {
			c.setField(entry, value.EntryValue, c.args[1], self.dep)
		}
		return old
	}
	return c.view(flow)
}

func (c builtinCall) view(flow builtin.Flow) (view val) {
	for _, o := range c.args[0].objects {
		switch {
		case flow == builtin.ViewsOwner && o.owner != nil:
			view = view.or(o.owner.val())
		case flow == builtin.ViewsOwner && o.kind == opaque:
			view = view.or(o.val())
		case flow == builtin.ViewsOwner, o.kind != table && o.kind != opaque:
		case flow == builtin.ViewsKeys:
			view = view.or(c.viewsOf(o).keys.val())
		case flow == builtin.ViewsValues:
			view = view.or(c.viewsOf(o).values.val())
		case flow == builtin.ViewsEntries:
			view = view.or(c.viewsOf(o).entries.val())
		case flow == builtin.GetsEntry:
			view = view.or(c.viewsOf(o).entry.val()).chosenBy(c.places(c.args))
		}
	}
	if c.result.Nullable {
		view = view.or(scalar(dep{}))
	}
	return view.chosenBy(c.args[0].dep)
}
