package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"

	"github.com/autolang/autolang"
)

func TestAnEnumEntryIsAConstantToAPolicy(t *testing.T) {
	pay := bindings.MustLibrary("pay", `enum class Currency { EUR, GBP }
		@native("refund") fun refund(currency: Currency)`, bindings.Natives{"refund": func(string) {}})
	euros, err := policy.New(policy.Rule{Allow: "pay/refund", Where: policy.Where{"currency": policy.Equal("EUR")}})
	require.NoError(t, err)
	_, err = autolang.Compile("@import(\"pay\")\nrefund(Currency.EUR)\nrefund(Currency.GBP)", []*bindings.Library{pay}, autolang.WithPolicy(euros))
	checkDiagnostics(t, []autolang.Diagnostic{{Line: 3, Message: "[denied]"}}, err)
}

func TestAnObjectNamedAfterItsLibraryIsLeftOutOfAFunctionsName(t *testing.T) {
	pay := bindings.MustLibrary("acme/pay-eu", `object pay_eu { @native("a") fun refund() }; object Cards { @native("b") fun list() }`,
		bindings.Natives{"a": func() {}, "b": func() {}})
	rules, err := policy.New(policy.Rule{Allow: "acme/pay-eu/refund"}, policy.Rule{Allow: "acme/pay-eu/Cards.list"})
	require.NoError(t, err)
	program, err := autolang.Compile("@import(\"acme/pay-eu\")\npay_eu.refund(); Cards.list()", []*bindings.Library{pay}, autolang.WithPolicy(rules))
	require.NoError(t, err)
	assert.Equal(t, []string{"acme/pay-eu/Cards.list", "acme/pay-eu/refund"}, program.Natives())
}
