//go:build integration

package clienttest

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stripe/stripe-go/v85"

	"github.com/autolang/autolang/bindings"
)

// answerAsStripe has two pages of customers.
func answerAsStripe(w http.ResponseWriter, r *http.Request) {
	switch {
	case strings.HasSuffix(r.URL.Path, "/missing"):
		w.WriteHeader(http.StatusNotFound)
		reply(w, `{"error": {"type": "invalid_request_error", "message": "No such customer"}}`)
	case r.URL.Query().Has("starting_after"):
		reply(w, `{"data": [{"id": "cus_3", "balance": 4}], "has_more": false}`)
	case r.Method == http.MethodGet && r.URL.Path == "/v1/customers":
		reply(w, `{"data": [{"id": "cus_1", "balance": 1}, {"id": "cus_2", "balance": 2}], "has_more": true}`)
	default:
		reply(w, `{"id": "ch_1", "amount": 1200, "customer": "cus_1", "metadata": {"order": "7"}}`)
	}
}

func newStripe(t testing.TB) (*stripe.Client, *mock) {
	server := newMock(t, answerAsStripe)
	config := &stripe.BackendConfig{URL: &server.URL, LeveledLogger: &stripe.LeveledLogger{Level: stripe.LevelNull}, EnableTelemetry: new(false)}
	return stripe.NewClient("sk_test_secret", stripe.WithBackends(stripe.NewBackendsWithConfig(config))), server
}

func TestIntegrationNearlyAllOfStripeBinds(t *testing.T) {
	client, _ := newStripe(t)
	lib := bind(t, "stripe", client)
	bound := compileAll(t, lib)
	t.Logf("%d methods bind", len(bound))
	assert.Greater(t, len(bound), 550)
	for _, private := range []string{"V1Customers.B", "V1Customers.Key", "Params.Headers", "ListParams.StripeAccount", "APIResource.LastResponse"} {
		assert.Contains(t, leftOut(lib), private)
	}
}

func TestIntegrationStripeIsSentWhatGoSends(t *testing.T) {
	client, server := newStripe(t)
	lib, ctx := bind(t, "stripe", client, bindings.Expose("*Params.UnsetFields")), t.Context()
	errorOf := func(_ any, err error) error { return err }
	for script, plain := range map[string]func() error{
		`stripe.v1Customers.create()`: func() error { return errorOf(client.V1Customers.Create(ctx, nil)) },
		`stripe.v1Customers.create(CustomerCreateParams(balance = 0, address = AddressParams(city = "Oslo"), metadata = mapOf("a" to "b")))`: func() error {
			params := &stripe.CustomerCreateParams{Balance: new(int64), Address: &stripe.AddressParams{City: new("Oslo")}, Metadata: map[string]string{"a": "b"}}
			return errorOf(client.V1Customers.Create(ctx, params))
		},
		`stripe.v1Customers.update("cus_1", CustomerUpdateParams(preferred_locales = emptyList(), unsetFields = listOf("shipping")))`: func() error {
			params := &stripe.CustomerUpdateParams{PreferredLocales: []*string{}}
			params.AddUnsetField(stripe.CustomerUpdateParamsUnsetFieldShipping)
			return errorOf(client.V1Customers.Update(ctx, "cus_1", params))
		},
		`stripe.v1Customers.list(CustomerListParams(limit = 2, createdRange = RangeQueryParams(greaterThan = 5))).first()`: func() error {
			params := &stripe.CustomerListParams{ListParams: stripe.ListParams{Limit: new(int64(2))}, CreatedRange: &stripe.RangeQueryParams{GreaterThan: 5}}
			return client.V1Customers.List(ctx, params).Err()
		},
	} {
		server.assertSendsTheSame(t, lib, script, plain)
	}
}

func TestIntegrationStripesAnswersAreRead(t *testing.T) {
	client, server := newStripe(t)
	assert.Equal(t, "1200 cus_1 {order=7}\n7\n404", prints(t, bind(t, "stripe", client), `
		val charge = stripe.v1Charges.retrieve("ch_1")
		println("${charge.amount} ${charge.customer?.id} ${charge.metadata}")
		println(stripe.v1Customers.list().sumOf { it.balance })
		try { stripe.v1Customers.retrieve("missing") } catch (e: HostException) { println(e.status) }`))
	assert.Len(t, server.take(), 4)
}
