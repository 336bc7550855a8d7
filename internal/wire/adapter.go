package wire

import "reflect"

// Adapter makes a Go type cross as another, its proxy. Its functions may run the host's code.
// If one of them is nil, the type crosses only the other way.
type Adapter struct {
	Proxy reflect.Type
	// ToProxy is never given a nil pointer or interface.
	ToProxy func(from reflect.Value) (proxy reflect.Value, err error)
	// FromProxy sets into, which is zero. It is not called for null.
	FromProxy func(proxy, into reflect.Value) error
}
