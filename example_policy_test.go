package autolang_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

var pay = []*bindings.Library{bindings.MustLibrary("pay", `
	enum class Currency { EUR, GBP }
	@native("refund") fun refund(amount: Int, currency: Currency = Currency.EUR, note: String? = __ABSENT__)`,
	bindings.Natives{"refund": func(amount int, currency string, note *string) {}}, bindings.AutoImport())}

func ExampleWithPolicy() {
	rules, err := policy.New(policy.Rule{Allow: "pay/refund", Where: policy.Where{"amount": policy.AtMost(100)}, Reason: "ask a manager"})
	if err != nil {
		panic(err)
	}
	_, err = autolang.Run("refund(20)\nrefund(500)", pay, autolang.WithPolicy(rules))
	fmt.Println(errors.Is(err, autolang.ErrDenied), strings.Split(err.Error(), "\n")[0])
	// Output: true script:2:1: error: the policy refuses this call of pay/refund: it is allowed only when amount <= 100 (ask a manager) [denied]
}

func ExampleWithAudit() {
	audit := policy.Audit{Values: true, Write: func(_ context.Context, r policy.Record) error {
		_, err := fmt.Println(r.Function, string(r.Args), r.Outcome)
		return err
	}}
	if _, err := autolang.Run("refund(20)", pay, autolang.WithAudit(audit)); err != nil {
		panic(err)
	}
	// Output:
	// pay/refund {"amount":20,"currency":"EUR","note":null} started
	// pay/refund {"amount":20,"currency":"EUR","note":null} succeeded
}
