// Package http is the library "std/http", which reaches only the URLs that the host lists.
package http

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
	"github.com/autolang/autolang/internal/wire"
)

// Config says what scripts may reach.
type Config struct {
	Endpoints []Endpoint
	// Private lists the private addresses that an endpoint's name may resolve to.
	// An endpoint whose URL has an IP address needs no entry.
	Private []netip.Prefix
	// MaxBody caps a request, and a response after it is decompressed. The default is 4 MiB.
	MaxBody int64
	// TLS is optional, for a private authority or a client certificate.
	TLS *tls.Config
}

// Endpoint is an origin and a path prefix.
type Endpoint struct {
	// URL such as "https://api.example.com/v1" covers that path and all below it, but not /v10.
	URL string
	// Credentials are headers that are added to each request for this endpoint, and to no other.
	// They are blanked out of a response that repeats them word for word, unless
	// the header is one that holds no secret, such as Accept or X-Api-Version.
	Credentials map[string]string
	// Headers are added in the same way, but are not secret, so they are never blanked out.
	Headers map[string]string
}

const declaration = `
/** Header names are in lower case. A status such as 404 is a response, not an exception. */
class HttpResponse(val status: Int, val body: String, val headers: Map<String, String>) {
    val ok: Boolean get() = status in 200..299
    fun json(): Json = Json.parse(body)
}
/** Reaches only URLs at or below: %s */
object Http {
    @native("get") fun get(url: String, headers: Map<String, String> = emptyMap()): HttpResponse
    @native("delete") fun delete(url: String, headers: Map<String, String> = emptyMap()): HttpResponse
    @native("post") fun post(url: String, body: String, headers: Map<String, String> = emptyMap()): HttpResponse
    @native("put") fun put(url: String, body: String, headers: Map<String, String> = emptyMap()): HttpResponse
    @native("patch") fun patch(url: String, body: String, headers: Map<String, String> = emptyMap()): HttpResponse
}`

const (
	maxHeaders   = 64 << 10 // bytes, of a request's URL and headers and of a response's headers
	maxRedirects = 5
)

type response struct {
	Status  int
	Body    string
	Headers map[string]string
}

type client struct {
	http.Client
	maxBody int64
	secrets *strings.Replacer
}

// Library returns "std/http". It keeps connections open between runs, so make it once. It uses no proxy and keeps no cookies.
func Library(config Config) (*bindings.Library, error) {
	a, err := newAllowlist(config)
	if err != nil {
		return nil, fmt.Errorf("http: %w", err)
	}
	if config.MaxBody < 0 || config.MaxBody > 1<<30 {
		return nil, errors.New("http: MaxBody must be from 0 to 1 GiB")
	}
	a.next = &http.Transport{
		DialContext: a.dial, TLSClientConfig: config.TLS.Clone(), ForceAttemptHTTP2: true,
		MaxResponseHeaderBytes: maxHeaders, IdleConnTimeout: time.Minute, TLSHandshakeTimeout: 10 * time.Second,
	}
	c := &client{Client: http.Client{Transport: a, CheckRedirect: checkRedirect}, maxBody: cmp.Or(config.MaxBody, 4<<20), secrets: redactor(config.Endpoints)}
	natives := bindings.Natives{}
	for _, method := range []string{"get", "delete"} {
		natives[method] = func(ctx context.Context, url string, headers map[string]string) (response, error) {
			return c.call(ctx, method, url, "", headers)
		}
	}
	for _, method := range []string{"post", "put", "patch"} {
		natives[method] = func(ctx context.Context, url, body string, headers map[string]string) (response, error) {
			return c.call(ctx, method, url, body, headers)
		}
	}
	// A star is escaped so that a URL cannot open or close a comment.
	lib, err := bindings.NewLibrary("std/http", fmt.Sprintf(declaration, strings.ReplaceAll(a.listed, "*", "%2A")), natives, bindings.ReadOnly("get"))
	if err != nil {
		return nil, err
	}
	for method := range natives {
		(*build.Library)(lib).Native(method).Normalize = withNormalURL
	}
	return lib, nil
}

