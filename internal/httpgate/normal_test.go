package httpgate

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNormalURL(t *testing.T) {
	for written, want := range map[string]string{
		"HTTPS://API.Example.com:443":    "https://api.example.com/",
		"http://example.com:80?A=%7e#B":  "http://example.com/?A=~",
		"http://example.com:443/%2e%2E/": "http://example.com:443/../",
		"https://example.com:/%2561":     "https://example.com/%2561",
		"http://[FE80::1%25En0]:8080/":   "http://[fe80::1%25En0]:8080/",
		"ftp://EXAMPLE.com/%61":          "ftp://EXAMPLE.com/%61",
	} {
		assert.Equal(t, want, NormalURL(written))
	}
}

func FuzzTheNormalFormIsWhatIsSent(f *testing.F) {
	for _, seed := range []string{"/a b/%2f%61[é]?q=\\|%", "?", "/%%361#%", "//a/*;x=1?a?b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, target string) {
		const origin = "https://example.com"
		normal := NormalURL(origin + "/" + strings.TrimPrefix(target, "/"))
		parsed, err := url.Parse(normal)
		if err != nil || len(normal) > MaxHeaders {
			return
		}
		require.Equal(t, normal, NormalURL(normal))
		require.Equal(t, normal, origin+parsed.RequestURI())
	})
}
