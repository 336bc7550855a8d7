package openapi_test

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
	"github.com/autolang/autolang/openapi"
)

// api is the library "api", and the server behind it.
type api struct {
	t   *testing.T
	lib *bindings.Library
	url string

	mu       sync.Mutex
	handler  http.HandlerFunc
	requests []request
}

type request struct {
	line, body string // line is the method and the target, as they were sent
	header     http.Header
}

// documentWith takes YAML for what is under "paths", which other top-level keys may follow.
func documentWith(paths string) []byte { return []byte("openapi: 3.1.0\npaths:\n  " + paths + "\n") }

func newAPI(t *testing.T, paths string, changes ...func(*openapi.Config)) *api {
	t.Helper()
	return serve(t, documentWith(paths), changes...)
}

func serve(t *testing.T, document []byte, changes ...func(*openapi.Config)) *api {
	t.Helper()
	a := &api{t: t}
	server := httptest.NewServer(a)
	t.Cleanup(server.Close)
	config := openapi.Config{URL: server.URL, AutoImport: true}
	for _, change := range changes {
		change(&config)
	}
	lib, err := openapi.Library("api", document, config)
	require.NoError(t, err)
	a.lib, a.url = lib, server.URL
	return a
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	a.mu.Lock()
	a.requests = append(a.requests, request{r.Method + " " + r.RequestURI, string(body), r.Header})
	handler := a.handler
	a.mu.Unlock()
	if handler != nil {
		handler(w, r)
	}
}

func (a *api) handle(handler http.HandlerFunc) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.handler = handler
}

// answer sets every response. headers is names and values in turn.
func (a *api) answer(status int, body string, headers ...string) {
	a.handle(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

// received returns the requests since it was last called.
func (a *api) received() []request {
	a.mu.Lock()
	defer a.mu.Unlock()
	requests := a.requests
	a.requests = nil
	return requests
}

func (a *api) run(script string, opts ...autolang.Option) (*autolang.Result, error) {
	a.received()
	return autolang.Run(script, []*bindings.Library{a.lib}, opts...)
}

func (a *api) value(script string) string {
	a.t.Helper()
	result, err := a.run(script)
	require.NoError(a.t, err, script)
	return fmt.Sprint(result.Value)
}

// sends returns the one request that a script makes.
func (a *api) sends(script string, opts ...autolang.Option) request {
	a.t.Helper()
	_, err := a.run(script, opts...)
	require.NoError(a.t, err, script)
	requests := a.received()
	require.Len(a.t, requests, 1, script)
	return requests[0]
}

// refuses checks that a script's one call is not made, because of its arguments.
func (a *api) refuses(script, reason string) {
	a.t.Helper()
	result, err := a.run(script)
	assert.ErrorContains(a.t, err, "IllegalArgumentException", script)
	assert.ErrorContains(a.t, err, reason, script)
	assert.Empty(a.t, result.Calls, script)
	assert.Empty(a.t, a.received(), script)
}

// declaration returns the library's text, with each run of spaces as one.
func (a *api) declaration() string {
	source, _, err := (*build.Library)(a.lib).Syntax()
	require.NoError(a.t, err)
	return strings.Join(strings.Fields(source.Text), " ")
}

// compileAll compiles every function, which a library otherwise does only when a script names it.
func compileAll(t testing.TB, lib *bindings.Library) (functions int) {
	t.Helper()
	outlines, err := build.Natives([]*build.Library{(*build.Library)(lib)})
	require.NoError(t, err)
	for _, outline := range outlines {
		_, err := outline.Compile()
		require.NoError(t, err, outline.Name)
	}
	for _, deferred := range (*build.Library)(lib).Definition().Deferred {
		_, _, err := deferred.Load()
		require.NoError(t, err, deferred.Name)
	}
	return len(outlines)
}

// load is for a library that no script calls, so its URL is never dialled.
func load(document []byte) (*bindings.Library, error) {
	return openapi.Library("api", document, openapi.Config{URL: "https://api.invalid", AutoImport: true})
}
