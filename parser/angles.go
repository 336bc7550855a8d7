package parser

import (
	"slices"

	"github.com/autolang/autolang/lexer"
)

// angleEnd returns the index past the > that pairs with the < at an index, or 0 if what follows
// cannot be types. One pass decides every < that it meets, so no token is looked at twice.
func (p *parser) angleEnd(index int) int {
	if index >= p.anglesKnown {
		p.pairAngles(index)
	}
	return int(p.tokens[index].Partner)
}

// pairAngles sets the Partner of each < that it can pair, from index until a token that no type can hold.
func (p *parser) pairAngles(index int) {
	var few [8]int
	open := append(few[:0], index)
	for p.anglesKnown = index + 1; len(open) > 0; p.anglesKnown++ {
		i := p.anglesKnown
		switch t := &p.tokens[i]; t.Text {
		case "<", "(":
			open = append(open, i)
		case ">", ")":
			opener := &p.tokens[open[len(open)-1]]
			if (opener.Text == "<") != (t.Text == ">") {
				return
			}
			open = open[:len(open)-1]
			if t.Text == ">" {
				opener.Partner = int32(i + 1)
			}
		default:
			if !fitsInType(&p.tokens[i-1], t) {
				return
			}
		}
	}
}

// fitsInType reports whether t can follow last inside a type. Brackets are left to the caller.
func fitsInType(last, t *lexer.Token) bool {
	switch t.Text {
	case ",", ".", "?", "?.", ":":
		return true
	case "*", "in":
		return last.Text == "<" || last.Text == ","
	case "->":
		return last.Text == ")" || last.Kind == lexer.Name && !t.Newline
	}
	return t.Kind == lexer.Name &&
		(last.Kind != lexer.Name || slices.Contains([]string{"out", "reified", "suspend"}, last.Text))
}
