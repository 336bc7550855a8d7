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
	property bool
	broken   bool

	typeArgs []*typ
	args     []argument
	want     *typ

	candidates []candidate
	first      *attempt // of the first candidate, if anyReceiverFits has begun it
	level      int      // of the candidates now being added
}

// fromName returns the span of the call without its receiver.
func (s *callSite) fromName() diag.Span {
	return diag.Span{Start: s.name.Start, End: max(s.span.End, s.name.End)}
}

type argument struct {
	ast.Arg
	operand
	done bool
	ref  *reference
}

// candidate is a function that a call might mean.
type candidate struct {
	fn       *function
	level    int      // a lower one hides a higher one
	instance *operand // whose member it is; for a constructor, the instance to fill in
	receiver *operand // of an extension
	owner    *typ     // the instance's type, seen as the function's class
	fixed    *typ     // for a constructor, the type arguments that a supertype or alias has settled
	outer    *operand // for the constructor of an inner class
}

func (c *checker) setArgs(s *callSite, args []ast.Arg) {
	s.args = c.mem.arguments.Take(len(args))
	for i, arg := range args {
		s.args[i].Arg = arg
	}
}

func (c *checker) add(s *callSite, each candidate) {
	each.level, s.first = s.level, nil
	s.candidates = c.mem.candidates.Append(s.candidates, each)
}

