package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/autolang/autolang/internal/schema"
	"github.com/autolang/autolang/internal/wire"
)

// body says how arguments become the body of a request.
type body struct {
	format      format // JSON, a form or text
	contentType string
	isRequired  bool

	properties []parameter
	names      nameSet // of the properties
	// whole is the argument that is the whole body, or "". Beside properties, it is for the alternatives that have none.
	whole string
}

// body reads a Request Body Object, and adds its parameters to the input.
func (r operationReader) body(o *operation, given any, into *input) (*body, error) {
	described, err := r.follow(given)
	if err != nil {
		return nil, fmt.Errorf("its body: %w", err)
	}
	content, isRequired := as[object](described["content"]), described["required"] == true
	r.Spend(len(content))
	switch {
	case len(content) == 0, o.onlyReads() && !isRequired:
		return nil, nil
	case o.onlyReads():
		return nil, fmt.Errorf("it needs a body, to which HTTP gives no meaning in a %s", o.method)
	}
	mediaType := bestMediaType(content)
	media := as[object](content[mediaType])
	b := &body{format: formatOf(mediaType), contentType: concreteType(mediaType), isRequired: isRequired, names: nameSet{}}
	flat := r.Flat(media["schema"])
	switch {
	case b.format == binaryFormat, b.format == anyFormat && flat["format"] == "binary":
		return nil, fmt.Errorf("its body is %.100s, and only JSON, URL-encoded forms and text can be sent", mediaType)
	case b.format == textFormat && (flat["properties"] != nil || flat["items"] != nil):
		return nil, fmt.Errorf("its body is an object or a list as %.100s, and only JSON and URL-encoded forms can be built", mediaType)
	case b.format == textFormat:
		b.whole = into.add("request", "body", annotated(object{"type": "string", "description": flat["description"]}, described), isRequired)
		return b, nil
	case b.format == anyFormat:
		b.format = jsonFormat
	}
	return b, b.addArguments(r.Object(media["schema"]), media, described, into)
}

// addArguments makes a parameter of each property, or else one of the whole body.
func (b *body) addArguments(o schema.Object, media, described object, into *input) error {
	switch {
	case len(o.Properties) == 0 && o.IsClosed:
		return nil
	case len(o.Properties) == 0, len(o.Properties)+len(into.properties) >= schema.MaxParams:
		b.whole = into.add("request", "body", annotated(media["schema"], described), b.isRequired)
		return nil
	}
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(o.Properties)), func(name string) bool { return slices.Contains(o.Required, name) })
	for i, name := range slices.Concat(o.Required, optional) {
		p := parameter{name: name, isRequired: i < len(o.Required)}
		if b.format == formFormat {
			var err error
			if p.style, err = fieldStyle(as[object](as[object](media["encoding"])[name])); err != nil {
				return fmt.Errorf("the field %.100q: %w", name, err)
			}
		}
		p.argument = into.add("body", name, o.Properties[name], p.isRequired && b.isRequired)
		b.properties = append(b.properties, p)
		b.names.add(name)
	}
	into.rest, into.needs = o.Rest, o.Needs
	if !b.isRequired && len(o.Required) > 0 {
		into.needs += " (a body needs " + strings.Join(o.Required, " and ") + ")"
	}
	if len(o.Others) > 0 && b.format == jsonFormat {
		b.whole = into.add("request", "body", object{"anyOf": o.Others, "description": "The whole body, in place of its properties."}, false)
	}
	return nil
}

// fieldStyle reads the Encoding Object of a form's field, which may be nil.
func fieldStyle(encoding object) (style, error) {
	if encoding["style"] != nil || encoding["explode"] != nil || encoding["allowReserved"] != nil {
		return readStyle(inQuery, encoding)
	}
	s := style{name: form, explode: true, json: objectsAsJSON}
	if formatOf(as[string](encoding["contentType"])) == jsonFormat {
		s.json = wholeAsJSON
	}
	return s, nil
}

// encode returns the body, and whether there is one. It is given the arguments that no other part of the request has taken.
func (b *body) encode(arguments map[string]json.RawMessage, limit int) (text string, isSent bool, bad *wire.Mismatch) {
	if len(arguments) == 0 && !b.isRequired {
		return "", false, nil
	}
	if whole, isGiven := arguments[b.whole]; isGiven && b.whole != "" {
		if len(arguments) > 1 {
			return "", false, wire.Mismatchf("it is the whole body, so no property of the body can be given too").In(b.whole)
		}
		text, err := b.encodeWhole(whole, limit)
		return text, true, refusal(b.whole, err)
	}
	members, bad := b.members(arguments)
	if bad != nil {
		return "", false, bad
	}
	if b.format == formFormat {
		text, bad = b.encodeForm(members, limit)
		return text, true, bad
	}
	return jsonText(members), true, nil
}

// members returns the body's properties under their own names.
func (b *body) members(arguments map[string]json.RawMessage) (map[string]json.RawMessage, *wire.Mismatch) {
	members := make(map[string]json.RawMessage, len(arguments))
	for _, p := range b.properties {
		given, isGiven := arguments[p.argument]
		if isGiven {
			members[p.name] = given
			delete(arguments, p.argument)
		} else if p.isRequired {
			return nil, wire.Mismatchf("it is required when any other part of the body is given").In(p.argument)
		}
	}
	if err := b.checkUndeclared(arguments); err != nil {
		return nil, refusal("extra", err)
	}
	maps.Copy(members, arguments)
	return members, nil
}

// checkUndeclared keeps a script from sending a property where a policy would not look for it.
func (b *body) checkUndeclared(members map[string]json.RawMessage) error {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if b.names.has(name) {
			return errHasOwnParameter(name)
		}
	}
	return nil
}

func (b *body) encodeWhole(whole json.RawMessage, limit int) (string, error) {
	if b.format == textFormat {
		return as[string](decode(whole)), nil
	}
	var members map[string]json.RawMessage
	notObject := json.Unmarshal(whole, &members)
	if b.format == jsonFormat {
		return string(whole), b.checkUndeclared(members)
	}
	if notObject != nil {
		return "", errors.New("a form is made from a map")
	}
	text, bad := b.encodeForm(members, limit)
	if bad != nil {
		return "", bad
	}
	return text, nil
}

func (b *body) encodeForm(members map[string]json.RawMessage, limit int) (string, *wire.Mismatch) {
	fields := slices.Clone(b.properties)
	undeclared, _ := fieldStyle(nil) // the default is always defined
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !b.names.has(name) {
			fields = append(fields, parameter{argument: name, name: name, style: undeclared})
		}
	}
	w := &formWriter{limit: limit, declared: b.names}
	for _, p := range fields {
		if given, isGiven := members[p.name]; isGiven {
			if err := w.write(p, decode(given)); err != nil {
				return "", refusal(p.argument, err)
			}
		}
	}
	return w.String(), nil
}

// decode reads JSON that is known to be valid, and keeps the digits of its numbers.
func decode(text json.RawMessage) (v any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&v)
	return v
}

// jsonText encodes what was decoded from JSON, which cannot fail.
func jsonText(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return strings.TrimSuffix(text.String(), "\n")
}
