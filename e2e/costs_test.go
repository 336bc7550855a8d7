//go:build unix

package e2e_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/parser"
	"github.com/autolang/autolang/stdlib"

	"github.com/autolang/autolang"
)

// samples are, for each type, a small, a large and an awkward value. A call takes the same column for
// all of its arguments, or one column for its receiver and the small value for the rest.
var samples = map[string][3]string{
	"Int":     {"3", "20_000", "2_000_000_000"},
	"Long":    {"3L", "20_000L", "Long.MAX_VALUE"},
	"Double":  {"1.5", "1.7e308", "4.9e-324"},
	"Boolean": {"true", "false", "true"},
	"Char":    {"'b'", "'a'", "'ǅ'"},
	"String":  {`"ab"`, `"a".repeat(300_000)`, `"ǅß İ\n,1".repeat(40_000)`},
	"Any":     {"1", "List(10_000) { 1.1 * it }", `List(10_000) { mapOf("k$it" to it) }.shuffled()`},
	"Regex":   {`Regex("a|b")`, `Regex("(a*)*(a{50})*b")`, `Regex("(?i)(\\S)\\w*?\\1x|(?<!\\s).\\b")`},
	"Json":    {`Json.parse("[1]")`, `Json.parse("[" + "1.5,".repeat(10_000) + "1]")`, `Json.parse((1..5_000).joinToString(",", "{", "}") { "\"k$it\":[\"é\"]" })`},

	"StringBuilder": {`StringBuilder("ab")`, `StringBuilder("a".repeat(300_000))`, `StringBuilder("ǅß".repeat(100_000))`},
	"BigDecimal":    {`BigDecimal("1.5")`, `BigDecimal("7".repeat(900) + ".3")`, `BigDecimal("3e-900")`},
	"BigInteger":    {`BigInteger("7")`, `BigInteger("7".repeat(3000))`, `BigInteger("9".repeat(300))`},
	"Bytes":         {`Bytes.fromString("ab")`, `Bytes.fromString("a".repeat(300_000))`, `Bytes.fromString("é".repeat(100_000))`},
	"LocalDate":     {"LocalDate.of(2024, 1, 31)", "LocalDate.of(999_999, 1, 1)", "LocalDate.of(1, 1, 1)"},
	"LocalDateTime": {"LocalDateTime.of(2024, 1, 31, 1, 2)", "LocalDateTime.of(9999, 1, 1, 0, 0)", "LocalDateTime.of(1, 1, 1, 0, 0)"},
	"Instant":       {"Instant.ofEpochSecond(1)", "Instant.ofEpochSecond(9_999_999_999)", "Instant.ofEpochMilli(-1)"},
	"Duration":      {"Duration.ofSeconds(61)", "Duration.ofDays(99_999)", "Duration.ofMillis(-1)"},
	"RoundingMode":  {"RoundingMode.HALF_UP", "RoundingMode.HALF_EVEN", "RoundingMode.UP"},
	"Random":        {"Random(1)", "Random(2)", "Random(3)"},
	"IntRange":      {"0..1", "1..20_000", "0..2_000_000_000"},

	"DateTimeFormatter": {`DateTimeFormatter.ofPattern("yyyy")`, `DateTimeFormatter.ofPattern("EEEE MMMM ".repeat(20))`, "DateTimeFormatter.ISO_LOCAL_DATE"},
}

// elements fill collections: the last are scattered in memory, and differ only at their ends.
var elements = map[string][3]string{
	"Int": {"it", "it * 7919 % 50_021", "it.toLong().shl(32).toInt()"}, "Long": {"it.toLong()", "it * 7919L", "it.toLong() shl 32"},
	"Double": {"it + 0.5", "it * 1.1", "1.0 / it"}, "Char": {"'a'", "'a' + it % 26", "'ǅ'"}, "Boolean": {"true", "it % 2 == 0", "false"},
	"String": {`"k$it"`, `"k$it"`, `"é".repeat(40) + it`}, "Any": {"it", "it * 1.1", `listOf("k$it")`},
}

