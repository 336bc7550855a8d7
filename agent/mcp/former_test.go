package mcp_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
)

// releasedJournal is what the first release recorded of s.capabilities(), when the server offered it one more tool for its roots.
func releasedJournal(t *testing.T) autolang.Option {
	journal, err := os.ReadFile("testdata/released_roots.jsonl")
	require.NoError(t, err)
	return autolang.WithResume(journal)
}

func TestAJournalFitsTheToolsThatTheFirstReleaseWasOffered(t *testing.T) {
	g := newGateway(t).startUnruly()
	for range 2 {
		assert.Contains(t, g.value("s.capabilities()", releasedJournal(t)), `"roots"`)
	}
	assert.Equal(t, []string{"start", "start"}, g.happened(), "the tools are listed once more, and none is called")
	assert.Equal(t, "claims {}", g.value("s.capabilities()"))
}

func TestAJournalOfTheFirstReleaseDoesNotFitToolsThatHaveChanged(t *testing.T) {
	g := newGateway(t).startUnruly()
	g.value("s.swap()")
	g.value("s.pong()")
	_, err := g.run("s.capabilities()", releasedJournal(t))
	assert.ErrorContains(t, err, `the library "s" has changed`)
}
