package bindings_test

import (
	"context"
	"encoding/json"
	"math"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

type (
	Cents int64
	audit struct {
		CreatedAt time.Time `json:"created_at"`
		ID        string    // hidden by the outer one
	}
	Extra       struct{ Note string }
	Page[T any] struct{ Items []T }
	Invoice     struct {
		audit
		*Extra
		ID       uint64
		Total    Cents `doc:"In cents."`
		Class    string
		Dashed   int8 `json:"x-rate,omitempty"`
		Due      time.Duration
		From     netip.Addr
		Scan     []byte
		Raw      json.RawMessage
		Meta     any
		Tags     map[string][]string
		Parent   *Invoice
		Password string `json:"-"`
		secret   string
	}
)

func TestRealGoTypesCrossBothWays(t *testing.T) {
	sent := Invoice{
		audit: audit{CreatedAt: time.Date(2026, 3, 1, 12, 0, 0, 5, time.UTC)}, Extra: &Extra{"n"}, ID: math.MaxInt64, Total: math.MinInt64, Class: "c",
		Dashed: -128, Due: 90 * time.Minute, From: netip.MustParseAddr("192.0.2.1"), Scan: []byte{0, 255}, Raw: json.RawMessage(`{"b":9007199254740993,"a":1.10}`),
		Meta: map[string]any{"k": []any{int64(1), 2.5, nil}}, Tags: map[string][]string{"t": {"u"}}, Parent: &Invoice{ID: 1}, Password: "p", secret: "s",
	}
	var got Invoice
	lib, err := bindings.FromFuncs("acme/billing", bindings.Natives{
		"list": func() Page[Invoice] { return Page[Invoice]{[]Invoice{sent}} },
		"save": func(i Invoice) { got = i },
	})
	require.NoError(t, err)
	assert.Equal(t, "2026-03-01T12:00:00.000000005Z 90 -128 c 2.5 00ff\n{} 0 null", prints(t, lib, `
		val page: PageInvoice = billing.list()
		val i = page.items[0]
		println("${i.created_at} ${i.due.toMinutes()} ${i.x_rate} ${i.`+"`class`"+`} ${i.meta["k"][1]} ${i.scan.toHex()}")
		println("${i.parent!!.tags} ${i.parent!!.scan.size} ${i.parent!!.meta}")
		billing.save(i)`))
	assert.Equal(t, uint64(1), got.Parent.ID)
	sent.Password, sent.secret, sent.Parent, got.Parent = "", "", nil, nil
	assert.Equal(t, sent, got)
	assert.Contains(t, declaration(t, lib), "/** In cents. */ val total: Int")
	assert.NotRegexp(t, "(?i)password|secret", declaration(t, lib))
}

type counter struct {
	mu sync.Mutex
	N  int
}

func (c *counter) Add(_ context.Context, ns ...int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, n := range ns {
		c.N += n
	}
	return c.N
}

func (c *counter) Reset() { c.N = 0 }

type service struct{}

func (service) NewCounter(start *int) *counter {
	if start == nil {
		return new(counter)
	}
	return &counter{N: *start}
}
func (service) URLFor(parts ...string) string { return strings.Join(parts, "/") }
func (service) Echo(data any) any             { return data }

func TestMethodsAndHandles(t *testing.T) {
	lib, err := bindings.FromMethods("tally", service{}, bindings.Handle[*counter]("Add"),
		bindings.Doc("NewCounter", "Starts counting.", "start"), bindings.Doc("counter.Add", "", "amounts"), bindings.Doc("", "Counters."))
	require.NoError(t, err)
	assert.Equal(t, `7 0 a/b {"k":[1]}`, prints(t, lib, `
		val c = tally.newCounter(start = 1)
		c.add(1, 2)
		println("${c.add(3)} ${tally.newCounter().add()} ${tally.urlFor("a", "b")} ${tally.echo(mapOf("k" to listOf(1)))}")`))
	for _, script := range []string{"tally.newCounter().reset()", "tally.newCounter().n", "Counter()"} {
		_, err = run(lib, script)
		assert.ErrorAs(t, err, new(*autolang.CompileError), script)
	}
	assert.NotContains(t, prints(t, lib, "println(tally.newCounter(4711))"), "4711")
}

func TestAnInterfaceNarrowsAService(t *testing.T) {
	lib, err := bindings.FromMethods[interface{ URLFor(...string) string }]("links", service{})
	require.NoError(t, err)
	assert.Equal(t, "object links {\n  @native(\"urlFor\") fun urlFor(vararg arg1: String): String\n}\n", declaration(t, lib))
}

func TestWhatCannotCrossIsRefusedWithItsPath(t *testing.T) {
	type line struct{ Done chan bool }
	type order struct{ Lines []line }
	type tree map[string]tree
	for want, fn := range map[string]any{
		"f: result.Lines[].Done: Go's chan bool cannot cross": func() order { return order{} },
		"f: arg1: Go's func() cannot cross":                   func(func()) {},
		"contains itself":                                     func(tree) {},
		"its keys are not":                                    func(map[float64]int) {},
		"bindings.Handle can make it a handle":                func(*sync.Mutex) {},
		"Go's context.Context cannot cross":                   func(int, context.Context) {},
	} {
		_, err := bindings.FromFuncs("lib", bindings.Natives{"f": fn})
		assert.ErrorContains(t, err, want)
	}
	for want, opt := range map[string]bindings.Option{
		`the Doc for "g" matches no function`: bindings.Doc("g", ""),
		"names 2 parameters, but it has 1":    bindings.Doc("f", "", "a", "b"),
		"has no exported method Sub":          bindings.Handle[*counter]("Sub"),
	} {
		_, err := bindings.FromFuncs("lib", bindings.Natives{"f": func(int) {}}, opt)
		assert.ErrorContains(t, err, want)
	}
}
