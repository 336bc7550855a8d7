package httpgate

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// NormalURL returns the one spelling of a URL that a policy sees and that is sent, by RFC 3986, section 6.2.
//
// The scheme and host are in lower case, a default port and a fragment are dropped, and an empty path is /. Dot
// segments stay, so that the allowlist refuses them. Text that is no http or https URL is returned as it is.
func NormalURL(url string) string {
	scheme, rest, _ := strings.Cut(url, "://")
	scheme = lowerASCII(scheme)
	if scheme != "http" && scheme != "https" || len(url) > MaxHeaders {
		return url
	}
	rest, _, _ = strings.Cut(rest, "#")
	end := strings.IndexAny(rest+"/", "/?")
	authority, target := rest[:end], rest[end:]
	host, zone, hasZone := strings.Cut(authority, "%25") // the name of a network interface keeps its case
	authority = lowerASCII(host)
	if hasZone {
		authority += "%25" + zone
	}
	authority = strings.TrimSuffix(strings.TrimSuffix(authority, ":"), ":"+defaultPort(scheme))
	if !strings.HasPrefix(target, "/") {
		target = "/" + target
	}
	return scheme + "://" + authority + normalEscapes(target)
}

func defaultPort(scheme string) string {
	if scheme == "https" {
		return "443"
	}
	return "80"
}

// lowerASCII leaves other letters alone, since one that folds to ASCII may name another host.
func lowerASCII(text string) string {
	return strings.Map(func(c rune) rune {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		return c
	}, text)
}

// normalEscapes unescapes what never needs it, and escapes, with capital hex digits, what a URL cannot hold.
// Delimiters such as / and & stay as they were written, as their escapes mean something else.
func normalEscapes(target string) string {
	const delimiters = "/?:@!$&'()*+,;=[]"
	var normal []byte
	for i := 0; i < len(target); i++ {
		c, wasEscaped := target[i], false
		if c == '%' && i+2 < len(target) {
			if decoded, err := hex.DecodeString(target[i+1 : i+3]); err == nil {
				c, wasEscaped, i = decoded[0], true, i+2
			}
		}
		// A control character is left for net/url to refuse.
		if IsUnreserved(c) || !wasEscaped && (c < ' ' || strings.IndexByte(delimiters, c) >= 0) {
			normal = append(normal, c)
		} else {
			normal = fmt.Appendf(normal, "%%%02X", c)
		}
	}
	return string(normal)
}

// IsUnreserved reports whether a byte never needs an escape in a URL.
func IsUnreserved(c byte) bool {
	return c|' ' >= 'a' && c|' ' <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '.' || c == '_' || c == '~'
}
