package hint

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
)

// TakeJSONValue is the hint for a Json that is used as an operand.
const TakeJSONValue = "take the value out of the Json first, with asInt(), asDouble(), asString() or asBoolean()"

// jsonMember explains a member that a Json lacks, unless that may be a misspelt function.
func (a Advisor) jsonMember(d *diag.Diagnostic, x Receiver, e *ast.Member, isCall bool) bool {
	name := e.Name.Text
	switch {
	case jsonAccessor(name) != "":
		d.Hintf("write %s", jsonAccessor(name))
	case name == "jsonObject" || name == "jsonPrimitive" || name == "asJsonObject":
		d.Hintf(`leave it out: ["key"] and asString() work on any Json`)
	case !isCall && x.HasFunction(name) && (strings.HasPrefix(name, "as") || strings.HasPrefix(name, "to") && name != "to"):
		return false
	case !isCall:
		lookUp := "[" + strconv.Quote(name) + "]"
		if e.Safe {
			lookUp = fmt.Sprintf("?.get(%q)", name)
		}
		d.Hintf("to look up a key, write %s", lookUp)
		if name == "length" {
			d.Hint += "; for the number of elements, write .size"
		} else if !strings.Contains(name, "$") {
			d.Fix(diag.Span{Start: e.X.Pos().End, End: e.Name.End}, lookUp)
		}
	case hasFunctionAfter(x, AsList, name) && hasFunctionAfter(x, AsString, name):
		d.Hintf("write .asList().%s for an array, or .asString().%[1]s for a string", name)
	case hasFunctionAfter(x, AsList, name):
		d.Hintf("write .asList().%s", name).Fix(e.Name.Before(), "asList().")
	case hasFunctionAfter(x, AsString, name):
		d.Hintf("write .asString().%s", name).Fix(e.Name.Before(), "asString().")
	default:
		return false
	}
	return true
}

// jsonAccessor returns what to write for an accessor of kotlinx.serialization, Jackson or org.json, or "".
func jsonAccessor(name string) string {
	switch name {
	case "jsonArray", "asJsonArray", "asArray":
		return "asList()"
	case "asObject":
		return "asMap()"
	case "asText", "textValue":
		return "asString()"
	case "contentOrNull":
		return "asStringOrNull()"
	case "containsKey":
		return "has(key)"
	case "getJSONObject", "getJSONArray":
		return "[key]"
	case "toInt", "toLong", "toDouble", "toFloat", "toBoolean", "toBigDecimal":
		return "as" + name[len("to"):] + "()"
	case "getString", "getInt", "getLong", "getDouble", "getBoolean":
		return "[key].as" + name[len("get"):] + "()"
	case "optString", "optInt", "optLong", "optDouble", "optBoolean":
		return "[key].as" + name[len("opt"):] + "OrNull()"
	}
	return ""
}

// jsonConversion returns the function that takes a value of a type out of a Json.
func jsonConversion(to Type) string {
	switch {
	case to.Kind == Boolean, to.Kind == String, to.Kind == Integer, to.Kind == Double, to.isStandard("BigDecimal"):
		if to.Nullable {
			return "as" + to.Class + "OrNull()"
		}
		return "as" + to.Class + "()"
	case strings.HasSuffix(to.Text, "<Json>"):
		return "asList()"
	case to.Class == "":
		return ""
	case to.isStandard("Comparable", "Number"):
		return "asInt(), .asDouble() or .asString()"
	}
	return "decode<" + to.Text + ">()"
}
