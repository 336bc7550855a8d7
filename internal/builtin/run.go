package builtin

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/autolang/autolang/internal/value"
)

// Machine is what built-ins need of the VM.
type Machine interface {
	// Refuel is called when Fuel is negative. It ends the run, or adds a slice of the budget.
	Refuel()
	// Measure is called when Allocated has passed NextMeasure. It ends the run if too much is held.
	Measure()
	// TooDeep ends the run because a value nests more than [MaxNesting] deep.
	TooDeep()
	// Call runs a function value.
	Call(fn value.Value, args ...value.Value) value.Value
	// CallMethod runs a method of an object. A lambda stands for a fun interface.
	CallMethod(receiver value.Value, method value.Selector, args ...value.Value) value.Value
	// NewGenerator returns a function of no arguments, ready to start. Resume runs it until it
	// calls Suspend, and reports whether it did so before ending.
	NewGenerator(body value.Value) value.Value
	Resume(generator value.Value) bool
	Suspend()
	// ParallelMap calls fn with each item, on strands that take turns, and returns the results as a list.
	ParallelMap(items []value.Value, fn value.Value) value.Value
	// CallAlone runs a function of no arguments, and no other strand runs until it ends.
	CallAlone(fn value.Value) value.Value
	// PassTurn lets the other strands run. It returns false if one of them has failed meanwhile,
	// and the caller must then call Abandon, which throws, in place of going on.
	PassTurn() bool
	Abandon()
	// Class returns a class of the standard library.
	Class(name string) *value.Class
	// Print writes to the script's output, and does not keep text.
	Print(text []byte)
	// Now reads the clock, and Random is the run's generator. A replay repeats both.
	Now() time.Time
	Random() *rand.Rand
}

// MaxNesting is how deep a value may be when it is printed, compared, hashed or encoded.
const MaxNesting = 1000

// Run is the state of one run that built-ins share with the VM.
type Run struct {
	Fuel        int64 // what is left of the current slice of budget
	Allocated   int64 // all the bytes ever paid for
	NextMeasure int64
	// RowRoom is how many more bytes of the host's data may become value.Rows. One row that is
	// kept holds the others, so this bounds what a script can be charged for but not reach.
	RowRoom int64
	Machine
	Strand
	// Patterns caches regular expressions by their source.
	Patterns map[string]value.Value
	// Drafting says that a host's data is being read only to be written down, so no script code may run.
	Drafting bool

	identities uint32
	scratch    []byte
	cursors    [2]cursor
	tails      [4][]byte
	nextTail   int
}

// Strand is the part of a Run that belongs to the built-in now running.
type Strand struct {
	// Started is what Allocated was when it began. All that it has allocated since counts as held.
	Started int64
	// Kept holds values that only Go code can reach. Those past KeptBase are its own.
	Kept     []value.Value
	KeptBase int
	// Nesting is how far down a value it is.
	Nesting int
	// StrandID numbers the strands of parallelMap in the order of their start. Outside it, it is 0.
	StrandID int
}

// Begin starts a built-in, and so lets go of the temporaries of the one before.
func (r *Run) Begin() {
	r.Started = r.Allocated
	if len(r.Kept) > r.KeptBase {
		clear(r.Kept[r.KeptBase:])
		r.Kept = r.Kept[:r.KeptBase]
	}
}

// Keep counts v as held until the built-in returns. It is for what script code has handed to Go.
func (r *Run) Keep(v value.Value) { r.Kept = append(r.Kept, v) }

// Work pays for ops operations. It must not be given a negative number.
func (r *Run) Work(ops int) {
	if r.Fuel -= int64(ops); r.Fuel < 0 {
		r.Refuel()
	}
}

// Alloc pays for memory. A size that a script chose must go through [Run.Pay], which cannot overflow.
func (r *Run) Alloc(bytes int) { r.Pay(Cost{Bytes: int64(bytes)}) }

// AllocationOps is what an allocation costs whatever its size.
const AllocationOps = 4

