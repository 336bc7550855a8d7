package httpgate

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Nothing here is dialled.
func TestAddressRule(t *testing.T) {
	const name = "api.example.com:443"
	for _, ip := range strings.Fields(`127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255
		[::1] [::] [fd00::1] [fe80::1%eth0] [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] [::a00:1]`) {
		assert.Error(t, checkAddress(name, ip+":443", nil), ip)
		assert.NoError(t, checkAddress(ip+":443", ip+":443", nil), "%s was listed", ip)
	}
	for _, ip := range []string{"11.0.0.1", "[2a00::1]", "[64:ff9b::b00:1]"} {
		assert.NoError(t, checkAddress(name, ip+":443", nil), ip)
	}
	private := []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}
	assert.NoError(t, checkAddress(name, "10.1.2.3:443", private))
	assert.Error(t, checkAddress(name, "10.2.2.3:443", private))
}
