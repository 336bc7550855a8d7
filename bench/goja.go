package main

import (
	"strings"

	"github.com/dop251/goja"
)

// gojaOrder lets a script read a Go row with no copy and no reflection.
type gojaOrder struct {
	vm  *goja.Runtime
	row *order
}

func (o *gojaOrder) Get(key string) goja.Value {
	switch key {
	case "id":
		return o.vm.ToValue(o.row.ID)
	case "customer":
		return o.vm.ToValue(o.row.Customer)
	case "country":
		return o.vm.ToValue(o.row.Country)
	case "price":
		return o.vm.ToValue(o.row.Price)
	case "quantity":
		return o.vm.ToValue(o.row.Quantity)
	case "paid":
		return o.vm.ToValue(o.row.Paid)
	}
	return nil
}

func (o *gojaOrder) Has(key string) bool       { return o.Get(key) != nil }
func (*gojaOrder) Set(string, goja.Value) bool { return false }
func (*gojaOrder) Delete(string) bool          { return false }
func (*gojaOrder) Keys() []string              { return nil }

func compileGoja(source string) func() string {
	program := must(goja.Compile("workload", source, true))
	usesFeed := strings.Contains(source, "feed()") // the other workloads must not pay to set it up
	return func() string {
		var out strings.Builder
		vm := goja.New()
		check(vm.Set("print", func(call goja.FunctionCall) goja.Value {
			out.WriteString(call.Argument(0).String() + "\n")
			return goja.Undefined()
		}))
		check(vm.Set("tax", func(call goja.FunctionCall) goja.Value {
			return vm.ToValue(tax(int(call.Argument(0).ToInteger()), int(call.Argument(1).ToInteger())))
		}))
		check(vm.Set("orders", func(call goja.FunctionCall) goja.Value {
			items := make([]any, call.Argument(0).ToInteger())
			for i := range items {
				items[i] = vm.NewDynamicObject(&gojaOrder{vm, &rows[i]})
			}
			return vm.NewArray(items...)
		}))
		if usesFeed {
			check(vm.Set("feed", func(goja.FunctionCall) goja.Value { return vm.ToValue(feedText()) }))
		}
		must(vm.RunProgram(program))
		return out.String()
	}
}
