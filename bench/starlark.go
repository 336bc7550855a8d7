package main

import (
	"errors"
	"strings"

	"go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// starOrder lets a script read a Go row with no copy.
type starOrder order

func (*starOrder) String() string        { return "order" }
func (*starOrder) Type() string          { return "order" }
func (*starOrder) Freeze()               {}
func (*starOrder) Truth() starlark.Bool  { return true }
func (*starOrder) Hash() (uint32, error) { return 0, errors.New("an order is not hashable") }
func (*starOrder) AttrNames() []string   { return nil }

func (o *starOrder) Attr(name string) (starlark.Value, error) {
	switch name {
	case "id":
		return starlark.MakeInt(o.ID), nil
	case "customer":
		return starlark.String(o.Customer), nil
	case "country":
		return starlark.String(o.Country), nil
	case "price":
		return starlark.MakeInt(o.Price), nil
	case "quantity":
		return starlark.MakeInt(o.Quantity), nil
	case "paid":
		return starlark.Bool(o.Paid), nil
	}
	return nil, nil
}

var starHost = starlark.StringDict{
	"json": json.Module,
	"feed": starlark.NewBuiltin("feed", func(*starlark.Thread, *starlark.Builtin, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
		return starlark.String(feedText()), nil
	}),
	"tax": starlark.NewBuiltin("tax", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		return starlark.MakeInt(tax(must(starlark.AsInt32(args[0])), must(starlark.AsInt32(args[1])))), nil
	}),
	"orders": starlark.NewBuiltin("orders", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		items := make([]starlark.Value, must(starlark.AsInt32(args[0])))
		for i := range items {
			items[i] = (*starOrder)(&rows[i])
		}
		return starlark.NewList(items), nil
	}),
}

func compileStarlark(source string) func() string {
	options := &syntax.FileOptions{While: true, TopLevelControl: true, Recursion: true, GlobalReassign: true}
	_, program, err := starlark.SourceProgramOptions(options, "workload", source, starHost.Has)
	check(err)
	return func() string {
		var out strings.Builder
		must(program.Init(&starlark.Thread{Print: func(_ *starlark.Thread, line string) { out.WriteString(line + "\n") }}, starHost))
		return out.String()
	}
}
