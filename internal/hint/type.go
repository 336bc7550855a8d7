package hint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// Type is as much of a static type as hints need.
type Type struct {
	Text     string // as a message shows it
	Kind     Kind
	Nullable bool
	Class    string // empty for a function type or a type parameter
	Standard bool   // the class is the standard library's

	// For an enum:
	Entries   []string
	HasStatic func(name string) bool
}

// Kind sorts types, whether or not they are nullable.
type Kind uint8

// The kinds. Those from Boolean on are scalars.
const (
	Other Kind = iota
	Function
	Enum
	Any
	Nothing
	Unit
	Boolean
	Char
	String
	Number
	Integer
	Double
	IntegerOrDouble
)

func (t Type) is(kind Kind) bool { return t.Kind == kind && !t.Nullable }

// isArithmetic leaves out Number, which has no operators.
func (t Type) isArithmetic() bool { return t.Kind >= Integer }

func (t Type) isStandard(classes ...string) bool {
	return t.Standard && slices.Contains(classes, t.Class)
}

// Mismatch explains why written, which is a have, is not a want. sameArgs says that their type arguments are identical.
func Mismatch(d *diag.Diagnostic, written ast.Node, have, want Type, sameArgs bool) {
	switch method := conversion(have, want, sameArgs); {
	case have.Text == want.Text:
		d.Hintf("two classes have the same name: remove the script's own, which hides the library's")
	case have.is(Unit):
		d.Hintf("it gives no value")
	case method != "":
		d.Hintf("convert it with .%s", method)
		if have.Kind == Double && want.Kind == Integer {
			d.Hint += " or .roundToInt(), or use Double throughout"
		} else if takesSuffix(written) && !have.Nullable && want.isStandard("MutableList", "MutableSet", "MutableMap") {
			d.Fix(written.Pos().After(), "."+method)
		}
	case want.Kind == Enum:
		entries := make([]string, len(want.Entries))
		for i, entry := range want.Entries {
			entries[i] = want.Class + "." + entry
		}
		d.Hintf("write one of %s", List(entries))
	case want.Kind == Boolean:
		d.Hintf("write a comparison, such as x != null, x > 0 or x.isNotEmpty()")
	case have.Kind == Function && want.Kind != Function:
		d.Hintf("call it, with (…)")
	}
}

// conversion returns what to write after a dot to turn a from into a to, or "".
func conversion(from, to Type, sameArgs bool) string {
	isCollection := from.isStandard("List", "MutableList", "Set", "MutableSet", "Collection", "Iterable", "Sequence", "Range")
	switch {
	case from.isStandard("Json"):
		return jsonConversion(to)
	case to.Kind == Integer && from.Kind == Char:
		return "code or .digitToInt()"
	case (to.Kind == Integer || to.Kind == Double) && (from.isArithmetic() || from.Kind == String || from.isStandard("BigDecimal")):
		return "to" + to.Class + "()"
	case to.Kind == String && from.Kind >= Boolean:
		return "toString()"
	case to.isStandard("BigDecimal") && (from.isArithmetic() || from.Kind == String):
		return "toBigDecimal()"
	case !sameArgs:
		return ""
	case isCollection && to.isStandard("Array"):
		return "toTypedArray()"
	case isCollection && to.isStandard("List", "MutableList", "Set", "MutableSet"), from.isStandard("Map") && to.isStandard("MutableMap"):
		return "to" + to.Class + "()"
	}
	return ""
}

// takesSuffix reports whether a call can follow e with no parentheses around e.
func takesSuffix(e ast.Node) bool {
	switch e.(type) {
	case *ast.Ident, *ast.Member, *ast.Call, *ast.Index, *ast.Paren:
		return true
	}
	return false
}

// Incomparable explains why an x cannot be compared with right, which is a y.
func Incomparable(d *diag.Diagnostic, x, y Type, right ast.Expr) {
	if y.isStandard("Json") || !x.isStandard("Json") && (y.Kind == Enum || x.Kind == String) {
		x, y = y, x
	}
	switch {
	case x.isStandard("Json") && jsonConversion(y) != "":
		d.Hintf("convert it with .%s", jsonConversion(y))
	case x.Kind == Enum:
		d.Hintf("compare with an entry of %s, or use its .name", x.Class)
		if text, ok := right.(*ast.StringLit); ok && x.HasStatic(strings.ToUpper(text.Value)) {
			entry := x.Class + "." + strings.ToUpper(text.Value)
			d.Hintf("write %s", entry).Fix(text.Span, entry)
		}
	case y.Kind != String:
	case x.isStandard("LocalDate", "LocalDateTime", "LocalTime", "Instant"):
		d.Hintf("parse the text with %s.parse(…)", x.Class)
	case x.Kind == Char:
		d.Hintf("write a Char in single quotes")
	case x.isArithmetic():
		d.Hintf("write the number without quotes, or convert the text with .to%s()", x.Class)
	}
}

// MaybeNull lists the ways to use written, which may be null. member is the name after its dot,
// or empty. canSmartCast says that a test of it would hold.
func (a Advisor) MaybeNull(d *diag.Diagnostic, written ast.Node, member string, canSmartCast bool) {
	text := Quote(a.Source, written, "…")
	if text == "this" { // the message says "this" for any long expression, so the hint does not repeat it
		text = "…"
	}
	if member != "" {
		d.Hintf("write ?.%s to pass the null on, ", member)
	}
	d.Hint += fmt.Sprintf("give a default with (%s ?: …), ", text)
	if canSmartCast {
		d.Hint += fmt.Sprintf("test it with if (%s != null), ", text)
	} else {
		d.Hint += "put it in a val and test that with != null, "
	}
	d.Hint += "or write !! to throw if it is null"
}
