package wire

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

type tally struct{ ops, bytes int64 }

func (t *tally) Charge(ops, bytes int64) { t.ops, t.bytes = t.ops+ops, t.bytes+bytes }

func TestCopyGivesUntypedData(t *testing.T) {
	point := &Type{Form: AsRecord, Fields: []Field{{Name: "x"}, {Name: "label"}}}
	copier := Copier{Meter: new(tally)}
	got := copier.Copy(List{
		nil, Bool(true), Int(1), Float(0.5), Float(math.Inf(-1)), Char('é'), Handle{Class: "Page"}, Time{Text: "2026-03-01"},
		Map{{Name: "k", Value: List(nil)}}, Record{point, []Value{Int(2), Omitted{}}},
	})
	assert.Equal(t, []any{
		nil, true, int64(1), 0.5, json.RawMessage(`"-Infinity"`), "é", "Page", "2026-03-01",
		map[string]any{"k": []any{}}, map[string]any{"x": int64(2), "label": nil},
	}, got)
	assert.False(t, copier.KeysPrintAlike)
}

func TestAJSONNumberCanBeComparedOnlyIfDecodersAgreeOnIt(t *testing.T) {
	copier := Copier{Meter: new(tally)}
	assert.Equal(t, []any{int64(9007199254740993), 2.5, 1000.0, json.RawMessage("99.99999999999999999"), json.RawMessage("1e400")},
		copier.Copy(JSON(`[9007199254740993, 2.50, 1E3, 99.99999999999999999, 1e400]`)))
}

func TestKeysThatPrintAlikeAreNoticed(t *testing.T) {
	for _, v := range []Value{JSON(`[{"a": 1, "a": 2}]`), Map{{Name: "1"}, {Name: "1"}}, Untyped{KeysPrintAlike: true}} {
		copier := Copier{Meter: new(tally)}
		copier.Copy(v)
		assert.True(t, copier.KeysPrintAlike, v)
	}
}

func TestOnlyAPolicySeesALookalikeAsAmbiguous(t *testing.T) {
	params := &Type{Form: AsRecord, Fields: []Field{{Key: "amount-cents"}, {Key: "memo"}, {IsRest: true}}}
	args := Record{params, []Value{Int(1), Text("m"), Map{{Name: "AmountCents", Value: Int(9)}, {Name: "other", Value: Int(2)}}}}
	assert.Equal(t, []any{Ambiguous{}, "m", map[string]any{"AmountCents": Ambiguous{}, "other": int64(2)}},
		(&Copier{Meter: new(tally), ForPolicy: true}).Fields(nil, args))
	assert.Equal(t, int64(1), (&Copier{Meter: new(tally)}).Fields(nil, args)[0])
}

func TestACopyCostsInProportionToItsSize(t *testing.T) {
	cost := func(items int) (spent tally) {
		(&Copier{Meter: &spent}).Copy(JSON("[" + strings.Repeat(`{"a":1},`, items) + "0]"))
		return spent
	}
	small, large := cost(100), cost(1000)
	assert.InEpsilon(t, 10*small.ops, large.ops, 0.1)
	assert.InEpsilon(t, 10*small.bytes, large.bytes, 0.1)
}

func TestAMismatchNamesItsPath(t *testing.T) {
	assert.EqualError(t, Mismatchf("got %s", "text").In(".price").At(2).In("lines"), "lines[2].price: got text")
	assert.EqualError(t, Mismatchf("it is empty"), "it is empty")
}
