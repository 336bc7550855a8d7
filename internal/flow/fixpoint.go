package flow

// The analysis follows the order of a run, so a write matters to an earlier read only if a loop leads back to it.
// That loop's body is then analysed again. An initializer may run later than where it is analysed, so a change to what
// it has read takes another pass over the whole script.

// reads is when something that can change was last relied on.
type reads struct {
	time          int
	byInitializer int // the pass
}

func (a *Analysis) noteRead(r *reads) {
	if r.time = a.now; a.initializing != nil {
		r.byInitializer = a.pass
	}
}

func (a *Analysis) noteChange(r *reads) {
	a.needsPass = a.needsPass || r.byInitializer == a.pass
	for _, l := range a.running {
		l.needsTurn = l.needsTurn || r.time >= l.turnBegan
	}
}

// repeating runs body as that of a loop, until nothing that it reads changes. count, if not nil, says before each turn what their number depends on.
func (a *Analysis) repeating(l *loop, count func() dep, body func()) {
	if len(a.loops) == maxLoopDepth {
		panic(gaveUp{})
	}
	l.parent, l.depth = a.innermostLoop(), len(a.loops)
	a.running = append(a.running, l)
	calls := len(a.report.Calls)
	for l.needsTurn = true; l.needsTurn; {
		a.report.Calls = a.report.Calls[:calls]
		a.open(branch, nil)
		l.needsTurn, l.turnBegan, a.loops = false, a.now, append(a.loops, l)
		if count != nil {
			l.carried = l.carried.join(count())
		}
		a.assume(a.through(l.carried, Condition, ""), len(a.scopes)-1)
		body()
		a.loops = a.loops[:l.depth]
		a.close()
	}
	a.running = a.running[:len(a.running)-1]
}

// carry makes the later turns of a loop depend on d.
func (a *Analysis) carry(l *loop, d dep) {
	if carried := l.carried.join(d.outside(l.depth + 1)); carried != l.carried {
		l.carried, l.needsTurn = carried, true
	}
}
