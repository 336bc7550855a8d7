package adapter

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/lexer"
)

// spy is a part of a rule that keeps the lexer which participle hands it, and takes one token.
type spy struct{ peeker plexer.PeekingLexer }

func (s *spy) Parse(peeker *plexer.PeekingLexer) error {
	s.peeker = *peeker
	peeker.Next()
	return nil
}

func TestParticipleWorksAsAssumed(t *testing.T) {
	named := func(names ...string) *plexer.PeekingLexer {
		peeker, err := plexer.Upgrade(&blanks{len(names) + 1})
		require.NoError(t, err)
		for i, name := range names {
			peeker.Range(0, plexer.RawCursor(len(names)))[i] = plexer.Token{Type: plexer.TokenType(lexer.Name), Value: name}
		}
		return peeker
	}
	type rule struct {
		First string `parser:"@Name"`
		Spy   spy    `parser:"( @@"`
		Last  string `parser:"  @'c' )?"`
	}
	parser := participle.MustBuild[rule](participle.Lexer(definition{}), participle.UseLookahead(0))

	t.Run("Range returns the lexer's own tokens", func(t *testing.T) {
		assert.Equal(t, "a", named("a").Peek().Value)
	})
	t.Run("a checkpoint is only a position", func(t *testing.T) {
		other, peeker := named("x", "y", "z"), named("a", "b", "c")
		other.Next()
		peeker.LoadCheckpoint(other.MakeCheckpoint())
		assert.Equal(t, 1, peeker.Cursor())
		assert.Equal(t, "b", peeker.Peek().Value)
	})
	t.Run("an end that is written in stops the lexer", func(t *testing.T) {
		peeker := named("a", "b", "c")
		peeker.Range(1, 2)[0].Type = plexer.EOF
		for range 3 {
			peeker.Next()
		}
		assert.Equal(t, 1, peeker.Cursor())
	})
	t.Run("a callback's lexer shares the tokens, and moves the parse", func(t *testing.T) {
		peeker := named("a", "b", "c", "d")
		got, err := parser.ParseFromLexer(peeker, allowTrailing)
		require.NoError(t, err)
		assert.Same(t, firstToken(peeker), firstToken(&got.Spy.peeker))
		assert.Equal(t, 1, got.Spy.peeker.Cursor())
		assert.Equal(t, "c", got.Last)
		assert.Equal(t, 3, peeker.Cursor())
	})
	t.Run("a failed parse gives its position and its captures", func(t *testing.T) {
		peeker := named("a", "b", "x")
		got, err := parser.ParseFromLexer(peeker, allowTrailing)
		require.Error(t, err)
		assert.Equal(t, "a", got.First)
		assert.Equal(t, 2, peeker.Cursor())
	})
}

// The tests' language is name = value, where a value is a word or another pair in parentheses.
type (
	pairRule struct {
		Name  string    `parser:"@Name '='"`
		Value valuePart `parser:"@@"`
	}
	valuePart struct{ text string }

	toyParser struct {
		input  Input[toyParser]
		tokens []lexer.Token
	}
)

var pairs Grammar[pairRule]

func (v *valuePart) Parse(peeker *plexer.PeekingLexer) error {
	Delegate(peeker, func(p *toyParser, start int) int {
		if p.tokens[start].Text != "(" {
			v.text = p.tokens[start].Text
			return start + 1
		}
		inner, end, _ := Match(&pairs, &p.input, start+1)
		v.text = inner.Name + ":" + inner.Value.text
		return end + 1
	})
	return nil
}

func (p *toyParser) open(text string) {
	p.tokens = lexer.Scan(text).Tokens
	p.input.Open(p.tokens, p)
}

// match describes the outcome of matching a pair.
func (p *toyParser) match(start int) string {
	rule, end, matched := Match(&pairs, &p.input, start)
	return fmt.Sprintln(rule.Name, rule.Value.text, end, matched)
}

func TestRulesAndCallbacksNest(t *testing.T) {
	var p toyParser
	p.open("a = (b = (c = d)) e = f")
	defer p.input.Close()
	assert.Equal(t, "a b:c:d 11 true\n", p.match(0))
	assert.Equal(t, "e f 14 true\n", p.match(11))
	assert.Equal(t, "c d 9 true\n", p.match(6), "a match may start before the last one")
}

func TestAnInputSeesNothingOfItsLastScript(t *testing.T) {
	var p toyParser
	for _, size := range []int{minBuffer - 1, minBuffer, minBuffer + 1, 5, maxKept + 1, 5} {
		p.open(strings.Repeat("x ", size-4) + "a = b")
		assert.Equal(t, fmt.Sprintf("a b %d true\n", size-1), p.match(size-4))
		p.input.Close()
		assert.LessOrEqual(t, len(p.input.buffer.checkpoints), maxKept)

		p.open("a")
		assert.Equal(t, "a  1 false\n", p.match(0))
		p.input.Close()
	}
}

func TestUpdateShowsAChangedToken(t *testing.T) {
	var p toyParser
	p.open("a + b")
	defer p.input.Close()
	assert.Equal(t, "a  1 false\n", p.match(0))
	p.tokens[1].Text = "="
	p.input.Update(1)
	assert.Equal(t, "a b 3 true\n", p.match(0))
}

func TestEachCallbackFindsItsOwnParser(t *testing.T) {
	var parsers sync.WaitGroup
	for i := range 20 {
		parsers.Go(func() {
			var p toyParser
			for range 50 {
				p.open(fmt.Sprintf("a = (b = v%d)", i))
				assert.Equal(t, fmt.Sprintf("a b:v%d 7 true\n", i), p.match(0))
				p.input.Close()
			}
		})
	}
	parsers.Wait()
	for range inputs.Range {
		t.Error("a closed input is still registered")
	}
}
