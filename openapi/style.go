package openapi

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/httpgate"
)

// style says how a value is written in a URL, a header or a form. See "Style Values" in the specification.
type style struct {
	name                   styleName
	explode, allowReserved bool
	json                   jsonUse
}

type styleName string

const (
	simple         styleName = "simple"
	label          styleName = "label"
	matrix         styleName = "matrix"
	form           styleName = "form"
	spaceDelimited styleName = "spaceDelimited"
	pipeDelimited  styleName = "pipeDelimited"
	deepObject     styleName = "deepObject"
)

// jsonUse says which values are written as JSON text before the style applies.
type jsonUse uint8

const (
	noJSON jsonUse = iota
	objectsAsJSON
	wholeAsJSON
)

// parts is a value one level deep: a scalar, a list's items, or an object's keys and values in turn.
type parts struct {
	texts            []string
	isList, isObject bool
}

// split takes decoded JSON. It leaves out a null, as RFC 6570 does.
func (s style) split(v any) (p parts, err error) {
	members, isObject := v.(object)
	items, isList := v.([]any)
	switch {
	case v == nil:
		return p, nil
	case s.json == wholeAsJSON, s.json == objectsAsJSON && isObject:
		return parts{texts: []string{jsonText(v)}}, nil
	case isObject:
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if members[key] != nil {
				items = append(items, key, members[key])
			}
		}
	case !isList:
		items = []any{v}
	}
	p = parts{isList: isList, isObject: isObject}
	for _, item := range items {
		switch item.(type) {
		case nil:
		case object, []any:
			if s.json == noJSON {
				return p, fmt.Errorf("the style %s cannot hold a list or an object inside another", s.name)
			}
			p.texts = append(p.texts, jsonText(item))
		default:
			p.texts = append(p.texts, fmt.Sprint(item))
		}
	}
	return p, nil
}

// checkDelimiters refuses an item that the server would read as several, because no escape tells it from the delimiter.
func (p parts) checkDelimiters(delimiters string) error {
	for _, text := range p.texts {
		if at := strings.IndexAny(text, delimiters); at >= 0 && (p.isList || p.isObject) {
			return fmt.Errorf("the item %.60q has %q, which separates the items", text, text[at:at+1])
		}
	}
	return nil
}

// expand writes a value in the style simple, label or matrix.
func (s style) expand(name string, p parts, escape func(string) string) string {
	prefix, separator := "", ","
	switch s.name {
	case label:
		prefix = "."
	case matrix:
		prefix = ";"
	}
	if s.explode && prefix != "" {
		separator = prefix
	}
	var pieces []string
	for i, text := range p.texts {
		if s.explode && p.isObject && i%2 == 1 {
			pieces[len(pieces)-1] += "=" + escape(text)
		} else {
			pieces = append(pieces, escape(text))
		}
	}
	for i, piece := range pieces {
		if s.name == matrix && (s.explode && !p.isObject || !s.explode && i == 0) {
			pieces[i] = strings.TrimSuffix(escape(name)+"="+piece, "=")
		}
	}
	return prefix + strings.Join(pieces, separator)
}

// inPath returns a value as a part of a path.
func (s style) inPath(name string, v any) (string, error) {
	p, err := s.split(v)
	if err == nil && s.name == label && s.explode {
		err = p.checkDelimiters(".")
	}
	if err != nil {
		return "", err
	}
	text := s.expand(name, p, func(text string) string { return escape(text, "") })
	if text == "" || len(p.texts) == 0 {
		return "", errors.New("it cannot be empty, since it is a part of the path")
	}
	return text, nil
}

// inHeader returns a value as a header has it, which is with no escapes, and whether there is one to send.
func (s style) inHeader(v any) (text string, isSent bool, err error) {
	p, err := s.split(v)
	if err != nil {
		return "", false, err
	}
	if err := p.checkDelimiters(","); err != nil {
		return "", false, err
	}
	text = s.expand("", p, func(text string) string { return text })
	return text, len(p.texts) > 0, checkHeaderValue(text)
}

// escape percent-encodes each byte that is neither unreserved nor kept.
func escape(text, kept string) string {
	const digits = "0123456789ABCDEF"
	escaped := make([]byte, 0, len(text))
	for i := range len(text) {
		if c := text[i]; httpgate.IsUnreserved(c) || strings.IndexByte(kept, c) >= 0 {
			escaped = append(escaped, c)
		} else {
			escaped = append(escaped, '%', digits[c>>4], digits[c&15])
		}
	}
	return string(escaped)
}

func checkHeaderValue(text string) error {
	switch {
	case strings.ContainsFunc(text, func(c rune) bool { return c < ' ' && c != '\t' || c == 0x7F }):
		return errors.New("a header cannot have a line end or another control character")
	case strings.Trim(text, " \t") != text:
		return errors.New("a header cannot start or end with a space")
	}
	return nil
}

func isHeaderName(name string) bool { return name != "" && escape(name, "!#$&'*+^`|") == name }
