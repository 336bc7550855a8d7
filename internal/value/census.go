package value

// Census measures the memory that is reachable from a set of values. It does not recurse.
type Census struct {
	Bytes  int64
	Visits int64 // the work done, for the caller to charge

	epoch   uint32
	pending [][]Value
	tables  []*Table
	texts   map[uint64]int // the longest string seen at each address
}

// NewCensus starts a measurement. Its epoch must differ from that of every earlier one over the same values.
func NewCensus(epoch uint32) *Census { return &Census{epoch: epoch, texts: map[uint64]int{}} }

// Add counts what can be reached from roots and has not been counted yet.
func (c *Census) Add(roots []Value) {
	c.push(roots)
	for {
		if last := len(c.pending) - 1; last >= 0 {
			// Taking one value at a time keeps the stack as short as the deepest path.
			v := c.pending[last][0]
			if c.pending[last] = c.pending[last][1:]; len(c.pending[last]) == 0 {
				c.pending = c.pending[:last]
			}
			c.visit(v)
			continue
		}
		last := len(c.tables) - 1
		if last < 0 {
			return
		}
		t := c.tables[last]
		c.tables = c.tables[:last]
		c.visit(t.Order)
		c.visit(t.Default)
		for i := range t.Entries {
			c.visit(t.Entries[i].Key)
			c.visit(t.Entries[i].Value)
		}
	}
}

func (c *Census) push(values []Value) {
	if len(values) > 0 {
		c.pending = append(c.pending, values)
	}
}

func (c *Census) first(mark *uint32) bool {
	if *mark == c.epoch {
		return false
	}
	*mark = c.epoch
	return true
}

func (c *Census) visit(v Value) {
	c.Visits++
	switch v.Kind() {
	case String:
		c.text(v)
	case List:
		if l := v.List(); c.first(&l.mark) {
			c.Bytes += ListSize + SlotSize*int64(max(cap(l.Items), len(l.backing)))
			c.push(l.Items)
		}
	case Set, Map:
		if t := v.Table(); c.first(&t.mark) {
			c.Bytes += TableSize + EntrySize*(int64(cap(t.Entries))+int64(t.dropped))
			c.tables = append(c.tables, t)
		}
	case Object:
		if rows, _ := v.Row(); rows != nil {
			c.record(v, rows.values, rows.size)
		} else {
			c.record(v, v.Fields(), SlotSize*(len(v.Fields())+1))
		}
	case Func:
		if captures := v.Captures(); len(captures) > 0 {
			c.record(v, captures, SlotSize*(len(captures)+1))
		}
	case Native:
		if _, shared := v.Native().(*Type); !shared && c.first(&v.box().mark) {
			c.Bytes += 2*SlotSize + int64(v.Native().Size())
			if holder, ok := v.Native().(Holder); ok {
				c.push(holder.Held())
			}
		}
	}
}

func (c *Census) record(v Value, slots []Value, size int) {
	if marks := v.marks(); uint32(*marks) != c.epoch {
		*marks = *marks>>32<<32 | uint64(c.epoch)
		c.Bytes += int64(size)
		c.Visits++
		c.push(slots)
	}
}

// text counts a short string each time that it is seen, which is cheaper than remembering it.
// A long one may have a quarter as much room again behind it, left for appending.
func (c *Census) text(v Value) {
	const short, lookupCost = 128, 4
	size := len(v.Str())
	if size <= short {
		c.Bytes += int64(max(size, SharedText))
		return
	}
	c.Visits += lookupCost
	size += size / 4
	if seen := c.texts[v.Address()]; size > seen {
		c.Bytes += int64(size - seen)
		c.texts[v.Address()] = size
	}
}
