package jsontext

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestItWritesWhatEncodingJSONDoes(t *testing.T) {
	data := map[string]any{
		"long": "a" + strings.Repeat("é\x01😀", 9000), "<b>": []any{nil, true, int64(1 << 62), 1e21, "", []any{}, map[string]any{}, []any{0.5}},
	}
	for _, indent := range []string{"", "  "} {
		var want, got strings.Builder
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", indent)
		require.NoError(t, encoder.Encode(data))
		require.NoError(t, Write(&got, data, indent))
		assert.Equal(t, want.String(), got.String()+"\n")
	}
}

func TestStartEndsAtACharacterAndCountsThemAll(t *testing.T) {
	start, characters := Start("éééé", "", 4)
	assert.Equal(t, `"é`, start)
	assert.Equal(t, 6, characters)
}
