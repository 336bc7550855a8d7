package builtin

import "github.com/autolang/autolang/internal/wasmstack"

// Enforcer is what a [Meter] calls when a count reaches its threshold. The VM implements it.
type Enforcer interface {
	// Refuel is called when Fuel is negative. It ends the run, or adds more of the budget to Fuel.
	Refuel()
	// Measure is called when Allocated has passed NextMeasure. It ends the run if too much is held.
	Measure()
	// TooDeep ends the run because a value nests more than [MaxNesting] deep.
	TooDeep()
}

// MaxNesting is how deep a value may be when it is printed, compared, hashed or encoded.
const MaxNesting = 1000

// AllocationOps is what an allocation costs whatever its size.
const AllocationOps = 4

// Meter counts a run's operations, allocated bytes and nesting. It knows neither values nor limits.
type Meter struct {
	Fuel        int64 // the operations that may run before Refuel is next called
	Allocated   int64 // all the bytes ever paid for
	NextMeasure int64 // the value of Allocated past which the memory limit may have been reached
	// AllocatedBefore is what Allocated was when the current built-in began. See [Meter.Temporaries].
	AllocatedBefore int64
	// Nesting is how many levels into a value the current built-in is.
	Nesting  int
	Enforcer Enforcer
}

// Work pays for ops operations. It must not be given a negative number.
func (m *Meter) Work(ops int) {
	m.Fuel -= int64(ops)
	if m.Fuel < 0 {
		m.Enforcer.Refuel()
	}
}

// Alloc pays for memory. A size that a script chose must go through [Meter.Pay], which cannot overflow.
func (m *Meter) Alloc(bytes int) { m.Pay(Cost{Bytes: int64(bytes)}) }

// Pay pays for time and memory.
func (m *Meter) Pay(c Cost) {
	m.Hold(c.Bytes)
	m.Fuel -= c.Ops + opsToAllocate(c.Bytes)
	if m.Fuel < 0 {
		m.Enforcer.Refuel()
	}
}

// Hold pays for memory that takes little time to get, as it is used again or not yet written. The caller pays for that time.
func (m *Meter) Hold(bytes int64) {
	m.Allocated += bytes
	if m.Allocated > m.NextMeasure {
		m.Enforcer.Measure()
	}
}

// Charge is [Meter.Pay] for the host's side of a call, which knows no Cost.
func (m *Meter) Charge(ops, bytes int64) { m.Pay(Cost{Ops: ops, Bytes: bytes}) }

// TryAlloc is [Meter.Alloc] for a caller that is not ready for a measurement or a refuelling.
// If either is due, it pays nothing and returns false.
func (m *Meter) TryAlloc(bytes int) bool {
	allocated, fuel := m.Allocated+int64(bytes), m.Fuel-opsToAllocate(int64(bytes))
	if allocated > m.NextMeasure || fuel < 0 {
		return false
	}
	m.Allocated, m.Fuel = allocated, fuel
	return true
}

func opsToAllocate(bytes int64) int64 {
	const large = 32 << 10 // Go takes these from the heap one by one, and they soon start a collection
	switch {
	case bytes > large:
		return 2 * (bytes >> 4)
	case bytes > 0:
		return AllocationOps + bytes>>4
	}
	return 0
}

// Temporaries returns the bytes that the current built-in has allocated and not released.
// A heap walk cannot see what only Go code holds, so all of them count as held.
func (m *Meter) Temporaries() int64 { return m.Allocated - m.AllocatedBefore }

// SetTemporaries restores what [Meter.Temporaries] returned, after other code has run.
func (m *Meter) SetTemporaries(bytes int64) { m.AllocatedBefore = m.Allocated - bytes }

// Release says that bytes which the current built-in paid for are garbage, so they no longer count as held.
func (m *Meter) Release(bytes int) { m.SetTemporaries(max(m.Temporaries()-int64(bytes), 0)) }

// Descend pays for going one level into a value. Ascend must follow, unless something is thrown.
func (m *Meter) Descend() {
	m.Work(10) // it is likely to miss the processor's caches
	m.Nesting++
	wasmstack.Step(m.Nesting)
	if m.Nesting > MaxNesting {
		m.Enforcer.TooDeep()
	}
}

// Ascend undoes [Meter.Descend].
func (m *Meter) Ascend() { m.Nesting-- }
