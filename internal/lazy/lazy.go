// Package lazy puts off work that would otherwise add to the start of every process.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles a constant pattern on its first call.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
