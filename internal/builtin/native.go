package builtin

import "github.com/autolang/autolang/internal/value"

// The optional interfaces of value.NativeData.

// Printer is native data that has a text of its own. It pays for what it appends.
type Printer interface {
	AppendTo(r *Run, b []byte) []byte
}

// Equaler is native data that compares by content. Both methods pay for their work.
type Equaler interface {
	Equals(r *Run, other value.NativeData) bool
	// Hash returns the same number for equal values.
	Hash(r *Run) uint64
}

// MixedEqualer is an Equaler that can also equal a value which is not native, as a Json can equal a string.
// Its Hash is that value's.
type MixedEqualer interface {
	Equaler
	EqualsValue(r *Run, other value.Value) bool
}

// Exporter is native data that is more than its text in a run's result.
type Exporter interface {
	// Export pays for and returns JSON-shaped Go data.
	Export(r *Run) any
}