// sample returns an expression of a type, reading each type parameter as an Int or a String; or "".
func sample(t *ast.Type, column int) string {
	if t.Func != nil {
		result := sample(t.Func.Result, 0)
		if result == "" && len(t.Func.Result.Path) > 0 && t.Func.Result.Path[0].Text != "Unit" {
			return ""
		}
		return "{ " + strings.Repeat("_, ", len(t.Func.Params))[:max(3*len(t.Func.Params)-2, 0)] + " -> " + result + " }"
	}
	name := sampleName(t)
	if values, ok := samples[name]; ok {
		return values[column]
	}
	element := "Int"
	if len(t.Args) > 0 {
		element = sampleName(t.Args[0])
	} else if of, ok := strings.CutSuffix(name, "Array"); ok {
		element, name = of, "Array"
	}
	list := fmt.Sprintf("List(%d) { %s }.shuffled(Random(1))", [3]int{3, 5_000, 20_000}[column], elements[element][column])
	conversion, ok := map[string]string{
		"List": "", "Iterable": "", "Collection": "", "MutableList": ".toMutableList()", "MutableCollection": ".toMutableSet()", "Array": ".toTypedArray()",
		"Set": ".toSet()", "MutableSet": ".toMutableSet()", "Sequence": ".asSequence()", "ArrayDeque": ".let { ArrayDeque(it) }", "TreeSet": ".toSortedSet()",
		"Map": ".associateWith { it }", "MutableMap": ".associateWith { it }.toMutableMap()", "TreeMap": ".associateWith { it }.toSortedMap()",
	}[name]
	if _, known := elements[element]; !ok || !known {
		return map[bool]string{true: "naturalOrder<String>()"}[name == "Comparator"]
	}
	return list + conversion
}

func sampleName(t *ast.Type) string {
	switch {
	case len(t.Path) == 0:
		return "Any"
	case len(t.Path[0].Text) == 1 || t.Path[0].Text == "CharSequence":
		return "String"
	}
	return t.Path[0].Text
}

// callScript returns a script that calls an entry as many times as its host says, or "" if there are no samples for it.
func callScript(entry builtin.Entry, receiverColumn, column int) string {
	file, _ := parser.Parse(&diag.Source{Text: entry.Text})
	var setUp, call string
	var f ast.Func
	switch d := file.Stmts[0].(type) {
	case *ast.Func:
		f = *d
	case *ast.Var:
		f = ast.Func{Mods: d.Mods, Receiver: d.Receiver, Name: d.Name}
	default:
		return ""
	}
	missing := f.Mods.Has(ast.Private)
	hold := func(t *ast.Type, column int) string {
		text := sample(t, column)
		if missing = missing || text == ""; t.Func != nil {
			return text
		}
		name := fmt.Sprint("a", len(setUp))
		setUp += "var " + name + " = " + text + "\n"
		return name
	}
	if f.Receiver != nil && f.Mods.Has(ast.Static) {
		call = f.Receiver.Path[0].Text + "."
	} else if f.Receiver != nil {
		call = hold(f.Receiver, receiverColumn) + "."
	}
	var args []string
	for _, p := range f.Params {
		args = append(args, hold(p.Type, column))
	}
	if call += f.Name.Text; f.End > 0 {
		call += "(" + strings.Join(args, ", ") + ")"
	}
	if missing {
		return ""
	}
	return setUp + "var threw = false\nfor (turn in 1..act()) try { " + call + " } catch (e: Throwable) { threw = true }\nthrew"
}

// processorTime counts the garbage collector's work too, and unlike the clock does not count waiting for a busy machine.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// repeatedCall is a compiled script from callScript.
type repeatedCall struct {
	program  *autolang.Program
	times    int64
	start    time.Duration
	setUpOps int64
	threw    bool // in the latest run
}

// newRepeatedCall returns nil if the script cannot be run.
func newRepeatedCall(script string) *repeatedCall {
	c := new(repeatedCall)
	var err error
	if c.program, err = autolang.Compile(script, host("(): Long", func() int64 { c.start = processorTime(); return c.times })); err != nil {
		return nil
	}
	if c.setUpOps, _, err = c.run(0, 0); err != nil {
		return nil
	}
	return c
}

