//go:build removals

package flow_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A rule is a call that is made for its effect, a dep or a mark that is given to a function, or an operand of a join.
// The package is built once, with a switch around each rule, and its tests are then run once for each switch.

// notRules is the functions that only keep the budget, the memory, the nesting of scopes, or the places that a way lists.
var notRules = strings.Fields("spend poll moveTo panic Step SortFunc Reverse Reset Put open close")

const switchSource = `package flow

import "os"

var removedRule = os.Getenv("REMOVED_RULE")

func unlessRemoved[T any](rule string, v T) (zero T) {
	if rule == removedRule {
		return zero
	}
	return v
}
`

// insertion is text to add to a file.
type insertion struct {
	offset int
	text   string
}

// switcher finds the rules of the package, and what to insert to switch each off.
type switcher struct {
	files      *token.FileSet
	info       *types.Info
	rules      []string
	insertions map[string][]insertion // by file
}

func (s *switcher) surround(rule ast.Node, before, after string) {
	start, end := s.files.Position(rule.Pos()), s.files.Position(rule.End())
	name := fmt.Sprintf("%s-%d", start, end.Column)
	s.rules = append(s.rules, name)
	s.insertions[start.Filename] = append(s.insertions[start.Filename], insertion{start.Offset, fmt.Sprintf(before, name)}, insertion{end.Offset, after})
}

func (s *switcher) carriesLabels(e ast.Expr) bool {
	if literal, is := e.(*ast.CompositeLit); is && len(literal.Elts) == 0 {
		return false
	}
	name := types.TypeString(s.info.TypeOf(e), func(*types.Package) string { return "" })
	return name == "dep" || name == "*Mark"
}

func calleeOf(call *ast.CallExpr) (receiver ast.Expr, name string) {
	if method, is := call.Fun.(*ast.SelectorExpr); is {
		return method.X, method.Sel.Name
	}
	return nil, types.ExprString(call.Fun)
}

func (s *switcher) findRules(file *ast.File) {
	assigned := map[string]bool{} // by the statement that is being visited
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.AssignStmt:
			clear(assigned)
			for _, target := range n.Lhs {
				assigned[strings.TrimSuffix(types.ExprString(target), ".dep")] = true
			}
		case *ast.ExprStmt:
			if call, is := n.X.(*ast.CallExpr); is {
				if _, name := calleeOf(call); !slices.Contains(notRules, name) {
					s.surround(n, "if removedRule != %q { ", " }")
				}
			}
		case *ast.CallExpr:
			receiver, name := calleeOf(n)
			if strings.EqualFold(name, "join") && !assigned[types.ExprString(receiver)] { // in x = x.join(y), only y is a rule
				s.surround(receiver, "unlessRemoved(%q, ", ")")
			}
			for _, arg := range n.Args {
				if s.carriesLabels(arg) {
					s.surround(arg, "unlessRemoved(%q, ", ")")
				}
			}
		}
		return true
	})
}

func newSwitcher(t *testing.T) *switcher {
	s := &switcher{files: token.NewFileSet(), info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}, insertions: map[string][]insertion{}}
	paths, err := filepath.Glob("*.go")
	require.NoError(t, err)
	var trees []*ast.File
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		tree, err := parser.ParseFile(s.files, path, nil, 0)
		require.NoError(t, err)
		trees = append(trees, tree)
	}
	exportData := func(path string) (io.ReadCloser, error) {
		name, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path).Output()
		require.NoError(t, err)
		return os.Open(strings.TrimSpace(string(name)))
	}
	_, err = (&types.Config{Importer: importer.ForCompiler(s.files, "gc", exportData)}).Check("flow", s.files, trees, s.info)
	require.NoError(t, err)
	for _, tree := range trees {
		s.findRules(tree)
	}
	return s
}

// buildTests returns the path of a program that has the package's other tests, and the switches.
func (s *switcher) buildTests(t *testing.T) string {
	folder, replaced := t.TempDir(), map[string]string{}
	write := func(name string, data []byte) string {
		path := filepath.Join(folder, name)
		require.NoError(t, os.WriteFile(path, data, 0o600))
		return path
	}
	replaced["switch.go"] = write("switch.go", []byte(switchSource))
	for name, insertions := range s.insertions {
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		slices.SortStableFunc(insertions, func(a, b insertion) int { // inner rules come later, so they open last and close first
			return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(strings.Count(a.text, "}"), strings.Count(b.text, "}")))
		})
		for _, each := range slices.Backward(insertions) {
			source = slices.Insert(source, each.offset, []byte(each.text)...)
		}
		replaced[name] = write(name, source)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replaced})
	require.NoError(t, err)
	program := filepath.Join(folder, "tests")
	output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", write("overlay.json", overlay), "-o", program).CombinedOutput()
	require.NoError(t, err, "%s", output)
	return program
}

func TestRemovingAnyRuleFailsATest(t *testing.T) {
	s := newSwitcher(t)
	program := s.buildTests(t)
	passesWithout := func(rule string) bool {
		tests := exec.CommandContext(t.Context(), program, "-test.failfast", "-test.timeout=1m")
		tests.Env = append(os.Environ(), "REMOVED_RULE="+rule)
		return tests.Run() == nil
	}
	require.True(t, passesWithout("none"))
	t.Logf("%d rules", len(s.rules))
	for _, rule := range s.rules {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			assert.False(t, passesWithout(rule), "no test needs this rule")
		})
	}
}
