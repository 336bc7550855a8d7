package autolang_test

import (
	"context"
	"fmt"
	"log"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

// Product is a row of the shop's catalogue.
type Product struct {
	Name    string
	Price   int
	InStock bool
}

type catalogue []Product

func (c catalogue) Products(context.Context) ([]Product, error) { return c, nil }

var store = catalogue{{"Keyboard", 25, true}, {"Monitor", 180, true}, {"Mouse", 12, true}, {"Cable", 5, false}}

var products = bindings.MustLibrary("company/products", `
    class Product(val name: String, val price: Int, val inStock: Bool)
    class Database {
        @native("get_products")
        static func get_products(): Array<Product>
    }`,
	bindings.Natives{"get_products": store.Products},
)

func Example() {
	res, err := autolang.Run(`
    @import("company/products")
    val affordable = Database.get_products()
        .filter {|p| p.inStock && p.price <= 30 }
    affordable.forEach {|p| println("- ${p.name}: $${p.price}") }`,
		[]*bindings.Library{products})
	fmt.Print(res.Output)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// - Keyboard: $25
	// - Mouse: $12
}
