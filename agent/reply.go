package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/autolang/autolang"
)

// The most characters that a model is sent.
const defaultMaxReply, leastMaxReply = 10_000, 500

// replyText returns the output and then the value or error. Long output cannot crowd those out.
func replyText(result *autolang.Result, err error, maxReply int) string {
	output, ending := strings.TrimSuffix(result.Output, "\n"), ""
	switch {
	case errors.As(err, new(*autolang.CompileError)):
		ending = "The script did not compile, so nothing ran.\n" + err.Error()
	case err != nil:
		ending = err.Error()
	case result.Value != nil:
		ending = "value: " + encode(new(imageFinder).replace(result.Value))
	case strings.TrimSpace(output) == "":
		return fmt.Sprintf("The script printed and returned nothing. It ran to its end; host calls made: %d.", result.Usage.Calls)
	}
	if output == "" || ending == "" {
		return cut(output+ending, maxReply)
	}
	keptForOutput := maxReply / 2
	if err != nil {
		keptForOutput = maxReply / 10 // the calls already made matter more
	}
	ending = cut(ending, maxReply-1-min(utf8.RuneCountInString(output), keptForOutput))
	return cut(output, maxReply-1-utf8.RuneCountInString(ending)) + "\n" + ending
}

func encode(data any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(data); err != nil {
		return fmt.Sprint(data)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// cut returns text in at most limit characters, with a mark among them if some are left out.
func cut(text string, limit int) string {
	length := utf8.RuneCountInString(text)
	if length <= limit {
		return text
	}
	mark := fmt.Sprintf("\n[truncated: there were %d characters]", length)
	kept := limit - len(mark)
	for offset := range text {
		kept--
		if kept < 0 {
			return text[:offset] + mark
		}
	}
	return text
}
