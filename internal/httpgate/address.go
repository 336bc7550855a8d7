package httpgate

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
)

// dial checks the address that is really connected to, so a name cannot change its meaning after the check.
func (a *allowlist) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error { return checkAddress(address, resolved, a.private) }}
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
