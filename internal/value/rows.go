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

// Locate returns where a field of a row is, for [Rows.Word] if it is a scalar and else for [Rows.Value].
func (r *Rows) Locate(row, slot int) (scalar Kind, at int) {
	c := r.columns[slot]
	return c.scalar, int(c.place)*r.count + row
}

// Has reports whether r is not nil, and its rows have a field.
func (r *Rows) Has(slot int) bool { return r != nil && uint(slot) < uint(len(r.columns)) }

// Word returns the payload of a scalar.
func (r *Rows) Word(at int) uint64 { return r.words[at] }

// Value returns any other field.
func (r *Rows) Value(at int) Value { return r.values[at] }

func (r *Rows) field(row, slot int) (field Value) {
	scalar, at := r.Locate(row, slot)
	if scalar == Unset {
		return r.values[at]
	}
	field.SetScalar(scalar, r.words[at])
	return field
}

// WriteRow sets a field of v, which must be a row that has one.
func (v Value) WriteRow(slot int, field Value) {
	r, row := v.Row()
	if !r.Has(slot) {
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
func (v Value) Field(slot int) Value {
	if r, row := v.Row(); r != nil {
		return r.field(row, slot)
	}
	return v.Fields()[slot]
}

func (r *Rows) fields(row int) []Value {
	fields := make([]Value, len(r.columns))
	for slot := range fields {
		fields[slot] = r.field(row, slot)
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
