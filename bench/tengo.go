package main

import (
	"strings"

	"github.com/d5/tengo/v2"
	"github.com/d5/tengo/v2/stdlib"
)

// tengoOrder lets a script read a Go row with no copy.
type tengoOrder struct {
	tengo.ObjectImpl
	row *order
}

func (o *tengoOrder) IndexGet(key tengo.Object) (tengo.Object, error) {
	switch key.(*tengo.String).Value {
	case "id":
		return &tengo.Int{Value: int64(o.row.ID)}, nil
	case "customer":
		return &tengo.String{Value: o.row.Customer}, nil
	case "country":
		return &tengo.String{Value: o.row.Country}, nil
	case "price":
		return &tengo.Int{Value: int64(o.row.Price)}, nil
	case "quantity":
		return &tengo.Int{Value: int64(o.row.Quantity)}, nil
	}
	return tengo.FromInterface(o.row.Paid)
}

var tengoModules = stdlib.GetModuleMap("text", "json")

func tengoInt(o tengo.Object) int { return int(o.(*tengo.Int).Value) }

func compileTengo(source string) func() string {
	var out strings.Builder
	script := tengo.NewScript([]byte(source))
	script.SetImports(tengoModules)
	check(script.Add("print", func(args ...tengo.Object) (tengo.Object, error) {
		line, _ := tengo.ToString(args[0])
		out.WriteString(line + "\n")
		return tengo.UndefinedValue, nil
	}))
	check(script.Add("tax", func(args ...tengo.Object) (tengo.Object, error) {
		return &tengo.Int{Value: int64(tax(tengoInt(args[0]), tengoInt(args[1])))}, nil
	}))
	check(script.Add("orders", func(args ...tengo.Object) (tengo.Object, error) {
		items := make([]tengo.Object, tengoInt(args[0]))
		for i := range items {
			items[i] = &tengoOrder{row: &rows[i]}
		}
		return &tengo.Array{Value: items}, nil
	}))
	check(script.Add("feed", func(...tengo.Object) (tengo.Object, error) { return &tengo.Bytes{Value: feed()}, nil }))
	compiled := must(script.Compile())
	return func() string { // without Clone, which only concurrent runs need
		out.Reset()
		check(compiled.Run())
		return out.String()
	}
}
