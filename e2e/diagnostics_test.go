package e2e_test

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/bindings"

	"github.com/autolang/autolang"
)

func diagnose(t testing.TB, script string) []autolang.Diagnostic {
	t.Helper()
	_, err := autolang.Compile(script, corpusLibraries())
	if refusal := new(autolang.CompileError); errors.As(err, &refusal) {
		return refusal.Diagnostics
	}
	require.NoError(t, err, script)
	return nil
}

func TestFaultyScriptsAreBlamedOnTheMarkedLines(t *testing.T) {
	mark := regexp.MustCompile(`// ERROR(?:: (.*))?$`)
	for _, path := range scriptsUnder(t, "testdata/corpus/faulty") {
		script, said := readText(t, path), map[int]string{}
		for _, d := range diagnose(t, script) {
			said[d.Line] += d.Message + " " + d.Hint
		}
		for i, line := range strings.Split(script, "\n") {
			if found := mark.FindStringSubmatch(line); found == nil {
				assert.Empty(t, said[i+1], "%s:%d", path, i+1)
			} else if assert.NotEmpty(t, said[i+1], "%s:%d", path, i+1) {
				assert.Contains(t, said[i+1], found[1], "%s:%d", path, i+1)
			}
		}
	}
}

func applyEdits(script string, edits []autolang.Edit) string {
	offset := func(line, column int) int {
		lines := strings.SplitAfter(script, "\n")
		return len(strings.Join(lines[:line-1], "")) + len(string([]rune(lines[line-1])[:column-1]))
	}
	slices.SortStableFunc(edits, func(a, b autolang.Edit) int { return offset(b.Line, b.Column) - offset(a.Line, a.Column) })
	for _, e := range edits {
		script = script[:offset(e.Line, e.Column)] + e.Text + script[offset(e.EndLine, e.EndColumn):]
	}
	return script
}

func TestApplyingTheEditsCompiles(t *testing.T) {
	for _, script := range []string{
		"val total = 0\ntotal += 1",
		"val é = \"ü\"; println(é.lenght)",
		"// orders\nprintln(Orders.all())",
		"@import(\"shop/order\")\nOrders.all()",
		"import shop.orders\nOrders.all()",
		"@import(\"shop/orders\")\nOrders.page(1, page_size = 2).next_page",
		"@import(\"shop/orders\")\nOrders.setStatus(1, PAID)",
		"val xs = mutableListOf(1)\nxs.push(2)\nconsole.log(xs.length)",
		"val x: int? = None\nval ok: bool = True",
		"val xs: MutableList<Int> = listOf(1)",
		"class A\nclass B : A()",
		"data class P(x: Int)",
		"class P(val x: Int)\nP(1).x()",
		"const n = 1\nlet m = 2",
		"println('text')",
	} {
		var edits []autolang.Edit
		for _, d := range diagnose(t, script) {
			assert.NotEmpty(t, d.Edits, "%s: %s", script, d.Message)
			edits = append(edits, d.Edits...)
		}
		assert.NotEmpty(t, edits, script)
		assert.Empty(t, diagnose(t, applyEdits(script, edits)), script)
	}
}

// mutation breaks a script at the first group of a match.
type mutation struct {
	name    string
	pattern *regexp.Regexp
	change  func(string) string
}

func drop(string) string { return "" }

var mutations = []mutation{
	{"rename a member", regexp.MustCompile(`\.([a-z]\w{3,})`), func(s string) string { return s[:2] + s[3:] }},
	{"rename a use", regexp.MustCompile(`(?:= |in |return |if \()([a-z]\w{3,})[.)\n]`), func(s string) string { return s + "x" }},
	{"drop an argument", regexp.MustCompile(`[a-z]\((?:[\w.]+|"[^"\n]*")(, (?:[\w.]+|"[^"\n]*"))\)`), drop},
	{"drop the argument", regexp.MustCompile(`[a-z]\(([\w."]+)\)`), drop},
	{"drop ?", regexp.MustCompile(`(\?)[.,) ]`), drop},
	{"swap a type", regexp.MustCompile(`: (Int|String|Double|Boolean)\b`), func(s string) string {
		return map[string]string{"Int": "String", "String": "Int", "Double": "Boolean", "Boolean": "Double"}[s]
	}},
	{"drop a bracket", regexp.MustCompile(`([(){}\[\]])`), drop},
}

