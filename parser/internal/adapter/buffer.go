package adapter

import (
	"errors"
	"io"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/autolang/autolang/lexer"
)

// The sizes of a buffer, in tokens. A larger one than maxKept is dropped after use.
const minBuffer, maxKept = 128, 1 << 14

// buffer is a PeekingLexer whose tokens are overwritten for each script.
type buffer struct {
	peeker      *plexer.PeekingLexer
	checkpoints []plexer.Checkpoint // the peeker's state at each index, which is the only way to move it
	filled      []plexer.Token      // the part of the peeker's own tokens that is in use
}

func (b *buffer) isFilled() bool { return b.filled != nil }

func (b *buffer) fill(tokens []lexer.Token) {
	if len(b.checkpoints) < len(tokens) {
		b.allocate(max(len(tokens), min(2*len(b.checkpoints), maxKept), minBuffer))
	}
	b.filled = b.peeker.Range(0, plexer.RawCursor(len(tokens)))
	for i := range tokens {
		convert(&tokens[i], &b.filled[i])
	}
}

func (b *buffer) allocate(size int) {
	b.peeker, _ = plexer.Upgrade(&blanks{size}) // blanks never fail
	b.checkpoints = make([]plexer.Checkpoint, size)
	for i := range b.checkpoints {
		b.checkpoints[i] = b.peeker.MakeCheckpoint()
		b.peeker.Next()
	}
}

// empty clears the tokens, which would keep the script's text alive.
func (b *buffer) empty() {
	clear(b.filled)
	b.filled = nil
	if len(b.checkpoints) > maxKept {
		*b = buffer{}
	}
}

// seek moves the buffer's peeker, or a copy of it, to an index.
func (b *buffer) seek(peeker *plexer.PeekingLexer, index int) {
	peeker.LoadCheckpoint(b.checkpoints[index])
}

// convert writes a token in participle's form. Its position has only an offset.
func convert(t *lexer.Token, out *plexer.Token) {
	out.Type, out.Value, out.Pos.Offset = plexer.TokenType(t.Kind), t.Text, int(t.Start)
	if t.Kind == lexer.End {
		out.Type = plexer.EOF
	}
}

// blanks is a lexer of so many empty tokens, the last of which is the end.
type blanks struct{ left int }

func (b *blanks) Next() (token plexer.Token, _ error) {
	b.left--
	if b.left == 0 {
		token.Type = plexer.EOF
	}
	return token, nil
}

// definition names the kinds of token for a grammar, which matches keywords and signs by their text.
type definition struct{}

func (definition) Symbols() map[string]plexer.TokenType {
	return map[string]plexer.TokenType{"EOF": plexer.EOF, "Name": plexer.TokenType(lexer.Name)}
}

// Lex is never called, because [Match] brings its own tokens.
func (definition) Lex(string, io.Reader) (plexer.Lexer, error) { return nil, errors.ErrUnsupported }
