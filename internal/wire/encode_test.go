package wire

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEncodeAgreesWithACopy(t *testing.T) {
	record := &Type{Fields: []Field{{Name: "z"}, {Name: "added", IsAdded: true}, {Name: "a"}}}
	for _, v := range []Value{
		nil, Omitted{}, Unreadable{}, Int(-3), Float(1e21), Float(math.NaN()), Char('<'), Text("a\x01\xff é&"), Bytes{1, 2}, Bytes(nil),
		List(nil), List{List{}, Text("["), List{nil, Bool(true)}}, Map(nil),
		Map{{Name: "b", Value: Int(1)}, {Name: "<", Value: Map{}}, {Name: "b", Value: Int(2)}},
		Record{record, []Value{Omitted{}, WrittenNull{}, Int(1)}}, Record{record, []Value{nil, JSON("null"), nil}}, Record{record, []Value{nil, Int(0), nil}},
		JSON(`{"b": [1.50, 1e400, {"y": null, "x": "\u003c"}, []], "a": 1, "a": {}, "n": 12345678901234567890}`),
		Untyped{Data: map[string]any{"k": []any{1.5, "x"}}},
	} {
		want, err := json.Marshal((&Copier{Meter: new(tally)}).Copy(v))
		require.NoError(t, err)
		got, err := Encode(new(tally), v)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got))
	}
}
