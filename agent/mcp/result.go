package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/schema"
)

// answerOf returns a tool's result as JSON. Content blocks that do not merely repeat a structured
// object are added to it, under schema.ContentKey.
func answerOf(tool string, result *sdk.CallToolResult) (json.RawMessage, error) {
	switch {
	case result.IsError:
		text := cmp.Or(errorText(result), tool+" failed, and did not say why")
		return nil, bindings.WithStatus(errors.New(text), statusIn(text), 0)
	case result.StructuredContent == nil:
		return contentJSON(result.Content)
	}
	structured, err := jsonOf(result.StructuredContent)
	switch {
	case err != nil:
		return nil, err
	case string(structured) == "null", string(structured) == "{}" && len(result.Content) > 0:
		return contentJSON(result.Content)
	case structured[0] != '{':
		return structured, nil
	}
	return withContent(structured, result.Content)
}

// jsonOf encodes data, unless it is valid JSON already.
func jsonOf(data any) (json.RawMessage, error) {
	if text, isText := data.(json.RawMessage); isText {
		return text, nil
	}
	return json.Marshal(data)
}

// withContent adds to a structured object the blocks that say something more. The protocol asks for a block that
// repeats the object, and servers that wrap a result in an object repeat one of its members, or each item of one.
func withContent(object json.RawMessage, blocks []sdk.Content) (json.RawMessage, error) {
	more := deleteText(blocks, func(text string) bool {
		return text == "" || len(text) > largeMessage && text[0] == '{' // so long an object is taken to be the copy
	})
	if len(more) == 0 {
		return object, nil
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(object, &members); err != nil {
		return nil, err
	}
	if own := members[schema.ContentKey]; own != nil && string(own) != "null" {
		return object, nil
	}
	more = withoutRepeats(more, partsOf(object, members))
	if len(more) == 0 {
		return object, nil
	}
	content, err := contentJSON(more)
	if err != nil {
		return nil, err
	}
	members[schema.ContentKey] = content
	return json.Marshal(members)
}

func deleteText(blocks []sdk.Content, matches func(string) bool) []sdk.Content {
	return slices.DeleteFunc(slices.Clone(blocks), func(block sdk.Content) bool {
		text, isText := block.(*sdk.TextContent)
		return isText && matches(text.Text)
	})
}

// partsOf returns an object, each of its members, and each item of those.
func partsOf(object json.RawMessage, members map[string]json.RawMessage) iter.Seq[json.RawMessage] {
	return func(yield func(json.RawMessage) bool) {
		for _, member := range members {
			if !yield(member) || member[0] == '[' && !yieldItems(member, yield) {
				return
			}
		}
		yield(object)
	}
}

func yieldItems(array json.RawMessage, yield func(json.RawMessage) bool) bool {
	items := json.NewDecoder(bytes.NewReader(array))
	_, _ = items.Token() // the bracket
	for item := json.RawMessage(nil); items.More() && items.Decode(&item) == nil; {
		if !yield(item) {
			return false
		}
	}
	return true
}

// withoutRepeats removes each block whose text is one of the parts, as a string or as JSON.
func withoutRepeats(blocks []sdk.Content, parts iter.Seq[json.RawMessage]) []sdk.Content {
	const mostPadding = 16 // a part that is this many times as long as every block is not worth decoding
	formsOf := func(text string) []string {
		quoted, _ := json.Marshal(text) // a string cannot fail
		return []string{string(quoted), canonical([]byte(text))}
	}
	isPart, longest := map[string]bool{}, 0
	for _, block := range blocks {
		if text, isText := block.(*sdk.TextContent); isText {
			longest = max(longest, len(text.Text))
			for _, form := range formsOf(text.Text) {
				isPart[form] = false
			}
		}
	}
	for part := range parts {
		if len(part) > mostPadding*longest {
			continue
		}
		form := canonical(part)
		if _, isWanted := isPart[form]; isWanted {
			isPart[form] = true
		}
	}
	return deleteText(blocks, func(text string) bool {
		return slices.ContainsFunc(formsOf(text), func(form string) bool { return form != "" && isPart[form] })
	})
}

// canonical returns JSON that is the same for equal data, however its numbers were spelled, or "" for other text.
// Large text only loses its spaces, as decoding it would take too much memory.
func canonical(text []byte) string {
	if len(text) > largeMessage {
		var compact bytes.Buffer
		_ = json.Compact(&compact, text) // it writes nothing if it fails
		return compact.String()
	}
	var data any
	if json.Unmarshal(text, &data) != nil {
		return ""
	}
	text, _ = json.Marshal(data) // it was just decoded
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
		return jsonOf(values[0])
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
