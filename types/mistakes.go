package types

import (
	"fmt"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/lower"
)

// This file words the mistakes in types and calls.

// mismatch reports that x is not a t.
func (c *checker) mismatch(x operand, t *typ, where ast.Node) {
	if x.typ.mayBeNull() && !x.typ.isNull() && c.accepts(operand{typ: c.definite(x.typ)}, t) {
		c.maybeNull(x, where, nil)
		return
	}
	d := c.errorf(where, diag.TypeMismatch, "expected %s, but %s is %s", t, c.subject(where), x.typ)
	from, to := x.typ.nonNull(), t.nonNull()
	switch method := conversion(from, to); {
	case x.typ.isNull():
		d.Message = fmt.Sprintf("expected %s, but this is null", t)
		d.Hintf("to allow null, declare it as %s", t.orNull())
	case x.typ.String() == t.String():
		d.Hintf("two classes have the same name: remove the script's own, which hides the library's")
	case x.typ.is(unitClass):
		d.Hintf("it gives no value")
	case method != "":
		d.Hintf("convert it with .%s", method)
		if from.is(doubleClass) && to.isInteger() {
			d.Hint += " or .roundToInt(), or use Double throughout"
		} else if isPostfixable(where) && !x.typ.nullable && strings.HasPrefix(method, "toMutable") {
			d.Fix(where.Pos().After(), "."+method)
		}
	case to.kind == classKind && to.class.mods.Has(ast.Enum):
		c.resolveMembers(to.class)
		var entries []string
		for _, entry := range to.class.entries {
			entries = append(entries, to.class.name+"."+entry.name)
		}
		d.Hintf("write one of %s", listSome(entries))
	case to.is(boolClass):
		d.Hintf("write a comparison, such as x != null, x > 0 or x.isNotEmpty()")
	case from.kind == funcKind && to.kind != funcKind:
		d.Hintf("call it, with (…)")
	}
}

func (c *checker) subject(where ast.Node) string {
	if text := c.text(where); text != "the value" {
		return text
	}
	return "this"
}

func conversion(from, to *typ) string {
	switch {
	case to.isInteger() && from.is(charClass):
		return "code or .digitToInt()"
	case to.isNumber() && to.prim != mixedClass && (from.isNumber() || from.is(stringClass) || from.isStandard("BigDecimal")):
		return "to" + to.class.name + "()"
	case to.is(stringClass) && from.prim > unitClass:
		return "toString()"
	case to.isStandard("BigDecimal") && (from.isNumber() || from.is(stringClass)):
		return "toBigDecimal()"
	case from.isStandard("List", "MutableList", "Set", "MutableSet", "Collection", "Iterable", "Sequence", "Range") && len(to.args) == 1 && identical(from.args[0], to.args[0]),
		from.isStandard("Map") && to.isStandard("MutableMap") && slices.EqualFunc(from.args, to.args, identical):
		if to.isStandard("Array") {
			return "toTypedArray()"
		}
		if to.isStandard("List", "MutableList", "Set", "MutableSet", "MutableMap") {
			return "to" + to.class.name + "()"
		}
	}
	return ""
}

func isPostfixable(e ast.Node) bool {
	switch e.(type) {
	case *ast.Ident, *ast.Member, *ast.Call, *ast.Index, *ast.Paren:
		return true
	}
	return false
}

// maybeNull reports the use of x, which may be null. With member, that is a dot after it.
func (c *checker) maybeNull(x operand, written ast.Node, member *ast.Member) {
	text := c.subject(written)
	if c.saidOnThisLine(text+" may be null", written) {
		return
	}
	d := c.errorf(written, diag.MaybeNull, "%s may be null, as it is %s", text, x.typ)
	if text == "this" {
		text = "…"
	}
	if member != nil {
		d.Span = member.Name.Span
		if member.Dot.End > 0 {
			d.Span.Start = member.Dot.Start
		}
		d.Hintf("write ?.%s to pass the null on, ", member.Name.Text)
	}
	d.Hint += fmt.Sprintf("give a default with (%s ?: …), ", text)
	if x.isStable() {
		d.Hint += fmt.Sprintf("test it with if (%s != null), ", text)
	} else {
		d.Hint += "put it in a val and test that with != null, "
	}
	d.Hint += "or write !! to throw if it is null"
}

func (c *checker) saidOnThisLine(start string, where ast.Node) bool {
	source := c.scope.file.source
	return slices.ContainsFunc(c.mistakes, func(d *diag.Diagnostic) bool {
		return strings.HasPrefix(d.Message, start) && source.Line(d.Span.Start) == source.Line(where.Pos().Start)
	})
}

