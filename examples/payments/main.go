// Command payments runs two scripts under one policy: the first is refused before it starts, and the second meets a quota.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
	"github.com/autolang/autolang/policy/policyfile"
	"github.com/autolang/autolang/std/csv"
	"github.com/autolang/autolang/std/file"
)

//go:embed policy.yaml
var policyText []byte

type claim struct {
	Order    string
	Amount   int
	Currency string
}

var pay = bindings.MustLibrary("pay", `
    class Claim(val order: String, val amount: Int, val currency: String)
    @native("list") fun list_claims(): List<Claim>
    @native("refund") fun refund(order: String, amount: Int, currency: String = "EUR")`,
	bindings.Natives{
		"list": func() []claim { return []claim{{"A1", 90, "EUR"}, {"A2", 20, "GBP"}, {"A3", 80, "USD"}} },
		"refund": func(order string, amount int, currency string) {
			fmt.Println("bank: paid", amount, currency, "for", order)
		},
	})

const tooLarge = `@import("pay")
refund("A1", 90)
refund("A9", 500)`

const settle = `@import("pay")
@import("std/csv")
@import("std/file")
val rows = list_claims().map { claim ->
    try {
        refund(claim.order, claim.amount, claim.currency)
        listOf(claim.order, "refunded")
    } catch (e: SecurityException) {
        listOf(claim.order, "held")
    }
}
File.write("reports/refunds.csv", Csv.format(rows))`

func printDenial(_ context.Context, r policy.Record) (err error) {
	if r.Decision == policy.Deny {
		_, err = fmt.Printf("audit: call %d, %s: %s\n", r.Call, r.Rule, r.Reason)
	}
	return err
}

func main() {
	rules, err := policyfile.Parse("policy.yaml", policyText)
	if err != nil {
		log.Fatal(err)
	}
	files := file.New(1 << 20)
	libs := []*bindings.Library{pay, csv.Library(), files.Library()}
	for _, script := range []string{tooLarge, settle} {
		if _, err := autolang.Run(script, libs, autolang.WithPolicy(rules), autolang.WithAudit(policy.Audit{Write: printDenial})); err != nil {
			fmt.Println(err)
		}
	}
	report, err := files.ReadFile("reports/refunds.csv")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(report))
}
