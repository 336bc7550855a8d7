package hint

import (
	"iter"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// Candidates is what an unknown name may have been meant as.
type Candidates struct {
	Names     []string // that could be written in its place
	Qualifier string   // a class that has the name, as Status has OPEN; or empty
	// Standard is names of the standard library, which count only if Applies says so. It is searched last.
	Standard iter.Seq[string]
	Applies  func(name string) bool
}

// Name is a bare name that is not declared.
type Name struct {
	ast.Name
	Call        *ast.Call // that it is the function of, or nil
	IsTypeParam bool
	IsExtension bool // the standard library has it, but on a receiver
}

// UnknownName explains a bare name. It calls candidates only if the name is not a known mistake.
func (a Advisor) UnknownName(d *diag.Diagnostic, name Name, candidates func() Candidates) {
	if a.knownMistake(d, name) {
		return
	}
	switch found := candidates(); {
	case found.Qualifier != "":
		qualify(d, name.Name, found.Qualifier)
	case name.IsExtension && name.hasArguments():
		d.Hintf("it is called on a value, as in %s.%s(…)", a.operandOf("%s.", name.Call.Args[0].Value), name.Text)
	case !a.Spelling(d, name.Name, slices.Values(found.Names)):
		a.standardSpelling(d, name.Name, found.Standard, found.Applies)
	}
}

// operandOf quotes e for the %s of a format, in parentheses if a dot after it would apply to only a part of it.
func (a Advisor) operandOf(format string, e ast.Expr) string {
	switch e.(type) {
	case *ast.Binary, *ast.InfixCall, *ast.WordChain, *ast.As, *ast.If:
		if strings.HasPrefix(format, "%s.") {
			return "(" + a.quote(e) + ")"
		}
	}
	return a.quote(e)
}

func (n Name) hasArguments() bool { return n.Call != nil && len(n.Call.Args) > 0 }

// knownMistake explains a name that is not a misspelling, and reports whether it is one of those.
func (a Advisor) knownMistake(d *diag.Diagnostic, name Name) bool {
	switch text := name.Text; {
	case foreignName(text) != "":
		replace(d, name.Name, foreignName(text))
	case text == "console":
		d.Hintf("write println(…)")
		if strings.HasPrefix(a.Source.Text[name.End:], ".log(") {
			d.Fix(diag.Span{Start: name.Start, End: name.End + int32(len(".log"))}, "println")
		}
	case name.hasArguments() && foreignFunction(text) != "":
		d.Hintf("write "+foreignFunction(text), a.operandOf(foreignFunction(text), name.Call.Args[0].Value))
		if text == "len" {
			d.Hint += ", or .length for a string"
		}
	case name.Call != nil && name.IsTypeParam:
		d.Code, d.Message = diag.Unsupported, text+" is a type parameter, so it has no constructor"
		d.Hintf("take a function that makes one, as in make: () -> %s, and call make()", text)
	case text == "it":
		d.Hintf("it exists only in a lambda of one parameter that does not name it")
	case Replacement(text) != "":
		d.Code, d.Message, d.Hint = diag.Unsupported, text+" is not supported here", Replacement(text)
	default:
		return false
	}
	return true
}

// UnknownType explains the name of a type. It does not search found.Standard.
func (a Advisor) UnknownType(d *diag.Diagnostic, name ast.Name, found Candidates) {
	switch {
	case foreignType(name.Text) != "":
		replace(d, name, foreignType(name.Text))
	case found.Qualifier != "":
		qualify(d, name, found.Qualifier)
	default:
		a.Spelling(d, name, slices.Values(found.Names))
	}
}

// UnknownStatic explains K.name, where found has the static members of K.
func (a Advisor) UnknownStatic(d *diag.Diagnostic, name ast.Name, found Candidates) {
	switch {
	case a.Spelling(d, name, slices.Values(found.Names)):
	case len(found.Names) > 0:
		d.Hintf("it has %s", List(found.Names))
	default:
		a.standardSpelling(d, name, found.Standard, found.Applies)
	}
}

// ClosestLibrary returns the library that an unknown name is most like, or else the first one
// under it, or "". It is sure when only that library is very close.
func (a Advisor) ClosestLibrary(name string, libraries []string) (near string, sure bool) {
	near, sure = a.closest(name, slices.Values(libraries))
	if i := slices.IndexFunc(libraries, func(each string) bool { return strings.HasPrefix(each, name+"/") }); near == "" && i >= 0 {
		return libraries[i], false
	}
	return near, sure
}

func replace(d *diag.Diagnostic, name ast.Name, with string) {
	d.Hintf("write %s", with).Fix(name.Span, with)
}

func qualify(d *diag.Diagnostic, name ast.Name, class string) {
	d.Hintf("write %s.%s", class, name.Text).Fix(name.Before(), class+".")
}
