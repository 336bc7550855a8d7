package value

// MaxRows is the most objects that one [Rows] can hold.
const MaxRows = 512

// Rows is objects of one class, stored column by column. It is how a slice of the host's structs
// arrives: a number takes 8 bytes that the collector need not scan, and nothing is allocated for each object.
// The objects behave as any others, but one that is reachable keeps them all in memory.
type Rows struct {
	header     Value // as an object has
	columns    []Column
	values     []Value  // the columns that are not of scalars, end to end
	identities []uint32 // made on first use
	count      int
	size       int
}

// Column is one field of each row. Only one of its slices is set.
type Column struct {
	words  []uint64 // the payloads of scalars
	values []Value
	scalar Value // a value of the kind that words hold, for its tag
}

// Layout says how Rows store the fields of a class. It is immutable.
type Layout struct {
	class   *Class
	scalars []Kind
	words   int // how many of them are not Unset
}

// NewLayout is given, for each field, the kind of scalar that it always holds, or else Unset.
func NewLayout(c *Class, scalars []Kind) *Layout {
	l := &Layout{class: c, scalars: scalars}
	for _, kind := range scalars {
		if kind != Unset {
			l.words++
		}
	}
	return l
}

// Size returns the bytes that so many rows take.
func (l *Layout) Size(count int) int {
	const fixedSize, columnSize, identitySize, wordSize = 112, 64, 4, 8
	return fixedSize + columnSize*len(l.scalars) + count*(identitySize+wordSize*l.words+SlotSize*(len(l.scalars)-l.words))
}

// NewRows returns count objects, at most [MaxRows]. Each column must be filled before they are used.
func (l *Layout) NewRows(count int) *Rows {
	words, values := make([]uint64, count*l.words), make([]Value, count*(len(l.scalars)-l.words))
	r := &Rows{columns: make([]Column, len(l.scalars)), values: values, count: count, size: l.Size(count)}
	r.setClass(l.class)
	for slot, kind := range l.scalars {
		c := &r.columns[slot]
		if kind == Unset {
			c.values, values = values[:count], values[count:]
		} else {
			c.words, c.scalar, words = words[:count], scalarOf(kind), words[count:]
		}
	}
	return r
}

// Column returns a column, or nil if there is none, or r is nil.
func (r *Rows) Column(slot int) *Column {
	if r == nil || uint(slot) >= uint(len(r.columns)) {
		return nil
	}
	return &r.columns[slot]
}

// Words returns the payloads of a column of scalars, to be filled in.
func (r *Rows) Words(slot int) []uint64 { return r.columns[slot].words }

// Values returns any other column.
func (r *Rows) Values(slot int) []Value { return r.columns[slot].values }

// Read stores the field of one row.
func (c *Column) Read(row int, into *Value) {
	if uint(row) < uint(len(c.words)) {
		c.setScalar(into, c.words[row])
	} else {
		*into = c.values[row]
	}
}

// write sets the field of one row. A column of scalars takes only its own kind.
func (c *Column) write(row int, field Value) {
	switch {
	case c.words == nil:
		c.values[row] = field
	case c.scalar.Kind() == field.Kind():
		c.words[row] = uint64(field.Int())
	default:
		panic(WrongKind{Want: c.scalar.Kind()})
	}
}

func (r *Rows) identity(row int, counter *uint32) uint32 {
	if r.identities == nil {
		r.identities = make([]uint32, r.count)
	}
	if r.identities[row] == 0 {
		*counter++
		r.identities[row] = *counter
	}
	return r.identities[row]
}
