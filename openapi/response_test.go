package openapi_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/openapi"
)

func TestResults(t *testing.T) {
	const pet = `{content: {application/xml: {}, application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}`
	const list = `{content: {application/json: {schema: {type: array, items: {type: integer}}}}}`
	for _, c := range []struct {
		responses, typ, accept string
		status                 int
		body, script, want     string
	}{
		{`200: ` + pet, "Pet", "application/json", 200, "\uFEFF" + `{"id": 9007199254740993}`, `api.f().id`, "9007199254740993"},
		{`200: ` + pet, "Pet", "application/json", 200, `<html>`, `api.f()._content?.asString()`, "<html>"},
		{`200: ` + pet + `, 201: ` + pet + `, default: ` + list, "Pet", "application/json", 201, `{"id": 1}`, `api.f().id`, "1"},
		{`2XX: ` + pet + `, 204: {}`, "Pet?", "application/json", 204, ``, `api.f() == null`, "true"},
		{`200: ` + pet + `, 202: ` + list, "Json", "application/json", 202, `[4]`, `api.f()[0].asInt()`, "4"},
		{`default: ` + list, "List<Int>", "application/json", 200, `[1, 2]`, `api.f().sum()`, "3"},
		{`200: {content: {"*/*": {schema: {type: integer}}}}`, "Int", "application/json, */*;q=0.1", 200, `7`, `api.f() + 1`, "8"},
		{`200: {content: {"*/*": {schema: {type: string}}}}`, "String", "*/*", 200, `7`, `api.f() + 1`, "71"},
		{`200: {content: {text/csv: {}}}`, "String", "text/csv", 200, `{"a": 1}`, `api.f()`, `{"a": 1}`},
		{`200: {content: {image/png: {}}}`, "Bytes", "image/png", 200, "\x89\xff\x00", `api.f().toString()`, "if8A"},
		{`200: {description: Fine}`, "Json", "", 200, `{"a": 1}`, `api.f()["a"].asInt()`, "1"},
		{`200: {description: Fine}`, "Json", "", 200, ``, `api.f() == null`, "true"},
		{`200: {$ref: "other.yaml"}`, "Json", "", 200, `ok`, `api.f().asString()`, "ok"},
		{`204: {}, 404: ` + pet, "", "", 204, ``, `api.f().toString()`, "kotlin.Unit"},
	} {
		a := newAPI(t, `/x: {get: {operationId: f, responses: {`+c.responses+`}}}
components: {schemas: {Pet: {properties: {id: {type: integer}}, required: [id]}}}`)
		assert.Contains(t, a.declaration(), strings.TrimSuffix("fun f(): "+c.typ, ": ")+" }")
		a.answer(c.status, c.body)
		var journal bytes.Buffer
		assert.Equal(t, c.accept, a.sends(c.script, autolang.WithJournal(&journal)).header.Get("Accept"), c.responses)
		assert.Equal(t, c.want, a.value(c.script), c.responses)
		_, err := a.run(c.script, autolang.WithReplay(journal.Bytes()))
		assert.NoError(t, err, c.responses)
		assert.Empty(t, a.received())
	}
}

func TestTextIsReadInItsCharset(t *testing.T) {
	a := newAPI(t, `/x: {get: {operationId: f, responses: {200: {content: {text/plain: {}}}}}}`)
	a.answer(200, "caf\xe9", "Content-Type", "text/plain; charset=latin1")
	assert.Equal(t, "café", a.value(`api.f()`))
}

const readAndWrite = `/x: {get: {operationId: read}, post: {operationId: write}}`

func TestAnyOtherStatusIsAnException(t *testing.T) {
	a := newAPI(t, readAndWrite, func(c *openapi.Config) { c.MaxBody = 2000 })
	const script = `try { api.read() } catch (e: HostException) { "${e.status} ${e.retryAfter} ${e.message}" }`
	a.answer(429, `{"message": "slow down"}`, "Retry-After", "30")
	assert.Equal(t, `429 PT30S HTTP 429 Too Many Requests: {"message": "slow down"}`, a.value(script))
	a.answer(304, "")
	assert.Equal(t, `304 null HTTP 304 Not Modified`, a.value(script))
	a.answer(500, strings.Repeat("x", 5000))
	assert.Equal(t, `500 null HTTP 500 Internal Server Error: `+strings.Repeat("x", 1000)+"…", a.value(script))
	a.answer(200, strings.Repeat("x", 5000))
	assert.Contains(t, a.value(script), "the response passes the limit of 2000 bytes")
}

func TestAWriteThatMayHaveArrivedIsUnknown(t *testing.T) {
	a := newAPI(t, readAndWrite)
	isUnknown := func(script string) bool {
		result, err := a.run(script)
		require.ErrorContains(t, err, "HostException")
		return result.Calls[0].Unknown
	}
	a.answer(422, "")
	assert.False(t, isUnknown(`api.write()`))
	a.answer(504, "")
	assert.True(t, isUnknown(`api.write()`))
	assert.False(t, isUnknown(`api.read()`))
	a.handle(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	assert.True(t, isUnknown(`api.write()`))
}

// answering returns an API whose function f answers with a schema.
func answering(t *testing.T, schema string) *api {
	return newAPI(t, `/x: {get: {operationId: f, responses: {200: {content: {application/json: {schema: `+schema+`}}}}}}`)
}

func TestANumberMayComeInQuotes(t *testing.T) {
	a := answering(t, `{properties: {price: {type: number}, id: {type: integer}}}`)
	a.answer(200, `{"price": "-0.0500", "id": "9007199254740993"}`)
	assert.Equal(t, "[-0.05 9007199254740993]", a.value(`val a = api.f(); listOf<Any?>(a.price, a.id)`))
	for _, id := range []string{`""`, `"007"`, `"1.5"`, `"1,000"`, `" 1"`, `"null"`, `"\"1\""`, `"-"`, `"1e999"`, `"99999999999999999999"`} {
		a.answer(200, `{"price": "2", "id": `+id+`}`)
		assert.Equal(t, "2", a.value(`api.f().price`))
		_, err := a.run(`api.f().id`)
		assert.ErrorContains(t, err, "does not fit its declaration: answer.id", id)
	}
}

func TestOneWholeItemMayStandForAList(t *testing.T) {
	a := answering(t, `{items: {properties: {id: {type: integer}, name: {}}, required: [id, name]}}`)
	a.answer(200, `{"id": 7, "name": "Tom"}`)
	assert.Equal(t, "[7]", a.value(`api.f().map { it.id }`))

	for _, a := range []*api{a, answering(t, `{items: {properties: {id: {type: integer}}}}`)} {
		a.answer(200, `{"id": 7, "error": "busy"}`)
		_, err := a.run(`api.f().size`)
		assert.ErrorContains(t, err, "got an object, want List<")
	}
}
