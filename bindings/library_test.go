package bindings_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

// one returns a library whose one function, f, has the given signature.
func one(t *testing.T, classes, signature string, fn any) *bindings.Library {
	t.Helper()
	lib, err := bindings.NewLibrary("lib", classes+"\n"+`@native("f") fun f`+signature, bindings.Natives{"f": fn})
	require.NoError(t, err)
	return lib
}

func TestALibraryThatDoesNotFitIsRefused(t *testing.T) {
	type item struct{ Name string }
	for _, c := range []struct {
		decl string
		fn   any
		want string
	}{
		{`fun f()= 1`, func() {}, `native "f" is unused`},
		{`@import("other") @native("f") fun f() @native("g") fun get()`, func() {}, `get is declared @native("g"), but Natives has no such key`},
		{`@native("f") fun f(a: Int)`, func(string) {}, `native "f" is Go's func(string), which does not fit f(a: Int): Unit: a: Go's string does not fit Int`},
		{`@native("f") fun f(a: Int)`, func() {}, "it takes 0 arguments, but is given 1"},
		{`@native("f") fun f(a: Int?)`, func(int) {}, "use a pointer"},
		{`@native("f") fun f(): Int`, func() error { return nil }, "it returns no Int"},
		{`@native("f") fun f()`, func() int { return 0 }, "no result is declared"},
		{`@native("f") fun f(): Int`, func() (int, int) { return 0, 0 }, "a result and then an error"},
		{`@native("f") fun f()`, nil, "not a function"},
		{`@native("f") fun f(g: () -> Int)`, func() {}, "cannot take a lambda"},
		{`class I(val cost: Int) @native("f") fun f(): List<I>`, func() []item { return nil }, "result[]: Go's bindings_test.item has no exported field for I.cost"},
		{`@native("f") fun f(): Nope`, func() {}, "lib:1:23"},
	} {
		_, err := bindings.NewLibrary("lib", strings.ReplaceAll(c.decl, ") @", ")\n@"), bindings.Natives{"f": c.fn})
		assert.ErrorContains(t, err, c.want, c.decl)
	}
	assert.Panics(t, func() { bindings.MustLibrary("", "", nil) })
}

