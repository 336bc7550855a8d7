package policyfile_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/policy"
	"github.com/autolang/autolang/policy/policyfile"
)

var refund = policy.Function{Name: "pay/refund", Params: []string{"amount", "currency", "note"}}

func ExampleParse() {
	p, err := policyfile.Parse("policy.yaml", []byte(`{version: 1, rules: [{allow: pay/refund, where: {amount: "<=100"}}]}`))
	if err != nil {
		panic(err)
	}
	fmt.Println(p.Guard(refund).Terms())
	// Output: only when amount <= 100
}

func TestVersion1(t *testing.T) {
	for _, name := range []string{"testdata/v1.yaml", "testdata/v1.json"} {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		for _, text := range []string{string(data), "\uFEFF" + strings.ReplaceAll(strings.TrimSpace(string(data)), "\n", "\r\n")} {
			p, err := policyfile.Parse(name, []byte(text))
			require.NoError(t, err)
			assert.Equal(t, `only when amount <= 100 and currency in ["EUR", "USD"] and note (is absent or starts with "Café"); never when amount not (> 0); `+
				`at most 5 calls in a run, a total amount of at most 250.5 in a run, at most 100 calls per 1h across runs`, p.Guard(refund).Terms())
		}
	}
}

func TestMistakesHaveTheirLine(t *testing.T) {
	for last, want := range map[string]string{
		"maxcalls: 5":                            `"maxcalls" is unknown`,
		"allow: pay/x":                           "given twice",
		"maxCalls: 0":                            "deny the function",
		"where:":                                 "expected arguments",
		"where: {amount: {under: 5}}":            `"under" is unknown`,
		`where: {amount: "=<5"}`:                 `operator "=<" is unknown`,
		`where: {amount: "<=1,000"}`:             "not a number",
		`where: {amount: "<NaN"}`:                "not a number",
		`where: {amount: "<9007199254740992.5"}`: "more digits",
		`where: {amount: [">1", "<5"]}`:          "not comparisons",
		"where: {amount: 010}":                   "leading 0",
		"where: {amount: null}":                  "write absent",
		"where: {amount: !x 5}":                  "tags",
		"where: {amount: &a 1, note: *a}":        "aliases",
		"where: {amount: []}":                    "empty",
		"where: {amout: 5}":                      `no argument "amout"`,
		"maxSum: {amount: -1}":                   "not negative",
		"rate: {calls: 5}":                       "a rate needs",
	} {
		p, err := policyfile.Parse("p", []byte("version: 1\nrules:\n  - allow: pay/refund\n    "+last))
		if err == nil {
			err = p.Validate([]policy.Function{refund})
		}
		assert.ErrorContains(t, err, "p:4: ", last)
		assert.ErrorContains(t, err, want, last)
	}
	for text, want := range map[string]string{
		"": "empty", "rules: []": "version: 1", "new: 1\nversion: 2": "p:2: version 2", "version: 1\n---\nrules: []": "second document",
		"version: 1\nrules: [{deny: a/b, maxCalls: 1}]": "p:2: a deny rule cannot", strings.Repeat(" ", 1<<20+1): "1 MiB",
	} {
		_, err := policyfile.Parse("p", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestTheManualsPolicyLoads(t *testing.T) {
	manual, err := os.ReadFile("../../docs/policy.md")
	require.NoError(t, err)
	_, text, _ := strings.Cut(string(manual), "```yaml\n")
	text, _, _ = strings.Cut(text, "```")
	p, err := policyfile.Parse("manual", []byte(text))
	require.NoError(t, err)
	assert.Contains(t, p.Guard(refund).Terms(), `never when order starts with "TEST-"`)
}
