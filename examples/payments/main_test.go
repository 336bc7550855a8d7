package main

func Example() {
	main()
	// Output:
	// script:3:1: error: the policy refuses this call of pay/refund: it is allowed only when amount <= 100 (larger refunds need a manager) [denied]
	//   refund("A9", 500)
	//   ^^^^^^^^^^^^^^^^^
	//   hint: nothing was run; change or remove this call, even if it is in a branch or a try
	// bank: paid 90 EUR for A1
	// audit: call 3, policy.yaml:4: it is allowed only when currency in ["EUR", "USD"] (larger refunds need a manager)
	// audit: call 4, policy.yaml:4: it is allowed a total amount of at most 150 in a run (larger refunds need a manager)
	// A1,refunded
	// A2,held
	// A3,held
}
