package value

// MaxRows is the most objects that one [Rows] can hold.
const MaxRows = 512

// Rows is objects of one class, stored column by column. It is how a slice of the host's structs
// arrives: a number takes 8 bytes that the collector need not scan, and nothing is allocated for each object.
// The objects behave as any others, but live as long as one another.
type Rows struct {
	header     Value // as an object has
	columns    []column
	count      int
	words      []uint64 // the columns of scalars, end to end
	values     []Value  // and those of anything else
	identities []uint32 // made on first use
}

type column struct {
	scalar Kind  // of each cell, or Unset if they are among the values
	place  int32 // among the columns of its sort
}

// Layout says how Rows store the fields of a class. It is immutable.
type Layout struct {
	class         *Class
	columns       []column
	words, values int
}

// NewLayout is given, for each field, the kind of scalar that it always holds, or else Unset.
func NewLayout(c *Class, scalars []Kind) *Layout {
	l := &Layout{class: c}
	for _, kind := range scalars {
		count := &l.words
		if kind == Unset {
			count = &l.values
		}
		l.columns = append(l.columns, column{kind, int32(*count)})
		*count++
	}
	return l
}

// Size returns the bytes that so many rows take.
func (l *Layout) Size(count int) int { return rowsSize(count, count*l.words, count*l.values) }

func (r *Rows) size() int { return rowsSize(r.count, len(r.words), len(r.values)) }

func rowsSize(count, words, values int) int {
	const fixed, identitySize, wordSize = 128, 4, 8
	return fixed + identitySize*count + wordSize*words + SlotSize*values
}

// NewRows returns count objects, at most [MaxRows]. Each column must be filled before they are used.
func (l *Layout) NewRows(count int) *Rows {
	r := &Rows{columns: l.columns, count: count, words: make([]uint64, count*l.words), values: make([]Value, count*l.values)}
	r.setClass(l.class)
	return r
}

// Words returns the payloads of a column of scalars.
func (r *Rows) Words(slot int) []uint64 {
	return r.words[int(r.columns[slot].place)*r.count:][:r.count]
}

// Values returns any other column.
func (r *Rows) Values(slot int) []Value {
	return r.values[int(r.columns[slot].place)*r.count:][:r.count]
}

// ReadRow stores a field of v, and reports whether v is a row that has one.
func (v Value) ReadRow(slot int, into *Value) bool {
	r, row := v.row()
	if r == nil || uint(slot) >= uint(len(r.columns)) {
		return false
	}
	c := r.columns[slot]
	if at := int(c.place)*r.count + row; c.scalar == Unset {
		*into = r.values[at]
	} else {
		into.setScalar(c.scalar, r.words[at])
	}
	return true
}

// WriteRow sets a field of v, which must be a row that has one.
func (v Value) WriteRow(slot int, field Value) {
	r, row := v.row()
	if r == nil || slot >= len(r.columns) {
		panic(Misread{Want: Object})
	}
	switch kind := r.columns[slot].scalar; kind {
	case Unset:
		r.Values(slot)[row] = field
	case field.Kind():
		r.Words(slot)[row] = uint64(field.Int())
	default:
		panic(Misread{Want: kind})
	}
}

// Field is Fields()[slot], without the copy that a row would need.
func (v Value) Field(slot int) (field Value) {
	if v.ReadRow(slot, &field) {
		return field
	}
	return v.Fields()[slot]
}

func (r *Rows) fields(row int) []Value {
	fields := make([]Value, len(r.columns))
	for slot := range fields {
		r.Object(uint16(row)).ReadRow(slot, &fields[slot])
	}
	return fields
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
