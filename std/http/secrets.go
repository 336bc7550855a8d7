package http

import (
	"slices"
	"strings"
)

// redactor blanks out each credential, and its token without a scheme such as Bearer.
func redactor(endpoints []Endpoint) *strings.Replacer {
	const shortest = 6 // anything shorter is no secret, and would be found in ordinary text
	var tokens, pairs []string
	for _, e := range endpoints {
		for name, credential := range e.Credentials {
			if !holdsNoSecret(name) {
				tokens = append(tokens, credential, credential[strings.LastIndexByte(credential, ' ')+1:])
			}
		}
	}
	slices.SortFunc(tokens, func(a, b string) int { return len(b) - len(a) })
	for _, token := range tokens {
		if len(token) >= shortest {
			pairs = append(pairs, token, "[redacted]")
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
