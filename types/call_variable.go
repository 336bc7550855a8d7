package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
)

// This file chooses between a variable that holds a function, and the functions of the same name.

// isCallable reports whether a variable holds a function, without checking its initializer just to find out.
func (c *checker) isCallable(v *variable, site *callSite) bool {
	if v.typ == nil && v.state == inProgress {
		return false
	}
	t := c.typeOf(v, site.name.Span)
	return t.kind == funcKind
}

// callsVariable reports whether a call means v and not one of its candidates: v takes the arguments and no nearer
// function does, or no function does either. owner is the instance that has v, or nil.
func (c *checker) callsVariable(v *variable, owner *operand, site *callSite) bool {
	if !c.isCallable(v, site) {
		return false
	}
	var rivals []match
	for i := range site.candidates {
		var a match
		if !c.isHidden(site.candidates[i].fn) && c.beginMatch(&a, &site.candidates[i], site) && c.matchShape(&a, site, nil) {
			rivals = append(rivals, a)
		}
	}
	if len(rivals) == 0 {
		return true
	}
	takes := c.valueTakes(c.typeIn(v, owner, site.name.Span), site)
	return !slices.ContainsFunc(rivals, func(a match) bool { return (!takes || isNearer(a.fn, v)) && c.takesChecked(&a, site) })
}

// isNearer reports whether f is found before v. At one level, a function comes first.
func isNearer(f *function, v *variable) bool {
	switch {
	case v.body != nil && !v.topLevel:
		return false
	case v.class != nil:
		return f.closure != nil || f.class != nil && !f.scope.file.module.standard
	}
	return !f.scope.file.module.standard
}

// valueTakes reports whether a function of type t takes a call's arguments. It checks those that need no context,
// and leaves them in the site as checked nodes.
func (c *checker) valueTakes(t *typ, site *callSite) bool {
	params := t.params()
	if len(site.args) < len(params) {
		params = ownParams(t)
	}
	takes := len(site.args) == len(params)
	for i := range site.args {
		arg := &site.args[i]
		var wanted *typ
		if len(site.args) == len(params) {
			wanted = params[i]
		}
		if arg.ref == nil && !c.needsContext(arg.Value) {
			x := c.check(arg.Value, want{typ: wanted})
			arg.Value, takes = prechecked(x, arg.Value), takes && c.accepts(x, wanted)
		} else if _, isLambda := arg.Value.(*ast.Lambda); isLambda && takes {
			takes = wanted.prim <= anyClass
		}
	}
	return takes
}

// takesChecked reports whether a function takes the arguments that valueTakes has checked.
func (c *checker) takesChecked(a *match, site *callSite) bool {
	trial := *site
	trial.args = slices.Clone(site.args)
	for i := range trial.args {
		if checked, ok := trial.args[i].Value.(*checkedNode); ok {
			trial.args[i].operand, trial.args[i].done = checked.operand, true
			c.constrainArgument(a, &trial, i)
		}
	}
	_, ok := c.applies(a, &trial)
	return ok
}
