package types_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/stdlib"
)

// languageNames belong to the language, though the library has functions of the same names.
var languageNames = strings.Fields(`
	plus minus times div rem rangeTo rangeUntil not unaryMinus unaryPlus inc dec and or
	get set contains compareTo iterator invoke getValue setValue
	toString hashCode equals copy values valueOf entries value`)

// calledByTheChecker are the functions that the library keeps for lowered code to call.
var calledByTheChecker = strings.Fields(`inheritedText inheritedHash nameOfType simpleNameOf enumEntryNamed noBranchMatched leftOut
	jsonIs jsonAs jsonAsOrNull jsonOf textOfChars delegateHolder writeDelegated evictThrough withWrittenNulls jsonMemberAs`)

// A string in these packages that is the name of a library function is probably a rule about that function, which should be a trait.
func TestNoLibraryFunctionIsMatchedByName(t *testing.T) {
	isFunction := map[string]bool{}
	for _, entry := range stdlib.Entries() {
		if h := entry.Heading(); !h.IsType && h.Name[0] >= 'a' {
			isFunction[h.Name] = !slices.Contains(languageNames, h.Name) && !slices.Contains(calledByTheChecker, h.Name)
		}
	}
	require.True(t, isFunction["listOf"])

	for _, folder := range []string{".", "../compiler", "../internal/lower"} {
		paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			positions := token.NewFileSet()
			file, err := parser.ParseFile(positions, path, nil, 0)
			require.NoError(t, err)
			file.Decls = slices.DeleteFunc(file.Decls, isImport)
			for node := range ast.Preorder(file) {
				literal, ok := node.(*ast.BasicLit)
				if !ok || literal.Kind != token.STRING {
					continue
				}
				if text, _ := strconv.Unquote(literal.Value); isFunction[text] {
					t.Errorf("%s: %q names a library function: declare a trait on its entry", positions.Position(literal.Pos()), text)
				}
			}
		}
	}
}

func isImport(d ast.Decl) bool {
	group, ok := d.(*ast.GenDecl)
	return ok && group.Tok == token.IMPORT
}
