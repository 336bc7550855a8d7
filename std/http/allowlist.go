package http

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
)

// gate stands before the transport, so it sees each request, and each redirect as a request of its own.
type gate struct {
	endpoints []endpoint // the longest prefix first
	listed    string
	private   []netip.Prefix
	next      http.RoundTripper
}

type endpoint struct {
	origin, prefix string
	credentials    map[string]string
}

func newGate(config Config) (*gate, error) {
	g := &gate{private: slices.Clone(config.Private)}
	var listed []string
	for i, e := range config.Endpoints {
		u, err := url.Parse(e.URL)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.Contains(u.Host, "*") ||
			u.User != nil || u.RawQuery != "" || u.Fragment != "" || climbs(u.Path) {
			return nil, fmt.Errorf("endpoint %d must be like https://api.example.com/v1, with no user, query, wildcard or dot segment", i+1)
		}
		g.endpoints = append(g.endpoints, endpoint{originOf(u), strings.TrimSuffix(u.EscapedPath(), "/"), maps.Clone(e.Credentials)})
		listed = append(listed, u.String())
	}
	if len(listed) == 0 {
		return nil, errors.New("no endpoint is listed")
	}
	g.listed = strings.Join(listed, ", ")
	slices.SortStableFunc(g.endpoints, func(a, b endpoint) int { return len(b.prefix) - len(a.prefix) })
	return g, nil
}

func originOf(u *url.URL) string {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	// Only ASCII is folded, since other letters that fold to it may name another host.
	host := strings.Map(func(c rune) rune {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		return c
	}, u.Hostname())
	return u.Scheme + "://" + net.JoinHostPort(host, cmp.Or(u.Port(), port))
}

// climbs reports whether some server could read a decoded path as having a dot segment.
func climbs(path string) bool {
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

func (g *gate) find(u *url.URL) (endpoint, error) {
	if u.User != nil || u.Opaque != "" || climbs(u.Path) {
		return endpoint{}, errors.New("a URL cannot have a user, a . or .. segment, or a path that is encoded twice")
	}
	for _, e := range g.endpoints {
		if e.origin == originOf(u) && strings.HasPrefix(u.EscapedPath()+"/", e.prefix+"/") {
			return e, nil
		}
	}
	return endpoint{}, fmt.Errorf("it is not at or below a listed URL: %s", g.listed)
}

func (g *gate) RoundTrip(request *http.Request) (*http.Response, error) {
	e, err := g.find(request.URL)
	if err != nil {
		if request.Body != nil {
			err = errors.Join(err, request.Body.Close())
		}
		return nil, err
	}
	// The client builds a redirect from the request that it gave us, which never holds a credential.
	request = request.Clone(request.Context())
	for name, text := range e.credentials {
		request.Header.Set(name, text)
	}
	return g.next.RoundTrip(request)
}

// dial checks the address that is really connected to, so a name cannot change its meaning after the check.
func (g *gate) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error { return checkAddress(address, resolved, g.private) }}
	return dialer.DialContext(ctx, network, address)
}

// checkAddress says whether a listed endpoint's host and port may be reached at the address that they resolved to.
func checkAddress(listed, resolved string, private []netip.Prefix) error {
	target, err := netip.ParseAddrPort(resolved)
	if err != nil {
		return err
	}
	ip := target.Addr().Unmap().WithZone("")
	literal, _ := netip.ParseAddrPort(listed) // a name gives the zero address, which equals none
	if literal.Addr().Unmap().WithZone("") == ip || isPublic(ip) || slices.ContainsFunc(private, func(p netip.Prefix) bool { return p.Contains(ip) }) {
		return nil
	}
	return errors.New("its name resolves to a private address, which the host has not listed")
}

// reserved is what netip counts as global unicast, but is not on the internet or can lead into a private network.
const reserved = "0.0.0.0/8 100.64.0.0/10 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 " +
	"2001::/23 2001:db8::/32 2002::/16 3fff::/20"

func isPublic(ip netip.Addr) bool {
	if netip.MustParsePrefix("64:ff9b::/96").Contains(ip) { // NAT64 carries an IPv4 address in its last four bytes
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	if !ip.IsGlobalUnicast() || ip.IsPrivate() || ip.Is6() && !netip.MustParsePrefix("2000::/3").Contains(ip) {
		return false
	}
	return !slices.ContainsFunc(strings.Fields(reserved), func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) })
}
