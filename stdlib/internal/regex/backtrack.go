package regex

import (
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
)

// Work is counted in ticks, which are about the time it takes to look at one byte.
const (
	ticksPerOp    = 5
	stepTicks     = 6  // an instruction, or going back to a choice
	wideCharTicks = 24 // looking up a character that is not ASCII
	paidEvery     = 4096
)

// choice is an entry of the stack: somewhere to go on from, or a slot to restore.
type choice struct {
	pc int32 // the instruction that made it, or for a slot ^index
	at int32 // the position, or the slot's old value
	// bound is the earliest position to which an opGreedy may give back, or how many more characters an opLazy may take.
	bound int32
}

const (
	choiceSize = 12
	// maxLinearChoices is the stack at which a pattern that RE2 can run is left to it, as RE2 needs none.
	maxLinearChoices = 1 << 15
)

// backtracker runs a program over a text, and pays for each step.
type backtracker struct {
	*program
	slots []int
	stack []choice

	run         *builtin.Run
	text        string
	searchStart int  // where \G is
	entire      bool // a match must end with the text
	unpaid      int  // ticks

	// With a positive allowance, it gives up on passing that many ticks for each byte from searchStart to furthest.
	allowance, spent int64
	furthest         int
	gaveUp           bool
}

// find looks for the first match from a byte offset on, and leaves its groups in the slots.
func (b *backtracker) find(from int) bool {
	for i := range b.slots {
		b.slots[i] = -1
	}
	b.stack, b.furthest, b.spent, b.gaveUp, b.unpaid = b.stack[:0], from, 0, false, 8*ticksPerOp+len(b.slots)
	found := false
	for start := b.nextStart(from); start <= len(b.text) && !b.gaveUp; start = b.nextStart(start) {
		end, ok := b.match(0, start, -1)
		if ok {
			b.slots[0], b.slots[1], found = start, end, true
		}
		if ok || b.entire || b.anchored {
			break
		}
		if b.leadingRun != nil {
			start, _ = b.take(b.leadingRun.set, start, unbounded)
		}
		start++
	}
	b.run.Work(b.unpaid / ticksPerOp)
	return found
}

// nextStart returns the first position from at on where a match could start, or one past the end.
func (b *backtracker) nextStart(at int) int {
	if b.entire || b.anchored {
		return at
	}
	for at < len(b.text) && !utf8.RuneStart(b.text[at]) {
		at++
	}
	for b.first != nil {
		from, end := at, min(at+paidEvery, len(b.text))
		for at < end && !b.first[b.text[at]] {
			at++
		}
		b.unpaid += at - from
		if at < end {
			break
		}
		if end == len(b.text) {
			return end + 1
		}
		b.pay(at)
	}
	return at
}

// pay settles the ticks so far, and gives up if they are no longer linear in the text that has been read.
func (b *backtracker) pay(at int) {
	b.run.Work(b.unpaid / ticksPerOp)
	b.spent += int64(b.unpaid)
	b.unpaid, b.furthest = 0, max(b.furthest, at)
	if b.allowance > 0 && b.spent > b.allowance*int64(b.furthest-b.searchStart+16) {
		b.gaveUp = true
	}
}

func (b *backtracker) push(pc, at, bound int) {
	if len(b.stack) == cap(b.stack) {
		b.growStack()
	}
	b.stack = append(b.stack, choice{int32(pc), int32(at), int32(bound)})
}

func (b *backtracker) growStack() {
	if b.allowance > 0 && len(b.stack) >= maxLinearChoices {
		b.gaveUp, b.unpaid = true, b.unpaid+paidEvery // so that match looks at its next step
	}
	size := len(b.stack) + len(b.stack)/2 + 16
	b.run.Pay(builtin.Bytes(size).Times(choiceSize))
	b.run.Release(choiceSize * cap(b.stack))
	b.stack = append(make([]choice, 0, size), b.stack...)
}

func (b *backtracker) setSlot(slot, to int) {
	b.push(^slot, b.slots[slot], 0)
	b.slots[slot] = to
}

// take passes over up to most characters of a set.
func (b *backtracker) take(set *charSet, at, most int) (end, count int) {
	text := b.text
	for ; count < most && at < len(text) && set.bytes[text[at]]; count++ {
		width := 1
		if text[at] >= utf8.RuneSelf {
			b.unpaid += wideCharTicks
			width = set.wideWidth(text[at:])
		}
		if width == 0 {
			break
		}
		at += width
		if count%paidEvery == paidEvery-1 {
			b.unpaid += paidEvery
			b.pay(at)
		}
	}
	b.unpaid += 2 + count%paidEvery
	b.furthest = max(b.furthest, at)
	return at, count
}

