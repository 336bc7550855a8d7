// Package httpgate sends the HTTP requests that scripts cause.
//
// A request reaches only the listed URLs, at public or listed addresses. Its size and its
// response's are capped, and the host's credentials are blanked out of all that comes back.
package httpgate

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Config is as in std/http.
type Config struct {
	Endpoints []Endpoint
	Private   []netip.Prefix
	MaxBody   int64
	TLS       *tls.Config
	// ReturnsUnlistedRedirects makes a redirect to a URL that is not listed the response, and not an error.
	ReturnsUnlistedRedirects bool
}

// Endpoint is as in std/http.
type Endpoint struct {
	URL                  string
	Credentials, Headers map[string]string
}

// MaxHeaders is the most bytes of a request's URL and headers, and of a response's headers.
const MaxHeaders = 64 << 10

const maxRedirects = 5

// Gate is an HTTP client that uses no proxy and keeps no cookies. It is safe for concurrent use.
type Gate struct {
	client      http.Client
	allowed     *allowlist
	maxBody     int64
	credentials []map[string]string
	secrets     *strings.Replacer

	returnsUnlistedRedirects bool
}

// New checks a configuration and returns its gate.
func New(config Config) (*Gate, error) {
	a, err := newAllowlist(config)
	if err != nil {
		return nil, err
	}
	if config.MaxBody < 0 || config.MaxBody > 1<<30 {
		return nil, errors.New("MaxBody must be from 0 to 1 GiB")
	}
	a.next = &http.Transport{
		DialContext: a.dial, TLSClientConfig: config.TLS.Clone(), ForceAttemptHTTP2: true,
		MaxResponseHeaderBytes: MaxHeaders, IdleConnTimeout: time.Minute, TLSHandshakeTimeout: 10 * time.Second,
	}
	g := &Gate{allowed: a, maxBody: cmp.Or(config.MaxBody, 4<<20), returnsUnlistedRedirects: config.ReturnsUnlistedRedirects}
	for _, e := range config.Endpoints {
		g.credentials = append(g.credentials, maps.Clone(e.Credentials))
	}
	g.client, g.secrets = http.Client{Transport: a, CheckRedirect: g.checkRedirect}, redactor(g.credentials)
	return g, nil
}

// Listed returns the endpoints' URLs, for a message.
func (g *Gate) Listed() string { return g.allowed.listed }

// MaxBody returns the most bytes of a request's body, and of a response's.
func (g *Gate) MaxBody() int64 { return g.maxBody }

func (g *Gate) checkRedirect(next *http.Request, earlier []*http.Request) (err error) {
	// After a 301 or 302, Go would make a GET of a POST, and report that as its success. A 303 does ask for a GET.
	if next.Method != earlier[len(earlier)-1].Method && next.Response.StatusCode != http.StatusSeeOther {
		return http.ErrUseLastResponse
	}
	if len(earlier) > maxRedirects {
		return fmt.Errorf("it passes the limit of %d redirects", maxRedirects)
	}
	if next.URL, err = url.Parse(NormalURL(next.URL.String())); err != nil {
		return err
	}
	if _, err := g.allowed.find(next.URL); err != nil && g.returnsUnlistedRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// Request is what to send, apart from its endpoint's headers.
type Request struct {
	Method, URL, Body string
	Header            http.Header
	// Secrets is the credentials that the caller put in URL or Header, by name. They are blanked out as an endpoint's are.
	Secrets map[string]string
}

// CheckSize says which limit a request passes, if any.
func (g *Gate) CheckSize(r Request) error {
	size := len(r.URL)
	for name, values := range r.Header {
		for _, text := range values {
			size += len(name) + len(text)
		}
	}
	if size > MaxHeaders {
		return fmt.Errorf("the URL and headers pass the limit of %d bytes", MaxHeaders)
	}
	if int64(len(r.Body)) > g.maxBody {
		return fmt.Errorf("the request's body passes the limit of %d bytes", g.maxBody)
	}
	return nil
}

// Do sends a request. If only the response's body cannot be read, it returns what came beside the error.
func (g *Gate) Do(ctx context.Context, r Request) (*Response, error) {
	if err := g.CheckSize(r); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, strings.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	request.Header = r.Header
	secrets := g.secrets
	if len(r.Secrets) > 0 {
		secrets = redactor(append(slices.Clip(g.credentials), r.Secrets))
	}
	response, err := g.exchange(request, secrets)
	if err != nil { // it may quote the URL of a redirect
		err = errors.New(secrets.Replace(err.Error()))
	}
	return response, err
}

func (g *Gate) exchange(request *http.Request, secrets *strings.Replacer) (*Response, error) {
	got, err := g.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = got.Body.Close() }() // it was only read
	body, err := io.ReadAll(io.LimitReader(got.Body, g.maxBody+1))
	if int64(len(body)) > g.maxBody {
		err = fmt.Errorf("the request was made, but the response passes the limit of %d bytes", g.maxBody)
	}
	return newResponse(got, body, secrets), err
}

// IsReserved reports whether a header could change the method, host or path that a server
// acts on, drop a credential on the way, or hide one in a response from the redactor.
func IsReserved(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, "_", "-"))
	return slices.ContainsFunc([]string{
		"host", "connection", "upgrade", "transfer-encoding", "content-length", "accept-encoding", "range",
		"forwarded", "proxy-", "x-forwarded-", "x-http-method", "x-method-override", "x-original-", "x-rewrite-url",
	}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
