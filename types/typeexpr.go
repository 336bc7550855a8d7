package types

import (
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
)

// resolveType returns the type that t names in the current scope.
func (c *checker) resolveType(t *ast.Type) *typ { return c.resolveLoosely(t, false) }

// resolveLoosely is resolveType. With bare, a generic class may go without arguments, which are then unknown.
func (c *checker) resolveLoosely(t *ast.Type, bare bool) *typ {
	var resolved *typ
	switch {
	case t == nil || t.Bad:
		return invalid
	case t.Star:
		return c.std.any.orNull().loosened()
	case t.Func != nil:
		resolved = c.resolveFuncType(t.Func)
	default:
		t = c.guessed(t)
		resolved = c.resolveNamedType(t, bare)
		if !c.locked {
			c.noteWritten(t, resolved)
		}
	}
	if t.Variance != ast.Invariant {
		resolved = resolved.loosened()
	}
	return c.bounded(resolved.withNull(resolved.nullable || t.Nullable), t.Span)
}

// bounded refuses a type that has grown too large.
func (c *checker) bounded(t *typ, where diag.Span) *typ {
	if t.size <= maxTypeSize {
		return t
	}
	c.errorf(where, diag.TooComplex, "the type of this passes the limit of %d parts", maxTypeSize).Hintf("put the values in a class")
	return invalid
}

func (c *checker) resolveFuncType(f *ast.FuncType) *typ {
	var params []*typ
	if f.Receiver != nil {
		params = append(params, c.resolveType(f.Receiver))
	}
	for _, p := range f.Params {
		params = append(params, c.resolveType(p))
	}
	return c.funcType(params, c.resolveType(f.Result), f.Receiver != nil)
}

func (c *checker) resolveNamedType(t *ast.Type, bare bool) *typ {
	args := make([]*typ, len(t.Args))
	for i, arg := range t.Args {
		args[i] = c.resolveType(arg)
	}
	n, param := c.typePath(t.Path)
	switch {
	case param != nil:
		return param.self
	case n == nil:
		return invalid
	}
	generic, params := c.generalType(n)
	switch {
	case generic.broken:
		return invalid
	case len(args) == 0 && bare:
		return c.erased(generic)
	case len(args) != len(params):
		c.errorf(t, diag.WrongArguments, "%s takes %s, not %d", n.name, hint.Count(len(params), "type argument"), len(args)).
			Hintf("write it like %s", n.name+typeParamList(params))
		return invalid
	}
	return c.substitute(generic, func(p *typeParam) *typ {
		if p.index < len(params) && params[p.index] == p {
			return args[p.index]
		}
		return nil
	})
}

// generalType returns the class or alias of a name, in terms of its own type parameters.
func (c *checker) generalType(n *named) (*typ, []*typeParam) {
	if n.class != nil {
		return n.class.self, n.class.typeParams
	}
	return c.aliasTarget(n.alias), n.alias.typeParams
}

func typeParamList(params []*typeParam) string {
	if len(params) == 0 {
		return ""
	}
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.name
	}
	return "<" + strings.Join(names, ", ") + ">"
}

// typePath finds a type by a dotted name, and reports it if there is none.
func (c *checker) typePath(path []ast.Name) (*named, *typeParam) {
	n, param := c.lookupType(path[0])
	if n == nil && len(path) > 1 && isPackageRoot(path[0].Text) {
		for len(path) > 1 && !isCapitalized(path[0].Text) {
			path = path[1:]
		}
		n = c.standardType(path[0].Text)
		if n == nil {
			c.unknownType(path[len(path)-1])
			return nil, nil
		}
	}
	if n == nil {
		if param == nil {
			c.unknownType(path[0])
		}
		return nil, param
	}
	for _, part := range path[1:] {
		outer, _ := c.generalType(n)
		if outer.kind != classKind {
			return nil, nil
		}
		n = c.nestedType(outer.class, part.Text)
		if n == nil {
			d := c.errorf(part, diag.UnknownType, "%s has no type %q in it", outer.class.name, part.Text)
			c.hints().Spelling(d, part, outer.class.statics.publicNames)
			return nil, nil
		}
	}
	if n.class != nil {
		c.checkAccess(&n.class.access, path[len(path)-1])
	}
	return n, nil
}

func (c *checker) nestedType(outer *class, name string) *named {
	if outer.self.isStandard("Map", "MutableMap") && (name == "Entry" || name == "MutableEntry") {
		return c.standardType("MapEntry")
	}
	for k := outer; k != nil; k = k.super {
		if n := k.statics.find(name); n != nil && n.isType() {
			return n
		}
	}
	return nil
}

func (n *named) isType() bool { return n.class != nil || n.alias != nil }

// lookupType finds a class, alias or type parameter by its simple name.
func (c *checker) lookupType(name ast.Name) (*named, *typeParam) {
	for s := c.scope; s != nil; s = s.parent {
		c.spend(1 + len(s.typeParams)>>2)
		for _, p := range s.typeParams {
			if p.name == name.Text {
				return nil, p
			}
		}
		if n := s.names.find(name.Text); n != nil && n.isType() {
			return n, nil
		}
		if s.class != nil {
			if n := c.nestedType(s.class, name.Text); n != nil {
				return n, nil
			}
		}
	}
	if n := c.lookupTop(name, (*named).isType); n != nil {
		return n, nil
	}
	if n := c.standardType(c.original(name.Text)); n != nil && (n.class == nil || c.mayUse(&n.class.access)) {
		return n, nil
	}
	return c.importedType(name.Text), nil
}

func (c *checker) aliasTarget(a *alias) *typ {
	switch a.state {
	case finished:
	case underWay:
		c.errorf(a.decl.Name, diag.CannotInfer, "typealias %s refers to itself", a.decl.Name.Text)
		return invalid
	default:
		a.state = underWay
		inside := c.childScope(a.scope)
		inside.typeParams = a.typeParams
		c.within(context{scope: inside}, func() { a.target = c.resolveType(a.decl.Type) })
		a.state = finished
	}
	return a.target
}

func newTypeParams(decls []ast.TypeParam) []*typeParam {
	if len(decls) == 0 {
		return nil
	}
	params := make([]*typeParam, len(decls))
	for i, d := range decls {
		p := &typeParam{name: d.Name.Text, index: i, variance: [...]variance{ast.In: contravariant, ast.Out: covariant}[d.Variance]}
		p.self = &typ{kind: paramKind, param: p, generic: true, size: 1}
		params[i] = p
	}
	return params
}

func (c *checker) resolveBounds(params []*typeParam, decls []ast.TypeParam) {
	for i, d := range decls {
		for _, written := range d.Bounds {
			if bound := c.resolveType(written); c.boundedBy(bound, params[i]) {
				c.errorf(written, diag.WrongInheritance, "%s cannot be its own bound", d.Name.Text)
			} else {
				params[i].bounds = append(params[i].bounds, bound)
			}
		}
	}
}

func (c *checker) boundedBy(t *typ, p *typeParam) bool {
	c.spend(1)
	if t.kind != paramKind {
		return false
	}
	for _, bound := range t.param.bounds {
		if c.boundedBy(bound, p) {
			return true
		}
	}
	return t.param == p
}
