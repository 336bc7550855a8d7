package e2e_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

func TestAnExtraKeyCannotStandInForACheckedOne(t *testing.T) {
	sent := 0
	lib, err := bindings.FromTools("bank", []bindings.Tool{{
		Name: "pay", InputSchema: json.RawMessage(`{"additionalProperties": true, "properties": {
			"amountCents": {"type": "integer"}, "bank-code": {"type": "string"},
			"to": {"properties": {"risk": {"type": "integer"}}, "additionalProperties": true}}}`),
		Call: func(context.Context, json.RawMessage) (json.RawMessage, error) { sent++; return nil, nil },
	}}, bindings.AutoImport())
	require.NoError(t, err)
	run := func(args string, rules ...policy.Rule) error {
		_, err := autolang.Run("bank.pay("+args+")", []*bindings.Library{lib}, underRules(t, rules...))
		return err
	}
	allow := policy.Rule{Allow: "**", Where: policy.Where{"amountCents": policy.AtMost(100)}}
	for _, key := range []string{"amountcents", "AMOUNTCENTS", "amount_cents", "amount-cents", "amountCentſ"} {
		extra := `extra = mapOf("` + key + `" to 999)`
		assert.ErrorIs(t, run("amountCents = 1, "+extra, allow), autolang.ErrDenied, key)
		assert.ErrorIs(t, run(extra, policy.Rule{Allow: "**"}, policy.Rule{Deny: "**", Where: policy.Where{"amountCents": policy.Greater(100)}}), autolang.ErrDenied, key)
		assert.ErrorIs(t, run("amountCents = 1, "+extra, policy.Rule{Allow: "**", MaxSum: map[string]float64{"amountCents": 100}}), autolang.ErrDenied, key)
	}
	assert.ErrorIs(t, run(`bank_code = "A", extra = mapOf("Bank-Code" to "B")`, policy.Rule{Allow: "**", Where: policy.Where{"bank_code": policy.Prefix("A")}}), autolang.ErrDenied)
	assert.ErrorIs(t, run(`to = To(risk = 1, extra = mapOf("RISK" to 9))`, policy.Rule{Allow: "**", Where: policy.Where{"to.risk": policy.AtMost(5)}}), autolang.ErrDenied)
	assert.Zero(t, sent)

	assert.NoError(t, run(`amountCents = 1, extra = mapOf("note" to 999, "BANK-CODE" to "B")`, allow), "the policy reads neither key")
}

type Patch struct {
	Empty    []string          `json:"empty,omitempty"`
	Zero     map[string]string `json:"zero,omitzero"`
	Required []string          `json:"required"`
	Inner    *Patch            `json:"inner,omitempty"`
}

func TestAnOmittedCollectionIsNil(t *testing.T) {
	var got Patch
	lib, err := bindings.FromFuncs("api", bindings.Natives{"patch": func(p Patch) { got = p }}, bindings.AutoImport())
	require.NoError(t, err)
	none := []string{}
	for argument, want := range map[string]Patch{
		`Patch(required = listOf())`:                                        {Required: none},
		`Patch(required = listOf(), empty = listOf(), zero = mapOf())`:      {Required: none, Empty: none, Zero: map[string]string{}},
		`Patch(required = listOf(), inner = Patch(required = listOf()))`:    {Required: none, Inner: &Patch{Required: none}},
		`Patch(required = listOf()).let { it.copy(required = it.empty) }`:   {Required: none},
		`Patch(required = listOf()).let { it.copy(empty = it.empty + "a")}`: {Required: none, Empty: []string{"a"}},
	} {
		_, err := autolang.Run("api.patch("+argument+")", []*bindings.Library{lib})
		require.NoError(t, err, argument)
		assert.Equal(t, want, got, argument)
	}
}

func TestANativeGetsWhatAPropertyReadsAs(t *testing.T) {
	type address struct{ Country, Zone string }
	var got address
	lib := bindings.MustLibrary("post", `
		abstract class Place { abstract val zone: String }
		open class Address(open val country: String = "NL") : Place() { override val zone = "EU" }
		@native("ship") fun ship(to: Address)`, bindings.Natives{"ship": func(to address) { got = to }}, bindings.AutoImport())
	for declaration, want := range map[string]address{
		`class A : Address()`: {"NL", "EU"},
		`class A : Address() { override val country = "NZ" }`:                                             {"NZ", "EU"},
		`class A(override val country: String = "NZ") : Address("X")`:                                     {"NZ", "EU"},
		`class A : Address() { override val country get() = super.country + "!" }`:                        {"NL!", "EU"},
		`class A : Address() { override val zone by lazy { "OC" } }`:                                      {"NL", "OC"},
		`open class B : Address() { override val country = "B" }; class A : B()`:                          {"B", "EU"},
		`open class B : Address() { override val zone = "B" }; class A : B() { override val zone = "A" }`: {"NL", "A"},
	} {
		result, err := autolang.Run(declaration+"\nship(A()); listOf(A(), Json.parse(Json.stringify(A())))", []*bindings.Library{lib})
		require.NoError(t, err, declaration)
		assert.Equal(t, want, got, declaration)
		var values []address
		require.NoError(t, result.Decode(&values))
		assert.Equal(t, []address{want, want}, values, declaration)
	}

	_, err := autolang.Run(`class A : Address() { override val country = "KP" }; ship(A())`, []*bindings.Library{lib},
		underRules(t, policy.Rule{Allow: "**", Where: policy.Where{"to.country": policy.Prefix("N")}}))
	assert.ErrorIs(t, err, autolang.ErrDenied)
}
