package wire

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Encode returns the text that json.Marshal gives for a [Copier]'s copy of v, and charges the meter for it.
// It makes no such copy, which would take ten times the memory of the text. Journals hold its hash, so it must not change.
func Encode(m Meter, v Value) (json.RawMessage, error) {
	e := encoder{meter: m, scalars: Copier{Meter: m}}
	text := e.value(nil, v)
	return text, e.err
}

type encoder struct {
	meter   Meter
	scalars Copier
	err     error
}

func (e *encoder) value(b []byte, v Value) []byte {
	switch v := v.(type) {
	case List:
		b = append(b, '[')
		for _, item := range v {
			b = e.value(e.separate(b), item)
		}
		return append(b, ']')
	case Map:
		members := make(map[string]Value, len(v))
		for _, entry := range v {
			members[entry.Name] = entry.Value
		}
		return appendObject(e, b, members, e.value)
	case Record:
		members := make(map[string]Value, len(v.Fields))
		for i, field := range v.Fields {
			if declared := v.Type.Fields[i]; !declared.IsAdded || !isNull(field) {
				members[declared.Name] = field
			}
		}
		return appendObject(e, b, members, e.value)
	case JSON:
		e.meter.Charge(int64(20+len(v)>>1), 0)
		return e.nextJSON(b, newDecoder(v))
	}
	return e.data(b, e.scalars.Copy(v))
}

// isNull reports whether a Copier makes nil of v.
func isNull(v Value) bool {
	switch v := v.(type) {
	case nil, Omitted, WrittenNull:
		return true
	case JSON:
		return strings.TrimSpace(string(v)) == "null"
	case Untyped:
		return v.Data == nil
	}
	return false
}

// separate adds the comma before an item or a member, unless it is the first.
func (e *encoder) separate(b []byte) []byte {
	e.meter.Charge(2, int64(len(`,[]`)))
	if last := b[len(b)-1]; last == '[' || last == '{' {
		return b
	}
	return append(b, ',')
}

func appendObject[V any](e *encoder, b []byte, members map[string]V, appendMember func([]byte, V) []byte) []byte {
	const memberCost = 12
	e.meter.Charge(memberCost*int64(1+len(members)), 0)
	b = append(b, '{')
	for _, key := range slices.Sorted(maps.Keys(members)) {
		b = appendMember(append(e.data(e.separate(b), key), ':'), members[key])
	}
	return append(b, '}')
}

// nextJSON writes the decoder's next value, with the keys of its objects sorted.
func (e *encoder) nextJSON(b []byte, decoder *json.Decoder) []byte {
	e.meter.Charge(tokenCost, 0)
	token, _ := decoder.Token() // the text is valid
	switch token {
	case json.Delim('['):
		for b = append(b, '['); decoder.More(); {
			b = e.nextJSON(e.separate(b), decoder)
		}
		_, _ = decoder.Token()
		return append(b, ']')
	case json.Delim('{'):
		members := map[string][]byte{}
		for decoder.More() {
			e.meter.Charge(tokenCost, 0)
			key, _ := decoder.Token()
			members[key.(string)] = e.nextJSON(nil, decoder)
		}
		_, _ = decoder.Token()
		return appendObject(e, b, members, func(b, text []byte) []byte {
			e.meter.Charge(int64(len(text)>>4), 0) // each level copies it
			return append(b, text...)
		})
	}
	if number, isNumber := token.(json.Number); isNumber {
		return e.data(b, e.scalars.number(string(number)))
	}
	return e.data(b, token)
}

func (e *encoder) data(b []byte, data any) []byte {
	const marshalCost = 8
	size := textSize(data)
	e.meter.Charge(marshalCost+size>>2, size)
	text, err := json.Marshal(data)
	if err != nil {
		e.err = err
	}
	e.meter.Charge(0, max(int64(len(text))-size, 0)) // numbers and quotes
	return append(b, text...)
}

// textSize returns about the bytes that the JSON of untyped data has. Data can repeat one long string many times.
func textSize(data any) int64 {
	const escapeSize, separatorSize = 5, 8
	switch data := data.(type) {
	case string:
		return EncodedSize(data) + escapeSize*int64(strings.Count(data, "<")+strings.Count(data, ">")+strings.Count(data, "&"))
	case []byte:
		return 2 * int64(len(data))
	case json.RawMessage:
		return int64(len(data))
	case []any:
		size := separatorSize * int64(len(data))
		for _, item := range data {
			size += textSize(item)
		}
		return size
	case map[string]any:
		size := separatorSize * int64(len(data))
		for key, item := range data {
			size += textSize(key) + textSize(item)
		}
		return size
	}
	return 0
}
