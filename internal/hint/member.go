package hint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// Receiver answers questions about the members of a type.
type Receiver interface {
	Type() Type
	// HasFunction and HasProperty count both members and extensions.
	HasFunction(name string) bool
	HasProperty(name string) bool
	// Members lists what the class declares and inherits. It is empty for a built-in type.
	Members() []string
	// Candidates has the members and the extensions.
	Candidates() Candidates
	// ReceiversOf describes the types that do have a function of the name.
	ReceiversOf(name string) []string
	// ElementsHave reports whether this is a collection whose elements have a member property.
	ElementsHave(name string) bool
	// After returns the result of a conversion, or nil if that does not apply.
	After(Conversion) Receiver
}

// Conversion is a step that may give a collection the member that it lacks.
type Conversion uint8

// The conversions.
const (
	ToMutableList Conversion = iota // of a read-only list
	ToEntries                       // of a map
	AsList                          // of a Json
	AsString                        // of a Json
	FilterNotNull                   // of a collection of nullable elements
)

// UnknownMember explains e, whose receiver x lacks the name.
func (a Advisor) UnknownMember(d *diag.Diagnostic, x Receiver, e *ast.Member, isCall bool) {
	name := e.Name.Text
	switch {
	case x.Type().isStandard("Json") && a.jsonMember(d, x, e, isCall):
	case x.Type().isStandard("Thread"):
		d.Hint = Replacement("Thread")
	case !isCall && x.HasFunction(name):
		d.Message = fmt.Sprintf("%s is a function, not a property", name)
		d.Hintf("call it: %s(…)", name)
	case x.Type().Kind == Nothing && x.Type().Nullable:
		d.Code, d.Message = diag.MaybeNull, a.quote(e.X)+" can only be null"
		d.Hintf("declare its type, as in var x: String? = null")
	case hasFunctionAfter(x, ToEntries, name):
		d.Hintf("write .entries.%s, in which each element has a key and a value", name)
	case hasFunctionAfter(x, FilterNotNull, name):
		d.Code = diag.MaybeNull
		d.Hintf("its elements may be null: use filterNotNull() or mapNotNull first")
	case a.readOnlyList(d, x, e.X, name):
	case a.foreignMember(d, x, e):
	case a.misspeltMember(d, x, e.Name):
	default:
		d.Hint = describeMembers(x, name, isCall)
	}
}

func hasFunctionAfter(x Receiver, step Conversion, name string) bool {
	converted := x.After(step)
	return converted != nil && converted.HasFunction(name)
}

// readOnlyList explains a function that only a mutable list has, and reports whether name is one.
func (a Advisor) readOnlyList(d *diag.Diagnostic, x Receiver, written ast.Expr, name string) bool {
	if !hasFunctionAfter(x, ToMutableList, name) {
		return false
	}
	d.Code, d.Message = diag.ReadOnly, fmt.Sprintf("%s is a read-only List, so it cannot be changed", a.quote(written))
	d.Hintf("make it with mutableListOf(), or copy it with toMutableList()")
	if rest, ok := strings.CutPrefix(name, "sort"); ok {
		d.Hint = "write sorted" + rest + ", which returns a new list; or " + d.Hint
	} else if name == "reverse" || name == "shuffle" {
		d.Hint = "write " + name + "d, which returns a new list; or " + d.Hint
	}
	return true
}

func (a Advisor) foreignMember(d *diag.Diagnostic, x Receiver, e *ast.Member) bool {
	if e.Name.Text == "toFixed" {
		d.Hintf(`write "%%.2f".format(%s)`, a.quote(e.X))
		return true
	}
	if e.Name.Text == "join" && x.Type().is(String) {
		d.Hintf("write items.joinToString(%s)", a.quote(e.X))
		return true
	}
	if e.Name.Text == "stream" || e.Name.Text == "parallelStream" {
		d.Hint = Replacement("stream")
		return true
	}
	for _, member := range foreignMembers {
		switch {
		case member.foreign != e.Name.Text:
		case x.HasFunction(member.kotlin) || x.HasProperty(member.kotlin):
			replace(d, e.Name, member.kotlin)
			return true
		case a.readOnlyList(d, x, e.X, member.kotlin):
			d.Hint = "write " + member.kotlin + "; " + d.Hint
			return true
		}
	}
	return false
}

// misspeltMember keeps to a script's own class's members, if it has any: the standard extensions of Any would only mislead.
func (a Advisor) misspeltMember(d *diag.Diagnostic, x Receiver, name ast.Name) bool {
	found, t := x.Candidates(), x.Type()
	if a.Spelling(d, name, slices.Values(found.Names)) {
		return true
	}
	return (len(found.Names) == 0 || t.Class == "" || t.Standard) && a.standardSpelling(d, name, found.Standard, found.Applies)
}

// describeMembers is the hint for a name that is like none of those that x has.
func describeMembers(x Receiver, name string, isCall bool) string {
	const mostReceivers = 4
	var receivers []string
	if isCall {
		receivers = x.ReceiversOf(name)
	}
	switch members := x.Members(); {
	case len(receivers) > 0:
		return fmt.Sprintf("%s works on %s", name, List(receivers[:min(len(receivers), mostReceivers)]))
	case len(members) > 0:
		return "it has " + List(members)
	case x.ElementsHave(name):
		return fmt.Sprintf("its elements have: write .map { it.%s }", name)
	case !isCall && x.After(ToEntries) != nil:
		return fmt.Sprintf("to look up a key, write [%q]", name)
	case x.Type().Kind == Any:
		return "test its type with is, or cast it with as"
	}
	return ""
}

// UnknownOperator explains an operator that x lacks. name is that of the function which the operator calls.
func (a Advisor) UnknownOperator(d *diag.Diagnostic, x Receiver, written ast.Expr, name string) {
	switch isString := x.Type().is(String); {
	case a.readOnlyList(d, x, written, name):
	case name == "set" && isString:
		d.Code, d.Message = diag.ReadOnly, "a String cannot be changed"
		d.Hintf("use toCharArray() or a StringBuilder")
	case x.Type().isStandard("Json"):
		d.Hint = TakeJSONValue
	case x.Type().Kind == Any:
		d.Hintf("test its type with is, or cast it with as; for a Json with a default, write json.asIntOrNull() ?: 0")
	case name == "not":
		d.Hintf("write a comparison, such as x == null or x.isEmpty()")
	case name == "times" && isString:
		d.Hintf("write .repeat(n)")
	case name == "get" && len(x.Members()) > 0:
		d.Hintf("use a dot: it has %s", List(x.Members()))
	}
}
