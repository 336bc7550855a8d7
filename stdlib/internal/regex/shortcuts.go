package regex

import (
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

// lengths is the least and the most characters that a node takes.
type lengths struct{ least, most int }

// takesText reports whether the body of a marked group is part of the match.
func takesText(node *syntax.Regexp) bool {
	return node.Name[0] == markGroup || node.Name[0] == markAtomic
}

func isReference(node *syntax.Regexp) bool {
	return node.Op == syntax.OpCapture && (node.Name[0] == markReference || node.Name[0] == markFoldedReference)
}

func (c *compiler) lengthsOf(node *syntax.Regexp) lengths {
	l, known := c.lengths[node]
	if known {
		return l
	}
	switch node.Op {
	case syntax.OpEmptyMatch:
	case syntax.OpLiteral:
		l = lengths{len(node.Rune), len(node.Rune)}
	case syntax.OpConcat:
		for _, sub := range node.Sub {
			part := c.lengthsOf(sub)
			l = lengths{l.least + part.least, min(l.most+part.most, unbounded)}
		}
	case syntax.OpAlternate:
		l.least = unbounded
		for _, sub := range node.Sub {
			part := c.lengthsOf(sub)
			l = lengths{min(l.least, part.least), max(l.most, part.most)}
		}
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		least, most := countsOf(node)
		turn := c.lengthsOf(node.Sub[0])
		l = lengths{least * turn.least, int(min(int64(most)*int64(turn.most), unbounded))}
	case syntax.OpCapture:
		if isReference(node) {
			l.most = unbounded
		} else if takesText(node) {
			l = c.lengthsOf(node.Sub[0])
		}
	default:
		l = lengths{1, 1}
	}
	c.lengths[node] = l
	return l
}

func (c *compiler) extentOf(node *syntax.Regexp) *extent {
	if c.extents[node] == nil {
		c.extents[node] = &extent{lengths: c.lengthsOf(node)}
		c.addBytes(&c.extents[node].bytes, node, false)
	}
	return c.extents[node]
}

// addBytes adds the bytes that start any character which a node takes, or only its first.
func (c *compiler) addBytes(bytes *byteSet, node *syntax.Regexp, onlyFirst bool) {
	switch ranges, isChar := rangesOf(node); {
	case isChar:
		bytes.addRanges(ranges)
	case isReference(node):
		bytes.addRange(0, unicode.MaxRune)
	case node.Op == syntax.OpLiteral:
		for _, char := range node.Rune {
			bytes.addRanges(literalRanges(node, char))
			if onlyFirst {
				return
			}
		}
	case node.Op != syntax.OpCapture || takesText(node):
		for _, sub := range node.Sub {
			c.addBytes(bytes, sub, onlyFirst)
			if onlyFirst && node.Op == syntax.OpConcat && c.lengthsOf(sub).least > 0 {
				return
			}
		}
	}
}

// findShortcuts works out where a search need not try, and which repeats need never give a character back.
func (c *compiler) findShortcuts(tree *syntax.Regexp) {
	if c.lengthsOf(tree).least > 0 {
		c.first = new(byteSet)
		c.addBytes(c.first, tree, true)
	}
	for i := range c.code {
		in := &c.code[i]
		if in.op == opGreedy && (in.x == in.y || c.afterSaves(i+1).refuses(in.set)) {
			in.op = opPossessive
		}
	}
	start := c.afterSaves(0)
	c.anchored = start.op == opAnchor && start.kind == atTextStart
	if (start.op == opGreedy || start.op == opPossessive || start.op == opLazy) && start.y == unbounded && !c.hasReferences {
		c.leadingRun = start
	}
}

func (c *compiler) afterSaves(at int) *instruction {
	for c.code[at].op == opSave || c.code[at].op == opCopy {
		at++
	}
	return &c.code[at]
}

// refuses reports whether the instruction is sure to fail at each character of a set.
func (in *instruction) refuses(set *charSet) bool {
	switch in.op {
	case opText:
		return !set.bytes[min(in.text[0], utf8.RuneSelf)]
	case opChar:
		return !set.bytes.overlaps(&in.set.bytes)
	case opGreedy, opLazy, opPossessive:
		return in.x > 0 && !set.bytes.overlaps(&in.set.bytes)
	}
	return false
}
