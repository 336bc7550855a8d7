package types

import (
	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/ir"
	"github.com/autolang/autolang/internal/lower"
)

// operand is a checked expression. It has four words, the most that Go keeps in registers.
type operand struct {
	expr  ir.Expr
	typ   *typ
	notes *notes
}

type notes struct {
	path *path // if it reads a variable or property
	more *extra
}

func (x operand) path() *path {
	if x.notes == nil {
		return nil
	}
	return x.notes.path
}

func (x operand) more() *extra {
	if x.notes == nil {
		return nil
	}
	return x.notes.more
}

func (c *checker) note(p *path, more *extra) *notes { return c.mem.notes.Put(notes{p, more}) }

func (c *checker) noteMore(more extra) *notes { return c.note(nil, c.mem.extras.Put(more)) }

// extra is what few operands need.
type extra struct {
	branches  bool // it is a test, and yes and no are what is known after it
	yes, no   flow
	ifNotNull []fact

	static *class // it names a class, and may not be a value
	pkg    string // it names a package
	lambda *ir.Closure
	joined ir.Expr // it is a + on strings, which the next + can extend
}

func (x operand) isStable() bool { return x.path() != nil && x.path().stable }

// checked lets an operand stand in a syntax tree, so that one construct can be checked as another.
type checked struct {
	diag.Span
	operand
}

func known(x operand, where ast.Node) *checked { return &checked{where.Pos(), x} }

// want is what the place of an expression asks of it.
type want struct {
	typ    *typ
	strict bool // typ is required, not a hint
	use    usage
}

type usage uint8

const (
	asValue usage = iota
	perhaps       // the last statement of a lambda or script: a value if it can be one
	asStatement
)

var (
	statement = want{use: asStatement}
	bad       = operand{expr: lower.Unit, typ: invalid}
)

func (w want) hint() want { return want{typ: w.typ} }

func (c *checker) unit(e ir.Expr) operand { return operand{expr: e, typ: c.std.unit} }

func (c *checker) boolean(e ir.Expr) operand { return operand{expr: e, typ: c.std.boolean} }

func (c *checker) expr(e ast.Expr) operand { return c.check(e, want{}) }

func (c *checker) exprAs(e ast.Expr, t *typ) operand { return c.check(e, want{typ: t, strict: true}) }

// check checks any expression or statement.
func (c *checker) check(e ast.Node, w want) operand {
	x := c.value(c.qualifier(e, w), e)
	if x.typ.is(nothingClass) {
		c.flow.dead = true
	}
	if w.strict && w.use == asValue {
		return c.coerce(x, w.typ, e)
	}
	return x
}

// qualifier is check for what stands before a dot, which may name a class or package.
func (c *checker) qualifier(e ast.Node, w want) operand {
	c.descend()
	x := c.dispatch(e, w)
	c.depth--
	return x
}

func (c *checker) dispatch(node ast.Node, w want) operand {
	switch e := node.(type) {
	case *checked:
		return e.operand
	case *ast.Ident:
		return c.ident(ast.Name(*e), w)
	case *ast.Member:
		return c.selector(e)
	case *ast.Call:
		return c.call(e, w)
	case *ast.Binary:
		return c.binary(e, w)
	case *ast.IntLit, *ast.FloatLit, *ast.StringLit, *ast.CharLit, *ast.BoolLit, *ast.NullLit:
		return operand{expr: c.out.Literal(e, false), typ: c.literalType(e, w.typ)}
	case *ast.Template:
		return c.template(e)
	case *ast.Paren:
		return c.check(e.X, w)
	case *ast.Unary:
		return c.unary(e, w)
	case *ast.InfixCall:
		return c.infix(e, w)
	case *ast.Worded:
		return c.worded(e)
	case *ast.Index:
		return c.index(e)
	case *ast.Is:
		return c.typeTest(c.expr(e.X), e.Type, e.Negated, e)
	case *ast.As:
		return c.cast(e)
	case *ast.This:
		return c.thisExpr(e)
	case *ast.SuperRef:
		c.errorf(e, diag.Misplaced, "super is not a value").Hintf("write super.name, or this")
		return bad
	case *ast.Lambda:
		if w.use == asStatement && len(e.Body.Stmts) > 0 {
			return c.unusedLambda(e)
		}
		return c.lambdaOrLiteral(e, w.typ)
	case *ast.Ref:
		if isClassLiteral(e) {
			return c.classOf(e.X, e)
		}
		return c.reference(c.prepareReference(e), w.typ)
	case *ast.Collection:
		return c.collection(e, w.typ)
	}
	return c.control(node, w)
}

