package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/openapi"
	"github.com/autolang/autolang/policy/policyfile"
)

// withParameter returns an API whose function f has one parameter, color, which takes any value.
func withParameter(t *testing.T, in, more string) *api {
	path := "/x"
	if in == "path" {
		path = "/x/{color}"
	}
	return newAPI(t, fmt.Sprintf(`%s: {get: {operationId: f, parameters: [{name: color, in: %s, %s}]}}`, path, in, more))
}

// The rows are the specification's "Style Examples", with the object's keys in order.
func TestStyles(t *testing.T) {
	values := []string{`"blue"`, `listOf("blue", "black", "brown")`, `mapOf("R" to 100, "G" to 200, "B" to 150)`}
	for _, row := range []struct {
		in, style string
		want      [3]string
	}{
		{"path", "style: matrix", [3]string{";color=blue", ";color=blue,black,brown", ";color=B,150,G,200,R,100"}},
		{"path", "style: matrix, explode: true", [3]string{";color=blue", ";color=blue;color=black;color=brown", ";B=150;G=200;R=100"}},
		{"path", "style: label", [3]string{".blue", ".blue,black,brown", ".B,150,G,200,R,100"}},
		{"path", "style: label, explode: true", [3]string{".blue", ".blue.black.brown", ".B=150.G=200.R=100"}},
		{"path", "", [3]string{"blue", "blue,black,brown", "B,150,G,200,R,100"}},
		{"path", "explode: true", [3]string{"blue", "blue,black,brown", "B=150,G=200,R=100"}},
		{"header", "", [3]string{"blue", "blue,black,brown", "B,150,G,200,R,100"}},
		{"header", "explode: true", [3]string{"blue", "blue,black,brown", "B=150,G=200,R=100"}},
		{"query", "explode: false", [3]string{"color=blue", "color=blue,black,brown", "color=B,150,G,200,R,100"}},
		{"query", "", [3]string{"color=blue", "color=blue&color=black&color=brown", "B=150&G=200&R=100"}},
		{"query", "style: spaceDelimited", [3]string{"color=blue", "color=blue%20black%20brown", "color=B%20150%20G%20200%20R%20100"}},
		{"query", "style: pipeDelimited", [3]string{"color=blue", "color=blue%7Cblack%7Cbrown", "color=B%7C150%7CG%7C200%7CR%7C100"}},
		{"query", "style: deepObject", [3]string{
			"color=blue", "color%5B0%5D=blue&color%5B1%5D=black&color%5B2%5D=brown", "color%5BB%5D=150&color%5BG%5D=200&color%5BR%5D=100",
		}},
	} {
		a := withParameter(t, row.in, row.style)
		for i, value := range values {
			sent := a.sends("api.f(color = " + value + ")")
			got := map[string]string{
				"path": strings.TrimPrefix(sent.line, "GET /x/"), "query": strings.TrimPrefix(sent.line, "GET /x?"), "header": sent.header.Get("color"),
			}
			assert.Equal(t, row.want[i], got[row.in], "%s %s", row.in, row.style)
		}
	}
}

func TestAScriptsTextStaysText(t *testing.T) {
	for _, c := range []struct{ in, style, value, want string }{
		{"path", "", `"a/b?c#d é+;%"`, "/x/a%2Fb%3Fc%23d%20%C3%A9%2B%3B%25"},
		{"path", "allowReserved: true", `"a?b"`, "/x/a%3Fb"},
		{"path", "", `"..."`, "/x/..."},
		{"path", "", `listOf("a,b", "c")`, "/x/a%2Cb,c"},
		{"path", "style: matrix", `""`, "/x/;color"},
		{"query", "", `"a&b=c #+%41"`, "/x?color=a%26b%3Dc%20%23%2B%2541"},
		{"query", "allowReserved: true", `"/a:b@c,d?e=f&g#h+%41[];"`, "/x?color=/a:b@c,d?e=f%26g%23h%2B%2541%5B%5D%3B"},
		{"query", "allowReserved: true, explode: false", `listOf("a,b", "c/d")`, "/x?color=a%2Cb,c/d"},
		{"query", "", `mapOf("a&b" to "c")`, "/x?a%26b=c"},
		{"query", "", `""`, "/x?color="},
		{"query", "", `null`, "/x"},
		{"query", "required: true", `null`, "/x?color="},
		{"query", "", `listOf<Int>()`, "/x"},
		{"query", "", `listOf(true, 1.5, 9007199254740993)`, "/x?color=true&color=1.5&color=9007199254740993"},
		{"query", "style: deepObject", `mapOf("a" to listOf(mapOf("b" to 1)), "c" to null)`, "/x?color%5Ba%5D%5B0%5D%5Bb%5D=1"},
		{"query", "content: {application/json: {}}", `mapOf("a" to "<")`, "/x?color=%7B%22a%22%3A%22%3C%22%7D"},
	} {
		assert.Equal(t, "GET "+c.want, withParameter(t, c.in, c.style).sends("api.f(color = "+c.value+")").line)
	}
	assert.Equal(t, `a b/"c"%`, withParameter(t, "header", "").sends(`api.f(color = "a b/\"c\"%")`).header.Get("color"))
}

