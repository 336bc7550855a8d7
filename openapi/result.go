package openapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/httpgate"
	"github.com/autolang/autolang/internal/schema"
)

// result says how the body of a success becomes a function's answer.
type result struct {
	format format // JSON, text or binary
	isUnit bool
	accept string
}

// result reads a Responses Object. It also returns the schema of the answer, which is nil for any JSON.
func (r operationReader) result(method string, responses object) (result, any) {
	r.Spend(len(responses))
	statuses := slices.DeleteFunc(slices.Sorted(maps.Keys(responses)), func(status string) bool { return !strings.HasPrefix(status, "2") })
	mayHaveBody := func(status string) bool { return status != "204" && status != "205" }
	if method == http.MethodHead || len(statuses) > 0 && !slices.ContainsFunc(statuses, mayHaveBody) {
		return result{isUnit: true}, nil
	}
	if len(statuses) == 0 {
		statuses = []string{"default"}
	}
	var all result
	var schemas []any
	mayBeEmpty := false
	for _, status := range statuses {
		response, err := r.follow(responses[status])
		content := as[object](response["content"])
		if err != nil {
			return result{}, nil
		}
		if len(content) == 0 || !mayHaveBody(status) {
			mayBeEmpty = true
			continue
		}
		one, answer := r.resultOf(content)
		if len(schemas) == 0 || one.format < all.format {
			all = one
		}
		if !slices.ContainsFunc(schemas, func(earlier any) bool { return reflect.DeepEqual(earlier, answer) }) {
			schemas = append(schemas, answer)
		}
		if !r.Spend(len(content) + len(schemas)) {
			break
		}
	}
	switch {
	case len(schemas) == 0, all.format == binaryFormat:
		return all, nil
	case all.format == textFormat:
		return all, object{"type": "string"}
	case len(schemas) == 1:
		return all, object{"allOf": schemas, "nullable": mayBeEmpty || r.Flat(schemas[0])["nullable"] == true}
	}
	return all, object{"anyOf": schemas, "nullable": mayBeEmpty}
}

// resultOf chooses among the media types of one response.
func (r operationReader) resultOf(content object) (result, any) {
	mediaType := bestMediaType(content)
	answer := as[object](content[mediaType])["schema"]
	one := result{format: formatOf(mediaType)}
	if checkHeaderValue(mediaType) == nil {
		one.accept = mediaType
	}
	flat := r.Flat(answer)
	isText := flat["type"] == "string" && flat["format"] != "binary" && flat["contentMediaType"] == nil
	switch {
	case one.format == jsonFormat:
		return one, answer
	case one.format == anyFormat && flat["type"] != "string":
		return result{accept: jsonType + ", */*;q=0.1"}, answer
	case one.format == textFormat, one.format == formFormat, isText:
		one.format = textFormat
	default:
		one.format = binaryFormat
	}
	return one, object{"type": "string"}
}

func (r result) answer() schema.Answer {
	switch {
	case r.isUnit:
		return schema.NoAnswer
	case r.format == binaryFormat:
		return schema.BytesAnswer
	}
	return schema.TypedAnswer
}

// read returns the body of a success as JSON. Text that is not the JSON it should be becomes a string, which the script can still see.
func (r result) read(response *httpgate.Response) json.RawMessage {
	if r.format == binaryFormat {
		return []byte(jsonText([]byte(response.Body)))
	}
	text := strings.TrimPrefix(response.Text(), "\uFEFF")
	switch {
	case r.isUnit, r.format == jsonFormat && strings.TrimSpace(text) == "":
		return []byte("null")
	case r.format == jsonFormat && json.Valid([]byte(text)):
		return []byte(text)
	}
	return []byte(jsonText(text))
}

// statusError describes a response that is no success.
func statusError(response *httpgate.Response) error {
	const mostShown = 1000
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", response.Status, http.StatusText(response.Status)))
	if location := response.Header.Get("Location"); location != "" && response.Status/100 == 3 {
		text += fmt.Sprintf(", to %.*s, which was not followed", mostShown, location)
	}
	body := strings.TrimSpace(response.Text())
	if start := fmt.Sprintf("%.*s", mostShown, body); start != body {
		text += ": " + start + "…"
	} else if body != "" {
		text += ": " + body
	}
	return bindings.WithStatus(errors.New(strings.ToValidUTF8(text, "\uFFFD")), response.Status, httpgate.RetryAfter(response.Header))
}
