package stdlib

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/parser"
)

var update = flag.Bool("update", false, "write docs/stdlib.md")

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../docs/stdlib.md"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(reference()), 0o600))
	}
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	require.True(t, string(written) == reference(), "docs/stdlib.md is stale: run make docs")
}

func reference() string {
	entries := Entries()
	slices.SortStableFunc(entries, func(a, b builtin.Entry) int { return cmp.Compare(a.Family, b.Family) })
	var contents, body strings.Builder
	family := ""
	for _, entry := range entries {
		source := &diag.Source{Text: entry.Text}
		file, _ := parser.Parse(source)
		lines := signatures(source, file.Stmts[0])
		if len(lines) == 0 {
			continue
		}
		if entry.Family != family {
			family = entry.Family
			fmt.Fprintf(&contents, " [%s](#%[1]s)", family)
			fmt.Fprintf(&body, "\n## %s\n\n| Declaration | Does |\n|---|---|\n", family)
		}
		fmt.Fprintf(&body, "| `%s` | %s |\n", strings.ReplaceAll(strings.Join(lines, "`<br>`"), "|", `\|`), strings.ReplaceAll(entry.Doc, "|", `\|`))
	}
	return "# Standard library\n\nEvery script has these, with no import. `make docs` writes this page from the library's own entries.\n" +
		"[stdlib-gaps.md](stdlib-gaps.md) says what is left out.\n\nSections:" + contents.String() + "\n" + body.String()
}

// signatures returns a declaration and its members without their bodies, and nothing that is private.
func signatures(source *diag.Source, node ast.Node) []string {
	span, mods := node.Pos(), ast.Modifiers(0)
	var members []string
	switch d := node.(type) {
	case *ast.Func:
		mods = d.Mods
		if d.Body != nil {
			span.End = d.Body.Start
		} else if d.Value != nil {
			span.End = d.Value.Pos().Start
		}
	case *ast.Var:
		mods, span.End = d.Mods, d.Name.End
		if d.Type != nil {
			span.End = d.Type.End
		}
	case *ast.Class:
		mods = d.Mods
		if len(d.Members) > 0 {
			span.End = d.Members[0].Pos().Start
		}
		for _, member := range d.Members {
			members = append(members, signatures(source, member)...)
		}
	case *ast.Init:
		return nil
	}
	if mods.Has(ast.Private) {
		return nil
	}
	text, _, _ := strings.Cut(source.Slice(span), "/**")
	text = strings.TrimRight(strings.Join(strings.Fields(text), " "), " ={")
	return append([]string{strings.TrimPrefix(strings.TrimPrefix(text, "external "), "inline ")}, members...)
}

func TestEachSourceFileIsEmbedded(t *testing.T) {
	files, err := os.ReadDir("src")
	require.NoError(t, err)
	require.Len(t, sources, len(files))
}