func TestWhatAServerWouldMisreadIsRefused(t *testing.T) {
	for _, c := range []struct{ in, style, value, reason string }{
		{"path", "", `""`, "color: it cannot be empty"},
		{"path", "", `null`, "cannot be empty"},
		{"path", "", `"."`, ". or .. segment"},
		{"path", "", `".."`, ". or .. segment"},
		{"path", "", `"a/../b"`, ". or .. segment"},
		{"path", "", `"..\\b"`, ". or .. segment"},
		{"path", "", `"%2e%2e"`, "percent-encoded already"},
		{"path", "style: label", `"."`, ". or .. segment"},
		{"path", "style: label, explode: true", `listOf("a.b")`, "separates the items"},
		{"header", "", `"a\r\nX-Admin: 1"`, "color: a header cannot have a line end"},
		{"header", "", `"admin "`, "cannot start or end with a space"},
		{"header", "", `listOf("a,b")`, "separates the items"},
		{"query", "style: pipeDelimited", `listOf("a|b")`, "separates the items"},
		{"query", "style: spaceDelimited", `listOf("a b")`, "separates the items"},
		{"query", "style: deepObject", `mapOf("a][b" to 1)`, "between brackets"},
		{"query", "", `listOf(listOf(1))`, "cannot hold a list or an object inside another"},
		{"query", "", `"x".repeat(70000)`, "limit of 65536 bytes"},
		{"header", "", `"x".repeat(70000)`, "limit of 65536 bytes"},
		{"query", "style: deepObject", `mapOf("k".repeat(30000) to List(20000) { null })`, "limit of 65536 bytes"},
	} {
		withParameter(t, c.in, c.style).refuses("api.f(color = "+c.value+")", c.reason)
	}
}

func TestAnObjectsKeysCannotPassForOtherParameters(t *testing.T) {
	a := newAPI(t, `/x?mode=safe: {get: {operationId: f, parameters: [{name: filter, in: query}, {name: user_id, in: query}]}}
components: {securitySchemes: {key: {type: apiKey, in: query, name: key}}}`)
	assert.Equal(t, "GET /x?mode=safe&age=3", a.sends(`api.f(filter = mapOf("age" to 3))`).line)
	for _, key := range []string{"user_id", "userId", "user_id[]", "key", "mode"} {
		a.refuses(`api.f(filter = mapOf("`+key+`" to 1))`, "could be taken for a parameter of its own")
	}
}

func TestAnArgumentCannotLeadToAnotherOperation(t *testing.T) {
	a := newAPI(t, `/users/{id}: {get: {operationId: user}, delete: {operationId: remove}}
  /users/me: {get: {operationId: me}}
  /users/: {get: {operationId: all}}
  /users/{id}/keys: {get: {operationId: keys}}
  /users/{id}.csv: {get: {operationId: export}}`)
	for id, other := range map[string]string{"me": "me", "7/keys": "keys", "7.csv": "export", "/": "all", "/me": "me"} {
		a.refuses(`api.user(id = "`+id+`")`, "belongs to the operation "+other)
	}
	assert.Equal(t, "DELETE /users/me", a.sends(`api.remove(id = "me")`).line)
	assert.Equal(t, "GET /users/a%2Fb", a.sends(`api.user(id = "a/b")`).line)
	assert.Equal(t, "GET /users/me.csv", a.sends(`api.export(id = "me")`).line)
	assert.Equal(t, "GET /users/", a.sends(`api.all()`).line)
}

const sharedNames = `/teams/{name}:
    parameters: [{name: name, in: query, schema: {type: integer}}]
    patch:
      operationId: rename
      parameters: [{name: name, in: query, schema: {type: string}}, {name: name, in: header}, {name: unused, in: path}]
      requestBody:
        content:
          application/merge-patch+json:
            schema: {properties: {name: {type: string}, note: {type: string, nullable: true}}, additionalProperties: true}`

