package flow

import (
	"slices"

	"github.com/autolang/autolang/internal/builtin"
)

// This file has the built-ins that run code out of its written order: parallelMap and generators.

func (c builtinCall) parallelMap() val {
	results := c.newResult()
	c.each(c.node, c.args[0], func(element val) {
		c.open(parallel, nil)
		result := c.callValue(c.node, c.args[1], []val{element})
		c.close()
		c.add(c.node, results, result, dep{})
	})
	return results
}

// passTurn lets other strands run, for a time that depends on d. So the order of all that they do depends on it, and on whether it happens.
func (a *Analysis) passTurn(d dep) {
	for _, s := range slices.Backward(a.scopes) {
		if s.kind == parallel {
			a.carry(a.loops[s.loops-1], dep{mark: d.join(a.conditionsSince(s.since)).mark})
		}
	}
}

// onGenerator treats a generator as a list of its one function, whose shape is how far it has got.
// Each resumption runs all of the function, under what decides that.
func (c builtinCall) onGenerator(flow builtin.Flow) val {
	switch flow {
	case builtin.MakesGenerator:
		made := c.allocateCollection(c.node, list).val()
		c.store(made, itemsCell, c.args[0], dep{})
		return made
	case builtin.Suspends:
		if at := c.innermost(generator); at >= 0 {
			c.leave(at, unit, dep{})
		}
		return unit
	}
	self := c.args[0]
	c.open(generator, nil)
	c.repeating(c.loopOf(c.node, resumingLoop), func() dep { return c.shapeOf(self) }, func() {
		c.callValue(c.node, c.partsOf(self, itemsCell).chosenBy(self.dep), nil)
	})
	c.reshape(self, c.close().exit)
	return scalar(c.shapeOf(self))
}
