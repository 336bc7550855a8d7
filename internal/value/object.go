package value

// An object is stored alone, or as one of some [Rows]. The accessors here treat both alike, and panic
// with [WrongKind] if the value is not an object or lacks the field.

// NewBlankObject returns an instance of c, and the storage of its fields for the caller to fill.
func NewBlankObject(c *Class) (object Value, fields []Value) {
	object = NewObject(c)
	return object, object.slots()
}

// NumFields returns how many fields an object has.
func (v Value) NumFields() int { return len(v.Class().Fields) }

// Field returns a field of an object. For one with a [Flaw], it is what the tool sent.
func (v Value) Field(slot int) (field Value) {
	if slots := v.slots(); uint(slot) < uint(len(slots)) {
		if !slots[slot].IsSet() && v.Flaw(slot) != nil {
			return v.Flaw(slot).Found()
		}
		return slots[slot]
	}
	column, row := v.columnOf(slot)
	column.Read(row, &field)
	return field
}

// SetField sets a field of an object.
func (v Value) SetField(slot int, field Value) {
	if slots := v.slots(); uint(slot) < uint(len(slots)) {
		slots[slot] = field
		return
	}
	column, row := v.columnOf(slot)
	column.write(row, field)
}

// AppendFields appends a copy of each field of an object to list.
func (v Value) AppendFields(list []Value) []Value {
	for slot := range v.NumFields() {
		list = append(list, v.Field(slot))
	}
	return list
}

// columnOf returns where a row keeps a field.
func (v Value) columnOf(slot int) (*Column, int) {
	rows, row := v.Row()
	column := rows.Column(slot)
	if column == nil {
		panic(WrongKind{Want: Object})
	}
	return column, row
}