func TestParametersThatShareAName(t *testing.T) {
	a := newAPI(t, sharedNames, func(c *openapi.Config) { c.URL += "/v1/" })
	sent := a.sends(`api.rename(name = "a", query_name = "b", header_name = "c", body_name = "d", note = null, extra = mapOf("n" to 1))`)
	assert.Equal(t, "PATCH /v1/teams/a?name=b", sent.line)
	assert.Equal(t, "c", sent.header.Get("name"))
	assert.Equal(t, `{"n":1,"name":"d","note":null}`, sent.body)
	assert.Equal(t, "application/merge-patch+json", sent.header.Get("Content-Type"))
	assert.NotContains(t, a.declaration(), "unused")
}

func TestAPolicySeesWhatIsSent(t *testing.T) {
	rules, err := policyfile.Parse("policy", []byte(`{version: 1, rules: [{allow: "api/*", effect: read}, {allow: api/rename, where: {body_name: [ours]}}]}`))
	require.NoError(t, err)
	a := newAPI(t, sharedNames+"\n    get: {operationId: get}\n    head: {operationId: head}\n    delete: {operationId: delete}")
	for script, isAllowed := range map[string]bool{
		`api.get("a")`: true, `api.head("a")`: true, `api.delete("a")`: false,
		`api.rename("a", body_name = "ours")`: true, `api.rename("ours", body_name = "theirs".trim())`: false,
	} {
		_, err := a.run(script, autolang.WithPolicy(rules))
		if isAllowed {
			assert.NoError(t, err, script)
		} else {
			assert.ErrorIs(t, err, autolang.ErrDenied, script)
			assert.Empty(t, a.received())
		}
	}
	a.refuses(`api.rename("a", body_name = "ours", extra = mapOf("Name" to "theirs"))`, "a parameter of its own")
	a.refuses(`api.rename("a", body_name = "ours", extra = mapOf("name" to "theirs"))`, "a parameter of its own")
	a.refuses(`api.rename("a", extra = mapOf("query_name" to "theirs"))`, "a parameter of its own")
}

// withBody returns an API whose function f takes a body.
func withBody(t *testing.T, isRequired bool, mediaType, media string, changes ...func(*openapi.Config)) *api {
	return newAPI(t, fmt.Sprintf(`/x: {post: {operationId: f, requestBody: {required: %t, content: {%q: %s}}}}`, isRequired, mediaType, media), changes...)
}

func TestJSONBodies(t *testing.T) {
	const union = `{oneOf: [{properties: {a: {type: integer}}, required: [a]}, {properties: {b: {type: string}}, required: [b]}, {type: array}]}`
	for _, c := range []struct{ schema, arguments, want string }{
		{`{properties: {a: {type: number}}}`, ``, `{}`},
		{`{properties: {a: {type: number}, b: {type: string}}}`, `a = 9007199254740993, b = "<é>"`, `{"a":9007199254740993,"b":"<é>"}`},
		{`{properties: {a: {type: [string, "null"]}, b: {type: string}}}`, `a = null, b = null`, `{"a":null}`},
		{`{allOf: [{properties: {a: {type: integer}}}, {properties: {b: {type: integer}}}]}`, `a = 1, b = 2`, `{"a":1,"b":2}`},
		{`{anyOf: [{properties: {a: {type: integer}}, required: [a]}, {type: "null"}]}`, `1`, `{"a":1}`},
		{union, `b = "x"`, `{"b":"x"}`},
		{union, `body = listOf(1)`, `[1]`},
		{`{type: array, items: {properties: {a: {type: integer}}}}`, `listOf(BodyItem(a = 1))`, `[{"a":1}]`},
		{`{type: object, additionalProperties: {type: integer}}`, `mapOf("a" to 1)`, `{"a":1}`},
		{`{type: object, additionalProperties: false}`, ``, `{}`},
		{`{type: string}`, `"a"`, `"a"`},
		{`{$ref: "other.yaml#/Pet"}`, `body = mapOf("a" to 1)`, `{"a":1}`},
	} {
		sent := withBody(t, true, "application/json", "{schema: "+c.schema+"}").sends("api.f(" + c.arguments + ")")
		assert.Equal(t, c.want, sent.body, c.schema)
		assert.Equal(t, "application/json", sent.header.Get("Content-Type"))
	}
	a := withBody(t, true, "*/*", "{schema: "+strings.Replace(union, ", {type: array}", "", 1)+"}")
	assert.Contains(t, a.declaration(), "(needs a, or b)")
	a = withBody(t, true, "*/*", "{schema: "+strings.Replace(union, "{type: array}", "{type: array}, {type: object}", 1)+"}")
	a.refuses(`api.f(a = 1, body = listOf(1))`, "it is the whole body")
	a.refuses(`api.f(body = mapOf("a" to 1))`, "a parameter of its own")
}

