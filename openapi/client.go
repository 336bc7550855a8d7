package openapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/hostcall"
	"github.com/autolang/autolang/internal/httpgate"
)

// client sends the requests of one library. It does not change once that is built.
type client struct {
	gate   *httpgate.Gate
	base   string              // with no slash at the end
	routes map[string][]*route // by method, with those of the operations that are left out

	headers, credentials map[string]string
	credentialsFor       func(context.Context) (map[string]string, error)
	// provided has the places that the host fills, or that the document keeps for credentials.
	provided map[place]bool
}

func newClient(d document, config Config) (*client, error) {
	if config.URL == "" {
		if servers := serverURLs(d.Member("servers")); len(servers) > 0 {
			return nil, fmt.Errorf("the base URL is required; the document suggests %.200q", servers[0])
		}
		return nil, errors.New("the base URL is required")
	}
	gate, err := httpgate.New(httpgate.Config{
		Endpoints: []httpgate.Endpoint{{URL: config.URL}}, Private: config.Private, MaxBody: config.MaxBody, TLS: config.TLS,
		ReturnsUnlistedRedirects: true,
	})
	if err != nil {
		return nil, err
	}
	c := &client{
		gate: gate, base: strings.TrimRight(httpgate.NormalURL(config.URL), "/?"), routes: map[string][]*route{},
		headers: maps.Clone(config.Headers), credentials: maps.Clone(config.Credentials), credentialsFor: config.CredentialsFor,
		provided: apiKeys(d),
	}
	// The specification ignores the first three as parameters, and the transport sets the last.
	for _, name := range [...]string{"Accept", "Content-Type", "Authorization", "Content-Length"} {
		c.provided[placeOf(inHeader, name)] = true
	}
	for _, fixed := range [...]map[string]string{c.headers, c.credentials} {
		for _, name := range slices.Sorted(maps.Keys(fixed)) {
			if c.isQueryKey(name) {
				continue
			}
			if err := checkHostsHeader(name, fixed[name]); err != nil {
				return nil, err
			}
			c.provided[placeOf(inHeader, name)] = true
		}
	}
	return c, nil
}

// apiKeys returns the places of the document's API keys.
func apiKeys(d document) map[place]bool {
	places := map[place]bool{}
	for _, name := range d.Keys("components", "securitySchemes") {
		scheme, _ := d.follow(d.Member("components", "securitySchemes", name)) // one that cannot be read keeps no place
		if scheme["type"] == "apiKey" {
			places[placeOf(location(as[string](scheme["in"])), as[string](scheme["name"]))] = true
		}
	}
	return places
}

func checkHostsHeader(name, text string) error {
	if !isHeaderName(name) {
		return fmt.Errorf("%.100q cannot be the name of a header", name)
	}
	if err := checkHeaderValue(text); err != nil {
		return fmt.Errorf("the value of %s: %w", name, err)
	}
	return nil
}

// provides reports whether a parameter is the host's to give, and so no script's.
func (c *client) provides(at place) bool {
	return c.provided[at] || at.in == inCookie && c.provided[place{inHeader, "cookie"}]
}

func (c *client) isQueryKey(name string) bool {
	return c.provided[place{inQuery, name}] && !c.provided[placeOf(inHeader, name)]
}

func (c *client) send(ctx context.Context, o *operation, request httpgate.Request) (json.RawMessage, error) {
	request.Header = request.Header.Clone()
	if err := c.addHostsPart(ctx, &request); err != nil {
		return nil, fmt.Errorf("nothing was sent: %w", err)
	}
	if !o.onlyReads() {
		setIdempotencyKey(request.Header, hostcall.IdempotencyKey(ctx))
	}
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	response, err := c.gate.Do(httptrace.WithClientTrace(ctx, trace), request)
	mayHaveActed := connected.Load()
	switch {
	case response != nil && response.Status/100 != 2:
		err, mayHaveActed = statusError(response), response.Status >= 500 // which a proxy may send after passing the request on
	case err == nil:
		return o.result.read(response), nil
	}
	if mayHaveActed && !o.onlyReads() {
		err = fmt.Errorf("%w: %w", err, bindings.ErrUnknownOutcome)
	}
	return nil, err
}

// addHostsPart adds the host's headers and credentials. A redirect keeps them, and the gate follows none that leaves the base URL.
func (c *client) addHostsPart(ctx context.Context, r *httpgate.Request) error {
	r.Secrets = map[string]string{}
	maps.Copy(r.Secrets, c.credentials)
	if c.credentialsFor != nil {
		ofRun, err := c.credentialsFor(ctx)
		if err != nil {
			return err
		}
		for name, text := range ofRun {
			if err := c.checkCredential(name, text, r.Header); err != nil {
				return err
			}
			maps.DeleteFunc(r.Secrets, func(fixed, _ string) bool { return strings.EqualFold(fixed, name) })
			r.Secrets[name] = text
		}
	}
	for _, set := range [...]map[string]string{c.headers, r.Secrets} {
		for _, name := range slices.Sorted(maps.Keys(set)) {
			if !c.isQueryKey(name) {
				r.Header.Set(name, set[name])
			} else if strings.Contains(r.URL, "?") {
				r.URL += "&" + url.Values{name: {set[name]}}.Encode()
			} else {
				r.URL += "?" + url.Values{name: {set[name]}}.Encode()
			}
		}
	}
	return nil
}

// checkCredential also refuses to replace a header that the script gave, since a policy has judged the script's value.
func (c *client) checkCredential(name, text string, header http.Header) error {
	switch {
	case c.isQueryKey(name):
		return nil
	case !c.provided[placeOf(inHeader, name)] && header.Values(name) != nil:
		return fmt.Errorf("the host sets the header %s, so leave out that argument", name)
	}
	return checkHostsHeader(name, text)
}

// setIdempotencyKey adds the call's key, unless the script gave one. Go's transport sends a request again after a broken
// connection if it has such a header, which is safe only if the server honours it. It overlooks a name in lower case.
func setIdempotencyKey(header http.Header, key string) {
	const name = "Idempotency-Key"
	if key != "" && header[name] == nil {
		header.Set(name, key)
	}
	for _, name := range [...]string{name, "X-" + name} {
		if header[name] != nil {
			header[strings.ToLower(name)] = header[name]
			delete(header, name)
		}
	}
}
