package mcp_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/agent/mcp"
	"github.com/autolang/autolang/policy"
)

// gateway is a server named s, as mcp.Start connects to it.
type gateway struct {
	*mcp.Servers
	t      *testing.T
	events string // the file in which the unruly server notes what happens

	mu  sync.Mutex
	log bytes.Buffer
}

func (g *gateway) Write(p []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.log.Write(p)
}

func (g *gateway) logged() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.log.String()
}

func newGateway(t *testing.T) *gateway {
	return &gateway{t: t, events: filepath.Join(t.TempDir(), "events")}
}

func (g *gateway) start(server map[string]any) *gateway {
	var err error
	g.Servers, err = mcp.Start(g.t.Context(), configOf(g.t, map[string]any{"s": server}), slog.New(slog.NewTextHandler(g, nil)))
	require.NoError(g.t, err)
	g.t.Cleanup(func() { _ = g.Close() }) // some tests have made the server die
	return g
}

func (g *gateway) startUnruly() *gateway {
	return g.start(map[string]any{"command": os.Args[0], "env": map[string]string{"AUTOLANG_TEST_SERVER": "unruly", "LOG": g.events}})
}

func (g *gateway) run(script string, opts ...autolang.Option) (*autolang.Result, error) {
	return autolang.Run(`@import("s") `+script, g.Libraries, opts...)
}

func (g *gateway) value(script string, opts ...autolang.Option) string {
	g.t.Helper()
	result, err := g.run(script, opts...)
	require.NoError(g.t, err)
	return fmt.Sprint(result.Value)
}

func (g *gateway) happened() []string {
	events, err := os.ReadFile(g.events)
	require.NoError(g.t, err)
	return strings.Fields(string(events))
}

func rulesOf(t *testing.T, rules ...policy.Rule) autolang.Option {
	p, err := policy.New(rules...)
	require.NoError(t, err)
	return autolang.WithPolicy(p)
}

func TestStrayOutputIsSkippedAndLogged(t *testing.T) {
	g := newGateway(t).startUnruly()
	assert.Equal(t, "[pong pong pong]", g.value("listOf(s.chatter(), s.indent(), s.ping())"))
	assert.Equal(t, []string{"start", "chatter", "indent", "ping"}, g.happened())
	for _, line := range []string{"Listening on stdio", "booking 12:00", "no line end"} {
		assert.Contains(t, g.logged(), line)
	}
	assert.Equal(t, "claims {}", g.value("s.capabilities()"))
}

func TestACallWithNoAnswerIsUnknownAndTheNextOneWorks(t *testing.T) {
	for tool, events := range map[string][]string{"exit": {"start", "exit", "start", "ping"}, "huge": {"start", "huge", "ping"}} {
		g := newGateway(t).startUnruly()
		result, err := g.run("runCatching { s." + tool + "() }; s.ping()")
		require.NoError(t, err)
		assert.True(t, result.Calls[0].Unknown)
		assert.Contains(t, result.Calls[0].String(), "may or may not have taken effect")
		assert.Equal(t, events, g.happened())
	}
}

func TestAnErrorOfTheServerIsAFailure(t *testing.T) {
	result, err := newGateway(t).startUnruly().run("s.reject()")
	assert.ErrorContains(t, err, "no such thing")
	assert.False(t, result.Calls[0].Unknown)
}

func TestRestartsBackOff(t *testing.T) {
	g := newGateway(t).startUnruly()
	require.NoError(t, os.WriteFile(g.events+".down", nil, 0o600))
	assert.Equal(t, "true", g.value(`runCatching { s.exit() }
		(1..50).map { runCatching { s.ping() }.exceptionOrNull() as HostException }.any { it.retryAfter != null }`))
	assert.Less(t, len(g.happened()), 15)
}

func TestAServerThatHasStoppedReadingIsReplacedAndClosed(t *testing.T) {
	g := newGateway(t).startUnruly()
	_, err := g.run(`s.deafen(); s.ping(mapOf("text" to "x".repeat(1_000_000)))`, autolang.WithLimits(autolang.Limits{Timeout: time.Second}))
	require.ErrorIs(t, err, autolang.ErrTimeout)
	require.Eventually(t, func() bool { return strings.Contains(g.logged(), "connection was lost") }, 20*time.Second, 10*time.Millisecond)
	assert.Equal(t, "pong", g.value("s.deafen()"))
	assert.NoError(t, g.Close(), "it would sleep for a minute")
	_, err = g.run("s.ping()")
	assert.ErrorContains(t, err, "it was not called")
}

