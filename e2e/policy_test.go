package e2e_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

// payLibrary counts its calls in made.
func payLibrary(made *int) []*bindings.Library {
	type line struct{ Price float32 }
	return []*bindings.Library{bindings.MustLibrary("pay", `
		enum class Currency { EUR, GBP }
		open class Line(val price: Double)
		@native("refund") fun refund(amount: Int, currency: Currency = Currency.EUR, note: String? = __ABSENT__)
		@native("order") fun order(lines: List<Line>)
		@native("send") fun send(data: Any?)
		@native("post") fun post(data: Json)
		@native("wipe") fun wipe()
		fun reset() = wipe()`, bindings.Natives{
		"refund": func(int, string, *string) { *made++ }, "order": func([]line) { *made++ }, "send": func(any) { *made++ },
		"post": func(json.RawMessage) { *made++ }, "wipe": func() { *made++; panic("gone") },
	}, bindings.AutoImport())}
}

func withRules(rules ...policy.Rule) autolang.Option {
	p, err := policy.New(rules...)
	if err != nil {
		panic(err)
	}
	return autolang.WithPolicy(p)
}

func payRules() autolang.Option {
	return withRules(
		policy.Rule{Allow: "pay/refund", MaxCalls: 2, MaxSum: map[string]float64{"amount": 90},
			Where: policy.Where{"amount": policy.AtMost(100), "currency": policy.Equal("EUR"), "note": policy.Absent()}},
		policy.Rule{Allow: "pay/order", Where: policy.Where{"lines.*.price": policy.Less(100)}},
		policy.Rule{Allow: "pay/send", Where: policy.Where{"data.n": policy.Less(100)}},
		policy.Rule{Allow: "pay/post", Where: policy.Where{"data.n": policy.Less(100)}},
	)
}

func TestPreflightRefusesBeforeAnyCall(t *testing.T) {
	for _, script := range []string{
		"wipe()", "refund(101)", "refund(95)", `refund(note = "x", amount = 1)`, "if (false) wipe()", "try { wipe() } catch (e: Exception) {}",
		"fun a() = wipe()\nfun b() = a()\nb()", "listOf(1).forEach { wipe() }", "val f = ::wipe\nf()", "val f = wipe", "refund(amount = 50 + 1, note = \"\")",
		"class A { override fun toString(): String { wipe(); return \"\" } }\nprintln(A())", "object O { val x = wipe() }\nO.x",
	} {
		made := 0
		program, err := autolang.Compile("refund(1)\n"+script, payLibrary(&made))
		require.NoError(t, err, script)
		_, err = program.Run(t.Context(), payRules())
		assert.ErrorIs(t, err, autolang.ErrDenied, script)
		assert.ErrorAs(t, err, new(*autolang.CompileError), script)
		assert.Zero(t, made, script)
	}
}

func TestPolicyAtTheCall(t *testing.T) {
	for _, c := range []struct {
		script, refusal string
		made            int
	}{
		{"fun unused() = wipe()\nrefund(1)", "", 1},
		{"refund(1); reset()", "no rule allows it", 1},
		{"for (c in Currency.entries) refund(1, c)", `currency == "EUR"`, 1},
		{"repeat(3) { refund(1) }", "at most 2 calls", 2},
		{"refund(-50); for (n in listOf(91)) refund(n)", "total amount of at most 90", 1},
		{"order(listOf(Line(99.9))); order(listOf(Line(1.0), Line(99.9999999)))", "lines.*.price < 100", 1},
		{"data class D(val n: Double)\nsend(D(1.0)); send(mapOf(\"n\" to 2)); send(D(Double.NaN))", "data.n < 100", 2},
		{`class K { override fun toString() = "n" }` + "\n" + `send(mapOf<Any, Int>("n" to 1, K() to 500))`, "cannot be checked", 0},
		{`post(Json.parse("""{"n": 99.5}""")); post(Json.parse("""{"n": 99.99999999999999999}"""))`, "data.n < 100", 1},
	} {
		made := 0
		result, err := autolang.Run(c.script, payLibrary(&made), payRules())
		assert.Equal(t, []int{c.made, c.made}, []int{made, len(result.Calls)}, c.script)
		if c.refusal == "" {
			assert.NoError(t, err)
			continue
		}
		assert.ErrorIs(t, err, autolang.ErrDenied, c.script)
		assert.ErrorContains(t, err, "SecurityException", c.script)
		assert.ErrorContains(t, err, c.refusal, c.script)
	}
}

func TestRefusalsAreBounded(t *testing.T) {
	libs := payLibrary(new(int))
	_, err := autolang.Run("while (true) try { reset() } catch (e: SecurityException) {}", libs, payRules())
	assert.ErrorIs(t, err, autolang.ErrCallLimit)
	_, err = autolang.Run("var x: Any = 1\nrepeat(60) { x = listOf(x, x) }\nsend(x)", libs, payRules(), autolang.WithLimits(autolang.Limits{Ops: 100_000}))
	assert.ErrorIs(t, err, autolang.ErrOpLimit)
}

