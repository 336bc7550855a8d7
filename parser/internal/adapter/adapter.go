// Package adapter lets participle and a hand-written parser take turns over the same tokens.
//
// participle offers neither of two things that this needs, so the package relies on how its
// PeekingLexer is built. TestParticipleWorksAsAssumed fails if an upgrade changes that.
//
//   - A PeekingLexer cannot be given new tokens, and building one costs more than parsing a short
//     script. So an [Input] keeps its own, and overwrites the tokens through the slice that Range returns.
//   - A callback is given nothing but a copy of the PeekingLexer. The copy shares the tokens, so
//     [Delegate] finds the Input, and through it the parser, by the address of the first one.
package adapter

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/autolang/autolang/lexer"
)

// Input is the tokens of one script, for one goroutine. P is the type of the hand-written parser.
// The zero Input is ready for [Input.Open], and one that has been closed may be opened again.
type Input[P any] struct {
	parser *P
	tokens []lexer.Token
	buffer buffer
}

// inputs maps the first token of a buffer to its *Input, from the first match until Close.
var inputs sync.Map

// Open makes tokens the input, and parser the one that callbacks get. The last token must be the end.
func (in *Input[P]) Open(tokens []lexer.Token, parser *P) { in.tokens, in.parser = tokens, parser }

// Close lets go of the tokens and the parser.
func (in *Input[P]) Close() {
	if in.buffer.isFilled() {
		inputs.Delete(firstToken(in.buffer.peeker))
		in.buffer.empty()
	}
	in.tokens, in.parser = nil, nil
}

// Update must be called after the kind or text of the token at an index has been changed.
func (in *Input[P]) Update(index int) {
	if in.buffer.isFilled() {
		convert(&in.tokens[index], &in.buffer.filled[index])
	}
}

// peekerAt returns the tokens as participle reads them. A script that never needs them pays nothing.
func (in *Input[P]) peekerAt(index int) *plexer.PeekingLexer {
	if !in.buffer.isFilled() {
		in.buffer.fill(in.tokens)
		inputs.Store(firstToken(in.buffer.peeker), in)
	}
	in.buffer.seek(in.buffer.peeker, index)
	return in.buffer.peeker
}

func firstToken(peeker *plexer.PeekingLexer) *plexer.Token { return &peeker.Range(0, 1)[0] }

// Grammar is participle's parser for the rule R. It is built on first use, so that a process pays
// only for the kinds of statement that its scripts have. It is safe for concurrent use.
type Grammar[R any] struct {
	once   sync.Once
	parser *participle.Parser[R]
}

var allowTrailing = participle.AllowTrailing(true)

// Match reads a rule from the token at start, and returns the index of the first token that it did
// not take. If the rule does not match, it returns the part that did. A callback may call Match again.
func Match[R, P any](g *Grammar[R], in *Input[P], start int) (rule *R, end int, matched bool) {
	g.once.Do(func() {
		g.parser = participle.MustBuild[R](participle.Lexer(definition{}), participle.UseLookahead(0))
	})
	peeker := in.peekerAt(start)
	rule, err := g.parser.ParseFromLexer(peeker, allowTrailing)
	return rule, peeker.Cursor(), err == nil
}

// Delegate is for the Parse method of a part of a rule. It has the hand-written parser read from
// where participle is, and moves participle to the index that read returns.
func Delegate[P any](peeker *plexer.PeekingLexer, read func(parser *P, start int) (end int)) {
	found, _ := inputs.Load(firstToken(peeker))
	in := found.(*Input[P])
	in.buffer.seek(peeker, read(in.parser, peeker.Cursor()))
}
