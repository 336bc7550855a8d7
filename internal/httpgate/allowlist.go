package httpgate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// allowlist wraps the transport, so it checks each request, and each redirect as a request of its own.
type allowlist struct {
	endpoints []endpoint // the longest prefix first
	listed    string     // their URLs, for messages
	private   []netip.Prefix
	next      http.RoundTripper
}

type endpoint struct {
	origin, prefix string
	headers        http.Header
}

func newAllowlist(config Config) (*allowlist, error) {
	a := &allowlist{private: slices.Clone(config.Private)}
	var listed []string
	for i, e := range config.Endpoints {
		u, err := url.Parse(e.URL)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.Contains(u.Host, "*") ||
			u.User != nil || u.RawQuery != "" || u.Fragment != "" || MayHaveDotSegment(u.Path) {
			return nil, fmt.Errorf("endpoint %d must be like https://api.example.com/v1, with no user, query, wildcard or dot segment", i+1)
		}
		headers := http.Header{}
		for _, fixed := range [...]map[string]string{e.Headers, e.Credentials} {
			for name, text := range fixed {
				headers.Set(name, text)
			}
		}
		a.endpoints = append(a.endpoints, endpoint{originOf(u), strings.TrimSuffix(normalEscapes(u.EscapedPath()), "/"), headers})
		listed = append(listed, u.String())
	}
	if len(listed) == 0 {
		return nil, errors.New("no endpoint is listed")
	}
	a.listed = strings.Join(listed, ", ")
	slices.SortStableFunc(a.endpoints, func(x, y endpoint) int { return len(y.prefix) - len(x.prefix) })
	return a, nil
}

func originOf(u *url.URL) string {
	return u.Scheme + "://" + net.JoinHostPort(lowerASCII(u.Hostname()), cmp.Or(u.Port(), defaultPort(u.Scheme)))
}

// MayHaveDotSegment reports whether some server could read a decoded path as having a dot segment.
func MayHaveDotSegment(path string) bool {
	lower := strings.ToLower(path)
	if slices.ContainsFunc([]string{"%2e", "%2f", "%5c", "%25"}, func(twice string) bool { return strings.Contains(lower, twice) }) {
		return true
	}
	return slices.ContainsFunc(strings.FieldsFunc(path, func(c rune) bool { return c == '/' || c == '\\' }), func(segment string) bool {
		name, _, _ := strings.Cut(segment, ";")
		name = strings.TrimFunc(name, func(c rune) bool { return c <= ' ' })
		return name == "." || name == ".."
	})
}

func (a *allowlist) find(u *url.URL) (endpoint, error) {
	if u.User != nil || u.Opaque != "" || MayHaveDotSegment(u.Path) {
		return endpoint{}, errors.New("a URL cannot have a user, a . or .. segment, or a path that is encoded twice")
	}
	for _, e := range a.endpoints {
		if e.origin == originOf(u) && strings.HasPrefix(u.EscapedPath()+"/", e.prefix+"/") {
			return e, nil
		}
	}
	return endpoint{}, fmt.Errorf("it is not at or below a listed URL: %s", a.listed)
}

func (a *allowlist) RoundTrip(request *http.Request) (*http.Response, error) {
	e, err := a.find(request.URL)
	if err != nil {
		if request.Body != nil {
			err = errors.Join(err, request.Body.Close())
		}
		return nil, err
	}
	// The client builds a redirect from the request that it gave us, which never holds a credential.
	request = request.Clone(request.Context())
	maps.Copy(request.Header, e.headers)
	return a.next.RoundTrip(request)
}
