//go:build !poison

package slab

const poisoning = false

// poisoner is never called in this build. It lets the calls compile.
type poisoner[T any] struct{}

func (poisoner[T]) take(int) []T { return nil }
func (poisoner[T]) forget()      {}
func (poisoner[T]) poison()      {}
