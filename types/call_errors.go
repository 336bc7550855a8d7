package types

import (
	"fmt"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
	"github.com/autolang/autolang/internal/lower"
)

// This file reports calls that fit no function.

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
	d, h := c.errorf(site.span, diag.UnknownMember, "the operator %s does not work on %s", operatorText(site.name.Text), x.typ), c.hints()
	h.UnknownOperator(d, h.membersOf(x.typ), site.member.X, site.name.Text)
}

func (c *checker) notCallable(f operand, site *callSite) {
	if f.typ.kind == classKind && f.typ.class.scope.file.module.standard && hint.IsOutsideName(f.typ.class.name) {
		c.unavailable(site.name, site.name.Text) // only a part of it is here, as Thread.sleep is
		return
	}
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
	d.AddHint(fmt.Sprintf("this is %s in %s", f.params[param].name, f))
	c.noteSignature(d, f)
}

// reportShapeMismatch reports a call whose arguments have the wrong number, names or kinds.
func (c *checker) reportShapeMismatch(site *callSite, nearest *match) operand {
	f, p := nearest.fn, nearest.problem
	if site.broken || f == nil || f.broken || slices.ContainsFunc(site.candidates, func(each candidate) bool { return each.fn.broken }) {
		if f == nil && !site.broken && len(site.candidates) == 0 {
			c.errorf(site.span, diag.WrongArguments, "%s cannot be called here", site.name.Text)
		}
		return c.checkArgsAfterMistake(site)
	}
	var d *diag.Diagnostic
	switch p.kind {
	case inaccessible:
		c.checkAccess(&f.access, site.name)
		return c.checkArgsAfterMistake(site)
	case wrongTypeArgs:
		d = c.errorf(site.name, diag.WrongArguments, "%s takes %s, not %d", f.name, hint.Count(len(f.typeParams), "type argument"), len(site.typeArgs))
	case unknownParam:
		name := site.args[p.index].Name
		d = c.errorf(name, diag.WrongArguments, "%s has no parameter %q", f.name, name.Text)
		c.hints().Spelling(d, name, func(yield func(string) bool) {
			for _, param := range f.params {
				yield(param.name)
			}
		})
	case missingArgument:
		d = c.errorf(site.fromName(), diag.WrongArguments, "%s needs an argument for %s", f.name, f.params[p.index].name)
	case wrongLambda:
		wanted := c.apply(&nearest.inference, f.params[nearest.mapping[p.index]].typ)
		d = c.errorf(site.args[p.index].Value, diag.WrongArguments, "this function does not fit %s", c.asFunction(wanted))
		if lambda, ok := site.args[p.index].Value.(*ast.Lambda); ok && len(lambda.Params) > 1 && wanted.kind == funcKind && len(wanted.params()) == 1 {
			d.Hintf("to take one element apart, put the names in parentheses: { (a, b) -> … }")
		}
	default:
		d = c.errorf(site.args[p.index].Value, diag.WrongArguments, "this argument is one too many for %s", f.name)
	}
	c.addSignatures(d, site)
	c.checkArgsAfterMistake(site)
	if f.result != nil && !f.result.generic && len(site.candidates) == 1 {
		return operand{expr: lower.Unit, typ: f.result}
	}
	return bad
}

// addSignatures adds to a hint the first few functions that the call could mean.
func (c *checker) addSignatures(d *diag.Diagnostic, site *callSite) {
	const most = 4
	var all []string
	var a match
	for _, each := range site.candidates {
		if len(all) == most {
			break
		}
		c.spend(textWork * (1 + len(each.fn.params)))
		if text := each.fn.String(); !slices.Contains(all, text) && !c.isHidden(each.fn) && c.beginMatch(&a, &each, site) {
			all = append(all, text)
			c.noteSignature(d, each.fn)
		}
	}
	d.AddHint("it is declared as " + strings.Join(all, " or "))
}

// reportNoOverload reports a call that suits the shape of several functions, and the types of none.
func (c *checker) reportNoOverload(site *callSite, matches []match) operand {
	types := make([]string, len(site.args))
	for i := range site.args {
		arg := &site.args[i]
		types[i] = "…"
		if !arg.done {
			continue
		}
		types[i] = arg.typ.String()
		if arg.typ.hasInvalid {
			return c.checkArgsAfterMistake(site)
		}
		if c.reportIfOnlyNullable(site, matches, i) {
			return c.checkArgsAfterMistake(site)
		}
	}
	own := slices.DeleteFunc(slices.Clone(matches), func(a match) bool { return a.level != matches[0].level })
	var d *diag.Diagnostic
	switch {
	case site.operator && len(site.args) == 1 && site.name.Text != "get":
		d = c.errorf(site.span, diag.TypeMismatch, "the operator %s does not work on %s and %s", operatorText(site.name.Text), site.receiver.typ, types[0])
		if site.args[0].done && site.args[0].typ.is(stringClass) && site.receiver.typ.isNumber() {
			d.Hintf(`write a template, as in "$x…", or convert the text with .toInt()`)
		} else if givesJSON(site.args[0]) {
			d.Hint = hint.TakeJSONValue
		}
	case len(own) == 1 || site.operator || sameParameters(own):
		return c.finishCall(site, &own[0])
	default:
		d = c.errorf(site.name, diag.WrongArguments, "%s cannot take (%s)", site.name.Text, strings.Join(types, ", "))
		if slices.ContainsFunc(site.args, givesJSON) {
			d.Hint = hint.TakeJSONValue
		}
		c.addSignatures(d, site)
	}
	for _, arg := range site.args {
		if arg.done {
			c.noteType(d, arg.typ)
		}
	}
	return c.checkArgsAfterMistake(site)
}

// givesJSON reports whether an argument is a Json, or a lambda that returns one.
func givesJSON(arg argument) bool {
	return arg.done && (arg.typ.isJSON() || arg.typ.kind == funcKind && arg.typ.result().isJSON())
}

func sameParameters(matches []match) bool {
	return !slices.ContainsFunc(matches, func(a match) bool { return a.fn.paramText() != matches[0].fn.paramText() })
}

func (f *function) paramText() string {
	text, _, _ := strings.Cut(f.String(), "): ")
	return strings.TrimSuffix(text, ")")
}

// reportIfOnlyNullable reports argument i, or the result of that lambda, if only its being nullable is wrong.
func (c *checker) reportIfOnlyNullable(site *callSite, matches []match, i int) bool {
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
	fits := len(c.applicable(site, matches, nil)) > 0
	arg.typ = have
	if fits && have.nullable {
		c.maybeNull(arg.operand, arg.Value, nil)
	} else if fits {
		c.errorf(arg.Value, diag.MaybeNull, "the result of this lambda may be null, as it is %s", have.result()).Hintf("give a default with ?:")
	}
	return fits
}
