package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/autolang/autolang/internal/message"
	"github.com/autolang/autolang/internal/schema"
)

// maxDocument is the most bytes of a document, before and after YAML's aliases are expanded.
const maxDocument = 64 << 20

// object is a part of a document. A member of the wrong type counts as absent.
type object = map[string]any

func as[T any](v any) T {
	t, _ := v.(T)
	return t
}

type document struct{ *schema.Shared }

func readDocument(text []byte) (document, error) {
	if len(text) > maxDocument {
		return document{}, fmt.Errorf("the document passes the limit of %s", message.ByteCount(maxDocument))
	}
	text, err := asJSON(text)
	if err != nil {
		return document{}, fmt.Errorf("reading the document: %w", err)
	}
	shared, err := schema.NewShared(text)
	if err != nil {
		return document{}, fmt.Errorf("reading the document: %w", err)
	}
	d := document{shared}
	return d, d.checkVersion()
}

func asJSON(text []byte) (_ []byte, err error) {
	if len(text) > 0 && text[0] >= 0xEF { // a byte order mark. Without one, a large text is not copied.
		if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
			return nil, err
		}
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return text, nil
	}
	return yamlToJSON(text)
}

func (d document) checkVersion() error {
	version := fmt.Sprint(d.Member("openapi"))
	switch {
	case strings.HasPrefix(version+".", "3.0."), strings.HasPrefix(version+".", "3.1."):
		return nil
	case d.Member("swagger") != nil:
		return errors.New("the document is Swagger 2.0; convert it to OpenAPI 3.0 or 3.1")
	case d.Member("openapi") == nil:
		return errors.New(`the document has no "openapi" key with its version`)
	}
	return fmt.Errorf("the document is OpenAPI %.20s, and only 3.0 and 3.1 are supported", version)
}

// summary returns what the model is told about the whole API.
func (d document) summary() string {
	info := as[object](d.Member("info"))
	return sentences(as[string](info["title"]), fmt.Sprintf("%.1000s", cmp.Or(as[string](info["summary"]), as[string](info["description"]))))
}

// sentences joins texts, with a full stop after each that lacks one.
func sentences(texts ...string) string {
	var joined string
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if text != "" && joined != "" && !strings.ContainsAny(joined[len(joined)-1:], ".!?:") {
			joined += "."
		}
		joined = strings.TrimSpace(joined + " " + text)
	}
	return joined
}

// follow returns an object, or what its $ref leads to with the object's own members laid over that.
func (d document) follow(v any) (object, error) {
	const longestChain = 32
	o := as[object](v)
	for range longestChain {
		ref, isRef := o["$ref"].(string)
		if !d.Spend(1 + len(o)) {
			return nil, d.Err()
		}
		if !isRef {
			return o, nil
		}
		if !strings.HasPrefix(ref, "#") {
			return nil, fmt.Errorf("the $ref %.200q is outside the document, and is not fetched", ref)
		}
		target, found := d.Resolve(ref).(object)
		if !found {
			return nil, fmt.Errorf("the $ref %.200q leads to nothing", ref)
		}
		target = maps.Clone(target)
		for key, member := range o {
			if key != "$ref" {
				target[key] = member
			}
		}
		o = target
	}
	return nil, fmt.Errorf("the $ref %.200q is in a cycle, or a chain of over %d", o["$ref"], longestChain)
}

// serverURLs returns the URLs of a list of servers.
func serverURLs(servers any) (urls []string) {
	for _, server := range as[[]any](servers) {
		urls = append(urls, strings.TrimRight(as[string](as[object](server)["url"]), "/"))
	}
	return urls
}
