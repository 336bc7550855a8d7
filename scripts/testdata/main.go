package main

import (
	"context"
	"fmt"
	"log"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

type Product struct {
	Name    string
	Price   int
	InStock bool
}

func getProducts(context.Context) ([]Product, error) {
	return []Product{{"Keyboard", 25, true}, {"Monitor", 180, true}, {"Mouse", 12, true}, {"Cable", 5, false}}, nil
}

var products = bindings.MustLibrary("company/products", `
    class Product(val name: String, val price: Int, val inStock: Bool)
    class Database {
        @native("get_products")
        static func get_products(): Array<Product>
    }`,
	bindings.Natives{"get_products": getProducts},
)

func main() {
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
}