func withNormalURL(m wire.Meter, args []wire.Value) []wire.Value {
	written, _ := args[0].(wire.Text)
	size := int64(min(len(written), maxHeaders))
	m.Charge(10+4*size, 3*size)
	normal := wire.Text(normalURL(string(written)))
	if normal == written {
		return nil
	}
	return append([]wire.Value{normal}, args[1:]...)
}

func checkRedirect(next *http.Request, earlier []*http.Request) (err error) {
	// After a 301 or 302, Go would make a GET of a POST, and report that as its success. A 303 does ask for a GET.
	if next.Method != earlier[len(earlier)-1].Method && next.Response.StatusCode != http.StatusSeeOther {
		return http.ErrUseLastResponse
	}
	if len(earlier) > maxRedirects {
		return fmt.Errorf("it passes the limit of %d redirects", maxRedirects)
	}
	next.URL, err = url.Parse(normalURL(next.URL.String()))
	return err
}

func (c *client) call(ctx context.Context, method, url, body string, headers map[string]string) (response, error) {
	request, err := c.request(ctx, method, url, body, headers)
	if err != nil {
		return response{}, err
	}
	answer, err := c.exchange(request)
	if err != nil { // it may quote the URL of a redirect
		return response{}, errors.New(c.secrets.Replace(err.Error()))
	}
	return answer, nil
}

func (c *client) request(ctx context.Context, method, url, body string, headers map[string]string) (*http.Request, error) {
	size, header := len(url), http.Header{}
	for name, text := range headers {
		if isReserved(name) {
			return nil, fmt.Errorf("a script cannot set the header %.100q", name)
		}
		size += len(name) + len(text)
		header.Add(name, text)
	}
	if size > maxHeaders {
		return nil, fmt.Errorf("the URL and headers pass the limit of %d bytes", maxHeaders)
	}
	if int64(len(body)) > c.maxBody {
		return nil, fmt.Errorf("the request's body passes the limit of %d bytes", c.maxBody)
	}
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(method), url, strings.NewReader(body))
	if err == nil {
		request.Header = header
	}
	return request, err
}

// isReserved reports whether a header could change the method, host or path that a server
// acts on, drop a credential on the way, or hide one in a response from the redactor.
func isReserved(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, "_", "-"))
	return slices.ContainsFunc([]string{
		"host", "connection", "upgrade", "transfer-encoding", "content-length", "accept-encoding", "range",
		"forwarded", "proxy-", "x-forwarded-", "x-http-method", "x-method-override", "x-original-", "x-rewrite-url",
	}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (c *client) exchange(request *http.Request) (response, error) {
	got, err := c.Do(request)
	if err != nil {
		return response{}, err
	}
	defer func() { _ = got.Body.Close() }() // it was only read
	body, err := io.ReadAll(io.LimitReader(got.Body, c.maxBody+1))
	if int64(len(body)) > c.maxBody {
		return response{}, fmt.Errorf("the request was made, but the response passes the limit of %d bytes", c.maxBody)
	}
	answer := response{Status: got.StatusCode, Body: c.textOf(body, got.Header.Get("Content-Type")), Headers: map[string]string{}}
	got.Header.Del("Set-Cookie") // a session is as good as the credential that opened it
	for name, values := range got.Header {
		answer.Headers[strings.ToLower(name)] = c.secrets.Replace(strings.Join(values, ", "))
	}
	return answer, err
}

// textOf reads a body in the charset that its type declares. It blanks out secrets on both sides
// of that, since a wrong charset would turn one into other characters that a script could turn back.
func (c *client) textOf(body []byte, contentType string) string {
	text := c.secrets.Replace(string(body))
	_, parameters, _ := mime.ParseMediaType(contentType)
	charset, err := htmlindex.Get(parameters["charset"])
	if err != nil {
		return text
	}
	text, _, _ = transform.String(unicode.BOMOverride(charset.NewDecoder()), text) // a decoder replaces what it cannot read
	return c.secrets.Replace(text)
}