// match runs from an instruction to its opMatch or opReturn, which must be at the position mustEnd unless that is negative.
// If it fails, the stack and the slots are as they were.
func (b *backtracker) match(pc, at, mustEnd int) (end int, matched bool) {
	base := len(b.stack)
	for {
		b.unpaid += stepTicks
		if b.unpaid >= paidEvery {
			b.pay(at)
			if b.gaveUp {
				return 0, false
			}
		}
		in, ok := &b.code[pc], true
		pc++
		switch in.op {
		case opMatch:
			if !b.entire || at == len(b.text) {
				return at, true
			}
			ok = false
		case opReturn:
			if mustEnd < 0 || at == mustEnd {
				return at, true
			}
			ok = false
		case opText:
			b.unpaid += len(in.text) >> 3
			ok = at < len(b.text) && b.text[at] == in.text[0] && strings.HasPrefix(b.text[at:], in.text)
			at += len(in.text)
		case opChar:
			var count int
			at, count = b.take(in.set, at, 1)
			ok = count == 1
		case opPossessive:
			var count int
			at, count = b.take(in.set, at, in.y)
			ok = count >= in.x
		case opGreedy, opLazy:
			at, ok = b.repeat(pc-1, at)
		case opChoose:
			b.push(pc-1, at, 0)
			pc = in.x
		case opJump:
			pc = in.x
		case opSave:
			b.setSlot(in.x, at)
		case opCopy:
			b.setSlot(in.x, b.slots[in.y])
		case opIfEmpty:
			if at == b.slots[in.y] {
				pc = in.x
			}
		case opAnchor:
			b.unpaid += 2 * stepTicks
			ok = b.isAt(in.kind, at)
		case opReference:
			at, ok = b.reference(in, at)
		case opNested:
			at, ok = b.nested(pc-1, at)
			pc = in.x
		}
		if !ok {
			pc, at, ok = b.goBack(base)
		}
		if !ok {
			return 0, false
		}
	}
}

// repeat takes the first choice of an opGreedy or opLazy.
func (b *backtracker) repeat(pc, at int) (end int, ok bool) {
	in := &b.code[pc]
	least, count := b.take(in.set, at, in.x)
	if count < in.x {
		return 0, false
	}
	if in.op == opLazy {
		b.push(pc, least, in.y-in.x)
		return least, true
	}
	end, count = b.take(in.set, least, in.y-in.x)
	if count > 0 {
		b.push(pc, end, least)
	}
	return end, true
}

// goBack undoes what was done since the latest choice above base, and takes its next way.
func (b *backtracker) goBack(base int) (pc, at int, ok bool) {
	for len(b.stack) > base {
		b.unpaid += stepTicks
		top := b.stack[len(b.stack)-1]
		b.stack = b.stack[:len(b.stack)-1]
		pc, at = int(top.pc), int(top.at)
		if pc < 0 {
			b.slots[^pc] = at
			continue
		}
		switch in := &b.code[pc]; in.op {
		case opChoose:
			return in.y, at, true
		case opGreedy:
			at = b.previous(at)
			if at > int(top.bound) {
				b.push(pc, at, int(top.bound))
			}
			return pc + 1, at, true
		case opLazy:
			end, count := b.take(in.set, at, 1)
			if count == 1 && top.bound > 1 {
				b.push(pc, end, int(top.bound)-1)
			}
			if count == 1 {
				return pc + 1, end, true
			}
		}
	}
	return 0, 0, false
}

// previous returns where the character before a position starts.
func (b *backtracker) previous(at int) int {
	at--
	for at > 0 && !utf8.RuneStart(b.text[at]) {
		at--
	}
	return at
}

func (b *backtracker) reference(in *instruction, at int) (end int, ok bool) {
	if b.slots[2*in.x+1] < 0 {
		return 0, false
	}
	group, rest := b.text[b.slots[2*in.x]:b.slots[2*in.x+1]], b.text[at:]
	if len(group) > len(rest) {
		return 0, false
	}
	if in.kind == markFoldedReference {
		b.run.Work(len(group))
		return at + len(group), strings.EqualFold(group, rest[:len(group)])
	}
	b.unpaid += stepTicks + len(group)>>3
	return at + len(group), strings.HasPrefix(rest, group)
}

// nested matches a look-around or an atomic group. The groups that it sets are kept, but not its choices.
func (b *backtracker) nested(pc, at int) (end int, ok bool) {
	in, base := &b.code[pc], len(b.stack)
	b.unpaid += 2 * stepTicks
	if in.behind != nil {
		ok = b.matchBehind(pc, at)
	} else {
		end, ok = b.match(pc+1, at, -1)
	}
	kept := b.stack[:base]
	for _, entry := range b.stack[base:] {
		b.unpaid += 2
		if entry.pc < 0 {
			kept = append(kept, entry)
		}
	}
	b.stack = kept
	switch in.kind {
	case markAtomic:
		return end, ok
	case markNotAhead, markNotBehind:
		return at, !ok
	}
	return at, ok
}

// matchBehind tries each start that could reach end, the nearest first, as Java does.
func (b *backtracker) matchBehind(pc, end int) bool {
	extent := b.code[pc].behind
	for start, length := end, 0; ; length++ {
		b.unpaid += 3
		if length >= extent.least {
			if _, ok := b.match(pc+1, start, end); ok {
				return true
			}
		}
		if start == 0 || length == extent.most || !extent.bytes[b.text[start-1]] {
			return false
		}
		start = b.previous(start)
	}
}
