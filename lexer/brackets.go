package lexer

// templateEnd is the Text of the brace that ends a template, which no other bracket pairs with.
const templateEnd = "$}"

// shape is what an opening bracket and its closer have in common.
type shape uint8

const (
	round shape = iota
	square
	curly
	dollar
	shapes
)

var (
	openers = [shapes]string{"(", "[", "{", "${"}
	closers = [shapes]string{")", "]", "}", templateEnd}
)

func (t *Token) shape() shape {
	switch t.Text[0] {
	case '(', ')':
		return round
	case '[', ']':
		return square
	case '{', '}':
		return curly
	}
	return dollar
}

// pairBrackets links each bracket to its partner and decides which line ends matter: those directly
// in braces, unless the next line can only continue this one. It fails if the brackets do not pair.
func (s *scanner) pairBrackets() bool {
	var open [maxNesting]int32
	depth := 0
	for i := range s.Tokens {
		t := &s.Tokens[i]
		if t.StartsLine {
			t.Newline = (depth == 0 || s.Tokens[open[depth-1]].shape() == curly) && !continuesLine(t.Text)
		}
		switch t.Kind {
		case Open:
			if depth == maxNesting {
				s.refuseNesting(t.Span)
				return false
			}
			open[depth] = int32(i)
			depth++
		case Close:
			depth--
			if depth < 0 || s.Tokens[open[depth]].shape() != t.shape() {
				return false
			}
			t.Partner, s.Tokens[open[depth]].Partner = open[depth], int32(i)
		}
	}
	return depth == 0
}

func continuesLine(text string) bool {
	switch text {
	case ".", "?.", "?:", "??", "&&", "||", "as", "as?", "?", ":":
		return true
	}
	return false
}
