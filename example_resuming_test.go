package autolang_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

// refunds compiles a script that refunds 20 and 500, under the given rules.
func refunds(rules ...policy.Rule) *autolang.Program {
	payments := bindings.MustLibrary("payments", `@native("refund") fun refund(amount: Int): Int`, bindings.Natives{
		"refund": func(amount int) int {
			fmt.Println("refunding", amount)
			return amount
		},
	})
	allowed, err := policy.New(append(rules, policy.Rule{Allow: "payments/*"})...)
	if err != nil {
		log.Fatal(err)
	}
	program, err := autolang.Compile(`@import("payments") refund(20) + refund(500)`, []*bindings.Library{payments}, autolang.WithPolicy(allowed))
	if err != nil {
		log.Fatal(err)
	}
	return program
}

var askAbove100 = policy.Rule{Ask: "payments/refund", Where: policy.Where{"amount": policy.Greater(100)}}

func ExampleWithApprover() {
	result, err := refunds(askAbove100).Run(context.Background(), autolang.WithApprover(func(_ context.Context, call autolang.PendingCall) (bool, error) {
		fmt.Println("approving", call)
		return true, nil
	}))
	fmt.Println(result.Value, err)
	// Output:
	// refunding 20
	// approving payments/refund {"amount":500} at line 1
	// refunding 500
	// 520 <nil>
}

func ExampleWithResume() {
	ctx, program := context.Background(), refunds(askAbove100)
	result, err := program.Run(ctx)
	var pending *autolang.PendingError
	if errors.As(err, &pending) {
		fmt.Println("waiting for", pending.Calls[0])
		// Tomorrow, in any process:
		result, err = program.Run(ctx, autolang.WithResume(pending.Journal), autolang.WithApproval(pending.Calls[0].Key, true))
	}
	fmt.Println(result.Value, err)
	// Output:
	// refunding 20
	// waiting for payments/refund {"amount":500} at line 1
	// refunding 500
	// 520 <nil>
}

func ExampleWithJournal() {
	ctx, program := context.Background(), refunds()
	var journal bytes.Buffer
	if _, err := program.Run(ctx, autolang.WithJournal(&journal)); err != nil {
		log.Fatal(err)
	}
	result, err := program.Run(ctx, autolang.WithReplay(journal.Bytes()))
	fmt.Println("replayed:", result.Value, err)
	// Output:
	// refunding 20
	// refunding 500
	// replayed: 520 <nil>
}

func ExampleProgram_Perform() {
	ctx, program := context.Background(), refunds()
	result, err := program.Run(ctx, autolang.WithDeferredCalls())
	for pending := new(autolang.PendingError); errors.As(err, &pending); {
		journal := pending.Journal
		for _, call := range pending.Calls {
			answer, err := program.Perform(ctx, pending.Journal, call.Key) // on any machine
			if err != nil {
				log.Fatal(err)
			}
			journal = append(journal, answer...)
		}
		result, err = program.Run(ctx, autolang.WithDeferredCalls(), autolang.WithResume(journal))
	}
	fmt.Println(result.Value, err)
	// Output:
	// refunding 20
	// refunding 500
	// 520 <nil>
}