func TestDataCrosses(t *testing.T) {
	type row struct {
		UserID int
		Label  string `json:"name"`
		Unused chan int
	}
	type box struct{ Item []int }
	for _, c := range []struct {
		classes, signature string
		fn                 any
		call, want         string
	}{
		{"", "(a: Int, b: Int): Int", func(a, b int) int { return a - b }, "f(7, 2)", "5"},
		{"", "(a: Int, b: Int, c: Int): Int", func(a, b, c int) int { return (a - b) / c }, "f(14, 2, 3)", "4"},
		{"", "(a: String, b: String, c: String): String", func(_ context.Context, a, b, c string) (string, error) { return a + b + c, nil }, `f("a", "b", "c")`, "abc"},
		{"", "(a: Double, b: Int): Double", func(a float64, b int) float64 { return a / float64(b) }, "f(1.0, 4)", "0.25"},
		{"", "(a: String, n: Int = 2): String", func(_ context.Context, a string, n int) (string, error) { return strings.Repeat(a, n), nil }, `f("é").length`, "2"},
		{"", "(a: Double): Boolean", func(a float64) bool { return a == 2 }, "f(2)", "true"},
		{"", "(): String", func() string { return "a\xffb" }, "f()", "a\uFFFDb"},
		{"", "(): List<String>", func() []string { return []string{"é\xff"} }, "f()[0].length", "2"},
		{"", "(x: Double): Double", func(x float32) float32 { return x }, "f(0.1)", "0.1"},
		{"class Empty()", "(e: Empty): Empty", func(e struct{}) struct{} { return e }, "f(Empty()) is Empty", "true"},
		{"", "(d: LocalDate): LocalDate", func(d time.Time) time.Time { return d.In(time.FixedZone("", -3600)) }, "f(LocalDate.of(2026, 3, 1))", "2026-02-28"},
		{"", "(c: Char): Char", func(c rune) rune { return c + 1 }, "f('a')", "b"},
		{"", "(vararg n: Int): Int", func(n ...int8) int { return len(n) }, "f(1, 2, 3)", "3"},
		{"", "(n: Int? = __ABSENT__): Boolean", func(n *int) bool { return n == nil }, "listOf(f(), f(0))", "[true, false]"},
		{"", "(s: Set<Int>): Set<Int>", func(s []int) []int { return append(s, 1, 9) }, "f(setOf(1, 2))", "[1, 2, 9]"},
		{"", "(m: Map<Int, String>): Map<Int, String>", func(m map[int]string) map[int]string { return m }, `f(mapOf(10 to "a", -1 to "b", 2 to "c"))`, "{-1=b, 2=c, 10=a}"},
		{"", "(): Map<String, Int>", func() map[string]int { return nil }, "f()", "{}"},
		{"", "(x: Any?): Any?", func(x any) any { return x }, `f(listOf(1, "a", null, mapOf("k" to 1.5)))`, "[1, a, null, {k=1.5}]"},
		{"enum class E { A, B }", "(e: E): E", func(e string) string { return map[string]string{"A": "B"}[e] }, "f(E.A) == E.B", "true"},
		{"data class R(val user_id: Int, val name: String)", "(r: R): R?", func(r row) *row { r.UserID++; return &r }, `f(R(1, "x"))`, "R(user_id=2, name=x)"},
		{"class R(val userId: Int, val rate: Int = 3) { val cost = userId * rate }", "(): R", func() row { return row{UserID: 5} }, "f().cost", "15"},
		{"data class Box<T>(val item: T)", "(b: Box<List<Int>>): Box<List<Int>>", func(b box) box { return b }, "f(Box(listOf(1)))", "Box(item=[1])"},
	} {
		assert.Equal(t, c.want, prints(t, one(t, c.classes, c.signature, c.fn), "println("+c.call+")"), c.signature)
	}
}

func TestAScriptCannotChangeTheHostsData(t *testing.T) {
	kept := []int{1, 2}
	assert.Equal(t, "[1, 2]", prints(t, one(t, "", "(): Array<Int>", func() []int { return kept }), "f()[0] = 9; println(f())"))
}

func TestWhatDoesNotFitIsAnException(t *testing.T) {
	type item struct{ N int }
	fails(t, one(t, "", "(n: List<Int>)", func([]uint8) {}), "f(listOf(1, 256))", "IllegalArgumentException: f was not called: n[1]: 256 is out of range for uint8", 0)
	fails(t, one(t, "", "(n: List<Int>)", func([]int) {}), `f(listOf("a") as List<Int>)`, "n[0]: got String, want Int", 0)
	fails(t, one(t, "class I(val n: Int)", "(): List<I>", func() []*item { return []*item{{}, nil} }), "f()", "answer[1]: got nil, want I", 1)
	fails(t, one(t, "", "(): Int", func() uint64 { return 1 << 63 }), "f()", "9223372036854775808 does not fit", 1)
	fails(t, one(t, "enum class E { A }", "(): E", func() string { return "Z" }), "f()", `"Z" is not an entry of E`, 1)
	fails(t, one(t, "", "(): Int", func() any { return "x" }), "f()", "Go's string does not fit Int", 1)
}