// run makes the call some times, with a budget unless that is 0, and returns the operations and the nanoseconds that it took.
func (c *repeatedCall) run(times, budget int64) (ops int64, nanos float64, err error) {
	c.times = times
	if budget > 0 {
		budget += c.setUpOps
	}
	result, err := c.program.Run(context.Background(), autolang.WithLimits(autolang.Limits{Ops: budget}))
	ops, c.threw = result.Usage.Ops-c.setUpOps, result.Value == true
	return ops, float64(processorTime() - c.start), err
}

// The time that an operation may buy in a built-in, in nanoseconds.
const leastBought, mostBought = 2, 20

// The budgets of a first measurement, and of those that check a bad one.
const quickOps, carefulOps = 250_000, 2_000_000

// most returns the time that an operation buys when the budget ends a loop of the call.
func (c *repeatedCall) most() float64 {
	_, nanos, _ := c.run(math.MaxInt32, quickOps)
	nanos /= quickOps
	for try := 0; try < 3 && nanos > mostBought; try++ { // noise only ever adds time
		runtime.GC()
		_, again, _ := c.run(math.MaxInt32, carefulOps)
		nanos = min(nanos, again/carefulOps)
	}
	return nanos
}

// least returns the time that an operation buys in calls that end. It returns 0 for a call that throws or passes
// a limit, as that pays for work which is never done, and for one so cheap that no job would notice.
func (c *repeatedCall) least() float64 {
	const noticed = 1000
	ops, _, err := c.run(1, 10*carefulOps)
	if err != nil || c.threw || ops < noticed {
		return 0
	}
	// A call that costs much only the first time, as one that builds an index does, takes many runs to time.
	times, totalOps, totalNanos := 1+carefulOps/ops, int64(0), 0.0
	for totalOps < carefulOps/2 {
		ops, nanos, err := c.run(times, 0)
		if err != nil {
			return 0
		}
		totalOps, totalNanos = totalOps+ops, totalNanos+nanos
	}
	return totalNanos / float64(totalOps)
}

// BenchmarkBuiltinCosts calls each function of the standard library with small, large and awkward arguments, and
// reports the least and the most time that one operation of budget bought. ONLY narrows it to matching entries.
func BenchmarkBuiltinCosts(b *testing.B) {
	type finding struct {
		nanos  float64
		script string
	}
	var lows, highs []float64
	only, entries := regexp.MustCompile(os.Getenv("ONLY")), stdlib.Entries()
	for _, entry := range entries {
		if entry.Family == "waiting" || !only.MatchString(entry.Family+" "+entry.Text) { // a wait buys no processor time
			continue
		}
		low, high := finding{nanos: math.Inf(1)}, finding{}
		for _, columns := range [][2]int{{0, 0}, {1, 1}, {2, 0}, {2, 2}} {
			script := callScript(entry, columns[0], columns[1])
			if script == "" {
				continue
			}
			call := newRepeatedCall(script)
			if call == nil {
				continue
			}
			if nanos := call.most(); nanos > high.nanos {
				high = finding{nanos, script}
			}
			if entry.Func == nil { // it is written in the language, and so costs its instructions
				continue
			}
			if nanos := call.least(); nanos > 0 && nanos < low.nanos {
				low = finding{nanos, script}
			}
		}
		if high.script != "" {
			highs = append(highs, high.nanos)
		}
		if low.script != "" {
			lows = append(lows, low.nanos)
		}
		if low.nanos < leastBought {
			fmt.Printf("%.1f ns: %s\n", low.nanos, strings.ReplaceAll(low.script, "\n", "; "))
		}
		if high.nanos > mostBought {
			fmt.Printf("%.0f ns: %s\n", high.nanos, strings.ReplaceAll(high.script, "\n", "; "))
		}
	}
	slices.Sort(lows)
	slices.Sort(highs)
	fmt.Printf("called %d of %d declarations; at its worst, an operation bought %.1f ns at the median, and at most %.1f ns\n",
		len(highs), len(entries), highs[len(highs)/2], slices.Max(highs))
	assert.LessOrEqual(b, slices.Max(highs), float64(mostBought))
	if len(lows) > 0 {
		fmt.Printf("%d built-ins had costly calls; at its best, an operation bought %.1f ns at the median, and at least %.1f ns\n", len(lows), lows[len(lows)/2], lows[0])
		assert.GreaterOrEqual(b, lows[0], float64(leastBought))
	}
}
