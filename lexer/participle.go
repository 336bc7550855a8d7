package lexer

import (
	"io"

	plexer "github.com/alecthomas/participle/v2/lexer"
)

// Definition is the scanner as participle sees it. A grammar matches keywords and signs by
// their text, and identifiers as Name. Positions hold offsets only.
type Definition struct{}

// Symbols names the kinds of token that a grammar may refer to.
func (Definition) Symbols() map[string]plexer.TokenType {
	return map[string]plexer.TokenType{"EOF": plexer.EOF, "Name": plexer.TokenType(Name)}
}

// Lex scans all of r. Mistakes in the text are not errors here; [Scan] reports them.
func (Definition) Lex(_ string, r io.Reader) (plexer.Lexer, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return &reader{Scan(string(text)).Tokens}, nil
}

type reader struct{ rest []Token }

func (r *reader) Next() (token plexer.Token, _ error) {
	r.rest[0].copyTo(&token)
	if len(r.rest) > 1 {
		r.rest = r.rest[1:]
	}
	return token, nil
}

func (t *Token) copyTo(out *plexer.Token) {
	out.Type, out.Value, out.Pos.Offset = plexer.TokenType(t.Kind), t.Text, int(t.Start)
	if t.Kind == End {
		out.Type = plexer.EOF
	}
}

// window is participle's copy of the tokens. Building a PeekingLexer costs more than parsing
// does, so one that is long enough is kept and its tokens are overwritten.
type window struct {
	peeker *plexer.PeekingLexer
	marks  []plexer.Checkpoint // the peeker's state at each index
	tokens []plexer.Token      // the part in use; nil until participle is first needed
}

func (w *window) fill(tokens []Token) {
	if len(w.marks) < len(tokens) {
		w.grow(max(len(tokens), min(2*len(w.marks), maxPooled), shortestWindow))
	}
	w.tokens = w.peeker.Range(0, plexer.RawCursor(len(tokens)))
	for i := range tokens {
		tokens[i].copyTo(&w.tokens[i])
	}
}

const shortestWindow = 128

func (w *window) grow(size int) {
	w.peeker, _ = plexer.Upgrade(&blanks{size}) // blanks never fail
	w.marks = make([]plexer.Checkpoint, size)
	for i := range w.marks {
		w.marks[i] = w.peeker.MakeCheckpoint()
		w.peeker.Next()
	}
}

// blanks is so many empty tokens, the last of which is the end.
type blanks struct{ left int }

func (b *blanks) Next() (token plexer.Token, _ error) {
	if b.left--; b.left == 0 {
		token.Type = plexer.EOF
	}
	return token, nil
}

func (w *window) empty() {
	clear(w.tokens)
	w.tokens = nil
}

// Peeker returns the stream for participle to read, placed at a token.
func (s *Stream) Peeker(index int) *plexer.PeekingLexer {
	if s.window.tokens == nil {
		s.window.fill(s.Tokens)
	}
	s.Seek(s.window.peeker, index)
	return s.window.peeker
}

// Seek places a copy of the stream's [Stream.Peeker] at a token.
func (s *Stream) Seek(peeker *plexer.PeekingLexer, index int) {
	peeker.LoadCheckpoint(s.window.marks[index])
}

// Respell makes a token read as the given keyword or sign from now on.
func (s *Stream) Respell(index int, text string) {
	t := &s.Tokens[index]
	t.Kind, t.Text = Symbol, text
	if s.window.tokens != nil {
		t.copyTo(&s.window.tokens[index])
	}
}
