// Package slab hands out values from chunks that can be used again.
//
// Most scripts are compiled once and thrown away, and collecting their trees and types would cost
// more than making them.
//
// A value that is used after its slab was reset would silently read as another. The build tag
// "poison" makes that crash instead: see poison.go.
package slab

// Of is a supply of zeroed values. Its zero value is ready to use.
type Of[T any] struct {
	poisoner poisoner[T] // empty without the build tag
	chunk    []T
	used     int
}

// Chunks double in size, so a short script wastes little, up to a size that is worth keeping.
const firstChunk, largestChunk = 4, 1024

// Take returns n values. Appending to them cannot touch others.
func (s *Of[T]) Take(n int) []T {
	if poisoning {
		return s.poisoner.take(n)
	}
	if s.used+n > len(s.chunk) {
		if n > largestChunk {
			return make([]T, n)
		}
		s.chunk, s.used = make([]T, max(n, firstChunk, min(2*len(s.chunk), largestChunk))), 0
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

// New returns one value.
func (s *Of[T]) New() *T { return &s.Take(1)[0] }

// List returns a copy of values.
func (s *Of[T]) List(values ...T) []T { return append(s.Take(len(values))[:0], values...) }

// Put returns a copy of value.
func (s *Of[T]) Put(value T) *T {
	slot := s.New()
	*slot = value
	return slot
}

// Append is the built-in append, for a short list that grows in the slab.
func (s *Of[T]) Append(list []T, value T) []T {
	if len(list) == cap(list) {
		list = append(s.Take(2*len(list) + 2)[:0], list...)
	}
	return append(list, value)
}

// Pop moves what a stack has gained since mark into the slab.
func (s *Of[T]) Pop(stack *[]T, mark int) []T {
	gained := (*stack)[mark:]
	if len(gained) == 0 {
		return nil
	}
	kept := s.Take(len(gained))
	for i := range gained { // there are too few for copy and clear to repay their calls
		var zero T
		kept[i], gained[i] = gained[i], zero
	}
	*stack = (*stack)[:mark]
	return kept
}

// Keep makes what was handed out permanent, so that a later Reset leaves it alone.
func (s *Of[T]) Keep() {
	if poisoning {
		s.poisoner.forget()
	}
	s.chunk, s.used = s.chunk[s.used:], 0
}

// Reset makes the latest chunk available again. Nothing that was handed out may be used afterwards.
func (s *Of[T]) Reset() {
	if poisoning {
		s.poisoner.poison()
	}
	if s.used > 0 {
		clear(s.chunk[:s.used])
		s.used = 0
	}
}
