package policy_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/policy"
)

func TestAskComesBetweenAllowAndDeny(t *testing.T) {
	above := func(n int) policy.Where { return policy.Where{"amounts.*": policy.Greater(n)} }
	asking, err := policy.New(policy.Rule{Ask: "a/pay", Where: above(10)}, policy.Rule{Deny: "a/pay", Where: policy.Where{"amounts.1": policy.All(policy.Present(), policy.Equal(99))}})
	require.NoError(t, err)
	allowing, err := policy.New(policy.Rule{Allow: "a/*"})
	require.NoError(t, err)
	both, err := policy.New(policy.Rule{Allow: "a/*"}, policy.Rule{Ask: "a/pay", Where: above(10)})
	require.NoError(t, err)
	pay := policy.Function{Name: "a/pay", Params: []string{"amounts"}}
	for i, c := range []struct {
		under   *policy.Policy
		amounts []any
		want    policy.Effect
	}{
		{both, []any{int64(10)}, policy.Allow},
		{both, []any{int64(1), int64(11)}, policy.Ask},
		{both, []any{math.NaN()}, policy.Ask},
		{both.Narrow(allowing), []any{int64(11)}, policy.Ask},
		{asking, []any{int64(11)}, policy.Ask},
		{asking, []any{math.NaN()}, policy.Deny},
		{asking, []any{int64(11), int64(99)}, policy.Deny},
	} {
		assert.Equal(t, c.want, c.under.Guard(pay).Decide([]any{c.amounts}).Effect, i)
	}
	assert.Contains(t, both.Guard(pay).Terms(), "needs a person's approval when amounts.* ")
	_, err = policy.New(policy.Rule{Allow: "a/*", Ask: "a/*"})
	assert.ErrorContains(t, err, "exactly one of allow, ask and deny")
}
