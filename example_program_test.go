package autolang_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/autolang/autolang"
)

func ExampleCompile() {
	program, err := autolang.Compile("(1..n).sum()", nil, autolang.WithInput("n", 0))
	if err != nil {
		panic(err)
	}
	for _, n := range []int{10, 100} {
		result, err := program.Run(context.Background(), autolang.WithInput("n", n))
		fmt.Println(result.Value, err)
	}
	// Output:
	// 55 <nil>
	// 5050 <nil>
}

func ExampleCompileError() {
	_, err := autolang.Run("val total = 0\ntotal += 5", nil)
	fmt.Println(err)
	// Output:
	// script:2:1: error: total is a val, so it cannot be changed [read-only]
	//   total += 5
	//   ^^^^^
	//   hint: declare it with var
}

func ExampleWithLimits() {
	result, err := autolang.Run(`println("started"); while (true) {}`, nil, autolang.WithLimits(autolang.Limits{Ops: 10_000}))
	fmt.Print(result.Output)
	fmt.Println(errors.Is(err, autolang.ErrOpLimit))
	// Output:
	// started
	// true
}

func ExampleResult_Decode() {
	result, err := autolang.Run(`mapOf("name" to "Ida", "orders" to listOf(7, 9))`, nil)
	if err != nil {
		panic(err)
	}
	var customer struct {
		Name   string
		Orders []int
	}
	fmt.Println(result.Decode(&customer), customer)
	// Output: <nil> {Ida [7 9]}
}

func ExampleSession() {
	session := autolang.NewSession(nil)
	if _, err := session.Run(context.Background(), "val prices = listOf(4, 9, 2)"); err != nil {
		panic(err)
	}
	result, err := session.Run(context.Background(), "prices.max()")
	fmt.Println(result.Value, err)
	// Output: 9 <nil>
}
