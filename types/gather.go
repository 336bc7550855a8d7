package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// callSite is a call, or the use of an extension property, while its function is being chosen.
type callSite struct {
	span     diag.Span
	name     ast.Name
	member   *ast.Member // if it was written with a dot
	receiver *operand
	operator bool // it was written as an operator, so its name should not be shown
	property bool // it reads an extension property, so the candidates are getters
	broken   bool // the arguments had a syntax error

	typeArgs []*typ
	args     []argument
	want     *typ // the expected type of the result, or nil

	candidates []candidate
	first      *match // the match of the first candidate, if anyReceiverFits has begun it
	level      int    // the level that new candidates get
}

// fromName returns the span of the call without its receiver.
func (s *callSite) fromName() diag.Span {
	return diag.Span{Start: s.name.Start, End: max(s.span.End, s.name.End)}
}

type argument struct {
	ast.Arg
	operand
	done bool       // operand is set
	ref  *reference // set if it is a function reference
}

// candidate is a function that a call might mean.
type candidate struct {
	fn       *function
	level    int      // the distance of its scope; a function that fits hides those of higher levels
	instance *operand // whose member it is; for a constructor, the instance to fill in
	receiver *operand // the receiver of an extension
	owner    *typ     // the instance's type, seen as the function's class
	fixed    *typ     // for a constructor, the type arguments that a supertype or alias has settled
	outer    *operand // for the constructor of an inner class
}

func (a *arena) setArgs(s *callSite, args []ast.Arg) {
	s.args = a.arguments.Take(len(args))
	for i, arg := range args {
		s.args[i].Arg = arg
	}
}

func (a *arena) addCandidate(s *callSite, each candidate) {
	each.level, s.first = s.level, nil
	s.candidates = a.candidates.Append(s.candidates, each)
}

// functionsOf returns the functions of a name, or for a property its getters.
func (s *callSite) functionsOf(n *nameEntry) []*function {
	if n == nil {
		return nil
	}
	if !s.property {
		return n.funcs
	}
	getters := make([]*function, len(n.extensions))
	for i, v := range n.extensions {
		getters[i] = v.getter
	}
	return getters
}

// addExtensions adds the extensions of a name, on receiver. They may be members of instance.
func (r *resolver) addExtensions(s *callSite, n *nameEntry, receiver, instance *operand, owner *typ) {
	for _, f := range s.functionsOf(n) {
		if f.receiver != nil {
			r.mem.addCandidate(s, candidate{fn: f, receiver: receiver, instance: instance, owner: owner})
		}
	}
	s.level++
}

// addPlain adds the functions of a name that have no receiver, and the constructors of its class.
func (r *resolver) addPlain(s *callSite, n *nameEntry) {
	if n == nil || s.property {
		return
	}
	for _, f := range n.funcs {
		r.resolveSignature(f)
		if f.receiver == nil && f.staticOf == nil {
			r.mem.addCandidate(s, candidate{fn: f})
		}
	}
	r.addConstructors(s, n, nil)
}

func (r *resolver) addConstructors(s *callSite, n *nameEntry, outer *operand) {
	if n == nil || !n.isType() {
		return
	}
	t, _ := r.generalType(n)
	if t.kind != classKind {
		return
	}
	var fixed *typ
	if n.alias != nil {
		fixed = r.aliasApplied(n.alias, s.typeArgs)
		r.addFactories(s, n.alias, fixed)
	}
	r.resolveMembers(t.class)
	if t.class.runtime.HasOuter() && outer == nil {
		r.eachImplicit(s.span, func(this *operand, _ *class) bool {
			if this != nil && r.asSuper(this.typ, t.class.class) != nil {
				held := *this
				outer = &held
			}
			return outer == nil
		})
		if outer == nil {
			return
		}
	}
	for _, f := range t.class.constructors {
		if t.class.instance == nil && !t.class.mods.Has(ast.Enum) {
			r.mem.addCandidate(s, candidate{fn: f, outer: outer, fixed: fixed})
		}
	}
	if k := t.class.companion; k != nil {
		r.resolveMembers(k)
		for _, f := range s.functionsOf(k.members.find("invoke")) {
			r.mem.addCandidate(s, candidate{fn: f, instance: &operand{expr: k.instance.storage, typ: k.self}, owner: k.self})
		}
	}
}

// aliasApplied returns what an alias means with the type arguments of a call. Without those, its parameters are unknown.
func (r *resolver) aliasApplied(a *alias, args []*typ) *typ {
	return r.substitute(r.aliasTarget(a), func(p *typeParam) *typ {
		if len(args) == len(a.typeParams) && p.index < len(args) && a.typeParams[p.index] == p {
			return args[p.index]
		}
		if slices.Contains(a.typeParams, p) {
			return unknown
		}
		return nil
	})
}

// addFactories adds the standard functions that stand for the constructors of what a script's alias names, as Array(n) { } does.
func (r *resolver) addFactories(s *callSite, a *alias, target *typ) {
	if !target.class.isExternal() || a.scope.file.module.standard {
		return
	}
	var name string
	for a != nil && !a.scope.file.module.standard {
		path := a.decl.Type.Path
		r.within(context{scope: a.scope}, func() {
			name, a = path[len(path)-1].Text, nil
			if next, _ := r.typePath(path); next != nil {
				a = next.alias
			}
		})
	}
	for _, f := range s.functionsOf(r.standardValue(name)) {
		r.resolveSignature(f)
		fixed := target
		if len(f.typeParams) == 0 { // IntArray has none, though what it names does
			fixed = r.std.any
		}
		r.mem.addCandidate(s, candidate{fn: f, fixed: fixed})
	}
}

