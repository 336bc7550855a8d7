package bindings_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/bindings"
)

func namesOf(table string) bindings.Option {
	return bindings.Names(strings.ReplaceAll(table, "\nhere.", "\ngithub.com/autolang/autolang/bindings_test."))
}

var paymentNames = namesOf(`
here.Payments Payments moves money.
	Refund(ctx,id,in)(_,_) Refund ends a comment */ val x = 1 /* and starts one.
here.Receipt Receipt is proof.
	Amount The tag wins over this.
	ID Its number.
`)

func TestNamesReachEachConstructorThatDerivesFromGo(t *testing.T) {
	client, err := bindings.FromClient("pay", Payments{}, paymentNames)
	require.NoError(t, err)
	methods, err := bindings.FromMethods("pay", Payments{}, paymentNames)
	require.NoError(t, err)
	funcs, err := bindings.FromFuncs("pay", bindings.Natives{"refund": Payments{}.Refund}, paymentNames)
	require.NoError(t, err)
	for _, lib := range []*bindings.Library{client, methods, funcs} {
		for _, text := range []string{
			"/** Receipt is proof. */", "/** Its number. */ val id", "/** In cents. */ val amount", `/** Refund ends a comment *\/ val x = 1 /\* and starts one. */`,
		} {
			assert.Contains(t, declaration(t, lib), text)
		}
		assert.Equal(t, "40", prints(t, lib, "println(pay.refund(`in` = 40, id = 7).amount)"))
	}
}

func TestADocWinsOverNames(t *testing.T) {
	lib := fromClient(t, Payments{}, paymentNames, bindings.Doc("Refund", "Gives back.", "a", "b"), bindings.Doc("", "Money."))
	assert.Contains(t, declaration(t, lib), "/** Money. */\nobject api {\n  /** Gives back. */\n  @native(\"Refund\") fun refund(a: Int, b: Int)")
}

func TestNamesOfResultsNameTheirFields(t *testing.T) {
	lib := fromClient(t, newForge(), namesOf("\nhere.ticketService\n\tSplit(_)(head,rest,_,err)\n\tGet(_,_,opts)(_,_,_)\n"))
	assert.Equal(t, "[2] 3", prints(t, lib, `println("${api.tickets.split().rest} ${api.tickets.get(arg1 = 3).id}")`))
}

func TestStaleNamesAreAnError(t *testing.T) {
	stale := namesOf("\nhere.Payments\n\tRefund(ctx,id)(_,_)\n")
	_, err := bindings.FromClient("pay", Payments{}, stale)
	assert.ErrorContains(t, err, "Refund: its generated names do not fit its signature; run go generate again")
	_, err = bindings.FromMethods("pay", Payments{}, stale)
	assert.ErrorContains(t, err, "run go generate again")
}

func TestNamesAndConvertAreRefusedWhereTheyDoNothing(t *testing.T) {
	_, err := bindings.NewLibrary("pay", "", nil, paymentNames)
	assert.ErrorContains(t, err, "Names does not apply")
	_, err = bindings.FromTools("pay", nil, inCelsius)
	assert.ErrorContains(t, err, "Convert do not apply")
}
