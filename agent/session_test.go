package agent_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/agent"
)

func TestEachSessionKeepsItsOwnVariables(t *testing.T) {
	plain, err := agent.New(nil)
	require.NoError(t, err)
	tool := plain.InSession()
	assert.Contains(t, tool.Description, "are kept for your next script")
	require.NoError(t, tool.Call(t.Context(), `{"script": "val n = 41"}`).Err)
	assert.Contains(t, tool.Call(t.Context(), `{"script": "n + 1"}`).Text, "42")
	assert.Error(t, plain.Call(t.Context(), `{"script": "n"}`).Err)
	assert.Error(t, plain.InSession().Call(t.Context(), `{"script": "n"}`).Err)
}
