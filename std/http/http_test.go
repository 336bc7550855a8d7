package http_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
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

// runAgainst runs a script with the variable base, against a server of its own whose /v1 is listed.
func runAgainst(t *testing.T, handler http.HandlerFunc, endpoint stdhttp.Endpoint, script string, opts ...autolang.Option) any {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	endpoint.URL = server.URL + "/v1"
	lib, err := stdhttp.Library(stdhttp.Config{Endpoints: []stdhttp.Endpoint{endpoint}})
	require.NoError(t, err)
	result, err := autolang.Run("@import(\"std/http\")\n"+script, []*bindings.Library{lib}, append(opts, autolang.WithInput("base", server.URL))...)
	require.NoError(t, err)
	return result.Value
}

func TestARedirectNeverTurnsAWriteIntoARead(t *testing.T) {
	handler := func(w http.ResponseWriter, r *http.Request) {
		if status, err := strconv.Atoi(r.URL.Query().Get("status")); err == nil {
			w.Header().Set("Location", "/v1/new?q=a b")
			w.WriteHeader(status)
			return
		}
		serve(w, r)
	}
	for call, want := range map[string]string{
		`post("$base/v1?status=301", "x")`: "301 /v1/new?q=a b", `delete("$base/v1?status=302")`: "302 /v1/new?q=a b",
		`post("$base/v1?status=303", "x")`: "200 GET  [] ", `put("$base/v1?status=307", "x")`: "200 PUT x [] ", `get("$base/v1?status=301")`: "200 GET  [] ",
	} {
		assert.Equal(t, want, runAgainst(t, handler, stdhttp.Endpoint{}, `Http.`+call+`.run { "$status ${headers["location"] ?: body}" }`), call)
	}
}

func TestADeclaredCharsetIsHonoured(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/plain; charset=ISO-8859-1", "caf\xe9", "café"},
		{`text/csv;charset="windows-1252"`, "\x80", "€"},
		{"text/html; charset=Shift_JIS", "\x93\xfa\x96\x7b", "日本"},
		{"text/plain; charset=utf-16", "\xfe\xff\x00s\x00e\x00c\x00r\x00e\x00t\x00!", "[redacted]!"},
		{"text/plain; charset=unknown", "café", "café"},
		{"application/json", "café", "café"},
	} {
		handler := func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			_, _ = io.WriteString(w, c.body)
		}
		assert.Equal(t, c.want, runAgainst(t, handler, stdhttp.Endpoint{Credentials: map[string]string{"X-Key": "secret"}}, `Http.get("$base/v1").body`))
	}
}

func TestOnlySecretsAreBlankedOut(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		for _, name := range []string{"Accept", "Notion-Version", "X-Tenant", "Authorization"} {
			_, _ = fmt.Fprint(w, r.Header.Get(name), ";")
		}
	}
	endpoint := stdhttp.Endpoint{
		Credentials: map[string]string{"Accept": "application/json", "Notion-Version": "2022-06-28", "Authorization": "Bearer made-up-key"},
		Headers:     map[string]string{"x-tenant": "acme-shop"},
	}
	assert.Equal(t, "application/json;2022-06-28;acme-shop;[redacted];", runAgainst(t, echo, endpoint, `Http.get("$base/v1", mapOf("X-Tenant" to "other")).body`))
}

func TestAPolicyJudgesTheURLThatIsSent(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) }
	rules, err := policy.New(policy.Rule{Allow: "**"}, policy.Rule{Deny: "std/http/*", Where: policy.Where{
		"url": policy.All(policy.Prefix("http://"), policy.Suffix("/v1/admin")),
	}})
	require.NoError(t, err)
	for url, want := range map[string]string{
		`"$base/v1/admin"`: "denied", `"$base/v1/%61dmin"`: "denied", `"$base/%761/admin#x"`: "denied", `base.uppercase() + "/v1/admin"`: "denied",
		`"$base/v1/a b|é/%7e%2f?q=is:open a+b&c=%26%41%#top"`: "/v1/a%20b%7C%C3%A9/~%2F?q=is:open%20a+b&c=%26A%25",
	} {
		got := runAgainst(t, echo, stdhttp.Endpoint{}, `try { Http.get(`+url+`).body } catch (e: SecurityException) { "denied" }`, autolang.WithPolicy(rules))
		assert.Equal(t, want, got, url)
	}
}

func TestAJournalOfTheFirstReleaseResumes(t *testing.T) {
	script, err := os.ReadFile("testdata/released.atl")
	require.NoError(t, err)
	journal, err := os.ReadFile("testdata/released.jsonl")
	require.NoError(t, err)
	lib, err := stdhttp.Library(stdhttp.Config{Endpoints: []stdhttp.Endpoint{{URL: "http://127.0.0.1:18431/v1"}}})
	require.NoError(t, err)
	result, err := autolang.Run(string(script), []*bindings.Library{lib}, autolang.WithResume(journal)) // it has every answer, so nothing is sent
	require.NoError(t, err)
	assert.Equal(t, "recorded\nrecorded\n", result.Output)
}

func TestOnlyGetIsARead(t *testing.T) {
	rules, err := policy.New(policy.Rule{Allow: "**", Effect: policy.Read})
	require.NoError(t, err)
	assert.Equal(t, int64(200), runAgainst(t, serve, stdhttp.Endpoint{}, `Http.get("$base/v1").status`, autolang.WithPolicy(rules)))
	lib, err := stdhttp.Library(stdhttp.Config{Endpoints: []stdhttp.Endpoint{{URL: "https://example.com"}}})
	require.NoError(t, err)
	_, err = autolang.Compile("@import(\"std/http\")\nHttp.delete(\"https://example.com\")", []*bindings.Library{lib}, autolang.WithPolicy(rules))
	assert.ErrorContains(t, err, "policy")
}
