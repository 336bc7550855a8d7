package e2e_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"

	"github.com/autolang/autolang"
)

func TestTheManualsScriptsRun(t *testing.T) {
	for _, script := range append(codeBlocks(t, "docs/language.md", "kotlin"), codeBlocks(t, "CONTRIBUTING.md", "kotlin")...) {
		checkSections(t, script)
	}
}

func TestEachCodeHasAnExampleThatGivesIt(t *testing.T) {
	libs := append([]*bindings.Library{
		bindings.MustLibrary("shop/returns", "object Orders { fun all() = 0 }", nil),
		bindings.MustLibrary("pay", `@native("refund") fun refund(amount: Int)`, bindings.Natives{"refund": func(int) {}}),
	}, corpusLibraries()...)
	var shown, declared []string
	for _, script := range codeBlocks(t, "docs/errors.md", "kotlin") {
		code := expectation.FindStringSubmatch(strings.TrimSpace(script))[2]
		_, err := autolang.Compile(script, libs, autolang.WithPolicy(new(policy.Policy)))
		checkDiagnostics(t, []autolang.Diagnostic{{Line: strings.Count(script, "\n"), Message: "[" + code + "]"}}, err)
		shown = append(shown, code)
	}
	for _, found := range regexp.MustCompile(`Code = "(.*)"`).FindAllStringSubmatch(readText(t, "internal/diag/codes.go"), -1) {
		declared = append(declared, found[1])
	}
	assert.ElementsMatch(t, declared, shown)
}