func (c *checker) incomparable(x, y operand, e *ast.Binary) {
	d := c.errorf(e, diag.TypeMismatch, "%s cannot be compared with %s", x.typ, y.typ)
	a, b := x.typ.nonNull(), y.typ.nonNull()
	if b.kind == classKind && b.class.mods.Has(ast.Enum) || a.is(stringClass) {
		a, b = b, a
	}
	switch {
	case a.kind == classKind && a.class.mods.Has(ast.Enum):
		d.Hintf("compare with an entry of %s, or use its .name", a.class.name)
		if text, ok := e.Y.(*ast.StringLit); ok && c.staticVariable(a.class, strings.ToUpper(text.Value)) != nil {
			entry := a.class.name + "." + strings.ToUpper(text.Value)
			d.Hintf("write %s", entry).Fix(text.Span, entry)
		}
	case b.is(stringClass) && a.isStandard("LocalDate", "LocalDateTime", "LocalTime", "Instant"):
		d.Hintf("parse the text with %s.parse(…)", a.class.name)
	case a.is(charClass) && b.is(stringClass):
		d.Hintf("write a Char in single quotes")
	case a.isNumber() && b.is(stringClass):
		d.Hintf("write the number without quotes, or convert the text with .to%s()", a.class.name)
	}
}

func operatorText(name string) string {
	switch name {
	case "get", "set":
		return "[ ]"
	case "contains":
		return "in"
	case "compareTo":
		return "<"
	}
	if i := slices.Index(operatorNames[:], strings.TrimSuffix(name, "Assign")); i >= 0 {
		return ast.Op(i).String()
	}
	return name
}

func (c *checker) noOperator(x operand, site *callSite) {
	if x.typ.kind == classKind && x.typ.class.broken {
		return
	}
	d := c.errorf(site.span, diag.UnknownMember, "the operator %s does not work on %s", operatorText(site.name.Text), x.typ)
	switch name := site.name.Text; {
	case c.suggestMutable(d, x, site.member, name):
	case name == "set" && x.typ.is(stringClass):
		d.Code, d.Message = diag.ReadOnly, "a String cannot be changed"
		d.Hintf("use toCharArray() or a StringBuilder")
	case name == "not":
		d.Hintf("write a comparison, such as x == null or x.isEmpty()")
	case name == "times" && x.typ.is(stringClass):
		d.Hintf("write .repeat(n)")
	case name == "get" && len(c.memberNames(x.typ)) > 0:
		d.Hintf("use a dot: it has %s", listSome(c.memberNames(x.typ)))
	}
}

func (c *checker) notCallable(f operand, site *callSite) {
	d := c.errorf(site.name, diag.WrongArguments, "%s is %s, not a function", site.name.Text, f.typ)
	if len(site.args) == 0 {
		d.Hintf("leave out the parentheses").Fix(diag.Span{Start: site.name.End, End: site.span.End}, "")
	}
}

func (c *checker) outOfBounds(site *callSite, argument, bound *typ) {
	d := c.errorf(site.name, diag.TypeMismatch, "%s needs a %s, not %s", site.name.Text, bound, argument)
	if argument.nullable {
		d.Code = diag.MaybeNull
		d.Hintf("give a default with ?:")
	}
}

// explainArgument adds the function's signature to a mistake in an argument.
func (c *checker) explainArgument(d *diag.Diagnostic, site *callSite, f *function, param int) {
	if site.operator {
		return
	}
	if d.Hint != "" {
		d.Hint += "; "
	}
	d.Hint += fmt.Sprintf("this is %s in %s", f.params[param].name, f)
}