func TestAServerThatIsDownAtTheStartJoinsLaterUnderItsRules(t *testing.T) {
	g := newGateway(t)
	require.NoError(t, os.WriteFile(g.events+".down", nil, 0o600))
	g.startUnruly()
	assert.Contains(t, g.logged(), "not available")
	rules := rulesOf(t, policy.Rule{Allow: "*/*", Effect: policy.Read}, policy.Rule{Deny: "s/exit"})
	tool, err := agent.New(g.Libraries, rules)
	require.NoError(t, err)
	assert.Contains(t, tool.Description, `"s" is not available now`)
	assert.Equal(t, "value: 2", tool.Call(t.Context(), `{"script": "1 + 1"}`).Text)
	_, err = g.run("1", rules)
	assert.ErrorContains(t, err, `library "s" cannot be used: its MCP server is not available: its process ended with exit status 1`)
	_, err = agent.New(g.Libraries, rulesOf(t, policy.Rule{Deny: "t/exit"}))
	assert.ErrorContains(t, err, "matches no function", "a rule for no server is still a mistake")

	require.NoError(t, os.Remove(g.events+".down"))
	require.Eventually(t, func() bool { _, err := g.run("s.ping()", rules); return err == nil }, 20*time.Second, 50*time.Millisecond)
	_, err = g.run("s.chatter()", rules)
	assert.ErrorIs(t, err, autolang.ErrDenied)
	assert.Regexp(t, `(?s)Amounts are in cents.*fun ping`, tool.Refreshed(t.Context()).Description)
}

func TestScriptsFollowAChangeOfTools(t *testing.T) {
	g := newGateway(t).startUnruly()
	rules := rulesOf(t, policy.Rule{Allow: "s/*"}, policy.Rule{Deny: "s/ping"})
	tool, err := agent.New(g.Libraries, rules)
	require.NoError(t, err)
	tool = tool.InSession()
	host := inMemory(t, mcp.NewServer(tool))
	require.NoError(t, tool.Call(t.Context(), `{"script": "@import(\"s\") val kept = s.swap()"}`).Err)
	assert.Equal(t, `value: ["pong","pong"]`, tool.Call(t.Context(), `{"script": "listOf(kept, s.pong())"}`).Text)
	assert.Contains(t, tool.Call(t.Context(), `{"search": "pong"}`).Text, "s.pong")
	_, err = g.run("s.ping()")
	assert.ErrorAs(t, err, new(*autolang.CompileError))

	listed, err := host.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Contains(t, listed.Tools[0].Description, "fun pong(")
}

// behindProxy serves payServer over HTTP. While fault holds a function, that gets the next call of a tool in its place.
func behindProxy(t *testing.T, server *sdk.Server, fault *atomic.Pointer[http.HandlerFunc]) *gateway {
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		serve := http.HandlerFunc(handler.ServeHTTP)
		if bytes.Contains(body, []byte("tools/call")) && fault.Load() != nil {
			serve = *fault.Swap(nil)
		}
		serve(w, r)
	}))
	t.Cleanup(web.Close)
	return newGateway(t).start(map[string]any{"serverUrl": web.URL + "?key=secret"})
}

func TestAfterAnHTTPErrorTheNextCallWorks(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "7")
			http.Error(w, "<html>from a proxy</html>", code)
		}
	}
	for _, c := range []struct {
		fault   http.HandlerFunc
		first   string
		unknown bool
	}{
		{status(http.StatusNotFound), "made", false},
		{status(http.StatusBadRequest), "made", false},
		{status(http.StatusUnauthorized), "401 7", false},
		{status(http.StatusTooManyRequests), "429 7", false},
		{status(http.StatusBadGateway), "502 7", true},
		{status(http.StatusOK), "null null", true},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "null null", true},
	} {
		var calls atomic.Int32
		var fault atomic.Pointer[http.HandlerFunc]
		server := payServer()
		addTool(server, "charge", func(context.Context) []sdk.Content { calls.Add(1); return nil })
		g := behindProxy(t, server, &fault)
		fault.Store(&c.fault)
		result, err := g.run(`val first = try { s.charge(); "made" } catch (e: HostException) { "${e.status} ${e.retryAfter?.inWholeSeconds}" }
			s.charge(); first`)
		require.NoError(t, err, c.first)
		assert.Equal(t, c.first, result.Value)
		assert.Equal(t, c.unknown, result.Calls[0].Unknown, c.first)
		assert.NotContains(t, result.Calls[0].Error+g.logged(), "secret")
		assert.EqualValues(t, 1+strings.Count(c.first, "made"), calls.Load(), "only a call on a session that was forgotten is sent again")
	}
}

func TestNewToolsAreHeardOfOverHTTP(t *testing.T) {
	server := payServer()
	g := behindProxy(t, server, new(atomic.Pointer[http.HandlerFunc]))
	assert.Eventually(t, func() bool {
		addTool(server, "added", func(context.Context) []sdk.Content { return nil }) // again, in case the stream was not yet open
		_, err := g.run("s.added()")
		return err == nil
	}, 20*time.Second, 50*time.Millisecond)
}
