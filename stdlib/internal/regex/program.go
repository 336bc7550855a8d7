package regex

import (
	"math"
	"regexp/syntax"
	"slices"
	"strconv"
	"unicode/utf16"
)

// What regexp/syntax cannot express is handed to it as a group, whose name starts with one of these letters.
const (
	markGroup           = 'g' // then its number
	markReference       = 'r' // then the group's number
	markFoldedReference = 'i' // the same, ignoring case
	markAhead           = 'a'
	markNotAhead        = 'A'
	markBehind          = 'b'
	markNotBehind       = 'B'
	markAtomic          = 'x'
	markAnchor          = 'z' // then one of the letters below
)

// The places that an opAnchor can require.
const (
	atTextStart   = 'A'
	atTextEnd     = 'z'
	atSearchStart = 'G'
	atLineStart   = 's' // in upper case, these three take only \n as a line break
	atLineEnd     = 'e'
	atLastLineEnd = 'l'
	atWordEdge    = 'b' // in upper case, these two are negated
	atAnyWordEdge = 'u' // where a word may have letters of any script
)

type opcode uint8

// An instruction that fails goes back to the latest choice. The others go on to the next, unless they say otherwise.
const (
	opMatch      opcode = iota // the pattern has matched
	opText                     // take text
	opChar                     // take one character of set
	opGreedy                   // take from x to y characters of set, the most first
	opLazy                     // take from x to y characters of set, the fewest first
	opPossessive               // take from x to y characters of set, as many as there are
	opChoose                   // go to x, and if that fails to y
	opJump                     // go to x
	opSave                     // slot[x] = position
	opCopy                     // slot[x] = slot[y]
	opIfEmpty                  // if position == slot[y], go to x
	opAnchor                   // require the place that kind names
	opReference                // take what group x matched; kind says whether case counts
	opNested                   // match what follows, up to its opReturn, in the way that kind names; then go to x
	opReturn                   // a nested part has matched
)

// unbounded is the count or length of what has no limit. Twice it still fits 32 bits.
const unbounded = math.MaxInt32 / 2

type instruction struct {
	op     opcode
	kind   byte
	x, y   int
	text   string
	set    *charSet
	behind *extent // for a look-behind
}

// extent is what a look-behind can match: from least to most characters, each starting with one of bytes.
type extent struct {
	lengths
	bytes byteSet
}

// program is a pattern, compiled for the backtracker.
type program struct {
	code      []instruction
	slotCount int // the start and end of each group, then positions that loops and groups note

	first    *byteSet // how a match must start, or nil if it may be empty
	anchored bool     // it can match only at the start of the text
	// leadingRun is the unlimited repeat that the pattern starts with, if any. When the pattern
	// fails at the start of a run of those characters, it would fail at each of the others.
	leadingRun *instruction
}

type compiler struct {
	program
	hasReferences bool
	sets          map[*syntax.Regexp]*charSet // shared by the copies of a repeated node
	lengths       map[*syntax.Regexp]lengths
	extents       map[*syntax.Regexp]*extent
}

func compileProgram(tree *syntax.Regexp, t *translation) *program {
	c := compiler{
		program: program{slotCount: 2 * (t.groups + 1)}, hasReferences: t.lastReferenced > 0,
		sets: map[*syntax.Regexp]*charSet{}, lengths: map[*syntax.Regexp]lengths{}, extents: map[*syntax.Regexp]*extent{},
	}
	c.node(tree)
	c.emit(instruction{op: opMatch})
	c.findShortcuts(tree)
	return &c.program
}

func (c *compiler) emit(in instruction) (at int) {
	c.code = append(c.code, in)
	return len(c.code) - 1
}

func (c *compiler) newSlot() int {
	c.slotCount++
	return c.slotCount - 1
}

// setOf returns the set of a node that matches one character, or nil.
func (c *compiler) setOf(node *syntax.Regexp) *charSet {
	if ranges, ok := rangesOf(node); ok && c.sets[node] == nil {
		c.sets[node] = newCharSet(ranges)
	}
	return c.sets[node]
}

func (c *compiler) node(node *syntax.Regexp) {
	switch node.Op {
	case syntax.OpEmptyMatch:
	case syntax.OpLiteral:
		c.literal(node)
	case syntax.OpConcat:
		for _, sub := range node.Sub {
			c.node(sub)
		}
	case syntax.OpAlternate:
		c.alternatives(node.Sub)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		c.repeat(node)
	case syntax.OpCapture:
		c.marked(node)
	default:
		c.emit(instruction{op: opChar, set: c.setOf(node)})
	}
}

