package openapi

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/autolang/autolang/internal/wire"
)

// formWriter writes a query, or a body of the type application/x-www-form-urlencoded.
type formWriter struct {
	strings.Builder
	limit    int     // of bytes. A style repeats names, so a small value can make a large text.
	declared nameSet // the names that the keys of an object must not pass for

	deepNames int64 // the bytes of the names that writeDeep has built, some of them for nulls that write nothing
}

// nameSet holds names as a lenient server compares them: without case, _, - or a subscript.
type nameSet map[string]bool

func lenient(name string) string {
	base, _, _ := strings.Cut(name, "[")
	return wire.Fold(base)
}

func (s nameSet) add(name string)      { s[lenient(name)] = true }
func (s nameSet) has(name string) bool { return s[lenient(name)] }

func errHasOwnParameter(key string) error {
	return fmt.Errorf("the key %.60q could be taken for a parameter of its own", key)
}

// write adds the pairs for one parameter, whose value is decoded JSON.
func (w *formWriter) write(p parameter, v any) error {
	s := p.style
	switch {
	case v == nil && p.isRequired:
		return w.pair(p.name, "")
	case s.name == deepObject:
		return w.writeDeep(s, p.name, v)
	}
	value, err := s.split(v)
	if err != nil || len(value.texts) == 0 {
		return err
	}
	if !s.explode {
		return w.writeJoined(s, p.name, value)
	}
	for i := 0; i < len(value.texts); i++ {
		name := p.name
		if value.isObject {
			name = value.texts[i]
			i++
		}
		if value.isObject && w.declared.has(name) && lenient(name) != lenient(p.name) {
			return errHasOwnParameter(name)
		}
		if err := w.pair(name, s.escapeInForm(value.texts[i], false)); err != nil {
			return err
		}
	}
	return nil
}

func (w *formWriter) writeJoined(s style, name string, value parts) error {
	delimiter := ","
	switch s.name {
	case spaceDelimited:
		delimiter = " "
	case pipeDelimited:
		delimiter = "|"
	}
	if delimiter != "," {
		if err := value.checkDelimiters(delimiter); err != nil {
			return err
		}
	}
	for i, text := range value.texts {
		value.texts[i] = s.escapeInForm(text, value.isList || value.isObject)
	}
	return w.pair(name, strings.Join(value.texts, escape(delimiter, ",")))
}

// writeDeep writes name[key]=value. The specification stops at one level of an object;
// below that, and for a list, this follows the convention of Rails, PHP and Stripe.
func (w *formWriter) writeDeep(s style, name string, v any) error {
	const slack = 16
	w.deepNames += int64(len(name))
	if w.deepNames > slack*int64(w.limit) {
		return w.errTooLong()
	}
	switch v := v.(type) {
	case nil:
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if key == "" || strings.ContainsAny(key, "[]") {
				return fmt.Errorf("the key %.60q cannot be written between brackets", key)
			}
			if err := w.writeDeep(s, name+"["+key+"]", v[key]); err != nil {
				return err
			}
		}
	case []any:
		for i, item := range v {
			if err := w.writeDeep(s, name+"["+strconv.Itoa(i)+"]", item); err != nil {
				return err
			}
		}
	default:
		return w.pair(name, s.escapeInForm(fmt.Sprint(v), false))
	}
	return nil
}

// escapeInForm never lets through what would end the value or be decoded, even with
// allowReserved, so the server reads the very text that a policy has checked.
func (s style) escapeInForm(text string, isItem bool) string {
	const harmless = ":/?@!$'()*="
	switch {
	case !s.allowReserved:
		return escape(text, "")
	case isItem:
		return escape(text, harmless)
	}
	return escape(text, harmless+",")
}

func (w *formWriter) pair(name, escapedValue string) error {
	if w.Len() > 0 {
		w.WriteByte('&')
	}
	w.WriteString(escape(name, "") + "=" + escapedValue)
	if w.Len() > w.limit {
		return w.errTooLong()
	}
	return nil
}

func (w *formWriter) errTooLong() error {
	return fmt.Errorf("once it is encoded, the request passes the limit of %d bytes", w.limit)
}
