// Package declare writes a library's declaration from names and text that may hold anything.
package declare

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Identifier returns name with each character that a name cannot have replaced by an underscore.
// The result may be a keyword, which [Quote] deals with.
func Identifier(name string) string {
	name = strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return c
		}
		return '_'
	}, name)
	if strings.Trim(name, "_") == "" {
		return "unnamed"
	}
	if unicode.IsDigit([]rune(name)[0]) {
		return "_" + name
	}
	return name
}

// Quote returns an identifier as source text has it.
func Quote(identifier string) string {
	switch identifier {
	case "as", "break", "class", "continue", "do", "else", "false", "for", "fun", "if", "in", "interface", "is",
		"null", "object", "return", "super", "this", "throw", "true", "try", "typealias", "val", "var", "when", "while":
		return "`" + identifier + "`"
	}
	return identifier
}

// Identifiers returns a different identifier for each name, and none that is reserved.
// A name that is one already keeps it, whatever comes before it.
func Identifiers(names []string, reserved ...string) []string {
	var scope Scope
	for _, name := range reserved {
		scope.Claim(name)
	}
	identifiers := make([]string, len(names))
	for i, name := range names {
		if name == Identifier(name) && scope.claimed[name] == 0 {
			identifiers[i] = scope.Claim(name)
		}
	}
	for i, name := range names {
		if identifiers[i] == "" {
			identifiers[i] = scope.Claim(Identifier(name))
		}
	}
	return identifiers
}

// Functions is [Identifiers] for the functions of a class or object, which already has those of Any.
// Nor may one hide the function that defaults are written with.
func Functions(names []string) []string {
	return Identifiers(names, "toString", "equals", "hashCode", "emptyMap")
}

// Scope hands out each name once. The zero value is ready to use.
type Scope struct{ claimed map[string]int }

// Claim returns name, with a number after it if it was claimed before.
func (s *Scope) Claim(name string) string {
	if s.claimed == nil {
		s.claimed = map[string]int{}
	}
	free := name
	for s.claimed[free] > 0 {
		s.claimed[name]++
		free = fmt.Sprintf("%s_%d", name, s.claimed[name])
	}
	s.claimed[free]++
	return free
}

// Reserve keeps a name from being handed out, if it has not been.
func (s *Scope) Reserve(name string) {
	if s.claimed[name] == 0 {
		s.Claim(name)
	}
}

// ClaimClass returns a class name made of the words of the first hint that is free, or else of the last.
// It hides no type that scripts rely on.
func (s *Scope) ClaimClass(hints ...string) string {
	var name string
	for _, hint := range hints {
		name = upperCamel(hint)
		if s.claimed[name] == 0 && !isStandard(name) {
			break
		}
	}
	if isStandard(name) {
		name += "Data"
	}
	return s.Claim(name)
}

func upperCamel(hint string) string {
	var b strings.Builder
	for word := range strings.SplitSeq(Identifier(hint), "_") {
		if letters := []rune(word); len(letters) > 0 {
			b.WriteString(string(unicode.ToUpper(letters[0])) + string(letters[1:]))
		}
	}
	return Identifier(b.String())
}

// Singular guesses a name for one element of a list.
func Singular(plural string) string {
	if stem, ok := strings.CutSuffix(plural, "ies"); ok {
		return stem + "y"
	}
	for _, ending := range []string{"sses", "xes", "ches", "shes"} {
		if strings.HasSuffix(plural, ending) {
			return strings.TrimSuffix(plural, "es")
		}
	}
	if stem, ok := strings.CutSuffix(plural, "s"); ok && !strings.HasSuffix(stem, "s") && !strings.HasSuffix(stem, "u") {
		return stem
	}
	return plural + "_item"
}

func isStandard(name string) bool { return slices.Contains(standardTypes, name) }

var standardTypes = strings.Fields(`Any Array Bool Boolean Byte Bytes Char Collection Comparable Date Double Duration Enum Error Exception Float
	Instant Int Iterable Json List LocalDate Long Map Math Nothing Number Pair Random Regex Result Sequence Set Short String
	Throwable Time Triple Unit Void`)

// LowerCamel returns a Go name as Kotlin spells a member: ID as id, URLPath as urlPath, IDs as ids.
func LowerCamel(name string) string {
	letters := []rune(name)
	for i := 0; i < len(letters) && unicode.IsUpper(letters[i]); i++ {
		if rest := string(letters[i+1:]); i > 0 && rest != "" && rest != "s" && unicode.IsLower(letters[i+1]) {
			break
		}
		letters[i] = unicode.ToLower(letters[i])
	}
	return string(letters)
}

// Namespace returns the name of the object that holds a derived library's functions.
func Namespace(library string) string {
	name := Identifier(library[strings.LastIndexByte(library, '/')+1:])
	if isStandard(name) {
		return LowerCamel(name)
	}
	return name
}

// Comment returns text as a doc comment on one line, which it cannot end or nest in. It is empty if text is.
func Comment(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(c rune) bool {
		return unicode.IsSpace(c) || unicode.IsControl(c) || c == '\uFEFF'
	})
	if len(words) == 0 {
		return ""
	}
	// A backslash keeps a glob such as **/*.go readable.
	text = strings.ReplaceAll(strings.ReplaceAll(strings.Join(words, " "), "*/", `*\/`), "/*", `/\*`)
	return "/** " + text + " */"
}

// Param is a parameter of a function, or a property of a class.
type Param struct {
	Name, Type, Default, Doc string
	Modifiers                string // each with a space after it
}

// Params returns a list of parameters in parentheses. Those with docs get a line each.
func Params(params []Param, indent string) string {
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = p.Modifiers + Quote(p.Name) + ": " + p.Type
		if p.Default != "" {
			texts[i] += " = " + p.Default
		}
		texts[i] = strings.TrimSpace(Comment(p.Doc) + " " + texts[i])
	}
	if slices.ContainsFunc(params, func(p Param) bool { return p.Doc != "" }) {
		return "(\n" + indent + "  " + strings.Join(texts, ",\n"+indent+"  ") + "\n" + indent + ")"
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// Line returns text as a line after its doc comment, if it has one.
func Line(indent, doc, text string) string {
	if comment := Comment(doc); comment != "" {
		return indent + comment + "\n" + indent + text + "\n"
	}
	return indent + text + "\n"
}

// Class returns a class that holds data.
func Class(name, doc string, fields []Param) string {
	if len(fields) == 0 {
		return Line("", doc, "class "+name+"()")
	}
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i].Modifiers = "val "
	}
	return Line("", doc, "data class "+name+Params(fields, ""))
}

// Native returns a member that the host implements. Its key must need no escapes. An empty result is Unit.
func Native(key, name, doc string, params []Param, result string) string {
	if result != "" {
		result = ": " + result
	}
	return Line("  ", doc, fmt.Sprintf(`@native("%s") fun %s%s%s`, key, Quote(name), Params(params, "  "), result))
}

// Object returns an object with the given members.
func Object(name, doc, members string) string {
	return Line("", doc, "object "+Quote(name)+" {") + members + "}\n"
}

// Absent, as a native's default, makes an omitted argument arrive Unset.
const Absent = "__ABSENT__"

// Nullable returns a type that also holds null.
func Nullable(typ string) string { return strings.TrimSuffix(typ, "?") + "?" }
