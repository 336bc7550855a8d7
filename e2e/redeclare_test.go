package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
)

// valueAfterScripts runs scripts in a session, and returns the value of the last as text.
func valueAfterScripts(t *testing.T, s *autolang.Session, scripts ...string) (last string) {
	t.Helper()
	for _, script := range scripts {
		result, err := s.Run(t.Context(), script)
		require.NoError(t, err, script)
		last = fmt.Sprint(result.Value)
	}
	return last
}

// readersOfXs declare a read() that sums xs, each through another kind of code.
var readersOfXs = map[string]string{
	"lambda":              "val read = { xs.sum() }",
	"nested lambda":       "val make = { { xs.sum() } }; fun read() = make()()",
	"lambda in a loop":    "val all = mutableListOf<() -> Int>(); for (i in 1..2) all.add { xs.sum() }; fun read() = all[1]()",
	"inlined around it":   "val read = listOf(1).map { { xs.sum() } }[0]",
	"inlined inside it":   "val read = { listOf(0, 1).sumOf { xs[it] } }",
	"anonymous function":  "val read = fun(): Int { return xs.sum() }",
	"function":            "fun read() = xs.sum()",
	"local function":      "val read = run { fun inner(n: Int): Int = if (n == 0) xs.sum() else inner(n - 1); { inner(2) } }",
	"reference":           "fun total() = xs.sum(); val read = ::total",
	"object expression":   "val o = object { fun total() = xs.sum() }; fun read() = o.total()",
	"local class":         "val read = run { class L(val n: Int = xs[0]) { val m get() = xs[1] }; { L().n + L().m } }",
	"class":               "class C { val n = xs.sum() }; fun read() = C().n",
	"object":              "object O { val n = xs.sum() }; fun read() = O.n",
	"enum entry":          "enum class E(val n: Int) { A(xs.sum()) }; fun read() = E.A.n",
	"getter":              "val total get() = xs.sum(); fun read() = total",
	"lazy":                "val total by lazy { xs.sum() }; fun read() = total",
	"sequence":            "val s = sequence { yield(xs[0]); yield(xs[1]) }; fun read() = s.sum()",
	"suspended sequence":  "val s = sequence { yield(0); yield(xs.sum()) }.iterator(); s.next(); fun read() = s.next()",
	"sequence operator":   "val s = sequenceOf(0, 1).map { xs[it] }; fun read() = s.sum()",
	"default argument":    "fun read(n: Int = xs.sum()) = n",
	"fun interface":       "fun interface F { fun get(): Int }; val f = F { xs.sum() }; fun read() = f.get()",
	"checked out of turn": "val first = { read() }; fun read() = later(); val later = { xs.sum() }",
}

func TestOldCodeKeepsARedeclaredName(t *testing.T) {
	for name, reader := range readersOfXs {
		for _, keyword := range []string{"val", "var"} {
			t.Run(name+"/"+keyword, func(t *testing.T) {
				declaration := keyword + " xs = listOf(1, 2)"
				rest := []string{"val xs = listOf(9)", "val xs = listOf(8)", `"${read()} $xs"`}
				together := append([]string{declaration + "\n" + reader}, rest...)
				assert.Equal(t, "3 [8]", valueAfterScripts(t, autolang.NewSession(nil), together...))
				apart := append([]string{declaration, reader}, rest...)
				assert.Equal(t, "3 [8]", valueAfterScripts(t, autolang.NewSession(nil), apart...))
			})
		}
	}
}

func TestRedeclaringInASession(t *testing.T) {
	for name, scripts := range map[string][]string{
		"old code shares the old var":    {"var n = 0; val add = { n += 1 }; val get = { n }", "add(); n++", "var n = 50", "add(); get()"},
		"a bound reference":              {"val xs = listOf(1, 2, 0); val read = xs::size", "val xs = 0", "read()"},
		"a part of a destructuring":      {"val (a, b) = listOf(1) to listOf(2); val read = { a[0] + b[0] }", "val (a, b) = 0 to 0", "read()"},
		"a lazy val":                     {"val n by lazy { 1 + 2 }; val read = { n }", "val n = 0", "read()"},
		"a val that is given late":       {"val n: Int; n = 3; val read = { n }", "val n = 0", "read()"},
		"a lambda above the declaration": {"val xs = listOf(1, 2)", "val read = { xs.sum() }; val xs = listOf(9)", "read()"},
		"the new value uses the old":     {"val f = { 1 }", "val g = { f() + 1 }; val f = { g() + 1 }", "val g = 0", "f()"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, "3", valueAfterScripts(t, autolang.NewSession(nil), scripts...))
		})
	}
}

func TestALambdaOfAFailedScriptKeepsARedeclaredName(t *testing.T) {
	s := autolang.NewSession(nil)
	_, err := s.Run(t.Context(), "val xs = listOf(1, 2); val read = { xs.sum() }; check(false); val missed = listOf(0)")
	require.ErrorContains(t, err, "Check failed")
	assert.Equal(t, "3", valueAfterScripts(t, s, "val xs = 0", "read()"))
	_, err = s.Run(t.Context(), "mised")
	require.ErrorContains(t, err, "mised is not declared")
	assert.NotContains(t, err.Error(), "missed", "a variable that was never set is not suggested")
}

func TestARedeclaredNameThatNothingReadsIsFreed(t *testing.T) {
	for name, round := range map[string][]string{
		"no reader":                {"val rows = BIG"},
		"an inlined lambda":        {"var rows = BIG; listOf(1).map { rows[it] }"},
		"a later inlined lambda":   {"var rows = BIG", "listOf(1).map { rows[it] }"},
		"a lambda that has ended":  {"val rows = BIG; sequenceOf(1).map { rows[it] }.toList()"},
		"a later such lambda":      {"val rows = BIG", "sequenceOf(1).map { rows[it] }.toList()"},
		"a redeclared lambda":      {"val rows = BIG; val read = { rows.size }"},
		"a redeclared object":      {"val rows = BIG; val o = object { fun size() = rows.size }"},
		"a function that sets it":  {"var rows = IntArray(0); val fill = { rows = BIG }", "val rows = 0", "fill()"},
		"replaced by a getter":     {"val rows = BIG", "val rows get() = 0"},
		"a script that is refused": {"var rows = BIG", "REFUSED; fun size() = rows.size"},
	} {
		t.Run(name, func(t *testing.T) {
			s := autolang.NewSession(nil, autolang.WithLimits(autolang.Limits{Memory: 5 << 20}))
			for range 8 { // each BIG is a quarter of the limit
				for _, script := range round {
					_, err := s.Run(t.Context(), strings.ReplaceAll(script, "BIG", "IntArray(80_000)"))
					if strings.HasPrefix(script, "REFUSED") {
						require.ErrorAs(t, err, new(*autolang.CompileError))
					} else {
						require.NoError(t, err, script)
					}
				}
			}
		})
	}
}