// refuseCall reports a call whose arguments have the wrong number, names or kinds.
func (c *checker) refuseCall(site *callSite, nearest *attempt) operand {
	f, p := nearest.fn, nearest.problem
	if site.broken || f == nil || f.broken || slices.ContainsFunc(site.candidates, func(each candidate) bool { return each.fn.broken }) {
		if f == nil && !site.broken && len(site.candidates) == 0 {
			c.errorf(site.span, diag.WrongArguments, "%s cannot be called here", site.name.Text)
		}
		return c.useArgs(site)
	}
	var d *diag.Diagnostic
	switch p.kind {
	case inaccessible:
		c.checkAccess(&f.access, site.name)
		return c.useArgs(site)
	case wrongTypeArgs:
		d = c.errorf(site.name, diag.WrongArguments, "%s takes %s, not %d", f.name, count(len(f.typeParams), "type argument"), len(site.typeArgs))
	case unknownParam:
		name := site.args[p.index].Name
		d = c.errorf(name, diag.WrongArguments, "%s has no parameter %q", f.name, name.Text)
		c.suggest(d, name, func(yield func(string) bool) {
			for _, param := range f.params {
				yield(param.name)
			}
		})
	case missingArgument:
		d = c.errorf(diag.Span{Start: site.name.Start, End: max(site.span.End, site.name.End)}, diag.WrongArguments, "%s needs an argument for %s", f.name, f.params[p.index].name)
	case wrongLambda:
		wanted := c.apply(&nearest.inference, f.params[nearest.mapping[p.index]].typ)
		d = c.errorf(site.args[p.index].Value, diag.WrongArguments, "this function does not fit %s", c.asFunction(wanted))
		if lambda, ok := site.args[p.index].Value.(*ast.Lambda); ok && len(lambda.Params) > 1 && wanted.kind == funcKind && len(wanted.params()) == 1 {
			d.Hintf("to take one element apart, put the names in parentheses: { (a, b) -> … }")
		}
	default:
		d = c.errorf(site.args[p.index].Value, diag.WrongArguments, "this argument is one too many for %s", f.name)
	}
	if d.Hint != "" {
		d.Hint += "; "
	}
	d.Hint += c.signatures(site)
	c.useArgs(site)
	if f.result != nil && !f.result.generic && len(site.candidates) == 1 {
		return operand{expr: lower.Unit, typ: f.result}
	}
	return bad
}

func (c *checker) signatures(site *callSite) string {
	const most = 4
	var all []string
	var a attempt
	for _, each := range site.candidates {
		if text := each.fn.String(); len(all) < most && !slices.Contains(all, text) && !each.isHidden(c) && c.begin(&a, &each, site) {
			all = append(all, text)
		}
	}
	return "it is declared as " + strings.Join(all, " or ")
}

// refuseOverloads reports a call that suits the shape of several functions, and the types of none.
func (c *checker) refuseOverloads(site *callSite, attempts []attempt) operand {
	types := make([]string, len(site.args))
	for i := range site.args {
		arg := &site.args[i]
		types[i] = "…"
		if !arg.done {
			continue
		}
		types[i] = arg.typ.String()
		if arg.typ.broken {
			return c.useArgs(site)
		}
		if c.fitsWithoutNull(site, attempts, i) {
			return c.useArgs(site)
		}
	}
	own := slices.DeleteFunc(slices.Clone(attempts), func(a attempt) bool { return a.level != attempts[0].level })
	switch {
	case site.operator && len(site.args) == 1 && site.name.Text != "get":
		d := c.errorf(site.span, diag.TypeMismatch, "the operator %s does not work on %s and %s", operatorText(site.name.Text), site.receiver.typ, types[0])
		if site.args[0].done && site.args[0].typ.is(stringClass) && site.receiver.typ.isNumber() {
			d.Hintf(`write a template, as in "$x…", or convert the text with .toInt()`)
		}
	case len(own) == 1 || site.operator || sameParameters(own):
		return c.complete(site, &own[0])
	default:
		c.errorf(site.name, diag.WrongArguments, "%s cannot take (%s)", site.name.Text, strings.Join(types, ", ")).Hint = c.signatures(site)
	}
	return c.useArgs(site)
}

func sameParameters(attempts []attempt) bool {
	return !slices.ContainsFunc(attempts, func(a attempt) bool { return a.fn.paramText() != attempts[0].fn.paramText() })
}

func (f *function) paramText() string {
	text, _, _ := strings.Cut(f.String(), "): ")
	return strings.TrimSuffix(text, ")")
}

// fitsWithoutNull reports argument i, or the result of that lambda, if only its being nullable is wrong.
func (c *checker) fitsWithoutNull(site *callSite, attempts []attempt, i int) bool {
	arg := &site.args[i]
	have := arg.typ
	switch {
	case have.nullable && !have.isNull():
		arg.typ = have.nonNull()
	case have.kind == funcKind && have.result().nullable:
		arg.typ = c.funcType(have.params(), have.result().nonNull(), have.receiver)
	default:
		return false
	}
	fits := len(c.applicable(site, attempts, nil)) > 0
	arg.typ = have
	if fits && have.nullable {
		c.maybeNull(arg.operand, arg.Value, nil)
	} else if fits {
		c.errorf(arg.Value, diag.MaybeNull, "the result of this lambda may be null, as it is %s", have.result()).Hintf("give a default with ?:")
	}
	return fits
}
