package hint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/internal/hint"
)

func advisor(text string) (hint.Advisor, ast.Name) {
	name := ast.Name{Span: diag.Span{End: int32(len(text))}, Text: text}
	return hint.Advisor{Source: &diag.Source{Text: text}, Spend: func(int) {}}, name
}

func TestSpellingEditsOnlyWhenItIsSure(t *testing.T) {
	for _, test := range []struct {
		written, names, near string
		edits                bool
	}{
		{"repaet", "repeat replace", "repeat", true},
		{"page_size", "pageSize", "pageSize", true},
		{"cat", "car", "car", false},
		{"bast", "best base", "base", false},
		{"total", "totalCents", "totalCents", false},
		{"total", "count total", "", false},
		{strings.Repeat("a", 200), strings.Repeat("a", 199), "", false},
	} {
		a, name := advisor(test.written)
		var d diag.Diagnostic
		assert.Equal(t, test.near != "", a.Spelling(&d, name, strings.FieldsSeq(test.names)), test.written)
		assert.Contains(t, d.Hint, test.near, test.written)
		assert.Equal(t, test.edits, len(d.Edits) == 1, test.written)
	}
}

func TestSpellingPaysForEachName(t *testing.T) {
	a, name := advisor("x")
	spent := 0
	a.Spend = func(work int) { spent += work }
	a.Spelling(new(diag.Diagnostic), name, slices.Values(make([]string, 1000)))
	assert.GreaterOrEqual(t, spent, 1000)
}

func TestAForeignNameNeedsNoSearch(t *testing.T) {
	a, name := advisor("None")
	var d diag.Diagnostic
	a.UnknownName(&d, hint.Name{Name: name}, func() hint.Candidates {
		t.Error("the candidates were gathered")
		return hint.Candidates{}
	})
	assert.Equal(t, []diag.Edit{{Span: name.Span, Text: "null"}}, d.Edits)
}

func TestAStandardNameIsSuggestedOnlyIfItApplies(t *testing.T) {
	a, name := advisor("fliter")
	var d diag.Diagnostic
	a.UnknownName(&d, hint.Name{Name: name}, func() hint.Candidates {
		return hint.Candidates{Standard: strings.FieldsSeq("filter filters"), Applies: func(name string) bool { return name == "filters" }}
	})
	assert.Equal(t, `the closest name is "filters"`, d.Hint)
}

func TestMismatchNamesTheConversion(t *testing.T) {
	standard := func(class string, kind hint.Kind) hint.Type {
		return hint.Type{Text: class, Class: class, Kind: kind, Standard: true}
	}
	list, mutable := standard("List", hint.Other), standard("MutableList", hint.Other)
	for _, test := range []struct {
		have, want hint.Type
		sameArgs   bool
		hint       string
	}{
		{standard("String", hint.String), standard("Long", hint.Integer), true, "convert it with .toLong()"},
		{list, mutable, true, "convert it with .toMutableList()"},
		{list, mutable, false, ""},
		{hint.Type{Text: "List<Int>", Class: "List"}, mutable, true, ""}, // the script's own List
		{list, hint.Type{Class: "Size", Kind: hint.Enum, Entries: []string{"S", "M"}}, false, "write one of Size.S, Size.M"},
	} {
		var d diag.Diagnostic
		hint.Mismatch(&d, new(ast.Ident), test.have, test.want, test.sameArgs)
		assert.Equal(t, test.hint, d.Hint, "%s to %s", test.have.Text, test.want.Class)
	}
}
