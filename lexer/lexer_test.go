package lexer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/lexer"
)

func TestWhichLineEndsMatter(t *testing.T) {
	var starts []string
	for _, token := range lexer.Scan("a\n.b(c,\nd) {\ne\n?: f\n}\n-g").Tokens {
		if token.Newline {
			starts = append(starts, token.Text)
		}
	}
	assert.Equal(t, []string{"a", "e", "}", "-"}, starts)
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{
		"f(a[1]) {\n  \"x${ g { \"$y\" } }\"\n}", "if (a {\n  b)\n ]\n}", `$$"""a$${b}""" '\u0041' 'ab' f"{x}"`,
		"```kt\n/* /** a */ */ `b c` “d” 1.5e-3 # e\n```", "a\n  b\n}\n\"${(\"",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		stream := lexer.Scan(text)
		defer stream.Release()
		tokens, end := stream.Tokens, int32(0)
		require.Equal(t, lexer.End, tokens[len(tokens)-1].Kind)
		for i, token := range tokens {
			require.True(t, end <= token.Start && token.Start <= token.End && int(token.End) <= len(text), "token %d is out of place", i)
			end = token.End
			if token.Kind == lexer.Open || token.Kind == lexer.Close {
				require.EqualValues(t, i, tokens[token.Partner].Partner)
				require.Equal(t, token.Kind == lexer.Open, int(token.Partner) > i)
			}
			require.False(t, token.Damaged && len(stream.Mistakes) == 0, "damage without a word")
		}
	})
}
