package policy_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/policy"
)

var f = policy.Function{Name: "a/b/f", Params: []string{"x"}}

func must(rules ...policy.Rule) *policy.Policy {
	p, err := policy.New(rules...)
	if err != nil {
		panic(err)
	}
	return p
}

func calls(p *policy.Policy, ledger *policy.Ledger, x any) bool {
	d := p.Guard(f).Decide([]any{x})
	ledger.Charge(&d, []any{x})
	return d.Effect == policy.Allow
}

func ExamplePolicy_Narrow() {
	parent := must(policy.Rule{Allow: "pay/refund", Where: policy.Where{"amount": policy.AtMost(100)}})
	child := parent.Narrow(must(policy.Rule{Allow: "pay/*", MaxCalls: 1}))
	fmt.Println(child.Guard(policy.Function{Name: "pay/refund"}).Terms())
	fmt.Println(child.Guard(policy.Function{Name: "pay/charge"}).Forbids())
	// Output:
	// only when amount <= 100; at most 1 call in a run, counting all of pay/*
	// true
}

func TestPatterns(t *testing.T) {
	for pattern, want := range map[string]bool{
		"a/b/f": true, "**": true, "a/**": true, "**/f": true, "a/**/b/f": true, "*/*/f*": true,
		"a/*": false, "*": false, "a/b/f*f": false, "a/b/?": false, "a/b/f/*": false,
	} {
		assert.Equal(t, want, calls(must(policy.Rule{Allow: pattern}), nil, 1), pattern)
	}
	assert.False(t, calls(must(), nil, 1))
	assert.False(t, calls(new(policy.Policy).Narrow(must(policy.Rule{Allow: "**"})), nil, 1))
}

func TestConstraints(t *testing.T) {
	const holds, fails, unsure = "holds", "fails", "unsure"
	type object = map[string]any
	for i, c := range []struct {
		path       string
		constraint policy.Constraint
		x          any
		want       string
	}{
		{"x", policy.AtMost(100), int64(100), holds},
		{"x", policy.Less(100), 100.0, fails},
		{"x", policy.AtMost(float64(1 << 53)), int64(1<<53 + 1), fails},
		{"x", policy.Less(float64(1 << 63)), int64(math.MaxInt64), holds},
		{"x", policy.Greater(1), math.NaN(), unsure},
		{"x", policy.AtLeast(1), nil, unsure},
		{"x", policy.Not(policy.Equal(5)), "5", unsure},
		{"x", policy.OneOf("a", "b"), "c", fails},
		{"x", policy.All(policy.Prefix("a"), policy.Suffix("c"), policy.Contains("b")), "abc", holds},
		{"x", policy.Contains(2), []any{int64(1), 2.0}, holds},
		{"x", policy.Any(policy.Absent(), policy.Less(1)), nil, holds},
		{"x", policy.Present(), nil, fails},
		{"x", policy.Predicate("is odd", func(v any) bool { return v.(int64)%2 == 1 }), nil, unsure},
		{"x.a.0", policy.Equal(true), object{"a": []any{true}}, holds},
		{"x.a.b", policy.Equal(true), object{}, unsure},
		{"x.admin", policy.Absent(), object{"ADMIN": true}, unsure},
		{"x.*", policy.Less(5), []any{int64(1), int64(2)}, holds},
		{"x.*", policy.Less(5), object{"a": int64(6)}, fails},
		{"x.*", policy.Less(5), []any{int64(1), int64(9)}, unsure}, // not every element, but some
	} {
		where := policy.Where{c.path: c.constraint}
		assert.Equal(t, c.want == holds, calls(must(policy.Rule{Allow: "**", Where: where}), nil, c.x), "allow, case %d", i)
		assert.Equal(t, c.want == fails, calls(must(policy.Rule{Allow: "**"}, policy.Rule{Deny: "**", Where: where}), nil, c.x), "deny, case %d", i)
	}
}

func TestSums(t *testing.T) {
	p, ledger := must(policy.Rule{Allow: "**"}, policy.Rule{Allow: "**", MaxSum: map[string]float64{"x": 0.3}}), new(policy.Ledger)
	var got []bool
	for _, x := range []any{0.1, int64(math.MaxInt64), math.NaN(), nil, -5.0, 0.2, 0.001} {
		got = append(got, calls(p, ledger, x))
	}
	assert.Equal(t, []bool{true, false, false, false, true, true, false}, got)
}

func TestQuotasAreExactUnderConcurrency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := must(policy.Rule{Allow: "**", MaxCalls: 7, Rate: policy.Rate{Calls: 10, Per: time.Minute}})
		run := func() int32 {
			var made atomic.Int32
			var ledger policy.Ledger
			var group sync.WaitGroup
			for range 50 {
				group.Go(func() {
					if calls(p.Narrow(p), &ledger, nil) {
						made.Add(1)
					}
				})
			}
			group.Wait()
			return made.Load()
		}
		assert.Equal(t, []int32{7, 3, 0}, []int32{run(), run(), run()})
		time.Sleep(time.Minute)
		assert.EqualValues(t, 7, run())
	})
}

func TestAuditVersion1(t *testing.T) {
	stored, err := os.ReadFile("testdata/audit-v1.jsonl")
	require.NoError(t, err)
	var written, logged bytes.Buffer
	for line := range bytes.Lines(stored) {
		var record policy.Record
		require.NoError(t, json.Unmarshal(line, &record))
		require.NoError(t, policy.JSONLines(&written).Write(t.Context(), record))
		require.NoError(t, policy.Slog(slog.New(slog.NewTextHandler(&logged, nil))).Write(t.Context(), record))
	}
	assert.Equal(t, string(stored), written.String())
	assert.Equal(t, 3, strings.Count(logged.String(), "function=pay/refund"))
	assert.Equal(t, 1, strings.Count(logged.String(), "level=WARN"))
}

func BenchmarkCheck(b *testing.B) {
	guard := must(policy.Rule{Allow: "**", Where: policy.Where{"x": policy.AtMost(100)}, MaxCalls: math.MaxInt}).Guard(f)
	args, ledger := []any{int64(5)}, new(policy.Ledger)
	for b.Loop() {
		d := guard.Decide(args)
		ledger.Charge(&d, args)
	}
}
