// Package bindings makes the libraries through which a script reaches its host.
package bindings

import (
	"github.com/autolang/autolang/internal/build"
)

// Library is a named set of declarations that a script can import. It is checked and compiled once,
// holds no state, and may be shared by any number of runs.
type Library build.Library

// Name returns what a script writes in @import.
func (l *Library) Name() string { return (*build.Library)(l).Definition().Name }
