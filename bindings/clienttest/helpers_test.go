//go:build integration

package clienttest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
)

func bind[C any](t testing.TB, name string, client C, opts ...bindings.Option) *bindings.Library {
	t.Helper()
	lib, err := bindings.FromClient(name, client, append(opts, bindings.AutoImport())...)
	require.NoError(t, err)
	return lib
}

// prints returns what a script prints, without the last line end.
func prints(t testing.TB, lib *bindings.Library, script string) string {
	t.Helper()
	result, err := autolang.Run(script, []*bindings.Library{lib})
	require.NoError(t, err)
	return strings.TrimSuffix(result.Output, "\n")
}

// compileAll compiles each function, as a script that named it would, and returns their paths.
func compileAll(t testing.TB, lib *bindings.Library) (paths []string) {
	t.Helper()
	outlines, err := build.Natives([]*build.Library{(*build.Library)(lib)})
	require.NoError(t, err)
	for _, outline := range outlines {
		_, err := outline.Compile()
		assert.NoError(t, err)
		paths = append(paths, outline.Key)
	}
	return paths
}

func leftOut(lib *bindings.Library) map[string]string {
	reasons := map[string]string{}
	for _, each := range lib.LeftOut() {
		reasons[each.Name] = each.Reason
	}
	return reasons
}

// mock is an HTTP server that keeps its requests.
type mock struct {
	*httptest.Server

	mu       sync.Mutex
	requests []string
}

func newMock(t testing.TB, answer http.HandlerFunc) *mock {
	m := new(mock)
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		m.mu.Lock()
		m.requests = append(m.requests, strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.RequestURI, body)))
		m.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(m.Close)
	return m
}

// take returns the requests since it was last called.
func (m *mock) take() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	taken := m.requests
	m.requests = nil
	return taken
}

// assertSendsTheSame checks that a script makes the one request that some Go code does.
func (m *mock) assertSendsTheSame(t *testing.T, lib *bindings.Library, script string, plain func() error) {
	t.Helper()
	require.NoError(t, plain())
	want := m.take()
	require.Len(t, want, 1)
	prints(t, lib, script)
	assert.Equal(t, want, m.take(), script)
}

func reply(w http.ResponseWriter, format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