func (c *compiler) literal(node *syntax.Regexp) {
	// In a string, a lone surrogate would turn into U+FFFD.
	if node.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(node.Rune, utf16.IsSurrogate) {
		c.emit(instruction{op: opText, text: string(node.Rune)})
		return
	}
	for _, char := range node.Rune {
		c.emit(instruction{op: opChar, set: newCharSet(literalRanges(node, char))})
	}
}

func (c *compiler) alternatives(nodes []*syntax.Regexp) {
	var exits []int
	for _, node := range nodes[:len(nodes)-1] {
		choice := c.emit(instruction{op: opChoose, x: len(c.code) + 1})
		c.node(node)
		exits = append(exits, c.emit(instruction{op: opJump}))
		c.code[choice].y = len(c.code)
	}
	c.node(nodes[len(nodes)-1])
	for _, exit := range exits {
		c.code[exit].x = len(c.code)
	}
}

func countsOf(repeat *syntax.Regexp) (least, most int) {
	switch {
	case repeat.Op == syntax.OpStar:
		return 0, unbounded
	case repeat.Op == syntax.OpPlus:
		return 1, unbounded
	case repeat.Op == syntax.OpQuest:
		return 0, 1
	case repeat.Max < 0:
		return repeat.Min, unbounded
	}
	return repeat.Min, repeat.Max
}

func (c *compiler) repeat(node *syntax.Regexp) {
	body, lazy := node.Sub[0], node.Flags&syntax.NonGreedy != 0
	least, most := countsOf(node)
	if set := c.setOf(body); set != nil {
		op := opGreedy
		if lazy && least < most {
			op = opLazy
		}
		c.emit(instruction{op: op, x: least, y: most, set: set})
		return
	}
	copies := most
	if most == unbounded {
		copies = max(least, 1) // the last is a loop
	}
	var exits []int // choices between another turn and what follows
	emptyTurn := 0
	for i := range copies {
		if i >= least {
			exits = append(exits, c.emit(instruction{op: opChoose, x: len(c.code) + 1}))
		}
		if most < unbounded || i < copies-1 {
			c.node(body)
			continue
		}
		loop := len(c.code)
		emptyTurn = c.turn(body)
		exits = append(exits, c.emit(instruction{op: opChoose, x: loop}))
	}
	for _, exit := range exits {
		in := &c.code[exit]
		in.y = len(c.code)
		if lazy {
			in.x, in.y = in.y, in.x
		}
	}
	if emptyTurn > 0 {
		c.code[emptyTurn].x = len(c.code)
	}
}

// turn compiles the body of a loop. As in Java, a turn that takes nothing is the last, so it returns the jump for that, or 0.
func (c *compiler) turn(body *syntax.Regexp) (emptyTurn int) {
	if c.lengthsOf(body).least > 0 {
		c.node(body)
		return 0
	}
	start := c.newSlot()
	c.emit(instruction{op: opSave, x: start})
	c.node(body)
	return c.emit(instruction{op: opIfEmpty, y: start})
}

func (c *compiler) marked(node *syntax.Regexp) {
	mark, body := node.Name[0], node.Sub[0]
	number, _ := strconv.Atoi(node.Name[1:]) // it is used only where the translator wrote one
	switch mark {
	case markGroup:
		c.group(number, body)
	case markReference, markFoldedReference:
		c.emit(instruction{op: opReference, kind: mark, x: number})
	case markAnchor:
		c.emit(instruction{op: opAnchor, kind: node.Name[1]})
	default:
		nested := c.emit(instruction{op: opNested, kind: mark})
		if mark == markBehind || mark == markNotBehind {
			c.code[nested].behind = c.extentOf(body)
		}
		c.node(body)
		c.emit(instruction{op: opReturn})
		c.code[nested].x = len(c.code)
	}
}

func (c *compiler) group(number int, body *syntax.Regexp) {
	start := 2 * number
	if c.hasReferences { // until the group ends, a reference to it means its last turn
		start = c.newSlot()
	}
	c.emit(instruction{op: opSave, x: start})
	c.node(body)
	if c.hasReferences {
		c.emit(instruction{op: opCopy, x: 2 * number, y: start})
	}
	c.emit(instruction{op: opSave, x: 2*number + 1})
}