// Pay pays for time and memory.
func (r *Run) Pay(c Cost) {
	if r.Allocated += c.Bytes; r.Allocated > r.NextMeasure {
		r.Measure()
	}
	const large = 32 << 10 // Go takes these from the heap one by one, and they soon start a collection
	if c.Bytes > large {
		c.Ops += c.Bytes >> 4
	} else if c.Bytes > 0 {
		c.Ops += AllocationOps
	}
	if r.Fuel -= c.Ops + c.Bytes>>4; r.Fuel < 0 {
		r.Refuel()
	}
}

// Release says that bytes which this built-in paid for are garbage, so they no longer count as held.
func (r *Run) Release(bytes int) { r.Started = min(r.Started+int64(bytes), r.Allocated) }

// Descend pays for going one level into a value. Ascend must follow, unless something is thrown.
func (r *Run) Descend() {
	r.Work(10) // it is likely to miss the processor's caches
	if r.Nesting++; r.Nesting > MaxNesting {
		r.TooDeep()
	}
}

// Ascend undoes [Run.Descend].
func (r *Run) Ascend() { r.Nesting-- }

// Forget drops the caches that point into strings, so that they hide no memory from a measurement.
func (r *Run) Forget() { r.cursors, r.tails, r.Patterns = [2]cursor{}, [4][]byte{}, nil }

// Identity returns a number for an object or closure that is the same in every run of the script.
func (r *Run) Identity(v value.Value) uint32 { return v.Identity(&r.identities) }

// New pays for and returns an instance of c with the given leading fields. It runs no constructor.
func (r *Run) New(c *value.Class, fields ...value.Value) value.Value {
	r.Alloc(value.SlotSize * (len(c.Fields) + 1))
	return value.NewObject(c, fields...)
}

// Thrown is a script exception on its way through Go code.
type Thrown struct{ Exception value.Value }

// The standard exceptions that Go code throws most. Any other can be named too.
const (
	Arithmetic             = "ArithmeticException"
	ClassCast              = "ClassCastException"
	ConcurrentModification = "ConcurrentModificationException"
	IllegalArgument        = "IllegalArgumentException"
	IllegalState           = "IllegalStateException"
	IndexOutOfBounds       = "IndexOutOfBoundsException"
	NoSuchElement          = "NoSuchElementException"
	NullPointer            = "NullPointerException"
	NumberFormat           = "NumberFormatException"
	StringIndexOutOfBounds = "StringIndexOutOfBoundsException"
	UnsupportedOperation   = "UnsupportedOperationException"
)

// Exception returns a standard exception. An empty message is null.
func (r *Run) Exception(class, message string) value.Value {
	const unwindCost = 100
	r.Work(unwindCost)
	text := value.NullValue()
	if message != "" {
		text = r.NewString(message)
	}
	return r.New(r.Class(class), text, value.NullValue(), value.NullValue())
}

// Throw throws a standard exception. It does not return, but has a result so that a body can end with it.
func (r *Run) Throw(class, format string, args ...any) value.Value {
	panic(Thrown{r.Exception(class, fmt.Sprintf(format, args...))})
}

// Overflow throws the exception for an integer that does not fit in 64 bits.
func (r *Run) Overflow() value.Value {
	return r.Throw(Arithmetic, "integer overflow: the result needs over 64 bits")
}

// Identities returns how many objects have been numbered, for a session's next run to go on from.
func (r *Run) Identities() uint32 { return r.identities }

// SetIdentities restores what Identities returned.
func (r *Run) SetIdentities(n uint32) { r.identities = n }

// Construct returns a new instance of c, which must not be Internal. There is an argument for
// each of c.Params; it may be Unset where the parameter is Optional.
func (r *Run) Construct(c *value.Class, args ...value.Value) value.Value {
	if !c.Init.IsSet() {
		return r.New(c, args...)
	}
	return r.Call(c.Init, append([]value.Value{r.New(c)}, args...)...)
}