func (c *checker) control(node ast.Node, w want) operand {
	switch e := node.(type) {
	case *ast.If:
		return c.ifExpr(e, w)
	case *ast.When:
		return c.when(e, w)
	case *ast.Try:
		return c.try(e, w)
	case *ast.Return:
		return c.returnExpr(e)
	case *ast.Jump:
		return c.jump(e)
	case *ast.Throw:
		thrown := c.exprAs(e.X, c.standardClass("Throwable").self)
		return operand{expr: lower.Throw(at(e), thrown.expr), typ: c.std.nothing}
	case *ast.Assign:
		return c.assign(e)
	case *ast.For:
		return c.unit(c.forLoop(e))
	case *ast.While:
		return c.unit(c.while(e))
	case *ast.Block:
		return c.block(e, w)
	case *ast.Func:
		return c.anonymousFunction(e, w.typ)
	case *ast.Class:
		return c.objectExpression(e)
	}
	return bad
}

func (c *checker) literalType(e ast.Expr, hint *typ) *typ {
	switch e := e.(type) {
	case *ast.IntLit:
		if e.Long || hint != nil && hint.prim == longClass {
			return c.std.long
		}
		return c.std.integer
	case *ast.FloatLit:
		return c.std.double
	case *ast.StringLit:
		return c.std.text
	case *ast.CharLit:
		return c.std.char
	case *ast.BoolLit:
		return c.std.boolean
	}
	return c.std.nothing.orNull()
}

func (c *checker) template(e *ast.Template) operand {
	parts := c.out.Exprs(len(e.Parts))
	for i, part := range e.Parts {
		if x := c.expr(part); i < len(e.Parts)-1 {
			parts = append(parts, c.textNow(x, part))
		} else {
			parts = append(parts, x.expr)
		}
	}
	return operand{expr: c.out.Template(at(e), parts), typ: c.std.text}
}

// textNow turns x to text at once, unless nothing evaluated later could change how it prints.
func (c *checker) textNow(x operand, where ast.Node) ir.Expr {
	if x.typ.prim > anyClass {
		return x.expr
	}
	return c.out.Text(at(where), x.expr)
}

// converts reports whether a from becomes a to by a conversion.
func (c *checker) converts(from, to *typ) bool {
	if from.nullable && !to.nullable {
		return from.platform && c.converts(from.nonNull(), to)
	}
	switch to.prim {
	case doubleClass:
		return from.prim == intClass || from.prim == longClass || from.prim == mixedClass
	case stringClass:
		return !from.nullable && from.isStandard("StringBuilder")
	}
	return false
}

// convert returns x as a t, which it must fit or convert to.
func (c *checker) convert(x operand, t *typ, where ast.Node) operand {
	switch {
	case t == nil || !c.converts(x.typ, t):
		return x
	case x.typ.platform && !t.nullable:
		return c.convert(c.trusted(x, where), t, where)
	case t.prim == stringClass:
		return operand{expr: c.out.Text(at(where), x.expr), typ: c.std.text}
	}
	return operand{expr: lower.ToDouble(x.expr), typ: c.std.double.withNull(x.typ.nullable)}
}

