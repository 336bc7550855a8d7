package builtin

import (
	"math/rand/v2"
	"time"

	"github.com/autolang/autolang/internal/value"
)

// Machine is all that built-ins need of the VM.
type Machine interface {
	Enforcer
	Script
	Generators
	Scheduler
	Environment
}

// Script reaches the code and classes of the running program.
type Script interface {
	// Call runs a function value.
	Call(fn value.Value, args ...value.Value) value.Value
	// CallMethod runs a method of an object. A lambda stands for a fun interface.
	CallMethod(receiver value.Value, method value.Selector, args ...value.Value) value.Value
	// Class returns a class of the standard library.
	Class(name string) *value.Class
}

// Generators runs the bodies of sequence { }.
type Generators interface {
	// NewGenerator wraps a function of no arguments, without starting it.
	NewGenerator(body value.Value) value.Value
	// Resume runs a generator until it calls Suspend, and reports whether it did so before ending.
	Resume(generator value.Value) bool
	Suspend()
}

// Scheduler runs strands: the threads of parallelMap, of which one runs at a time.
type Scheduler interface {
	// ParallelMap calls fn with each item, on strands that take turns, and returns the results as a list.
	ParallelMap(items []value.Value, fn value.Value) value.Value
	// CallAlone runs a function of no arguments, and no other strand runs until it ends.
	CallAlone(fn value.Value) value.Value
	// PassTurn lets the strands run that are due within the given time, on a clock that only these calls advance.
	// It returns false if one of them has failed meanwhile, and the caller must then call Abandon in place of going on.
	PassTurn(dueIn time.Duration) bool
	// Abandon unwinds the current strand. It does not return.
	Abandon()
}

// Environment is what any script may use of the outside. A replay repeats the clock and the random numbers.
type Environment interface {
	// Print writes to the script's output, and does not keep text.
	Print(text []byte)
	Now() time.Time
	Sleep(d time.Duration)
	Random() *rand.Rand
}
