package parser_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/lexer"
	"github.com/autolang/autolang/parser"
)

func parse(text string) (*ast.File, diag.List) {
	file, mistakes := parser.Parse(&diag.Source{Text: text})
	return file, mistakes.Sorted()
}

func describe(text string, mistakes diag.List) (lines []string) {
	src := &diag.Source{Text: text}
	for _, d := range mistakes {
		lines = append(lines, fmt.Sprintf("%d %s: %s; %s", src.Line(d.Span.Start), d.Code, d.Message, d.Hint))
	}
	return lines
}

func corpus(t testing.TB, folders ...string) (scripts []*diag.Source) {
	for _, folder := range folders {
		require.NoError(t, filepath.WalkDir("../testdata/corpus/"+folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".atl" {
				return err
			}
			text, err := os.ReadFile(path)
			scripts = append(scripts, &diag.Source{Name: path, Text: string(text)})
			return err
		}))
	}
	require.NotEmpty(t, scripts)
	return scripts
}

func TestCorpusParsesFromManyGoroutines(t *testing.T) {
	var group sync.WaitGroup
	for _, src := range corpus(t, "scripts", "dialect", "libs", "runaway") {
		group.Go(func() {
			file, mistakes := parser.Parse(src)
			assert.Empty(t, describe(src.Text, mistakes), src.Name)
			assert.NotEmpty(t, file.Stmts, src.Name)
		})
	}
	group.Wait()
}

func TestFaultyScriptsAreBlamedOnMarkedLines(t *testing.T) {
	found := 0
	for _, src := range corpus(t, "faulty") {
		_, mistakes := parser.Parse(src)
		for _, d := range mistakes {
			_, mark, marked := strings.Cut(src.LineText(src.Line(d.Span.Start)), "// ERROR")
			assert.True(t, marked, "%s: %s", src.Name, d.Message)
			assert.Contains(t, d.Message+d.Hint, strings.TrimPrefix(mark, ": "), src.Name)
			found++
		}
	}
	assert.Equal(t, 5, found)
}

// A dropped bracket is blamed on its own line, or on the line that opens the pair.
func TestDroppedBracketGivesOneDiagnostic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tried, right := 0, 0
	for _, src := range corpus(t, "scripts", "dialect") {
		tokens := lexer.Scan(src.Text).Tokens
		for _, token := range tokens {
			if token.Kind != lexer.Open && token.Kind != lexer.Close || token.Text == "${" || random.IntN(4) > 0 {
				continue
			}
			text := src.Text[:token.Start] + src.Text[token.End:]
			_, mistakes := parse(text)
			line := src.Line(min(token.Start, tokens[token.Partner].Start))
			tried++
			if len(mistakes) == 1 && (&diag.Source{Text: text}).Line(mistakes[0].Span.Start) == line {
				right++
			} else {
				t.Logf("%s:%d without %s: %q", src.Name, src.Line(token.Start), token.Text, describe(text, mistakes))
			}
		}
	}
	t.Logf("%d of %d", right, tried)
	assert.GreaterOrEqual(t, float64(right)/float64(tried), 0.99)
}
