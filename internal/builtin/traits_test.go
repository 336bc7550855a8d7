package builtin_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/internal/builtin"
)

func TestTraitsApplyOnlyToTheDeclarationBelowThem(t *testing.T) {
	const text = "class Queue {\n    // traits: java-null looks-up\n    fun peek()\n    fun clear()\n}"
	for declaration, want := range map[string]builtin.Traits{"class": 0, "fun peek": builtin.JavaNull | builtin.LooksUp, "fun clear": 0} {
		got, err := builtin.TraitsAbove(text, strings.Index(text, declaration))
		require.NoError(t, err)
		assert.Equal(t, want, got, declaration)
	}
}

func TestAnUnknownTraitIsAnError(t *testing.T) {
	const text = "// traits: java-nul\nfun peek()"
	_, err := builtin.TraitsAbove(text, strings.Index(text, "fun"))
	assert.EqualError(t, err, `there is no trait "java-nul"`)
}

func TestAnEntryIsIndexedPastItsTraits(t *testing.T) {
	entry := builtin.Entry{Text: "// traits: range-until\ninfix fun Int.until(to: Int): Range<Int> = this..<to"}
	assert.Equal(t, builtin.Heading{Name: "until", On: "Int"}, entry.Heading())
	assert.Equal(t, builtin.RangeUntil, entry.Traits())
}