func TestAnOptionalBodyIsSentOnlyIfAPartIsGiven(t *testing.T) {
	a := withBody(t, false, "application/json", `{schema: {properties: {a: {type: integer}, b: {type: integer}}, required: [a]}}`)
	sent := a.sends(`api.f()`)
	assert.Empty(t, sent.body)
	assert.Empty(t, sent.header.Get("Content-Type"))
	assert.Equal(t, `{"a":1}`, a.sends(`api.f(a = 1)`).body)
	a.refuses(`api.f(b = 1)`, "a: it is required when any other part of the body is given")
}

func TestFormBodies(t *testing.T) {
	const form = "application/x-www-form-urlencoded"
	a := withBody(t, true, form, `{
      schema: {properties: {text: {type: string}, list: {}, object: {}, deep: {}, joined: {}, quoted: {}, spread: {}}, additionalProperties: true},
      encoding: {deep: {style: deepObject, explode: true}, joined: {explode: false}, quoted: {contentType: application/json}, spread: {style: form}}}`,
		func(c *openapi.Config) { c.MaxBody = 1000 })
	for arguments, want := range map[string]string{
		`text = "a b&c=+"`:                        "text=a%20b%26c%3D%2B",
		`list = listOf(1, mapOf("a" to 2))`:       "list=1&list=%7B%22a%22%3A2%7D",
		"`object` = mapOf(\"a\" to 1)":            "object=%7B%22a%22%3A1%7D",
		`deep = mapOf("a" to mapOf("b" to true))`: "deep%5Ba%5D%5Bb%5D=true",
		`joined = listOf(1, 2), quoted = "a"`:     "joined=1,2&quoted=%22a%22",
		`spread = mapOf("a" to 1)`:                "a=1",
		`text = "a", extra = mapOf("b&" to 1)`:    "text=a&b%26=1",
	} {
		sent := a.sends("api.f(" + arguments + ")")
		assert.Equal(t, want, sent.body)
		assert.Equal(t, form, sent.header.Get("Content-Type"))
	}
	a.refuses(`api.f(spread = mapOf("text" to 1))`, "a parameter of its own")
	a.refuses(`api.f(extra = mapOf("deep[a]" to 1))`, "a parameter of its own")
	a.refuses(`api.f(text = "é".repeat(200))`, "limit of 1000 bytes")

	a = withBody(t, true, form, `{}`)
	assert.Equal(t, "a=1&b=2", a.sends(`api.f(mapOf("b" to 2, "a" to 1))`).body)
	a.refuses(`api.f(listOf(1))`, "body: a form is made from a map")
}

func TestTextBodies(t *testing.T) {
	a := withBody(t, true, "text/markdown", `{}`, func(c *openapi.Config) { c.MaxBody = 10 })
	sent := a.sends(`api.f("# \"é\"")`)
	assert.Equal(t, `# "é"`, sent.body)
	assert.Equal(t, "text/markdown", sent.header.Get("Content-Type"))
	a.refuses(`api.f("x".repeat(11))`, "limit of 10 bytes")
}

func TestANameThatLosesAPartOfItsKeyShowsTheKey(t *testing.T) {
	a := newAPI(t, `/x: {get: {operationId: f,
      parameters: [{name: Date<, in: query, description: When.}, {name: Date>, in: query, description: When.}, {name: per-page, in: query}],
      responses: {200: {content: {application/json: {schema: {properties: {"+1": {type: integer}, "-1": {type: integer}}}}}}}}}`)
	for _, want := range []string{
		`/** (key "Date<") When. */ Date_: Any? = null, /** (key "Date>") When. */ Date__2: Any? = null, per_page:`,
		`/** (key "+1") */ val _1: Int? = null, /** (key "-1") */ val _1_2: Int? = null`,
	} {
		assert.Contains(t, a.declaration(), want)
	}
	assert.Equal(t, "GET /x?Date%3E=1", a.sends(`api.f(Date__2 = 1)`).line)
}