func TestEndlessDataHitsALimit(t *testing.T) {
	type node struct{ Left, Right *node }
	const class = "class N(var left: N?, var right: N?)"
	cycle, shared := &node{}, &node{}
	cycle.Left = cycle
	for range 60 {
		shared = &node{shared, shared}
	}
	var self any
	self = &self
	for _, c := range []struct {
		signature, script string
		fn                any
		want              error
		calls             int
	}{
		{"(): N", "f()", func() *node { return cycle }, autolang.ErrDepthLimit, 1},
		{"(): Any?", "f()", func() any { return cycle }, autolang.ErrDepthLimit, 1},
		{"(): Json", "f()", func() any { return self }, autolang.ErrDepthLimit, 1},
		{"(): N", "f()", func() *node { return shared }, autolang.ErrMemoryLimit, 1},
		{"(): String", "f()", func() string { return strings.Repeat("x", 2<<20) }, autolang.ErrMemoryLimit, 1},
		{"(n: N)", "val n = N(null, null); n.left = n; f(n)", func(*node) {}, autolang.ErrDepthLimit, 0},
		{"(n: N)", "var n = N(null, null); repeat(60) { n = N(n, n) }; f(n)", func(*node) {}, autolang.ErrMemoryLimit, 0},
	} {
		result, err := run(one(t, class, c.signature, c.fn), c.script, autolang.WithLimits(autolang.Limits{Memory: 1 << 20}))
		assert.ErrorIs(t, err, c.want, c.script)
		assert.Len(t, result.Calls, c.calls)
	}
}

type explosive struct{}

func (explosive) MarshalText() ([]byte, error) { panic("boom") }

func TestTheHostsErrorsAndPanics(t *testing.T) {
	for signature, fn := range map[string]any{"()": func() error { return io.EOF }, "(vararg n: Int)": func(...int) error { return io.EOF }} {
		lib := one(t, "", signature, fn)
		assert.Equal(t, "EOF", prints(t, lib, "try { f() } catch (e: HostException) { println(e.message) }"))
		_, err := run(lib, "f()")
		assert.ErrorIs(t, err, io.EOF)
	}
	for _, fn := range []any{func() string { panic("boom") }, func() *string { panic("boom") }, func() explosive { return explosive{} }} {
		_, err := run(one(t, "", "(): String", fn), "try { f() } catch (e: Throwable) { }")
		var failure *autolang.RuntimeError
		require.True(t, errors.As(err, &failure))
		assert.Equal(t, "boom", failure.Panic)
		assert.Contains(t, failure.Message, "panicked")
	}
}

func TestHandlesAndReceivers(t *testing.T) {
	lib := bindings.MustLibrary("text", `
		@js_object class Buffer {
			@native("write") fun write(text: String): Int
		}
		@native("read") fun Buffer.read(): String
		object Buffers {
			@native("open") fun open(): Buffer
		}`,
		bindings.Natives{"open": func() *strings.Builder { return new(strings.Builder) }, "write": (*strings.Builder).WriteString, "read": fmt.Stringer.String},
		bindings.AutoImport())
	result, err := autolang.Run(`val b = Buffers.open(); b.write("a"); b.write("b"); b.read()`, []*bindings.Library{lib})
	require.NoError(t, err)
	assert.Equal(t, "ab", result.Value)
}

func TestALibraryUsesTheClassesOfOneThatItImports(t *testing.T) {
	type point struct{ X int }
	shapes := bindings.MustLibrary("shapes", "data class Point(val x: Int)", nil)
	maps := bindings.MustLibrary("maps", `@import("shapes") @native("home") fun home(): Point`, bindings.Natives{"home": func() point { return point{4} }})
	result, err := autolang.Run(`@import("maps") home().x`, []*bindings.Library{shapes, maps})
	require.NoError(t, err)
	assert.Equal(t, int64(4), result.Value)
}

func TestRunsShareALibraryAndKeepTheirOwnContext(t *testing.T) {
	type key struct{}
	lib := one(t, "", "(): List<Any>", func(ctx context.Context) []any { return []any{ctx.Value(key{})} })
	program, err := autolang.Compile(`@import("lib") f()[0]`, []*bindings.Library{lib})
	require.NoError(t, err)
	var runs sync.WaitGroup
	for i := range int64(50) {
		runs.Go(func() {
			result, err := program.Run(context.WithValue(t.Context(), key{}, i))
			assert.NoError(t, err)
			assert.Equal(t, i, result.Value)
		})
	}
	runs.Wait()
}
