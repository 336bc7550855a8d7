package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

// feed is a tool's answer of about 2 MB.
var feed = sync.OnceValue(func() []byte { return must(json.Marshal(map[string][]order{"orders": orders(20_000)})) })

// feedText is the same for the peers whose JSON libraries take a string.
var feedText = sync.OnceValue(func() string { return string(feed()) })

const feedSchema = `{"type": "object", "required": ["orders"], "properties": {"orders": {"type": "array", "items": {
	"type": "object", "required": ["id", "customer", "country", "price", "quantity", "paid"],
	"properties": {"id": {"type": "integer"}, "customer": {"type": "string"}, "country": {"type": "string"},
		"price": {"type": "integer"}, "quantity": {"type": "integer"}, "paid": {"type": "boolean"}}}}}}`

func feedLibrary() *bindings.Library {
	answer := func(context.Context, json.RawMessage) (json.RawMessage, error) { return feed(), nil }
	return must(bindings.FromTools("bench/feed", []bindings.Tool{
		{Name: "untyped", Call: answer}, {Name: "typed", OutputSchema: []byte(feedSchema), Call: answer},
	}))
}

func goJSON() string {
	var answer struct{ Orders []order }
	check(json.Unmarshal(feed(), &answer))
	totals := map[string]int{}
	for _, o := range answer.Orders {
		if o.Paid {
			totals[o.Country] += o.Price * o.Quantity
		}
	}
	var out strings.Builder
	for _, country := range slices.Sorted(maps.Keys(totals)) {
		fmt.Fprintln(&out, country, totals[country])
	}
	return out.String()
}

// guardedOverPlain returns how many times as long a workload takes with a policy, an audit and a journal.
func guardedOverPlain(name string, rounds int) float64 {
	script := source(name, "atl")
	guards := []autolang.Option{
		autolang.WithPolicy(must(policy.New(policy.Rule{Allow: "bench/feed/*", MaxCalls: 10}))),
		autolang.WithAudit(policy.JSONLines(io.Discard)), autolang.WithJournal(io.Discard),
	}
	var plain, guarded []time.Duration
	for range rounds {
		plain = append(plain, timeRuns(func() { must(autolang.Run(script, shop)) }))
		guarded = append(guarded, timeRuns(func() { must(autolang.Run(script, shop, guards...)) }))
	}
	return float64(median(guarded)) / float64(median(plain))
}
