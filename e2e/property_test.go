package e2e_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
)

// forms are the ways to make each type. «T» is a hole for an expression of type T, and «_» one of the same type.
var forms = map[string][]string{
	"Int": {
		"7", "(-3)", "0", "(«Int» + «Int»)", "(«Int» - 1)", "(«Int» * «Int»)", "(«Int» / 2)", "(«Int» % «Int»)", "«String».length",
		"«List<Int>».sumOf { it + «Int» }", "(«Int?» ?: «Int»)", "«Double».toInt()", "«Shape».sides", "«Box<Int>».item", "«(Int) -> Int».invoke(«Int»)",
		"(«Map<String, Int>»[«String»] ?: 0)", "counter++", "(counter + counter++)", "«List<Int>».fold(«Int») { a, b -> a - b }", "«Char».code",
		"when (val a = «Any») { is Int -> a; is String -> a.length; is Shape -> a.sides; else -> 0 }", "«List<Int>»[«Int»]",
		"run { var n = «Int»; for (i in «Int» % 5..3) { if (i == 1) continue; n += i }; n }",
		"clamp(«Int», «Int»)", "«List<Int>».count { x -> clamp(x, «Int») > 0 && «Boolean» }", "(«List<Int>».maxOfOrNull { it - «Int» } ?: «Int»)",
		"again(«Int») { n -> if («Boolean») return@again n; n + «Int» }", "run { var own = «Int»; clamp(own, own++) + twice(own) }",
		"«List<Int>».map { x -> { x + «Int» } }.sumOf { it() }", "«List<Int>».groupBy { «String» }.size",
	},
	"Double": {"1.5", "(-0.0)", "(«Double» * «Int»)", "(«Int» - «Double»)", "(«Double» / 4)", "«List<Int>».average()", "widen(«Int»)", "((if («Boolean») 1 else 0.5) + 1)", "maxOf(«Double», «Int»)"},
	"Boolean": {
		"true", "false", "(«Int» < «Int»)", "(«Int» >= 3)", "(2 > «Int»)", "(«Double» <= «Int»)", "(«String» == «String»)", "(«Boolean» && «Boolean»)",
		"(«Boolean» || !«Boolean»)", "(«Int?» == «Int»)", "(«Any» is Shape)", "(«Int» in 0..«Int»)", "(«Double» != «Double»)", "«Int?».let { it != null && it > 0 }",
		"isSmall(«Int»)", "(«Int» % 3 == 0)", "(«Int» % 2 != 0)", "«List<Int>».any { isSmall(it) || «Boolean» }", "«List<Int>».all { val x = «Int»; it < x }",
	},
	"Char":             {"'x'", "(«String» + \"é\").last()", "('a' + «Int» % 9)"},
	"String":           {`"é"`, `""`, `"${«Int»}:${«Any»}"`, "(«String» + «Double»)", "«List<Int>».joinToString()", "«Box<String>».item", "«String».take(2)"},
	"Int?":             {"none", "«Int».takeIf { «Boolean» }", "«List<Int>».firstOrNull()", "(«Any» as? Int)", "«Map<String, Int>»[«String»]", "«Int?»?.plus(«Int»)"},
	"Any":              {"(«Int» as Any)", "listOf(«String», «Double»).last()", "(«Shape» as Any)", "(«List<Int>» as Any)", "(«Char» as Any)"},
	"Shape":            {"shapeOf(Dot)", "shapeOf(Square(«Int»))"},
	"List<Int>":        {"listOf(1, 2)", "emptyList<Int>()", "listOf(«Int», «Int»)", "«List<Int>».map { «Int» * it }", "«List<Int>».filter { «Boolean» }", "(«List<Int>» + «Int»)"},
	"Map<String, Int>": {`mapOf("é" to 1)`, "«List<Int>».associateBy { «String» }", "(«Map<String, Int>» + («String» to «Int»))"},
	"Box<Int>":         {"Box(1)", "Box(«Int»)", "«Box<String>».map { it.length }"},
	"Box<String>":      {`Box("b")`, "«Box<Int>».map { «String» + it }"},
	"(Int) -> Int":     {"(::twice)", "({ n: Int -> n + «Int» })"},
}

