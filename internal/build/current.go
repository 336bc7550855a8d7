package build

import (
	"context"
	"slices"
	"time"
)

// Current returns libraries with each one that can change, such as an MCP server's, replaced by its latest version.
// It waits for an update under way only if wanted accepts the library's name, and for at most maxWait in all.
func Current(ctx context.Context, libraries []*Library, maxWait time.Duration, wanted func(name string) bool) []*Library {
	changes := func(l *Library) bool { return l != nil && l.def.Current != nil }
	if !slices.ContainsFunc(libraries, changes) {
		return libraries
	}
	waiting, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	noWait, cancelNow := context.WithCancel(ctx)
	cancelNow()
	current := slices.Clone(libraries)
	for i, l := range libraries { // this starts every update, so that the waits below overlap
		if changes(l) {
			current[i] = l.def.Current(noWait)
		}
	}
	for i, l := range libraries {
		if changes(l) && wanted(l.def.Name) {
			current[i] = l.def.Current(waiting)
		}
	}
	return current
}

// Unavailable returns a library that cannot be imported, for the given reason.
func Unavailable(name string, reason error) *Library {
	return NewLibrary(Definition{Name: name, Unavailable: true, Text: func() (string, error) { return "", reason }})
}

// WithFirst returns a copy of l whose Definition.First is first.
func (l *Library) WithFirst(first *Library) *Library {
	def := l.def
	def.First = first
	return &Library{def: def, sources: l.sources, linked: slices.Clone(l.linked)}
}
