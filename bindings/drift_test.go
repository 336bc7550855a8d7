package bindings_test

import (
	"bytes"
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

const (
	rowSchema = `{"type": "object", "required": ["id", "state"], "properties": {
		"id": {"type": "integer"}, "state": {"enum": ["open"]}, "size": {"type": "number"}, "tags": {"items": {"type": "string"}},
		"owner": {"type": "object", "properties": {"name": {"type": "string"}}}}}`
	pageSchema = `{"required": ["rows"], "properties": {"rows": {"items": ` + rowSchema + `}}}`
)

// drifting returns a library whose list answers with a good row and then the given one, and whose save echoes a row.
func drifting(t *testing.T, row string) *bindings.Library {
	return library(t,
		bindings.Tool{Name: "list", OutputSchema: []byte(pageSchema), Call: func(context.Context, json.RawMessage) (json.RawMessage, error) {
			return []byte(`{"rows": [{"id": 1, "state": "open"}, ` + row + `]}`), nil
		}},
		bindings.Tool{Name: "save", InputSchema: []byte(`{"properties": {"row": ` + rowSchema + `}}`), Call: echo})
}

func TestAFlawMattersOnlyToAScriptThatReadsIt(t *testing.T) {
	for _, c := range []struct{ row, field, want string }{
		{`{"state":"open"}`, "id", "answer.rows[1].id: it is required, but missing"},
		{`{"id":null,"state":"open"}`, "id", "answer.rows[1].id: got null, want Int"},
		{`{"id":"2","state":"open"}`, "id", `answer.rows[1].id: got the string "2", want Int`},
		{`{"id":2.5,"state":"open"}`, "id", "answer.rows[1].id: expected an integer"},
		{`{"id":2,"size":9007199254740993,"state":"open"}`, "size", "answer.rows[1].size: a Double would round 9007199254740993"},
		{`{"id":2,"size":123456789012345678901234567890,"state":"open"}`, "size", "a Double would round 123456789012345678901234567890"},
		{`{"id":2,"state":"open","tags":["a",1]}`, "tags", "answer.rows[1].tags[1]: got an integer, want String"},
		{`{"id":2,"owner":"ann","state":"open"}`, "owner", `answer.rows[1].owner: got the string "ann", want Owner?`},
	} {
		lib := drifting(t, c.row)
		assert.Equal(t, "[open, open]", prints(t, lib, "println(api.list().rows.map { it.state })"), c.row)
		fails(t, lib, "api.list().rows.map { it."+c.field+" }", c.want, 1)
		assert.Equal(t, `{"row":`+c.row+`}`, prints(t, lib, "println(api.save(api.list().rows[1]))"), "it goes back as it came")

		script := `@import("api") val row = api.list().rows[1]; println(row); println(runCatching { row.` + c.field + ` }); api.save(row)`
		var journal bytes.Buffer
		plain, err := autolang.Run(script, []*bindings.Library{lib})
		require.NoError(t, err)
		journalled, err := autolang.Run(script, []*bindings.Library{lib}, autolang.WithJournal(&journal))
		require.NoError(t, err)
		assert.Equal(t, []any{plain.Output, plain.Value}, []any{journalled.Output, journalled.Value})
	}
}

func TestADriftingAnswerStillServes(t *testing.T) {
	assert.Equal(t, "snoozed", prints(t, drifting(t, `{"id": 2, "state": "snoozed"}`), "println(api.list().rows[1].state)"))
	assert.Equal(t, "1.8014398509481984E16", prints(t, drifting(t, `{"size": 18014398509481984}`), "println(api.list().rows[1].size)"))
	assert.Equal(t, "9007199254740993", prints(t, drifting(t, `{"size": 9007199254740993}`), `println(Json.from(api.list().rows[1])["size"].asLong())`))
	assert.Equal(t, `Row(id="2", state=null, owner=null, size=null, tags=null)`, prints(t, drifting(t, `{"id": "2"}`), "println(api.list().rows[1])"))

	notARow := drifting(t, "null")
	assert.Equal(t, "1", prints(t, notARow, "println(api.list().rows[0].id)"))
	fails(t, notARow, "api.list().rows[1].id", "answer.rows[1]: got null, want Row", 1)

	onlyText := answering(t, pageSchema, `"Done."`)
	assert.Equal(t, "Done.", prints(t, onlyText, "println(api.f()._content?.asString())"))
	fails(t, onlyText, "api.f().rows", `answer: got the string "Done.", want FResult`, 1)
}