// TestOneMistakeGivesOneDiagnostic breaks each corpus script in one place, in each way.
func TestOneMistakeGivesOneDiagnostic(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	var refused, exact int
	for _, m := range mutations {
		var ofKind, single, onLine int
		for _, path := range scriptsUnder(t, "testdata/corpus/scripts") {
			script := readText(t, path)
			sites := m.pattern.FindAllStringSubmatchIndex(script, -1)
			for _, i := range random.Perm(len(sites))[:min(len(sites), 3)] {
				start, end := sites[i][2], sites[i][3]
				found := diagnose(t, script[:start]+m.change(script[start:end])+script[end:])
				if len(found) == 0 {
					continue
				}
				line := 1 + strings.Count(script[:start], "\n")
				if ofKind++; len(found) == 1 {
					single++
				}
				if len(found) == 1 && (found[0].Line == line || found[0].Line == openerLine(script, start)) {
					onLine++
				} else if testing.Verbose() {
					t.Logf("%s at %s:%d gave %d, first %d: %s", m.name, filepath.Base(path), line, len(found), found[0].Line, found[0].Message)
				}
			}
		}
		t.Logf("%s: %d refused, %d with one diagnostic, %d with it on the right line", m.name, ofKind, single, onLine)
		refused, exact = refused+ofKind, exact+onLine
	}
	t.Logf("in all: %d of %d", exact, refused)
	assert.GreaterOrEqual(t, float64(exact)/float64(refused), 0.95)
}

// openerLine returns the line that opens the closing bracket at an offset, where a missing one is reported; or 0.
func openerLine(script string, at int) int {
	kind := strings.IndexByte(")]}", script[at])
	for depth := 0; kind >= 0 && at >= 0; at-- {
		switch script[at] {
		case ")]}"[kind]:
			depth++
		case "([{"[kind]:
			if depth--; depth == 0 {
				return 1 + strings.Count(script[:at], "\n")
			}
		}
	}
	return 0
}

func TestAtMostTwentyMistakesAreReported(t *testing.T) {
	found := diagnose(t, strings.Repeat("println(missing)\n", 500))
	require.Len(t, found, 20)
	assert.Equal(t, 20, found[19].Line)
}

func TestAHintNamesOnlyGrantedLibraries(t *testing.T) {
	granted := bindings.MustLibrary("mail", "fun send() {}", nil)
	_, err := autolang.Run("@import(\"shop/orders\")\nOrders.all()\njava.io.File(\"x\")", []*bindings.Library{granted})
	require.ErrorContains(t, err, `imports with @import: "mail"`)
	assert.NotContains(t, err.Error(), "hr/people")
}

func TestAScriptRunsAsItIsReallyDelivered(t *testing.T) {
	const clean = "@import(\"shop/orders\")\nfun main() {\n    println(\"Zoë ${Orders.all().size} $__LINE__\")\n}\n"
	for name, script := range map[string]string{
		"BOM":             "\uFEFF" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"tabs":            strings.ReplaceAll(clean, "    ", "\t"),
		"no-break spaces": strings.ReplaceAll(clean, "    ", "\u00a0\u00a0"),
		"no last newline": strings.TrimSpace(clean),
	} {
		result, err := autolang.Run(script, corpusLibraries())
		require.NoError(t, err, name)
		assert.Equal(t, "Zoë 15 3\n", result.Output, name)
	}
	result, err := autolang.Run("```kotlin\n"+clean+"```\n", corpusLibraries())
	require.NoError(t, err)
	assert.Equal(t, "Zoë 15 4\n", result.Output)
}
