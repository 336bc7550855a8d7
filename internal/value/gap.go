package value

// Gap is unused room in the middle of a list's array. It lets a loop remove one element after another
// without moving all the rest each time. The list's Items have no spare capacity meanwhile,
// so that reading past them and adding to them both take the VM's slow path.
type Gap struct {
	array  []Value // the Items, the gap and the tail
	tailAt int
	// Reads counts those of the tail since the last removal.
	Reads int
}

// Tail returns the elements after the gap.
func (g *Gap) Tail() []Value { return g.array[g.tailAt:] }

// Gap returns the list's gap, or nil.
func (l *ListData) Gap() *Gap {
	if l.Link == nil {
		return nil
	}
	return l.Link.Gap
}

// OpenGap gives a list that has no Link an empty gap before an index.
func (l *ListData) OpenGap(at int) {
	l.Link = &Link{Gap: &Gap{array: l.Items, tailAt: at}}
	l.Items = l.Items[:at:at]
}

// RemoveAtGap moves the gap to an index, and widens it over n elements.
func (l *ListData) RemoveAtGap(at, n int) {
	l.moveGap(at)
	g := l.Link.Gap
	clear(g.Tail()[:n])
	g.tailAt += n
	g.Reads = 0
	l.Changes++
}

// CloseGap makes the list an ordinary one again.
func (l *ListData) CloseGap() {
	size := l.Len()
	l.moveGap(size)
	l.Items, l.Link = l.Link.Gap.array[:size], nil
}

func (l *ListData) moveGap(to int) {
	g, from := l.Link.Gap, len(l.Items)
	width := g.tailAt - from
	if to < from {
		copy(g.array[to+width:], g.array[to:from])
		clear(g.array[to:min(to+width, from)])
	} else {
		copy(g.array[from:], g.array[g.tailAt:to+width])
		clear(g.array[max(to, g.tailAt) : to+width])
	}
	l.Items, g.tailAt = g.array[:to:to], to+width
}