func TestPolicyMustFitTheLibraries(t *testing.T) {
	libs := payLibrary(new(int))
	_, err := autolang.Compile("1", libs, withRules(policy.Rule{Deny: "pay/refnd"}, policy.Rule{Allow: "pay/order", Where: policy.Where{"lines.*.cost": policy.Present()}}))
	assert.ErrorContains(t, err, `rule 1: "pay/refnd" matches no function`)
	assert.ErrorContains(t, err, `rule 2: pay/order(lines) has no argument "lines.*.cost"`)
	program, err := autolang.Compile("reset()", libs, payRules())
	require.NoError(t, err)
	_, err = program.Run(t.Context(), withRules(policy.Rule{Allow: "**"}))
	assert.ErrorIs(t, err, autolang.ErrDenied, "a run cannot widen the policy")
}

func TestAuditRecordsEachAttempt(t *testing.T) {
	var log bytes.Buffer
	_, err := autolang.Run(`send("secret\n{}")
		runCatching { for (n in listOf(200)) refund(n) }
		runCatching { order(listOf(Line(1e300))) }
		wipe()`, payLibrary(new(int)), autolang.WithAudit(policy.JSONLines(&log)),
		withRules(policy.Rule{Allow: "**"}, policy.Rule{Deny: "pay/refund", Where: policy.Where{"amount": policy.Greater(100)}}))
	assert.ErrorContains(t, err, "wipe panicked")
	assert.NotContains(t, log.String(), "secret")
	var got []string
	for line := range bytes.Lines(log.Bytes()) {
		var r policy.Record
		require.NoError(t, json.Unmarshal(line, &r))
		assert.Len(t, r.Run+r.Script+r.ArgsHash, 32+64+64)
		got = append(got, fmt.Sprint(r.Call, r.Line, " ", r.Decision, " ", r.Rule, " ", r.Outcome))
	}
	assert.Equal(t, []string{"1 1 allow rule 1 started", "1 1 allow rule 1 succeeded", "2 2 deny rule 2 notMade",
		"3 3 allow rule 1 notMade", "4 4 allow rule 1 started", "4 4 allow rule 1 failed"}, got)
}

func TestNoCallWithoutItsRecord(t *testing.T) {
	made, full := 0, errors.New("disk full")
	result, err := autolang.Run("runCatching { refund(1) }", payLibrary(&made),
		autolang.WithAudit(policy.Audit{Write: func(context.Context, policy.Record) error { return full }}))
	assert.ErrorIs(t, err, full)
	assert.Zero(t, made+len(result.Calls))
}

func BenchmarkPolicy(b *testing.B) {
	const count = 200_000
	libs := []*bindings.Library{bindings.MustLibrary("pay", `@native("f") fun refund(amount: Int, currency: String): Int`,
		bindings.Natives{"f": func(amount int, _ string) int { return amount }}, bindings.AutoImport())}
	where := policy.Where{"amount": policy.AtMost(count), "currency": policy.OneOf("EUR", "USD")}
	for name, option := range map[string]autolang.Option{
		"none": nil, "allow": withRules(policy.Rule{Allow: "pay/*"}),
		"constraints": withRules(policy.Rule{Allow: "pay/*", Where: where, MaxCalls: math.MaxInt}),
	} {
		b.Run(name, func(b *testing.B) {
			program, err := autolang.Compile(fmt.Sprintf(`for (i in 1..%d) refund(i, "USD")`, count), libs, option, autolang.WithLimits(autolang.Limits{Calls: autolang.Unlimited}))
			require.NoError(b, err)
			for b.Loop() {
				_, err := program.Run(b.Context())
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/call")
		})
	}
}

func TestConstraintsSeeWhatAToolIsSent(t *testing.T) {
	var sent []string
	lib, err := bindings.FromTools("bank", []bindings.Tool{{
		Name: "pay", InputSchema: json.RawMessage(`{"type": "object", "properties": {"to": {"type": "object", "properties": {"iban": {"type": "string"}}}, "meta": {}}}`),
		Call: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			sent = append(sent, string(arguments))
			return nil, nil
		},
	}}, bindings.AutoImport())
	require.NoError(t, err)
	_, err = autolang.Run(`bank.pay(to = To("NL1"), meta = listOf(BigDecimal("2.50"), 1))
		runCatching { bank.pay(to = To("GB1"), meta = 1..2) }
		runCatching { bank.pay(to = To("NL2"), meta = 1..3) }
		for (to in listOf(null)) bank.pay(to = to, meta = listOf(1))`, []*bindings.Library{lib},
		withRules(policy.Rule{Allow: "bank/*", Where: policy.Where{"to.iban": policy.Prefix("NL"), "meta.*": policy.Less(3)}}))
	assert.ErrorIs(t, err, autolang.ErrDenied)
	assert.Equal(t, []string{`{"meta":[2.50,1],"to":{"iban":"NL1"}}`}, sent)
}
