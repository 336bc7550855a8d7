package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/internal/schema"
)

// answerOf returns a tool's result as JSON. Content blocks that do not merely repeat a structured
// object are added to it, under schema.ContentKey.
func answerOf(tool string, result *sdk.CallToolResult) (json.RawMessage, error) {
	object, isObject := result.StructuredContent.(map[string]any)
	isEmpty := isObject && len(object) == 0 || reflect.DeepEqual(result.StructuredContent, json.RawMessage("null"))
	switch {
	case result.IsError:
		return nil, errors.New(cmp.Or(errorText(result), tool+" failed, and did not say why"))
	case result.StructuredContent == nil, isEmpty && len(result.Content) > 0:
		return contentJSON(result.Content)
	case !isObject || object[schema.ContentKey] != nil:
		return json.Marshal(result.StructuredContent)
	}
	more := slices.DeleteFunc(slices.Clone(result.Content), repeatsPartOf(object))
	if len(more) == 0 {
		return json.Marshal(object)
	}
	content, err := contentJSON(more)
	if err != nil {
		return nil, err
	}
	object = maps.Clone(object)
	object[schema.ContentKey] = content
	return json.Marshal(object)
}

// repeatsPartOf returns a test for a block that only repeats structured content, one of its members, or an item of one.
// The protocol asks for the first, and servers that wrap a result in an object send the others.
func repeatsPartOf(structured map[string]any) func(sdk.Content) bool {
	const longestCompared = 256 << 10 // longer JSON is taken to be the copy
	parts := sync.OnceValue(func() map[string]bool {
		texts := map[string]bool{canonical(structured): true}
		for _, member := range structured {
			items, _ := member.([]any)
			for _, part := range append(slices.Clip(items), member) {
				texts[canonical(part)] = true
			}
		}
		return texts
	})
	return func(block sdk.Content) bool {
		text, isText := block.(*sdk.TextContent)
		if !isText {
			return false
		}
		if len(text.Text) > longestCompared && text.Text[0] == '{' || text.Text == "" || parts()[canonical(text.Text)] {
			return true
		}
		var decoded any
		return json.Unmarshal([]byte(text.Text), &decoded) == nil && parts()[canonical(decoded)]
	}
}

// canonical returns JSON that is the same for equal data, however its numbers were spelled.
func canonical(data any) string {
	var plain any
	text, _ := json.Marshal(data) // it was decoded from JSON
	if json.Unmarshal(text, &plain) == nil {
		text, _ = json.Marshal(plain)
	}
	return string(text)
}

func errorText(result *sdk.CallToolResult) string {
	var lines []string
	for _, content := range result.Content {
		if text, ok := content.(*sdk.TextContent); ok {
			lines = append(lines, text.Text)
		}
	}
	if len(lines) == 0 && result.StructuredContent != nil {
		if data, err := json.Marshal(result.StructuredContent); err == nil {
			return string(data)
		}
	}
	return strings.Join(lines, "\n")
}

// contentJSON returns null for no content, the value of one block, or an array of several.
func contentJSON(blocks []sdk.Content) (json.RawMessage, error) {
	values := make([]any, len(blocks))
	for i, block := range blocks {
		values[i] = block
		if text, ok := block.(*sdk.TextContent); ok {
			values[i] = textValue(text.Text)
		}
	}
	switch len(values) {
	case 0:
		return json.Marshal(nil)
	case 1:
		return json.Marshal(values[0])
	}
	return json.Marshal(values)
}

// textValue returns the object or array that text holds, or else text itself: "1.10" may be a version.
func textValue(text string) any {
	if trimmed := strings.TrimSpace(text); strings.IndexAny(trimmed, "{[") == 0 && json.Valid([]byte(trimmed)) {
		return json.RawMessage(trimmed)
	}
	return text
}
