package main

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

func compileLua(source string) func() string {
	proto := must(lua.Compile(must(parse.Parse(strings.NewReader(source), "workload")), "workload"))
	return func() string {
		var out strings.Builder
		state := lua.NewState(lua.Options{SkipOpenLibs: true, RegistrySize: 256, RegistryMaxSize: 1 << 20, CallStackSize: 64})
		defer state.Close()
		for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenTable, lua.OpenString, lua.OpenMath} {
			state.Push(state.NewFunction(open))
			state.Call(0, 0)
		}
		state.Register("print", func(l *lua.LState) int {
			out.WriteString(l.Get(1).String() + "\n")
			return 0
		})
		state.Register("tax", func(l *lua.LState) int {
			l.Push(lua.LNumber(tax(l.ToInt(1), l.ToInt(2))))
			return 1
		})
		state.Register("orders", luaOrders)
		state.Push(state.NewFunctionFromProto(proto))
		check(state.PCall(0, 0, nil))
		return out.String()
	}
}

func luaOrders(l *lua.LState) int {
	list := l.CreateTable(l.ToInt(1), 0)
	for _, o := range orders(l.ToInt(1)) {
		row := l.CreateTable(0, 6)
		row.RawSetString("id", lua.LNumber(o.ID))
		row.RawSetString("customer", lua.LString(o.Customer))
		row.RawSetString("country", lua.LString(o.Country))
		row.RawSetString("price", lua.LNumber(o.Price))
		row.RawSetString("quantity", lua.LNumber(o.Quantity))
		row.RawSetString("paid", lua.LBool(o.Paid))
		list.Append(row)
	}
	l.Push(list)
	return 1
}
