package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/value"
)

// reachable returns a val with every object that some values hold, however deeply, and all that those depend on.
// It leaves out the parts of an answer that have not been used, unless they can run code.
func (a *Analysis) reachable(values ...val) val {
	all := scalar(dep{})
	a.lastID++
	walk, isPrivate := a.lastID, false
	a.showsIdentity = false
	note := func(v val) {
		a.spend(len(v.objects))
		all.dep = all.join(v.dep)
		for _, o := range instancesOf(v) {
			a.showsIdentity = a.showsIdentity || o.kind == closure && !isPrivate || o.kind == instance && o.class.Shape == value.Plain && !o.class.Standard
			if o.visit != walk {
				o.visit, all.objects = walk, append(all.objects, o)
			}
		}
	}
	for _, v := range values {
		note(v)
	}
	for i := 0; i < len(all.objects); i++ {
		o := all.objects[i]
		isPrivate = o.kind == instance && o.class.Shape == value.Plain // as the functions of a sequence are
		switch {
		case o.isCollection():
			all.dep = all.join(a.choiceOf(o.shape))
			note(a.read(o.items))
			note(a.read(o.values))
		case o.kind == instance:
			needsAll := o.family == nil || a.runsCode(o.typ)
			a.noteRead(&o.reads)
			for slot, c := range o.fields {
				if (c != nil || needsAll) && (o.class.Shape != value.MapEntry || slot != value.EntryOwner) {
					c = a.field(o, slot)
					note(c.value.chosenBy(a.choiceOf(c)))
				}
			}
		}
	}
	slices.SortFunc(all.objects, func(x, y *object) int { return x.id - y.id })
	return all
}

// observe returns all that Go code can learn from some values. It runs the methods that such code may call on them.
func (a *Analysis) observe(node ir.Expr, values ...val) dep {
	return a.observed(node, a.reachable(values...)).dep
}

func (a *Analysis) observed(node ir.Expr, all val) val {
	if slices.ContainsFunc(all.objects, hasMethods) {
		all = a.withResults(node, all, a.callOverrides)
	}
	return all
}

// printed is observed for code that may make text or a hashCode of the values. That gives a number to an
// object with no text of its own, and the number tells how many have had one.
func (a *Analysis) printed(node ir.Expr, values ...val) val {
	all := a.reachable(values...)
	showsIdentity := a.showsIdentity
	if all = a.observed(node, all); showsIdentity {
		all.dep = all.join(a.draw(all.dep))
	}
	return all
}

func hasMethods(o *object) bool { return o.kind == instance && len(o.class.Methods) > 0 }

// draw moves the run's counters on, by an amount that depends on by, and returns what their state depends on.
func (a *Analysis) draw(by dep) dep {
	a.touch(&a.counters, by)
	return a.choiceOf(&a.counters)
}

// withResults lets Go code call into the script, any number of times and with anything that it has. It adds what that gives to all.
func (a *Analysis) withResults(node ir.Expr, all val, call func(ir.Expr, val) val) val {
	results := siteOf(a, node, callbackResults, func() *cell { return a.newCell(new(birth)) })
	a.stamp(results.born)
	gather := func() dep {
		all = a.reachable(all, a.read(results))
		return all.dep
	}
	a.repeating(a.loopOf(node, callbackLoop), gather, func() {
		a.write(results, call(node, all.chosenBy(a.turn())), dep{})
	})
	all.dep = all.outside(len(a.loops))
	return all
}

// overrides is the methods that a built-in calls on what it is given, with the number of their parameters. Getters are others.
var overrides = map[string]int{
	"toString()": 1, "hashCode()": 1, "equals(Any)": 2, "compareTo(_)": 2, "iterator()": 1, "hasNext()": 1, "next()": 1,
}

func (a *Analysis) callOverrides(node ir.Expr, all val) val {
	return a.callEach(node, all, func(method string) bool { return overrides[method] > 0 || strings.HasPrefix(method, "get ") })
}

// callEach calls the chosen methods of each object, with all for every other argument.
func (a *Analysis) callEach(node ir.Expr, all val, isCalled func(method string) bool) (results val) {
	params := map[value.Selector]int{}
	for _, o := range all.objects {
		if !hasMethods(o) {
			continue
		}
		a.spend(len(o.class.Methods))
		for method, fn := range o.class.Methods {
			if isCalled(method.Value()) {
				params[method] = len(treeOf(codeOf(fn)).Params)
			}
		}
	}
	receivers := all.only(hasMethods)
	for _, method := range slices.SortedFunc(maps.Keys(params), func(x, y value.Selector) int { return strings.Compare(x.Value(), y.Value()) }) {
		args := slices.Repeat([]val{all}, params[method])
		args[0] = receivers
		results = results.or(a.callMethod(node, method, nil, args))
	}
	return results
}

// callAnything calls every function and method that all has.
func (a *Analysis) callAnything(node ir.Expr, all val) val {
	results := a.callEach(node, all, func(method string) bool { return !strings.HasPrefix(method, "set ") })
	var counts []int
	for _, o := range all.objects {
		if o.kind == closure && len(o.env.Funcs) == 1 && o.env.Funcs[0].LoadEnv == nil && !slices.Contains(counts, len(o.env.Funcs[0].Params)) {
			counts = append(counts, len(o.env.Funcs[0].Params))
		}
	}
	for _, count := range counts {
		results = results.or(a.callValue(node, all, slices.Repeat([]val{all}, count)))
	}
	return results
}