// accepts reports whether coerce would succeed.
func (c *checker) accepts(x operand, t *typ) bool {
	return c.fits(x.typ, t) || c.converts(x.typ, t) || c.convertsResult(x, t)
}

// convertsResult reports whether x is a lambda, just written, whose result converts to that of t.
func (c *checker) convertsResult(x operand, t *typ) bool {
	return x.more() != nil && x.more().lambda != nil && t.kind == funcKind && t.result().prim == doubleClass &&
		c.converts(x.typ.result(), t.result()) && c.fits(x.typ, c.funcType(t.params(), unknown, false))
}

// coerce returns x as a t, or reports that it is not one.
func (c *checker) coerce(x operand, t *typ, where ast.Node) operand {
	switch {
	case x.typ.platform && !t.nullable && !t.isVague():
		return c.coerce(c.trusted(x, where), t, where)
	case x.typ.kind == unknownKind: // it fits anywhere, so only the run can tell
		return operand{expr: c.guarded(x.expr, t, where.Pos()), typ: x.typ}
	case c.fits(x.typ, t):
		return x
	case c.converts(x.typ, t):
		return c.convert(x, t, where)
	case c.convertsResult(x, t):
		lower.ResultToDouble(x.more().lambda)
		return operand{expr: x.expr, typ: t}
	}
	if t.kind == classKind && t.class.mods.Has(ast.FunInterface) && x.typ.kind == funcKind && c.fits(x.typ, c.asFunction(t)) {
		return operand{expr: x.expr, typ: t.nonNull()}
	}
	if t.isStandard("Array") && isList(x.expr) && c.fits(x.typ, c.standardOf("List", t.args[0])) {
		// Autolang's Array gives an Array back from the functions where Kotlin's gives a List.
		array := lower.List(at(where))
		lower.AppendItem(array, x.expr, true)
		return operand{expr: array, typ: t}
	}
	c.mismatch(x, t, where)
	return operand{expr: x.expr, typ: invalid}
}

// isList reports whether e is the result of a standard function, other than one that makes a read-only list.
func isList(e ir.Expr) bool {
	traits, ok := lower.StandardCall(e)
	return ok && !traits.Has(builtin.ReadOnlyResult)
}

// after returns x, evaluated after setUp.
func (c *checker) after(setUp []ir.Expr, x operand) operand {
	x.expr = c.out.After(setUp, x.expr)
	return x
}

// hold returns x in a form that can be evaluated twice, and adds to setUp what that needs.
func (c *checker) hold(x operand, setUp *[]ir.Expr) operand {
	x.expr = c.out.Hold(x.expr, setUp)
	return x
}

// collection checks [1, 2], {1, 2} and {"a": 1}.
func (c *checker) collection(e *ast.Collection, hint *typ) operand {
	name, through, arity := "Array", "Iterable", 1
	switch e.Kind {
	case ast.SetLiteral:
		name = "MutableSet"
	case ast.MapLiteral:
		name, through, arity = "MutableMap", "Map", 2
	}
	wants, joined := make([]want, arity), make([]*typ, arity)
	for i := range wants {
		if len(e.TypeArgs) == arity {
			wants[i] = want{typ: c.resolveType(e.TypeArgs[i]), strict: true}
		} else if hint != nil && c.asStandard(hint, through) != nil {
			t := c.asStandard(hint, through).args[i]
			wants[i] = want{typ: t, strict: !t.partial}
		}
	}
	items := make([]ir.Expr, len(e.Items))
	for i, item := range e.Items {
		x := c.check(item, wants[i%arity])
		items[i], joined[i%arity] = x.expr, c.join(joined[i%arity], x.typ)
	}
	for i, w := range wants {
		if w.strict {
			joined[i] = w.typ
		} else if joined[i] == nil {
			joined[i] = unknown
		}
	}
	return operand{expr: lower.Collection(at(e), e.Kind, items), typ: c.bounded(c.standardOf(name, joined...), e.Span)}
}