// gatherOn finds what x.name(...) could mean: members, then extensions from the nearest out.
func (r *resolver) gatherOn(s *callSite, x *operand) {
	if !s.property {
		r.gatherMembers(s, x)
	}
	r.addOwnExtensions(s, x)
	r.addStandardExtensions(s, x)
}

// addOwnExtensions adds the extensions in scope that are not the standard library's.
func (r *resolver) addOwnExtensions(s *callSite, x *operand) {
	name := s.name.Text
	for sc := r.scope; sc != nil; sc = sc.parent {
		r.spend(1)
		if len(sc.names.list) > 0 {
			r.addExtensions(s, sc.names.find(name), x, nil, nil)
		}
	}
	r.eachImplicit(s.span, func(this *operand, statics *class) bool {
		if statics == nil {
			r.member(this.typ, name, func(n *nameEntry, owner *typ) {
				held := *this
				r.addExtensions(s, n, x, &held, owner)
			})
		}
		return true
	})
	r.eachTop(name, func(n *nameEntry, _ *Module, _ bool) bool {
		r.addExtensions(s, n, x, nil, nil)
		return true
	})
}

func (r *resolver) addStandardExtensions(s *callSite, x *operand) {
	r.eachExtension(s.name.Text, x.typ, func(n *nameEntry) {
		for _, f := range s.functionsOf(n) {
			r.resolveSignature(f)
			if f.receiver != nil {
				r.mem.addCandidate(s, candidate{fn: f, receiver: x})
			}
		}
	})
	s.level++
}

func (r *resolver) gatherMembers(s *callSite, x *operand) {
	first := len(s.candidates)
	r.member(x.typ, s.name.Text, func(n *nameEntry, owner *typ) {
		// A number or a list has no table of methods, so the members of these two are called through standard extensions.
		if owner.isStandard("Comparable", "Iterable") {
			return
		}
		for _, f := range n.funcs {
			r.spend(len(s.candidates) - first)
			hidden := slices.ContainsFunc(s.candidates[first:], func(below candidate) bool {
				return below.fn.code.Overrides(&f.code)
			})
			if f.receiver == nil && !hidden {
				r.mem.addCandidate(s, candidate{fn: f, instance: x, owner: owner})
			}
		}
	})
	if x.typ.kind == classKind && len(x.typ.class.statics.list) > 0 {
		if n := x.typ.class.statics.find(s.name.Text); n != nil && n.class != nil && n.class.mods.Has(ast.Inner) {
			r.addConstructors(s, n, x)
		}
	}
	s.level++
}

// gatherBare finds what name(...) could mean.
func (r *resolver) gatherBare(s *callSite) {
	name := s.name.Text
	for sc := r.scope; sc != nil; sc = sc.parent {
		r.spend(1)
		if len(sc.names.list) > 0 {
			r.addPlain(s, sc.names.find(name))
			s.level++
		}
	}
	r.eachImplicit(s.span, func(this *operand, statics *class) bool {
		if statics != nil {
			r.addPlain(s, statics.statics.find(name))
			s.level++
		} else {
			held := *this
			r.gatherOn(s, &held)
		}
		return true
	})
	r.eachTop(name, func(n *nameEntry, _ *Module, imported bool) bool {
		r.addPlain(s, n)
		if !imported { // imports share a level, so that a clash between them shows
			s.level++
		}
		return true
	})
	s.level++
	if len(r.memberImports) > 0 && !s.property {
		r.addConstructors(s, r.importedType(name), nil)
	}
	r.gatherStandard(s)
}

func (r *resolver) gatherStandard(s *callSite) {
	name := r.unaliased(s.name.Text)
	r.addPlain(s, r.standardValue(name))
	if !s.property {
		r.addConstructors(s, r.standardType(name), nil)
	}
}

// gatherStatic finds what K.name(...) could mean, apart from the members of K's object or companion.
func (r *resolver) gatherStatic(s *callSite, k *class) {
	name := s.name.Text
	for each := k; each != nil; each = each.super {
		r.addPlain(s, each.statics.find(name))
		s.level++
	}
	add := func(n *nameEntry, _ *Module, _ bool) bool {
		for _, f := range s.functionsOf(n) {
			r.resolveSignature(f)
			if f.staticOf == k || f.staticOf != nil && !k.file.module.standard && k.extends(f.staticOf) {
				r.mem.addCandidate(s, candidate{fn: f})
			}
		}
		s.level++
		return true
	}
	r.eachTop(name, add)
	s.level++
	level := s.level
	r.eachExtension(name, k.self, func(n *nameEntry) {
		s.level = level
		add(n, nil, false)
	})
}

// hasStaticCall reports whether K.name is a static function, or a static extension property.
func (r *resolver) hasStaticCall(k *class, name ast.Name) bool {
	function, property := callSite{name: name}, callSite{name: name, property: true}
	r.gatherStatic(&function, k)
	r.gatherStatic(&property, k)
	return len(function.candidates)+len(property.candidates) > 0
}