// functionsOf returns the functions of a name, or for a property its getters.
func (s *callSite) functionsOf(n *named) []*function {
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
func (c *checker) addExtensions(s *callSite, n *named, receiver, instance *operand, owner *typ) {
	for _, f := range s.functionsOf(n) {
		if f.receiver != nil {
			c.add(s, candidate{fn: f, receiver: receiver, instance: instance, owner: owner})
		}
	}
	s.level++
}

// addPlain adds the functions of a name that have no receiver, and the constructors of its class.
func (c *checker) addPlain(s *callSite, n *named) {
	if n == nil || s.property {
		return
	}
	for _, f := range n.funcs {
		c.resolveSignature(f)
		if f.receiver == nil && f.staticOf == nil {
			c.add(s, candidate{fn: f})
		}
	}
	c.addConstructors(s, n, nil)
}

func (c *checker) addConstructors(s *callSite, n *named, outer *operand) {
	if n == nil || !n.isType() {
		return
	}
	t, _ := c.generalType(n)
	if t.kind != classKind {
		return
	}
	c.resolveMembers(t.class)
	if t.class.runtime.HasOuter() && outer == nil {
		c.eachImplicit(s.span, func(this *operand, _ *class) bool {
			if this != nil && c.asSuper(this.typ, t.class.class) != nil {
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
		each := candidate{fn: f, outer: outer}
		if n.alias != nil && !t.generic {
			each.fixed = t
		}
		if t.class.instance == nil && !t.class.mods.Has(ast.Enum) {
			c.add(s, each)
		}
	}
	if k := t.class.companion; k != nil {
		c.resolveMembers(k)
		for _, f := range s.functionsOf(k.members.find("invoke")) {
			c.add(s, candidate{fn: f, instance: &operand{expr: k.instance.storage, typ: k.self}, owner: k.self})
		}
	}
}

// gatherOn finds what x.name(...) could mean: members, then extensions from the nearest out.
func (c *checker) gatherOn(s *callSite, x *operand) {
	name := s.name.Text
	if !s.property {
		c.gatherMembers(s, x)
	}
	for sc := c.scope; sc != nil; sc = sc.parent {
		c.spend(1)
		if len(sc.names.list) > 0 {
			c.addExtensions(s, sc.names.find(name), x, nil, nil)
		}
	}
	c.eachImplicit(s.span, func(this *operand, statics *class) bool {
		if statics == nil {
			c.member(this.typ, name, func(n *named, owner *typ) {
				held := *this
				c.addExtensions(s, n, x, &held, owner)
			})
		}
		return true
	})
	c.eachTop(name, func(n *named, _ *Module, _ bool) bool {
		c.addExtensions(s, n, x, nil, nil)
		return true
	})
	c.addStandardExtensions(s, x)
}

func (c *checker) addStandardExtensions(s *callSite, x *operand) {
	c.eachExtension(s.name.Text, x.typ, func(n *named) {
		for _, f := range s.functionsOf(n) {
			c.resolveSignature(f)
			if f.receiver != nil {
				c.add(s, candidate{fn: f, receiver: x})
			}
		}
	})
	s.level++
}

func (c *checker) gatherMembers(s *callSite, x *operand) {
	first := len(s.candidates)
	c.member(x.typ, s.name.Text, func(n *named, owner *typ) {
		// Their values need not be objects, so the standard library's extensions stand for their members.
		if owner.isStandard("Comparable", "Iterable") {
			return
		}
		for _, f := range n.funcs {
			c.spend(len(s.candidates) - first)
			hidden := slices.ContainsFunc(s.candidates[first:], func(below candidate) bool {
				return below.fn.code.Overrides(&f.code)
			})
			if f.receiver == nil && !hidden {
				c.add(s, candidate{fn: f, instance: x, owner: owner})
			}
		}
	})
	if x.typ.kind == classKind && len(x.typ.class.statics.list) > 0 {
		if n := x.typ.class.statics.find(s.name.Text); n != nil && n.class != nil && n.class.mods.Has(ast.Inner) {
			c.addConstructors(s, n, x)
		}
	}
	s.level++
}

// gatherBare finds what name(...) could mean.
func (c *checker) gatherBare(s *callSite) {
	name := s.name.Text
	for sc := c.scope; sc != nil; sc = sc.parent {
		c.spend(1)
		if len(sc.names.list) > 0 {
			c.addPlain(s, sc.names.find(name))
			s.level++
		}
	}
	c.eachImplicit(s.span, func(this *operand, statics *class) bool {
		if statics != nil {
			c.addPlain(s, statics.statics.find(name))
			s.level++
		} else {
			held := *this
			c.gatherOn(s, &held)
		}
		return true
	})
	c.eachTop(name, func(n *named, _ *Module, imported bool) bool {
		c.addPlain(s, n)
		if !imported { // imports share a level, so that a clash between them shows
			s.level++
		}
		return true
	})
	s.level++
	if len(c.memberImports) > 0 && !s.property {
		c.addConstructors(s, c.importedType(name), nil)
	}
	c.gatherStandard(s)
}

func (c *checker) gatherStandard(s *callSite) {
	name := c.original(s.name.Text)
	c.addPlain(s, c.standardValue(name))
	if !s.property {
		c.addConstructors(s, c.standardType(name), nil)
	}
}

// gatherStatic finds what K.name(...) could mean, apart from the members of K's object or companion.
func (c *checker) gatherStatic(s *callSite, k *class) {
	name := s.name.Text
	for each := k; each != nil; each = each.super {
		c.addPlain(s, each.statics.find(name))
		s.level++
	}
	add := func(n *named, _ *Module, _ bool) bool {
		for _, f := range s.functionsOf(n) {
			c.resolveSignature(f)
			if f.staticOf == k || f.staticOf != nil && !k.file.module.standard && k.extends(f.staticOf) {
				c.add(s, candidate{fn: f})
			}
		}
		s.level++
		return true
	}
	c.eachTop(name, add)
	s.level++
	level := s.level
	c.eachExtension(name, k.self, func(n *named) {
		s.level = level
		add(n, nil, false)
	})
}

// hasStaticCall reports whether K.name is a static function, or a static extension property.
func (c *checker) hasStaticCall(k *class, name ast.Name) bool {
	function, property := callSite{name: name}, callSite{name: name, property: true}
	c.gatherStatic(&function, k)
	c.gatherStatic(&property, k)
	return len(function.candidates)+len(property.candidates) > 0
}
