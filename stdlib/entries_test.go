package stdlib_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/parser"
	"github.com/autolang/autolang/stdlib"
)

func TestEachEntryIsOneDocumentedDeclaration(t *testing.T) {
	for _, entry := range stdlib.Entries() {
		file, mistakes := parser.Parse(&diag.Source{Text: entry.Text})
		for _, mistake := range mistakes {
			t.Errorf("%s: %s", entry.Text, mistake.Message)
		}
		assert.Len(t, file.Stmts, 1, entry.Text)
		assert.Regexp(t, `^[^\n]+\.$`, entry.Doc, entry.Text)
		if entry.Func != nil {
			assert.True(t, entry.Func.Cost != nil && entry.Func.Body != nil, entry.Text)
		}
	}
}