var anyForms = []string{
	"(if («Boolean») «_» else «_»)", "same(«_»)", "(try { «_» } catch (e: ArithmeticException) { «_» } finally { counter++ })",
	"(run outer@{ «List<Int>».forEach { if («Boolean») return@outer «_» }; «_» })", "«_».also { counter += 2 }",
}

const prelude = `sealed interface Shape { val sides: Int }
object Dot : Shape { override val sides get() = 0 }
data class Square(val size: Int) : Shape { override val sides = 4 }
data class Box<T>(val item: T) { fun <R> map(f: (T) -> R) = Box(f(item)) }
fun shapeOf(s: Shape) = s
fun widen(d: Double) = d
fun twice(n: Int) = 2 * n
fun clamp(n: Int, most: Int): Int { if (n > most) return most; return n }
fun isSmall(n: Int) = n < 5 && n != -3
fun again(start: Int, step: (Int) -> Int): Int { var n = start; for (i in 1..2) n = step(n); return n }
fun <T> same(x: T) = x
val none: Int? = null
fun main() {
var counter = 0
`

var (
	hole      = regexp.MustCompile(`«[^»]*»`)
	typeNames = []string{"Int", "Double", "Boolean", "Char", "String", "Int?", "Any", "Shape", "List<Int>", "Map<String, Int>", "Box<Int>", "Box<String>", "(Int) -> Int"}
)

// generator writes programs. With slips, it sometimes fills a hole with the wrong type.
type generator struct {
	*rand.Rand
	slips bool
	vars  map[string][]string
}

func pick(g *generator, from []string) string { return from[g.IntN(len(from))] }

func (g *generator) expr(t string, depth int) string {
	if g.slips && g.IntN(60) == 0 {
		t = pick(g, typeNames)
	}
	form := pick(g, forms[t])
	switch {
	case len(g.vars[t]) > 0 && g.IntN(4) == 0:
		return pick(g, g.vars[t])
	case depth <= 0:
		form = forms[t][0]
	case g.IntN(6) == 0:
		form = pick(g, anyForms)
	}
	return hole.ReplaceAllStringFunc(form, func(h string) string {
		return g.expr(strings.Replace(strings.Trim(h, "«»"), "_", t, 1), depth-1)
	})
}

// program declares and changes variables, and after each step checks that the value is of its static type.
func (g *generator) program() string {
	g.vars = map[string][]string{}
	text := prelude
	for i := range 5 {
		t, name := pick(g, typeNames), fmt.Sprint("v", i)
		text += fmt.Sprintf("var %s: %s = %s\n", name, t, g.expr(t, 0))
		g.vars[t] = append(g.vars[t], "same<"+t+">("+name+")")
		if t != "Int?" && t != "Any" && t != "Shape" { // an assignment would narrow these
			g.vars[t] = append(g.vars[t], name)
		}
		text += fmt.Sprintf("try { %s = %s } catch (e: ArithmeticException) {} catch (e: IndexOutOfBoundsException) {}\n", name, g.expr(t, 3))
		text += fmt.Sprintf("check(same<Any?>(%s) is %s); println(%[1]s)\n", name, t)
	}
	return text + "println(counter)\n}"
}

func TestWhatPassesTheCheckerNeverMeetsAWrongType(t *testing.T) {
	accepted := map[bool]int{}
	for seed := range uint64(1200) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), slips: seed%2 == 1}
		script := g.program()
		_, err := runBothWays(t, script)
		if g.slips && errors.As(err, new(*autolang.CompileError)) {
			continue
		}
		require.NoError(t, err, "seed %d:\n%s", seed, script)
		accepted[g.slips]++
	}
	require.Less(t, accepted[true], accepted[false], "the checker refused none of the programs with slips")
}
