package openapi_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/openapi"
)

func TestTheHostsHeadersAreNoParameters(t *testing.T) {
	a := newAPI(t, `/x: {get: {operationId: f, parameters: [
      {name: authorization, in: header, required: true}, {name: Accept, in: header}, {name: x-tenant, in: header, required: true},
      {name: X-Key, in: header}, {name: key, in: query, required: true}, {name: session, in: cookie, required: true},
      {name: Host, in: header}, {name: X-HTTP-Method-Override, in: header}]}}
components: {securitySchemes: {a: {type: apiKey, in: header, name: x-key}, b: {type: apiKey, in: query, name: key}}}`,
		func(c *openapi.Config) {
			c.Headers = map[string]string{"X-Tenant": "acme-corp"}
			c.Credentials = map[string]string{"Authorization": "Bearer abc/def", "key": "open sesame&", "Cookie": "session=1"}
		})
	assert.Contains(t, a.declaration(), "fun f(): Json")
	sent := a.sends(`api.f()`)
	assert.Equal(t, "GET /x?key=open+sesame%26", sent.line)
	assert.Equal(t, []string{"Bearer abc/def", "acme-corp", "session=1", ""},
		[]string{sent.header.Get("Authorization"), sent.header.Get("X-Tenant"), sent.header.Get("Cookie"), sent.header.Get("key")})

	a.answer(200, `["abc\/def", "open sesame&", "acme-corp"]`)
	assert.Equal(t, "[[redacted] [redacted] acme-corp]", a.value(`api.f()`))
	a.handle(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	_, err := a.run(`api.f()`)
	assert.ErrorContains(t, err, "/x?key=[redacted]")
}

func TestCredentialsOfTheRun(t *testing.T) {
	credentials, failure := map[string]string{"authorization": "Bearer of-the-run", "X-User": "ann-smith"}, error(nil)
	a := newAPI(t, `/x: {get: {operationId: f, parameters: [{name: x-user, in: header}]}}`, func(c *openapi.Config) {
		c.Credentials = map[string]string{"Authorization": "Bearer of-the-host"}
		c.CredentialsFor = func(context.Context) (map[string]string, error) { return credentials, failure }
	})
	assert.Equal(t, []string{"Bearer of-the-run"}, a.sends(`api.f()`).header.Values("Authorization"))
	a.answer(401, "bad token of-the-run")
	_, err := a.run(`api.f()`)
	assert.ErrorContains(t, err, "bad token [redacted]")

	_, err = a.run(`api.f(x_user = "bob")`)
	assert.ErrorContains(t, err, "nothing was sent: the host sets the header X-User")
	assert.Empty(t, a.received())
	failure = errors.New("not signed in")
	_, err = a.run(`api.f()`)
	assert.ErrorIs(t, err, failure)
	assert.Empty(t, a.received())
}

func TestRedirectsStayBelowTheBaseURL(t *testing.T) {
	elsewhere := newAPI(t, readAndWrite)
	a := newAPI(t, readAndWrite, func(c *openapi.Config) {
		c.URL, c.Credentials = c.URL+"/v1", map[string]string{"Authorization": "Bearer secret"}
	})
	redirect := func(status int, to string) {
		a.handle(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v1/x" {
				w.Header().Set("Location", to)
				w.WriteHeader(status)
				return
			}
			_, _ = fmt.Fprint(w, r.Method, r.Header.Get("Authorization") != "")
		})
	}
	redirect(301, "/v1/moved")
	assert.Equal(t, "GETtrue", a.value(`api.read()`))
	assert.Equal(t, "301", a.value(`try { api.write() } catch (e: HostException) { e.status }`))
	redirect(307, "/v1/moved")
	assert.Equal(t, "POSTtrue", a.value(`api.write()`))
	for _, to := range []string{"/admin", "/v10", elsewhere.url + "/v1/x"} {
		redirect(302, to)
		_, err := a.run(`api.read()`)
		assert.ErrorContains(t, err, "HTTP 302 Found, to "+to+", which was not followed")
		assert.Len(t, a.received(), 1)
	}
	assert.Empty(t, elsewhere.received())
}

func TestANameMustNotResolveToAnUnlistedPrivateAddress(t *testing.T) {
	byName := func(c *openapi.Config) { c.URL = strings.Replace(c.URL, "127.0.0.1", "localhost", 1) }
	result, err := newAPI(t, readAndWrite, byName).run(`api.write()`)
	assert.ErrorContains(t, err, "private address")
	assert.False(t, result.Calls[0].Unknown)
	a := newAPI(t, readAndWrite, byName, func(c *openapi.Config) { c.Private = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	assert.Equal(t, "POST /x", a.sends(`api.write()`).line)
}

func TestIdempotencyKeys(t *testing.T) {
	const header = "Idempotency-Key"
	a := newAPI(t, `/x: {get: {operationId: read}, post: {operationId: write, parameters: [{name: idempotency-key, in: header}]}}`)
	assert.Empty(t, a.sends(`api.write()`).header.Values(header))
	assert.Empty(t, a.sends(`api.read()`, autolang.WithJournal(new(bytes.Buffer))).header.Values(header))
	assert.Equal(t, []string{"mine"}, a.sends(`api.write("mine")`, autolang.WithJournal(new(bytes.Buffer))).header.Values(header))

	var journal bytes.Buffer
	var atCrash []byte
	a.handle(func(http.ResponseWriter, *http.Request) {})
	key := a.sends(`api.write()`, autolang.WithJournal(writerFunc(func(entry []byte) {
		journal.Write(entry)
		a.mu.Lock()
		defer a.mu.Unlock()
		if len(a.requests) == 0 {
			atCrash = bytes.Clone(journal.Bytes())
		}
	}))).header.Get(header)
	require.NotEmpty(t, key)
	assert.Equal(t, key, a.sends(`api.write()`, autolang.WithResume(atCrash), autolang.WithRetry(key, true)).header.Get(header))
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

// Go's transport repeats a request with an Idempotency-Key if a connection that it has used before breaks.
func TestAWriteIsNeverSentTwice(t *testing.T) {
	a := newAPI(t, readAndWrite)
	a.handle(func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			panic(http.ErrAbortHandler)
		}
	})
	_, err := a.run(`api.read(); api.write()`, autolang.WithJournal(new(bytes.Buffer)))
	require.Error(t, err)
	assert.Len(t, a.received(), 2)
}

func TestABadConfigNamesItsCause(t *testing.T) {
	document := documentWith(readAndWrite + "\nservers: [{url: https://api.invalid/v2}]")
	for want, config := range map[string]openapi.Config{
		`the base URL is required; the document suggests "https://api.invalid/v2"`: {},
		"must be like https://":                    {URL: "api.invalid"},
		"the value of Authorization: a header can": {URL: "https://api.invalid", Credentials: map[string]string{"Authorization": "hunter2\n"}},
		`"X Y" cannot be the name of a header`:     {URL: "https://api.invalid", Headers: map[string]string{"X Y": "1"}},
		"MaxBody must be":                          {URL: "https://api.invalid", MaxBody: -1},
	} {
		_, err := openapi.Library("api", document, config)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	_, err := openapi.Library(`a"b`, document, openapi.Config{URL: "https://api.invalid"})
	assert.ErrorContains(t, err, "a name cannot")
}
