package e2e_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
	"github.com/autolang/autolang/policy/policyfile"
)

type Shelf struct{}

func (Shelf) CountBooks() int { return 1 }
func (Shelf) Clear()          {}

func toolsFrom(t *testing.T, definitions string, opts ...bindings.Option) []*bindings.Library {
	tools, err := bindings.ParseTools([]byte(definitions), func(context.Context, string, json.RawMessage) (json.RawMessage, error) { return nil, nil })
	require.NoError(t, err)
	lib, err := bindings.FromTools("s", tools, append(opts, bindings.AutoImport())...)
	require.NoError(t, err)
	return []*bindings.Library{lib}
}

func TestOneRuleAsksBeforeAnyWrite(t *testing.T) {
	shelf, err := bindings.FromMethods("shelf", Shelf{}, bindings.ReadOnly("CountBooks"), bindings.AutoImport())
	require.NoError(t, err)
	libs := append(toolsFrom(t, `[{"name": "get", "annotations": {"readOnlyHint": true}}, {"name": "list-all"}, {"name": "wipe"}]`, bindings.ReadOnly("list-all")), shelf)
	rules, err := policyfile.Parse("policy", []byte(`{version: 1, rules: [{allow: "**"}, {ask: "**", effect: write}]}`))
	require.NoError(t, err)
	var asked []string
	_, err = autolang.Run("s.get(); s.list_all(); s.wipe(); shelf.countBooks(); shelf.clear()", libs, autolang.WithPolicy(rules),
		autolang.WithApprover(func(_ context.Context, call autolang.PendingCall) (bool, error) {
			asked = append(asked, call.Function)
			return true, nil
		}))
	require.NoError(t, err)
	assert.Equal(t, []string{"s/wipe", "shelf/clear"}, asked)

	_, err = autolang.Compile("s.get(); s.wipe()", libs, underRules(t, policy.Rule{Allow: "**", Effect: policy.Read}))
	assert.ErrorContains(t, err, "this call of s/wipe")
	assert.NotContains(t, err.Error(), "this call of s/get")
}

func TestMistakesAboutEffectsAreErrors(t *testing.T) {
	_, err := bindings.FromMethods("shelf", Shelf{}, bindings.ReadOnly("Count"))
	assert.ErrorContains(t, err, `ReadOnly names "Count", which is no function`)
	_, err = policy.New(policy.Rule{Allow: "**", Effect: "reads"})
	assert.ErrorContains(t, err, "neither read nor write")
	_, err = policyfile.Parse("policy", []byte("version: 1\nrules:\n  - {allow: a/b, optional: maybe}"))
	assert.ErrorContains(t, err, `policy:3: "maybe" is neither true nor false`)
}

func TestAnOptionalRuleServesTenantsWithAndWithoutItsLibrary(t *testing.T) {
	rules := underRules(t, policy.Rule{Allow: "**"}, policy.Rule{Deny: "s/wipe", Optional: true})
	_, err := autolang.Run("s.get()", toolsFrom(t, `[{"name": "get"}]`), rules)
	assert.NoError(t, err)
	_, err = autolang.Run("s.wipe()", toolsFrom(t, `[{"name": "wipe"}]`), rules)
	assert.ErrorIs(t, err, autolang.ErrDenied)
}

func TestAToolThatIsListedTwiceIsOneFunctionToAPolicy(t *testing.T) {
	libs := toolsFrom(t, `[{"name": "rows"}, {"name": "ping"}, {"name": "rows"}]`)
	for _, named := range []string{"s/rows", "s/rows_2"} {
		for _, script := range []string{"s.rows()", "s.rows_2()"} {
			_, err := autolang.Run(script, libs, underRules(t, policy.Rule{Allow: "**"}, policy.Rule{Deny: named}))
			assert.ErrorIs(t, err, autolang.ErrDenied, script)
		}
		result, err := autolang.Run("s.rows(); s.rows_2(); s.rows()", libs, underRules(t, policy.Rule{Allow: named, MaxCalls: 2}))
		assert.ErrorIs(t, err, autolang.ErrDenied)
		assert.Len(t, result.Calls, 2)
	}
}
