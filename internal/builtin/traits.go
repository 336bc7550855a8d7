package builtin

import (
	"fmt"
	"strings"
)

// Traits is what the checker must know of a standard function, beyond its signature.
//
// A Go entry has them in [Func.Traits]. A declaration in the language, which may be a member,
// lists their names on the line above it:
//
//	// traits: writes-receiver java-null
type Traits uint32

// The traits. Each comment starts with the name that source text uses.
const (
	// writes-receiver: it stores its arguments in a Map or Set. Kotlin has it only on their invariant
	// mutable types, so the receiver's type arguments are not widened to let the arguments in.
	WritesReceiver Traits = 1 << iota
	// looks-up: it only searches for its first argument. That may be null whatever the elements
	// are, and is refused only if it could never be found.
	LooksUp
	// java-null: it stands for a Java method, so its nullable result may be used as if it were not nullable.
	JavaNull
	// read-only-result: unlike other lists that the library returns, its result is not taken where an Array is wanted.
	ReadOnlyResult
	// inferred-read-only: its result is a mutable collection, but a variable that starts with it can also hold a read-only one.
	InferredReadOnly
	// asserts-true: it returns only if its first argument is true.
	AssertsTrue
	// asserts-not-null: it returns only if its first argument is not null.
	AssertsNotNull
	// true-if-null: it returns false only if its receiver is not null.
	TrueIfNull
	// compares: it compares its receiver with its one argument, so some value must be of both types.
	Compares
	// passed-by-name: its bare name may be an argument, as in forEach(println).
	PassedByName
	// chars-as-text: it takes a CharArray as the text of its characters.
	CharsAsText
	// set-by-method: an assignment to the property x calls setX.
	SetByMethod
	// gives-this: it calls its lambda with a receiver. If the call has a mistake, unknown names in the lambda are not reported.
	GivesThis
	// sees-json-null: it tests a Json for null, so ?. does not skip it for a JSON null.
	SeesJSONNull
	// json-member and decodes-json: it reads a member of a Json, or is decode for its own result type.
	// The two together, as in j["id"].asInt(), are done in one step, with no Json between them.
	JSONMember
	DecodesJSON

	// range-until, range-down-to, range-step and range-indices: it makes a range that a for loop can count through with no object.
	RangeUntil
	RangeDownTo
	RangeStep
	RangeIndices
)

var traitNames = map[string]Traits{
	"writes-receiver": WritesReceiver, "looks-up": LooksUp, "java-null": JavaNull, "read-only-result": ReadOnlyResult,
	"inferred-read-only": InferredReadOnly, "chars-as-text": CharsAsText,
	"asserts-true": AssertsTrue, "asserts-not-null": AssertsNotNull, "true-if-null": TrueIfNull, "compares": Compares,
	"passed-by-name": PassedByName, "set-by-method": SetByMethod, "gives-this": GivesThis, "sees-json-null": SeesJSONNull,
	"json-member": JSONMember, "decodes-json": DecodesJSON,
	"range-until": RangeUntil, "range-down-to": RangeDownTo, "range-step": RangeStep, "range-indices": RangeIndices,
}

// Has reports whether any of some is in t.
func (t Traits) Has(some Traits) bool { return t&some != 0 }

const traitsPrefix = "// traits:"

// TraitsAbove returns the traits that are listed above the line of text that holds offset.
func TraitsAbove(text string, offset int) (Traits, error) {
	above := text[:max(strings.LastIndexByte(text[:offset], '\n'), 0)]
	return parseTraits(strings.TrimSpace(above[strings.LastIndexByte(above, '\n')+1:]))
}

// parseTraits reads a line, which has none unless it starts with traitsPrefix.
func parseTraits(line string) (traits Traits, err error) {
	names, ok := strings.CutPrefix(line, traitsPrefix)
	if !ok {
		return 0, nil
	}
	for name := range strings.FieldsSeq(names) {
		if traitNames[name] == 0 {
			return 0, fmt.Errorf("there is no trait %q", name)
		}
		traits |= traitNames[name]
	}
	return traits, nil
}
