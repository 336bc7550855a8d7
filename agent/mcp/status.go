package mcp

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/lazy"
)

// statusPattern matches a number from 400 to 599, with the word that introduces it, if any.
var statusPattern = lazy.Regexp(`(?i)(\b(?:status(?:[ _]?code)?|http(?:/[\d.]+| error)?)["']?[ :=]{1,3}["']?)?\b([45]\d\d)\b`)

// statusIn returns the HTTP status that a tool's error quotes, or 0. MCP has no field for one, and most tools wrap an HTTP API.
// A bare number may be an id, so it counts only after a word such as "status", or before its own reason phrase.
func statusIn(text string) int {
	const longestRead = 1000
	text = text[:min(len(text), longestRead)]
	for _, at := range statusPattern().FindAllStringSubmatchIndex(text, -1) {
		status, _ := strconv.Atoi(text[at[4]:at[5]]) // it is three digits
		phrase, isIntroduced := http.StatusText(status), at[2] >= 0
		if isIntroduced || phrase != "" && strings.HasPrefix(strings.TrimLeft(text[at[5]:], " :("), phrase) {
			return status
		}
	}
	return 0
}
