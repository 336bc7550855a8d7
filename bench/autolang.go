package main

import (
	"context"
	"strings"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

const shopDeclaration = `
class Order(val id: Int, val customer: String, val country: String, val price: Int, val quantity: Int, val paid: Boolean)
@native("orders") fun orders(count: Int): List<Order>
@native("tax") fun tax(amount: Int, rate: Int): Int`

var shop = []*bindings.Library{bindings.MustLibrary("bench/shop", shopDeclaration, bindings.Natives{"orders": orders, "tax": tax}), feedLibrary()}

// raised leaves every limit on, with room for the million calls of hostcall.
var raised = autolang.WithLimits(autolang.Limits{Calls: 2_000_000})

func compileAutolang(source string) func() string {
	var input autolang.Option
	if strings.Contains(source, "= given") {
		input = autolang.WithInput("given", orders(20))
	}
	program := must(autolang.Compile(source, shop, raised, input))
	return func() string { return must(program.Run(context.Background())).Output }
}
