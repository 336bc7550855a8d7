package bindings_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
)

func run(lib *bindings.Library, script string, opts ...autolang.Option) (*autolang.Result, error) {
	return autolang.Run(`@import("`+lib.Name()+"\")\n"+script, []*bindings.Library{lib}, opts...)
}

// prints returns what a script prints, without the last line end.
func prints(t *testing.T, lib *bindings.Library, script string) string {
	t.Helper()
	result, err := run(lib, script)
	require.NoError(t, err)
	return strings.TrimSuffix(result.Output, "\n")
}

// fails checks a script's error, and how many host calls it had made.
func fails(t *testing.T, lib *bindings.Library, script, message string, calls int) {
	t.Helper()
	result, err := run(lib, script)
	require.ErrorContains(t, err, message)
	require.Len(t, result.Calls, calls)
	require.Equal(t, calls, result.Usage.Calls)
}

func declaration(t *testing.T, lib *bindings.Library) string {
	t.Helper()
	source, _, err := (*build.Library)(lib).Syntax()
	require.NoError(t, err)
	return source.Text
}
