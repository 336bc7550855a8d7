package httpgate

import (
	"net/url"
	"slices"
	"strings"
)

// redactor blanks out each credential, and its token without a scheme such as Bearer, also as a query or JSON may spell them.
func redactor(credentials []map[string]string) *strings.Replacer {
	const shortest = 6 // anything shorter is no secret, and would be found in ordinary text
	var tokens, pairs []string
	for _, set := range credentials {
		for name, credential := range set {
			if !holdsNoSecret(name) {
				tokens = append(tokens, credential, credential[strings.LastIndexByte(credential, ' ')+1:])
			}
		}
	}
	slices.SortFunc(tokens, func(a, b string) int { return len(b) - len(a) })
	for _, token := range tokens {
		if len(token) >= shortest {
			for _, spelling := range slices.Compact([]string{token, url.QueryEscape(token), strings.ReplaceAll(token, "/", `\/`)}) {
				pairs = append(pairs, spelling, "[redacted]")
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// holdsNoSecret reports whether a header only says what kind of answer is wanted, or by what program.
func holdsNoSecret(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "-version") ||
		slices.Contains([]string{"accept", "accept-charset", "accept-language", "cache-control", "content-type", "prefer", "user-agent"}, name)
}
