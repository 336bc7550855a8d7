package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type object = map[string]any

// The scripted model misspells a field, mends it, and then repeats what the tool told it.
func TestTheSDKCarriesScriptsAndReplies(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []struct{ Content string }
			Tools    []struct {
				Function struct{ Name, Description string }
			}
		}
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		tool, last := request.Tools[0].Function, request.Messages[len(request.Messages)-1].Content
		assert.Contains(t, tool.Description, "fun parcels(): List<Parcel>")
		message := object{"role": "assistant", "content": last}
		switch len(request.Messages) {
		case 1:
			message = useTool(tool.Name, "gram")
		case 3:
			assert.Contains(t, last, "did not compile")
			message = useTool(tool.Name, "grams")
		}
		w.Header().Set("Content-Type", "application/json")
		assert.NoError(t, json.NewEncoder(w).Encode(object{"choices": []object{{"message": message}}}))
	}))
	defer server.Close()
	client := openai.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("unused"))
	answer, err := ask(t.Context(), client, "scripted", "How heavy are the parcels for NL?")
	require.NoError(t, err)
	assert.Equal(t, "value: 650", answer)
}

func useTool(name, field string) object {
	script := `@import("post") post.parcels().filter { it.country == "NL" }.sumOf { it.` + field + ` }`
	call := object{"id": field, "type": "function", "function": object{"name": name, "arguments": fmt.Sprintf(`{"script": %q}`, script)}}
	return object{"role": "assistant", "tool_calls": []object{call}}
}
