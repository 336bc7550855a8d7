package wire

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Ambiguous stands, in a policy's data, for a value that the host might not read as it is given.
type Ambiguous struct{}

// MarshalJSON gives null.
func (Ambiguous) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// Copier copies values into untyped Go data: nil, bool, int64, float64, string, []byte, []any and map[string]any.
// A number that cannot be compared is a json.RawMessage. Properties have their names in the script.
type Copier struct {
	Meter Meter
	// ForPolicy puts Ambiguous in the place of a property that another key of its object could be taken for.
	ForPolicy bool

	// Values and Floats count what has been copied so far. KeysPrintAlike says that two keys
	// of one map had the same text, in which case the copy has only the last.
	Values, Floats int64
	KeysPrintAlike bool
}

// The bytes that Go's untyped data takes.
const (
	boxSize   = 24
	mapSize   = 350
	entrySize = 48
)

// Copy returns v as untyped data, and charges the meter for it.
func (c *Copier) Copy(v Value) any {
	c.Values++
	switch v := v.(type) {
	case Bool:
		return bool(v)
	case Int:
		return int64(v)
	case Float:
		return c.float(float64(v))
	case Char:
		return string(v)
	case Text:
		c.Meter.Charge(int64(len(v)>>4), 0) // a constraint may search it
		return string(v)
	case Bytes:
		return []byte(v)
	case Time:
		return v.Text
	case Duration:
		return v.Text
	case Handle:
		return v.Class
	case JSON:
		return c.json(v)
	case Untyped:
		c.KeysPrintAlike = c.KeysPrintAlike || v.KeysPrintAlike
		c.count(v.Data)
		return v.Data
	case Unreadable:
		return Ambiguous{}
	case List:
		c.Meter.Charge(int64(2*len(v)), boxSize*int64(1+len(v)))
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = c.Copy(item)
		}
		return items
	case Map:
		entries := c.newMap(len(v))
		for _, e := range v {
			entries[e.Name] = c.Copy(e.Value)
		}
		c.KeysPrintAlike = c.KeysPrintAlike || len(entries) < len(v)
		return entries
	case Record:
		fields := c.newMap(len(v.Fields))
		for i, field := range c.Fields(nil, v) {
			if declared := v.Type.Fields[i]; field != nil || !declared.IsAdded {
				fields[declared.Name] = field
			}
		}
		return fields
	}
	return nil
}

// count adds to Values and Floats for data that is shared and not copied.
func (c *Copier) count(data any) {
	c.Values++
	switch data := data.(type) {
	case float64:
		c.Floats++
	case []any:
		for _, item := range data {
			c.count(item)
		}
	case map[string]any:
		for _, item := range data {
			c.count(item)
		}
	}
}

// Fields appends the data of each field of a record to data.
func (c *Copier) Fields(data []any, r Record) []any {
	for _, field := range r.Fields {
		data = append(data, c.Copy(field))
	}
	at := slices.IndexFunc(r.Type.Fields, func(f Field) bool { return f.IsRest })
	if at < 0 || !c.ForPolicy {
		return data
	}
	own := data[len(data)-len(r.Fields):]
	if rest, isMap := own[at].(map[string]any); isMap {
		mirrorAdded(r.Type.Fields, own, rest)
		c.markLookalikes(r.Type.Fields, own, rest)
	}
	return data
}

// mirrorAdded copies the value of each IsAdded field to the rest map, or the other way if the field is null.
// A script can give it in either place, and a policy's rule about either must hold.
func mirrorAdded(fields []Field, data []any, rest map[string]any) {
	for i, f := range fields {
		switch {
		case !f.IsAdded:
		case data[i] != nil:
			rest[f.Key] = data[i]
		default:
			data[i] = rest[f.Key]
		}
	}
}

// markLookalikes finds each key of the rest map that a lenient decoder would take for a declared field's,
// and replaces both values with Ambiguous.
func (c *Copier) markLookalikes(fields []Field, data []any, rest map[string]any) {
	if len(rest) == 0 {
		return
	}
	positions := make(map[string][]int, len(fields))
	for i, f := range fields {
		c.Meter.Charge(int64(10+len(f.Key)), 0)
		if !f.IsRest {
			positions[Fold(f.Key)] = append(positions[Fold(f.Key)], i)
		}
	}
	for key := range rest {
		c.Meter.Charge(int64(4+len(key)), 0)
		for _, i := range positions[Fold(key)] {
			if !fields[i].IsAdded || fields[i].Key != key {
				data[i], rest[key] = Ambiguous{}, Ambiguous{}
			}
		}
	}
}

// Fold returns a name without its case, underscores and hyphens, which decoders such as Go's and protobuf's ignore.
func Fold(name string) string {
	bare := strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", "")
	return strings.ToLower(strings.ToUpper(bare)) // by way of upper case, so that ſ is s
}

func (c *Copier) newMap(size int) map[string]any {
	c.Meter.Charge(int64(4*size), mapSize+(entrySize+boxSize)*int64(size))
	return make(map[string]any, size)
}

func (c *Copier) float(f float64) any {
	c.Floats++
	switch {
	case math.IsNaN(f):
		return json.RawMessage(`"NaN"`)
	case math.IsInf(f, 1):
		return json.RawMessage(`"Infinity"`)
	case math.IsInf(f, -1):
		return json.RawMessage(`"-Infinity"`)
	}
	return f
}

// json decodes the text that the host will get, so that a policy checks exactly that.
func (c *Copier) json(text JSON) any {
	c.Meter.Charge(int64(20+len(text)>>1), 2*int64(len(text))) // the decoder's buffer, and the strings that it returns
	return c.nextJSON(newDecoder(text))
}

func newDecoder(text JSON) *json.Decoder {
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	return decoder
}

// tokenCost is the operations that reading a token of JSON takes.
const tokenCost = 20

func (c *Copier) nextJSON(decoder *json.Decoder) any {
	c.Values++
	c.Meter.Charge(tokenCost, boxSize)
	token, _ := decoder.Token() // the text is valid
	switch token {
	case json.Delim('['):
		items := []any{}
		for decoder.More() {
			items = append(items, c.nextJSON(decoder))
		}
		_, _ = decoder.Token()
		return items
	case json.Delim('{'):
		members := c.newMap(0)
		for count := 1; decoder.More(); count++ {
			key, _ := c.nextJSON(decoder).(string)
			members[key] = c.nextJSON(decoder)
			c.KeysPrintAlike = c.KeysPrintAlike || len(members) < count
		}
		_, _ = decoder.Token()
		return members
	}
	if number, isNumber := token.(json.Number); isNumber {
		return c.number(string(number))
	}
	return token
}

// number returns a JSON number as one that can be compared only if every decoder will agree on its value.
func (c *Copier) number(text string) any {
	const parseCost, longest = 50, 40
	if len(text) > longest {
		return json.RawMessage(text)
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	c.Meter.Charge(int64(parseCost+len(text)), 0)
	if f, err := strconv.ParseFloat(text, 64); err == nil && digitsOf(text) == digitsOf(strconv.FormatFloat(f, 'e', -1, 64)) {
		return c.float(f)
	}
	return json.RawMessage(text)
}

func digitsOf(number string) string {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
}

// EncodedSize returns the bytes that text takes in JSON, if what is special only to HTML is not escaped.
func EncodedSize(text string) int64 {
	size := int64(len(text))
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t':
			size += int64(len(`\`))
		case c < ' ':
			size += int64(len(`\u000`))
		}
	}
	return size
}
