package http_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	stdhttp "github.com/autolang/autolang/std/http"
)

func serve(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	body, _ := io.ReadAll(r.Body)
	_, _ = fmt.Fprintf(w, "%s %s [%s] %s", r.Method, body, r.Header.Get("X-Key"), strings.Repeat("x", 200*strings.Count(r.URL.Path, "big")))
}

func ExampleLibrary() {
	server := httptest.NewServer(http.HandlerFunc(serve))
	defer server.Close()
	lib, err := stdhttp.Library(stdhttp.Config{Endpoints: []stdhttp.Endpoint{{URL: server.URL + "/v1", Credentials: map[string]string{"X-Key": "made-up-key"}}}})
	if err != nil {
		panic(err)
	}
	result, err := autolang.Run(`@import("std/http")
		Http.post("$base/v1/echo", "hi").body`, []*bindings.Library{lib}, autolang.WithInput("base", server.URL))
	fmt.Println(result.Value, err)
	// Output: POST hi [[redacted]]  <nil>
}

func TestOnlyListedURLsAreReached(t *testing.T) {
	var strays atomic.Int32
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/v1/") && r.URL.Path != "/open" {
			strays.Add(1)
		}
		serve(w, r)
	})
	server, other := httptest.NewServer(handler), httptest.NewServer(handler)
	defer server.Close()
	defer other.Close()
	lib, err := stdhttp.Library(stdhttp.Config{MaxBody: 100, Endpoints: []stdhttp.Endpoint{
		{URL: server.URL + "/v1/", Credentials: map[string]string{"X-Key": "made-up-key"}}, {URL: server.URL + "/open"},
	}})
	require.NoError(t, err)
	for call, want := range map[string]string{
		`get("$a/v1/x?to=/v1/y")`: "GET  [[redacted]]", `get("$a/v1/x?to=/open")`: "GET  []",
		`get("$a/v10")`: "not at or below", `get("$b/v1/x")`: "not at or below", `get("$a/v1/x?to=$b/v1/x")`: "not at or below",
		`get("$a/v1/x?to=/admin")`: "not at or below", `get("$a/v1/../admin")`: "segment", `get("$a/v1/%2e%2e%2fadmin")`: "segment",
		`get("$a/v1/..;/admin")`: "segment", `get("$a/v1/big")`: "response passes the limit", `put("$a/v1/x", "x".repeat(101))`: "body passes the limit",
		`get("$a/v1/x", mapOf("Host" to "x"))`: "cannot set the header",
	} {
		result, err := autolang.Run("@import(\"std/http\")\ntry { Http."+call+".body } catch (e: HostException) { e.message }",
			[]*bindings.Library{lib}, autolang.WithInput("a", server.URL), autolang.WithInput("b", other.URL))
		require.NoError(t, err)
		assert.Contains(t, result.Value, want, call)
	}
	assert.Zero(t, strays.Load())
}
