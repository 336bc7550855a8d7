package main

import "fmt"

// order is a row of the host's data.
type order struct {
	ID       int    `json:"id"`
	Customer string `json:"customer"`
	Country  string `json:"country"`
	Price    int    `json:"price"`
	Quantity int    `json:"quantity"`
	Paid     bool   `json:"paid"`
}

var rows = func() []order {
	all := make([]order, 100_000)
	for i := range all {
		all[i] = order{1000 + i, fmt.Sprint("customer", i*7%23), []string{"DE", "ES", "JP", "NL", "US"}[i%5], 5 + i*37%90, 1 + i*11%4, i%7 != 0}
	}
	return all
}()

func orders(count int) []order { return rows[:count] }

func tax(amount, rate int) int { return amount * rate / 100 }

// engine is one way to run a workload.
type engine struct {
	name, extension string
	// compile returns a function that runs source on a new instance and returns what it printed.
	compile func(source string) func() string
}

var engines = []engine{
	{"autolang", "atl", compileAutolang},
	{"goja", "js", compileGoja},
	{"gopher-lua", "lua", compileLua},
	{"starlark-go", "star", compileStarlark},
	{"tengo", "tengo", compileTengo},
}

// must ends the benchmark on an error, as no figure would mean anything after one.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
