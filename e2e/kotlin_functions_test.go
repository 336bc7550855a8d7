package e2e_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/ast"
	"github.com/autolang/autolang/internal/diag"
	"github.com/autolang/autolang/parser"

	"github.com/autolang/autolang"
)

// Each of Kotlin's functions must take its arguments, the optional ones by name, and give its result, or else
// docs/stdlib-gaps.md must list it as left out: by its name, or by that of a type in its signature.
func TestKotlinFunctionsArePresentOrListed(t *testing.T) {
	t.Parallel()
	_, leftOut, _ := strings.Cut(readText(t, "docs/stdlib-gaps.md"), "## Left out")
	leftOut, _, _ = strings.Cut(leftOut, "\n## ")
	var listed []string
	for _, row := range regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(leftOut, -1) {
		for _, name := range regexp.MustCompile("`([\\w.]+)`").FindAllStringSubmatch(row, -1) {
			listed = append(listed, name[1])
		}
	}

	present, signatures := 0, strings.Split(strings.TrimSpace(readText(t, "testdata/kotlin-functions.txt")), "\n")[1:]
	for _, signature := range signatures {
		script, names := forwardingScript(t, signature)
		_, err := autolang.Compile(script, nil)
		refusal := new(autolang.CompileError)
		switch {
		case err == nil:
			present++
		case !errors.As(err, &refusal):
			t.Errorf("%s: %v", signature, err)
		case !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(listed, name) }):
			t.Errorf("%s: %s", signature, refusal.Diagnostics[0].Message)
		}
	}
	t.Logf("%d of %d signatures are present", present, len(signatures))
	require.Greater(t, present, len(signatures)*9/10)
}

// receiverOrBuffer matches a function that returns a type parameter where ours return String, StringBuilder or a common supertype.
var receiverOrBuffer = regexp.MustCompile(`: (Appendable|CharSequence)\b.*\): [A-Z]$|\.ifEmpty\(.*\): R$`)

// forwardingScript returns functions of a signature that call the library's, and the names under which it may be listed.
func forwardingScript(t *testing.T, signature string) (script string, names []string) {
	t.Helper()
	if strings.Contains(signature, "<S, T : S") { // our reduce has one type for the elements and the result
		signature = regexp.MustCompile(`\bS\b`).ReplaceAllString(strings.Replace(signature, "<S, T : S", "<T", 1), "T")
	}
	source := &diag.Source{Text: signature}
	file, mistakes := parser.Parse(source)
	require.Empty(t, mistakes, signature)
	var name ast.Name
	var receiver *ast.Type
	var calls []string
	switch d := file.Stmts[0].(type) {
	case *ast.Var:
		name, receiver, calls = d.Name, d.Receiver, []string{""}
	case *ast.Func:
		name, receiver, calls = d.Name, d.Receiver, []string{argumentsFor(d.Params, true), argumentsFor(d.Params, false)}
	}
	callee, names := name.Text, []string{name.Text}
	if receiver != nil {
		names = append(names, receiver.Path[0].Text+"."+name.Text)
	}
	head := signature[len("fun"):name.Start]
	if class, isStatic := strings.CutSuffix(head, "Companion."); isStatic {
		head, callee = " ", class+callee
	} else if receiver != nil {
		callee = "this." + callee
	}
	// A type counts only if we lack it. Otherwise a row that mentions List would excuse most of the library.
	for _, word := range regexp.MustCompile(`\b[A-Z]\w+`).FindAllString(signature, -1) {
		if _, err := autolang.Compile("fun f(x: Any) = x is "+word, nil); err != nil {
			names = append(names, word)
		}
	}
	for i, call := range calls {
		rest := signature[name.End:]
		if call == "" {
			rest = "()" + rest
		}
		if receiverOrBuffer.MatchString(signature) {
			rest = rest[:strings.LastIndex(rest, ":")]
		}
		script += fmt.Sprintf("fun%sforward%d%s = %s%s\n", head, i, rest, callee, call)
	}
	return script, names
}

func argumentsFor(params []*ast.Param, withOptional bool) string {
	var args []string
	vararg := slices.IndexFunc(params, func(p *ast.Param) bool { return p.Mods.Has(ast.Vararg) })
	for i, p := range params {
		switch name := p.Name.Text; {
		case i == vararg:
			args = append(args, "*"+name)
		case i == len(args) && p.Default == nil && (vararg < 0 || i < vararg):
			args = append(args, name)
		case withOptional || p.Default == nil:
			args = append(args, name+" = "+name)
		}
	}
	return "(" + strings.Join(args, ", ") + ")"
}
