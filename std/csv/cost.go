package csv

import (
	"strings"

	"github.com/autolang/autolang/internal/wire"
)

// chargeFirst makes each call of f pay for its first argument before it starts, so that one that fails costs as much.
func chargeFirst(f *wire.Function, cost func(wire.Value) int64) {
	prepare := f.Prepare
	f.Prepare = func(m wire.Meter, args []wire.Value) (wire.Call, error) {
		m.Charge(cost(args[0]), 0)
		return prepare(m, args)
	}
}

// parseCost allows for reading the text several times over, as an irregular one needs.
func parseCost(argument wire.Value) int64 {
	const perCall, perRow, perCell = 500, 70, 8
	text, _ := argument.(wire.Text)
	count := func(c rune) int64 { return int64(min(strings.Count(string(text), string(c)), maxCells)) }
	cost := perCall + int64(len(text)) + perRow*max(count('\n'), count('\r'))
	for _, separator := range knownSeparators {
		cost += perCell * count(separator)
	}
	return cost
}

func formatCost(argument wire.Value) (cost int64) {
	const perValue, perByte = 10, 3
	switch v := argument.(type) {
	case wire.List:
		for _, item := range v {
			cost += formatCost(item)
		}
	case wire.Untyped:
		text, _ := v.Data.(string)
		cost = perByte * int64(len(text))
	}
	return cost + perValue
}
