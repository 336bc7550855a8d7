package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
)

// This file tries one function against a call, before any argument is checked.

// match is a candidate being matched against a call.
type match struct {
	candidate
	inference
	mapping []int // for each argument, its parameter
	problem problem
	cost    int // of the conversions that it needs; the cheapest wins
}

type problemKind uint8

// What can be wrong with a call, from the nearest miss to the farthest.
const (
	noProblem problemKind = iota
	wrongType
	wrongLambda
	unknownParam
	missingArgument
	extraArgument
	wrongTypeArgs
	inaccessible
)

type problem struct {
	kind  problemKind
	index int // of the argument, or of the missing parameter
}

// mapArguments matches arguments to parameters by position and name.
func mapArguments(f *function, args []argument, mapping []int) ([]int, problem) {
	var room [16]bool
	given := room[:]
	if len(f.params) > len(room) {
		given = make([]bool, len(f.params))
	}
	next := 0
	for i := range args {
		arg, at := &args[i], next
		switch last := len(f.params) - 1; {
		case arg.Name.Text != "":
			at = slices.IndexFunc(f.params, func(p *param) bool { return p.name == arg.Name.Text })
			if at < 0 {
				return mapping, problem{unknownParam, i}
			}
			if at == next && !f.params[at].vararg {
				next++
			}
		case arg.Trailing && last >= 0:
			at = last
		case at <= last && !f.params[at].vararg:
			next++
		}
		if at >= len(f.params) || given[at] && !f.params[at].vararg || arg.Spread && !f.params[at].vararg {
			return mapping, problem{extraArgument, i}
		}
		given[at], mapping = true, append(mapping, at)
	}
	for i, p := range f.params {
		if !given[i] && p.defaultValue == nil && !p.vararg {
			return mapping, problem{missingArgument, i}
		}
	}
	return mapping, problem{}
}

// beginMatch starts to match a candidate against a call, and reports whether the receiver fits.
func (r *resolver) beginMatch(a *match, from *candidate, site *callSite) bool {
	f := from.fn
	r.spend(8 + len(f.params) + len(f.typeParams))
	r.resolveSignature(f)
	*a = match{}
	a.candidate, a.params, a.inference.owner = *from, f.typeParams, from.owner
	if len(f.typeParams) > 0 {
		a.vars = r.mem.bounds.Take(len(f.typeParams))
	}
	if from.fixed != nil {
		a.setTypeArgs(from.fixed.args)
	} else {
		a.setTypeArgs(site.typeArgs)
	}
	if f.receiver == nil {
		return from.instance == nil || !from.instance.typ.mayBeNull()
	}
	if !r.matchReceiver(a) {
		return false
	}
	argument, _ := r.violatedBound(&a.inference)
	return argument == nil
}

// setTypeArgs fixes the type arguments that the call gives, if it gives any.
func (a *match) setTypeArgs(given []*typ) {
	if len(given) > 0 && len(given) != len(a.vars) {
		a.problem.kind = wrongTypeArgs
		return
	}
	for i, t := range given {
		if t != unknown {
			a.vars[i].exact = t
		}
	}
}

// matchReceiver infers what it can from the receiver of an extension, and reports whether that fits.
func (r *resolver) matchReceiver(a *match) bool {
	have, formal, v := a.receiver.typ, a.fn.receiver, covariant
	if a.fn.has(builtin.WritesReceiver) {
		v = invariant
	}
	r.constrain(&a.inference, have, formal, v, false)
	if r.isApplied(&a.inference, have, formal) {
		return true
	}
	wanted := r.apply(&a.inference, formal)
	if r.fits(have, wanted) {
		return true
	}
	// An Int does not get the extensions of Double, though it converts as an argument.
	a.cost = conversionCost
	return converts(have, wanted) && (wanted.prim == stringClass || have.prim == mixedClass)
}

const conversionCost = 100

// anyReceiverFits drops the site's candidates up to the first that suits its receiver, and reports whether there is one.
func (r *resolver) anyReceiverFits(site *callSite) bool {
	var a *match
	for site.first = nil; len(site.candidates) > 0; site.candidates = site.candidates[1:] {
		first := &site.candidates[0]
		if r.isHidden(first.fn) {
			continue
		}
		if first.fn.receiver == nil && first.instance == nil {
			return true
		}
		if a == nil {
			a = r.mem.matches.New()
		}
		if r.beginMatch(a, first, site) {
			site.first = a
			return true
		}
	}
	return false
}

// isHidden reports whether a function is private to another module, and so does not exist here.
func (r *resolver) isHidden(f *function) bool { return f.class == nil && !r.mayUse(&f.access) }

// wouldFitNonNull reports whether some function would suit the receiver if that were not nullable.
func (r *resolver) wouldFitNonNull(site *callSite) bool {
	x := *site.receiver
	x.typ = r.definitelyNonNull(x.typ)
	probe := callSite{name: site.name, property: site.property}
	r.gatherOn(&probe, &x)
	return r.anyReceiverFits(&probe)
}

// hasPropertyCall reports whether x has an extension property with the name that is being called.
func (r *resolver) hasPropertyCall(x operand, site *callSite) bool {
	x.typ = r.definitelyNonNull(x.typ)
	probe := callSite{name: site.name, property: true}
	r.gatherOn(&probe, &x)
	return site.member != nil && r.anyReceiverFits(&probe)
}

// hasOperator reports whether x has any function of a name.
func (r *resolver) hasOperator(x operand, name string) bool {
	site := callSite{name: ast.Name{Text: name}}
	r.gatherOn(&site, &x)
	return r.anyReceiverFits(&site)
}
