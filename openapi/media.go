package openapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// format is a family of media types. An earlier one is preferred.
type format uint8

const (
	jsonFormat format = iota
	formFormat
	anyFormat // a range such as */*
	textFormat
	binaryFormat
)

const jsonType = "application/json"

// essence returns a media type in lower case, without its parameters.
func essence(mediaType string) string {
	bare, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(bare))
}

func formatOf(mediaType string) format {
	bare := essence(mediaType)
	endsIn := func(suffix string) bool { return strings.HasSuffix(bare, suffix) }
	switch {
	case endsIn("/json"), endsIn("+json"):
		return jsonFormat
	case bare == "application/x-www-form-urlencoded":
		return formFormat
	case bare == "*/*", bare == "application/*":
		return anyFormat
	case strings.HasPrefix(bare, "text/"), slices.ContainsFunc([]string{"/xml", "+xml", "yaml", "ndjson", "jsonl", "/javascript", "/sql", "/graphql"}, endsIn):
		return textFormat
	}
	return binaryFormat
}

// bestMediaType chooses among the keys of a content object that is not empty.
func bestMediaType(content object) string {
	isSpecial := func(mediaType string) int {
		if bare := essence(mediaType); bare == jsonType || bare == "text/plain" {
			return 0
		}
		return 1
	}
	return slices.MinFunc(slices.Collect(maps.Keys(content)), func(a, b string) int {
		return cmp.Or(cmp.Compare(formatOf(a), formatOf(b)), cmp.Compare(isSpecial(a), isSpecial(b)), cmp.Compare(a, b))
	})
}

// concreteType returns a media type as a Content-Type header can have it.
func concreteType(mediaType string) string {
	switch {
	case !strings.Contains(mediaType, "*") && checkHeaderValue(mediaType) == nil:
		return mediaType
	case formatOf(mediaType) == textFormat:
		return "text/plain"
	}
	return jsonType
}
