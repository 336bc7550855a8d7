package value

// leftOutMark is a count of changes that marks an empty collection, until its first change.
const leftOutMark = 1 << 31

// MarkLeftOut notes that v is the default of an argument that was left out. It ignores all but an empty collection.
func (v Value) MarkLeftOut() {
	if changes := v.changesIfEmpty(); changes != nil {
		*changes = leftOutMark
	}
}

// IsLeftOut reports whether v was marked, and has not been changed since.
func (v Value) IsLeftOut() bool {
	changes := v.changesIfEmpty()
	return changes != nil && *changes == leftOutMark
}

func (v Value) changesIfEmpty() *uint32 {
	switch kind := v.Kind(); {
	case kind == List && v.List().Len() == 0:
		return &v.List().Changes
	case (kind == Set || kind == Map) && v.Table().Len() == 0:
		return &v.Table().Changes
	}
	return nil
}
