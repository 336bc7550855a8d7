package build

import (
	"context"
	"slices"
	"time"
)

// Current returns libraries with each that changes as it is now. It waits for news only of
// those that wanted accepts, and then for no longer than patience.
func Current(ctx context.Context, libraries []*Library, patience time.Duration, wanted func(name string) bool) []*Library {
	changes := func(l *Library) bool { return l != nil && l.def.Current != nil }
	if !slices.ContainsFunc(libraries, changes) {
		return libraries
	}
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	ended, end := context.WithCancel(ctx)
	end()
	current := slices.Clone(libraries)
	for i, l := range libraries { // all are asked first, so that their waits overlap
		if changes(l) {
			current[i] = l.def.Current(ended)
		}
	}
	for i, l := range libraries {
		if changes(l) && wanted(l.def.Name) {
			current[i] = l.def.Current(patient)
		}
	}
	return current
}

// Unavailable returns a library that cannot be imported, for the given reason.
func Unavailable(name string, reason error) *Library {
	return NewLibrary(Definition{Name: name, Unavailable: true, Text: func() (string, error) { return "", reason }})
}

// After returns a copy of l that remembers how it first was.
func (l *Library) After(first *Library) *Library {
	def := l.def
	def.First = first
	return &Library{def: def, parse: l.parse, linked: slices.Clone(l.linked)}
}
