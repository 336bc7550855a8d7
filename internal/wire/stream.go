package wire

import "reflect"

// Role is the part that a function has in reading a Go iterator.
type Role uint8

// The roles.
const (
	Ordinary Role = iota
	// OpensStream is a function whose Call answers with a [Stream].
	OpensStream
	// ReadsStream is a function that takes the ID of a Stream, and answers with a slice of its next element, which
	// is empty at the end. It has no Prepare. The policy, the audit and the limit on calls see only the call that opened it.
	ReadsStream
)

// Stream is an iterator that a native has returned. Only ID reaches the script.
type Stream struct {
	ID int64
	// Each calls yield with a slice of each element in turn, until that returns false or there is an error.
	Each func(yield func(one reflect.Value) bool) error `json:"-"`
	// End is such a slice with no element.
	End reflect.Value `json:"-"`
}
