package types

import (
	"slices"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// coverage is what the branches of a when have handled.
type coverage struct {
	types      []*typ
	values     []*variable // enum entries
	bools      [2]bool
	null       bool
	hasMistake bool // a condition has a mistake, so missing cases are not reported
}

func (c *checker) when(e *ast.When, w want) operand {
	if w.use == asValue && w.strict && w.typ.is(unitClass) {
		return c.asUnit(c.when(e, statement), w)
	}
	outer := c.scope
	c.scope = c.mem.childScope(outer)
	defer func() { c.scope = outer }()
	var setUp []ir.Expr
	var subject *operand
	if e.Subject != nil {
		x := c.expr(e.Subject)
		if e.Var != nil {
			setUp = c.bind(*e.Var, x, false, nil)
			x = c.expr((*ast.Ident)(&e.Var.Name))
		}
		x = c.evalOnce(x, &setUp)
		subject = &x
	}
	var branches lower.Branches
	o, remaining, covered := newBranchResults(), c.flow, coverage{hasMistake: e.Broken}
	for _, branch := range e.Branches {
		c.flow = remaining
		if len(branch.Conds) == 0 && branch.Guard == nil {
			branches.Else(c.branch(&o, branch.Body, remaining, w))
			continue
		}
		test := c.branchTest(e, branch, subject, &covered)
		yes, no := c.outcomes(test)
		branches.Add(at(branch), test.expr, c.branch(&o, branch.Body, yes, w))
		remaining = no
	}
	if branches.HasElse() {
		return c.after(setUp, c.joinBranches(&o, branches.Expr(), w))
	}
	missing := []string{"else"}
	if subject != nil {
		missing = c.uncovered(subject.typ, &covered)
	}
	if len(missing) == 0 || covered.hasMistake {
		branches.Else(c.callStandard("noBranchMatched", e).expr)
		return c.after(setUp, c.joinBranches(&o, branches.Expr(), w))
	}
	returnsElsewhere := o.flow.dead
	o.flow = c.merge(o.flow, remaining)
	x := c.after(setUp, c.asUnit(c.joinBranches(&o, branches.Expr(), statement), w))
	if w.use != asValue {
		if returnsElsewhere && missing[0] != "else" {
			c.body.missingCases = missing
		}
		return x
	}
	c.errorf(diag.Span{Start: e.Start, End: e.Start + int32(len("when"))}, diag.MissingBranch, "this when gives a value, so it must cover every case").
		Hintf("add a branch for %s", hint.List(missing))
	return bad
}

func (c *checker) branchTest(e *ast.When, branch ast.Branch, subject *operand, covered *coverage) operand {
	if branch.Guard != nil {
		covered = new(coverage)
	}
	test := c.boolean(lower.True())
	for i, cond := range branch.Conds {
		next := func() operand { return c.caseTest(e, cond, subject, covered) }
		if i == 0 {
			test = next()
		} else {
			test = c.logic(ast.Or, test, next)
		}
	}
	if branch.Guard != nil {
		return c.logic(ast.And, test, func() operand { return c.exprAs(branch.Guard, c.std.boolean) })
	}
	return test
}

func (c *checker) caseTest(e *ast.When, cond ast.Cond, subject *operand, covered *coverage) operand {
	if subject == nil {
		if cond.Op != ast.NoOp || cond.Type != nil {
			c.errorf(cond, diag.Misplaced, "this when has no subject to test").Hintf("write when (x) { … }, or a whole condition")
			return bad
		}
		return c.exprAs(cond.Value, c.std.boolean)
	}
	x := *subject
	if x.isStable() && c.flow.narrowed(x.path()) != nil && !narrowsJSON(x.typ, c.flow.narrowed(x.path())) {
		x.typ = c.flow.narrowed(x.path())
	} else if covered.null {
		x.typ = c.definitelyNonNull(x.typ)
	}
	if cond.Type != nil {
		t := c.resolveTypeOrBare(cond.Type, true)
		if cond.Op == ast.NoOp {
			covered.types, covered.hasMistake = append(covered.types, t), covered.hasMistake || t.hasInvalid
			covered.null = covered.null || t.nullable
		}
		return c.typeTest(x, cond.Type, cond.Op == ast.Not, cond)
	}
	test := &ast.Binary{Span: cond.Span, Op: cond.Op, OpSpan: cond.Span, X: e.Subject, Y: cond.Value}
	switch cond.Op {
	case ast.Within, ast.Outside:
		return c.membership(x, test)
	case ast.NoOp:
		y := c.caseValue(cond.Value, x.typ)
		if y.typ.is(boolClass) && x.typ.prim != boolClass && (x.typ.prim != anyClass && !x.typ.isJSON() || !lower.IsLiteral(cond.Value)) {
			return y
		}
		covered.add(y)
		test.Op, test.Y = ast.Equal, prechecked(y, cond.Value)
	}
	return c.comparison(x, test)
}

// caseValue checks a value that the subject is compared with. An entry of the subject's enum needs no qualifier.
func (c *checker) caseValue(e ast.Expr, subject *typ) operand {
	if name, ok := e.(*ast.Ident); ok && subject.kind == classKind {
		if v := subject.class.staticVariable(name.Text); v != nil && v.entry {
			if shadow, _ := c.findVariable(ast.Name(*name)); shadow == nil {
				return c.read(v, nil, e.Pos())
			}
		}
	}
	return c.check(e, want{typ: subject})
}

func (covered *coverage) add(y operand) {
	k, isConst := lower.Constant(y.expr)
	switch {
	case y.typ.hasInvalid:
		covered.hasMistake = true
	case y.typ.isNull():
		covered.null = true
	case isConst && y.typ.is(boolClass):
		covered.bools[k.Int()&1] = true
	case y.path() != nil && y.path().variable.entry:
		covered.values = append(covered.values, y.path().variable)
	case y.typ.kind == classKind && y.typ.class.instance != nil && !y.typ.nullable:
		covered.types = append(covered.types, y.typ)
	}
}

// uncovered returns the branches that a when on a t still needs.
func (c *checker) uncovered(t *typ, covered *coverage) (missing []string) {
	if t.isUnresolved() {
		return nil
	}
	if t.nullable && !t.platform && !covered.null {
		missing = []string{"null"}
	}
	if t.kind == paramKind && len(t.param.bounds) > 0 {
		t = t.param.bounds[0]
	}
	c.spend(len(covered.types) + len(covered.values))
	switch k := t.class; {
	case k == nil:
		return []string{"else"}
	case slices.ContainsFunc(covered.types, func(is *typ) bool { return is.prim == anyClass || is.class != nil && k.extends(is.class) }):
	case t.prim == boolClass:
		for i, name := range [...]string{"false", "true"} {
			if !covered.bools[i] {
				missing = append(missing, name)
			}
		}
	case k.mods.Has(ast.Enum):
		c.spend(len(k.entries) * len(covered.values) >> 4)
		for _, entry := range k.entries {
			if len(missing) > hint.MostListed {
				break
			}
			if !slices.Contains(covered.values, entry) {
				missing = append(missing, k.name+"."+entry.name)
			}
		}
	case k.mods.Has(ast.Sealed):
		for _, sub := range k.subclasses {
			if len(missing) > hint.MostListed {
				break
			}
			cases := c.uncovered(sub.self, covered)
			if slices.Contains(cases, "else") {
				cases = []string{"is " + sub.qualifiedName()}
			}
			missing = append(missing, cases...)
		}
	default:
		return []string{"else"}
	}
	return missing
}

func (k *class) qualifiedName() string {
	if k.class != nil {
		return k.class.qualifiedName() + "." + k.name
	}
	return k.name
}
