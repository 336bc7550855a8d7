package agent

import (
	"fmt"
	"strings"
)

const primer = `Runs a Kotlin script and replies with what it prints and its last value, cut at 10,000 characters. Do a whole task in one script, and print only what you need.

- Write top-level statements in everyday Kotlin, with Regex, java.time and BigDecimal. There are no threads, files or network. Int holds 64 bits.
- Start with the @import line of each library that you use. Its classes are already declared.
- Name the arguments; those with a default may be left out.
- items.parallelMap { } makes the calls in its lambda at once.
- Json is a dynamic value: j["a"][0].asString(), asInt(), asDouble(), asBoolean(), asList(), keys(), decode<MyClass>(). Print a sample to see its shape.
- A failed call throws HostException, which you may catch.
- A script that does not type-check has not run. After a later error the reply lists the calls already made: do not repeat those that changed something.
` + nothingIsKept

const (
	nothingIsKept = "- Nothing is kept from one script to the next.\n"
	allIsKept     = "- Top-level variables, functions, classes and imports are kept for your next script, so fetch data once.\n"
)

const lookupNote = `
There are too many functions to list. Before you write a script, use this tool with "search" to find them by keyword, and with "describe" for their exact declarations. The libraries:
`

// Past either of these, the declarations are looked up and not listed.
const (
	mostFunctions = 60
	mostBytes     = 24_000
)

// prompt returns the tool's description and schema.
func prompt(c catalog, inputs string) (string, map[string]any) {
	properties := map[string]any{"script": map[string]any{"type": "string", "description": "The Kotlin script to run."}}
	schema := map[string]any{"type": "object", "properties": properties, "additionalProperties": false}
	description := primer
	if inputs != "" {
		description += "\n// Inputs, which need no import\n" + inputs
	}
	if all := c.declarations(func(*entry) bool { return true }); len(all) <= mostBytes && len(c.functions()) <= mostFunctions {
		schema["required"] = []string{"script"}
		return description + all, schema
	}
	properties["search"] = map[string]any{"type": "string", "description": "Keywords to find functions by."}
	properties["describe"] = map[string]any{
		"type": "array", "items": map[string]any{"type": "string"},
		"description": "Names of functions, classes or libraries to get the declarations of.",
	}
	return description + lookupNote + c.overview(), schema
}

// overview lists the libraries, in a size that does not grow with their functions.
func (c catalog) overview() string {
	const mostListed, samples = 40, 5
	var b strings.Builder
	for _, lib := range c[:min(len(c), mostListed)] {
		functions := catalog{lib}.functions()
		var names []string
		for i := range min(len(functions), samples) {
			names = append(names, functions[i*len(functions)/min(len(functions), samples)].path())
		}
		fmt.Fprintf(&b, "- %q: %d functions", lib.name, len(functions))
		if len(names) > 0 {
			b.WriteString(", such as " + strings.Join(names, ", "))
		}
		b.WriteByte('\n')
	}
	if len(c) > mostListed {
		fmt.Fprintf(&b, "- and %d more, which search covers\n", len(c)-mostListed)
	}
	return b.String()
}
