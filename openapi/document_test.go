package openapi_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/openapi"
	"github.com/autolang/autolang/policy/policyfile"
)

func TestFunctionNames(t *testing.T) {
	a := newAPI(t, `/a: {get: {operationId: issues/list-for-repo}, put: {operationId: in}, post: {operationId: String}, patch: {operationId: in}}
  /pets/{pet-id}/toys: {get: {}}
  /b#v2: {$ref: "#/x-items/b"}
  x-note: {get: {}}
x-items: {b: {get: {operationId: Pet, responses: {200: {content: {application/json: {schema: {title: Pet, properties: {a: {}}}}}}}}}}`)
	for script, want := range map[string]string{
		"api.issues_list_for_repo()": "GET /a", "api.`in`()": "PUT /a", "api.in_2()": "PATCH /a", "api.String()": "POST /a",
		`api.get_pets_pet_id_toys(pet_id = "7")`: "GET /pets/7/toys", "api.Pet().a": "GET /b",
	} {
		a.answer(200, "{}")
		assert.Equal(t, want, a.sends(script).line)
	}
	assert.Equal(t, 6, compileAll(t, a.lib))
	assert.Empty(t, a.lib.LeftOut())
}

func TestWhatCannotBeSupportedIsListed(t *testing.T) {
	for operation, reason := range map[string]string{
		`/y: {post: {requestBody: {content: {multipart/form-data: {}}}}}`:                          "its body is multipart/form-data",
		`/y: {post: {requestBody: {content: {application/xml: {schema: {properties: {a: {}}}}}}}}`: "an object or a list as application/xml",
		`/y: {get: {requestBody: {required: true, content: {application/json: {}}}}}`:              "no meaning in a GET",
		`/y: {post: {requestBody: {$ref: "#/nowhere"}}}`:                                           `"#/nowhere" leads to nothing`,
		`/y: {get: {parameters: [{$ref: "https://api.invalid/p"}]}}`:                               "is not fetched",
		`/y: {get: {parameters: [{$ref: "#/paths/~1y/get/parameters/0"}]}}`:                        "is in a cycle",
		`/y: {$ref: "#/paths/~1y"}`:                                                                "is in a cycle",
		`/y: {get: {parameters: [{name: s, in: cookie, required: true}]}}`:                         "only the host can send a cookie",
		`/y: {get: {parameters: [{name: Host, in: header, required: true}]}}`:                      "cannot set that header",
		`/y: {get: {parameters: [{name: "a\r\nb", in: header, required: true}]}}`:                  "cannot set that header",
		`/y: {get: {parameters: [{name: a, in: body}]}}`:                                           `"body" is no place`,
		`/y: {get: {parameters: [{name: a, in: query, style: matrix}]}}`:                           `"matrix" is not defined for the query`,
		`/y: {get: {servers: [{url: "https://uploads.invalid"}]}}`:                                 "served from https://uploads.invalid",
		`/y: {trace: {}}`:       "TRACE",
		`/a/../b: {get: {}}`:    ". or .. segment",
		`"@other/y": {get: {}}`: "does not start with a slash",
		`"/y/{id": {get: {}}`:   "never closed",
	} {
		lib, err := load(documentWith(operation + "\n  /x: {get: {servers: [{url: /v1/}]}}\nservers: [{url: /v1}]"))
		require.NoError(t, err, operation)
		require.Len(t, lib.LeftOut(), 1, operation)
		assert.Contains(t, lib.LeftOut()[0].Reason, reason)
		assert.Equal(t, 1, compileAll(t, lib))
	}
}

const components = `/pets: {post: {operationId: add,
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}},
      responses: {201: {content: {application/json: {schema: {$ref: "#/components/schemas/Pet"}}}}}}}
components:
  schemas:
    Id: {type: integer, readOnly: true}
    Pet:
      required: [id, pin, owner, tag]
      properties:
        id: {$ref: "#/components/schemas/Id"}
        pin: {type: string, writeOnly: true}
        owner: {$ref: "#/components/schemas/Owner"}
        tag: {nullable: true, allOf: [{$ref: "#/components/schemas/Tag"}]}
        spare: {$ref: "#/components/schemas/nullable-tag"}
        meta: {properties: {tag: {properties: {other: {type: integer}}}}}
    Owner:
      required: [id]
      properties: {id: {$ref: "#/components/schemas/Id"}, name: {type: string}, pets: {items: {$ref: "#/components/schemas/Pet"}}}
    Tag: {title: Tag, properties: {text: {type: string}}}
    nullable-tag: {title: Tag, nullable: true, properties: {text: {type: string}}}
    Unused: {properties: {a: {}}}`

func TestComponentsAreClasses(t *testing.T) {
	a := newAPI(t, components)
	for _, want := range []string{
		"data class Pet(val id: Int, val owner: Owner, val tag: Tag?, val meta: Meta? = null, val spare: Tag? = null, val _content: Json? = null)",
		"data class Owner(val id: Int, val name: String? = null, val pets: List<Pet>? = null)",
		"data class OwnerInput(val name: String? = null, val pets: List<PetInput>? = null)",
		"data class Meta(val tag: MetaTag? = null)",
		"fun add(pin: String, owner: OwnerInput, tag: Tag?, meta: Meta? = null, spare: Tag? = __ABSENT__): Pet",
	} {
		assert.Contains(t, a.declaration(), want)
	}
	assert.NotContains(t, a.declaration(), "Unused")

	a.answer(201, `{"id": 1, "owner": {"id": "seven", "pets": [{"id": 2}]}, "tag": {"text": "a"}}`)
	const added = `val pet = api.add("1", OwnerInput(name = "Ann"), null); `
	assert.Equal(t, `{"owner":{"name":"Ann"},"pin":"1","tag":null}`, a.sends(added).body)
	assert.Equal(t, "2", a.value(added+`api.add("1", OwnerInput(), pet.tag).owner.pets!![0].id`))
	_, err := a.run(added + `pet.owner.id`)
	assert.ErrorContains(t, err, "api.add was called, but its answer does not fit its declaration: answer.owner.id")
}

func TestAPolicysPathsAreCheckedBeforeAFunctionIsUsed(t *testing.T) {
	rules, err := policyfile.Parse("policy", []byte(`{version: 1, rules: [{allow: api/add, where: {owner.nmae: Ann}}]}`))
	require.NoError(t, err)
	_, err = newAPI(t, components).run(`1`, autolang.WithPolicy(rules))
	assert.ErrorContains(t, err, "owner.nmae")
}

func TestTwoLibrariesWithTheSameClassNames(t *testing.T) {
	a := newAPI(t, components)
	other, err := openapi.Library("other", documentWith(components), openapi.Config{URL: a.url})
	require.NoError(t, err)
	a.answer(201, `{"id": 1}`)
	const script = `@import("other") api.add("1", api.OwnerInput(), null).id + other.add("1", other.OwnerInput(), null).id`
	var running sync.WaitGroup
	for range 4 { // the first uses of a function may come at once
		running.Go(func() {
			result, err := autolang.Run(script, []*bindings.Library{a.lib, other})
			if assert.NoError(t, err) {
				assert.EqualValues(t, 2, result.Value)
			}
		})
	}
	running.Wait()
}

const hostile = `"*/ fun evil() = 1 /* \" ${x} \n` + "`" + `"`

var hostileDocument = documentWith(strings.ReplaceAll(`/x: {post: {operationId: TEXT, summary: TEXT,
      parameters: [{name: TEXT, in: query, description: TEXT, schema: {enum: [TEXT], default: TEXT}}],
      responses: {200: {content: {TEXT: {}, application/json: {schema: {title: TEXT, required: [TEXT], properties: {TEXT: {const: TEXT}}}}}}}}}
info: {title: TEXT}`, "TEXT", hostile))

func TestADocumentsTextStaysText(t *testing.T) {
	a := serve(t, hostileDocument)
	assert.Equal(t, 1, compileAll(t, a.lib))
	assert.Contains(t, a.declaration(), `*\/ fun evil() = 1 /\*`)
	assert.NotContains(t, a.declaration(), `*/ fun evil`)
}

func TestYAMLMeansWhatItsJSONWould(t *testing.T) {
	a := newAPI(t, `/x:
    get:
      <<: [&first {operationId: f, summary: merged}, {operationId: g}]
      summary: own
      parameters:
        - {name: day, in: query, required: True, schema: {enum: [2026-01-02, no, "1"]}}
        - {name: n, in: query, schema: {type: integer, default: 0x10, maximum: 123456789012345678901234567890, minimum: -.inf}}`)
	for _, want := range []string{`/** own (GET /x) */`, `(one of ["2026-01-02","no","1"]) */ day: String,`, `(default 16)`, `(maximum 123456789012345678901234567890)`} {
		assert.Contains(t, a.declaration(), want)
	}
}

func TestDocumentsAsEditorsSaveThem(t *testing.T) {
	pets, err := os.ReadFile("testdata/pets.yaml")
	require.NoError(t, err)
	for _, text := range []string{string(pets), "\n" + `{"openapi": "3.1.1", "paths": {"/é": {"get": {"summary": "é"}}}}`} {
		want := serve(t, []byte(text)).declaration()
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for _, saved := range []string{"\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), wide} {
			assert.Equal(t, want, serve(t, []byte(saved)).declaration())
		}
	}
}

func repeated(count int, format string) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

// returning is a path item whose operation answers with the schema s0.
const returning = `{get: {responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/s0"}}}}}}}`

func TestABadDocumentNamesItsCause(t *testing.T) {
	for _, c := range []struct{ document, want string }{
		{"", "not an object in JSON or YAML"},
		{"[1]", "not an object in JSON or YAML"},
		{"{\n\"openapi\": }", "line 2 is not JSON"},
		{"{\"openapi\": \"caf\xe9\"}", "not UTF-8"},
		{"a: 1\n b: 2", "line 2"},
		{"a: 1\na: 2", `line 2 repeats the key "a"`},
		{"a: {{b}}", "line 1 has a key that is not text"},
		{"swagger: '2.0'", "Swagger 2.0; convert it"},
		{"openapi: 3.10.0", "only 3.0 and 3.1"},
		{"paths: {}", `no "openapi" key`},
		{"openapi: 3.0", "no operation that a script could call"},
		{string(documentWith("/x: {trace: {}}")), "trace_x: TRACE"},
		{"a: &a [*a]", "holds itself through an alias"},
		{"a: &a {<<: *a}", "holds itself through an alias"},
		{"a0: &a0 [x]\n" + repeated(40, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n"), "aliases expand"},
		{"a0: &a0 {}\n" + repeated(40, "a%[2]d: &a%[2]d {<<: [*a%[1]d, *a%[1]d]}\n"), "aliases expand"},
		{strings.Repeat(`{"a":`, 20_000), "max depth"},
		{strings.Repeat(" ", 64<<20+1), "limit of 64 MiB"},
		{string(documentWith(repeated(100, "/x%d/%d: "+returning+"\n  ") + "\ncomponents: {schemas: {" +
			repeated(30, `s%[1]d: {anyOf: [$ref: "#/components/schemas/s%[2]d", $ref: "#/components/schemas/s%[2]d"]}, `) + "}}")), "references expand"},
		{string(documentWith(repeated(2000, "/x%d/%d: {$ref: '#/x'}\n  ") + "\nx: {get: {summary: " + strings.Repeat("a", 100_000) + "}}")), "references expand"},
	} {
		_, err := load([]byte(c.document))
		assert.ErrorContains(t, err, c.want, "%.80s", c.document)
	}
}

func TestCyclesAndLongChainsOfSchemas(t *testing.T) {
	for schemas, result := range map[string]string{
		`s0: {$ref: "#/components/schemas/s0"}`:                                                         "Json",
		`s0: {allOf: [$ref: "#/components/schemas/s0"], properties: {a: {}}}`:                           "S0",
		`s0: {oneOf: [$ref: "#/components/schemas/s0", type: string]}`:                                  "Json",
		`s0: {items: {$ref: "#/components/schemas/s0"}}`:                                                "List<List<",
		repeated(2000, `s%d: {properties: {next: {$ref: "#/components/schemas/s%d"}}}, `):               "S0",
		`s0: {properties: {` + repeated(1000, `a%d: {$ref: "#/components/schemas/s0", x: %d}, `) + `}}`: "S0",
	} {
		a := newAPI(t, "/x: "+returning+"\ncomponents: {schemas: {"+schemas+"}}")
		assert.Contains(t, a.declaration(), "fun get_x(): "+result, "%.80s", schemas)
		compileAll(t, a.lib)
	}
}

// A function is compiled only when a script names it, so a declaration that does not compile would be found late.
func FuzzEveryFunctionCompiles(f *testing.F) {
	pets, err := os.ReadFile("testdata/pets.yaml")
	require.NoError(f, err)
	for _, seed := range [][]byte{pets, hostileDocument, documentWith(components), documentWith(sharedNames)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		if lib, err := load(document); err == nil {
			assert.Positive(t, compileAll(t, lib))
		}
	})
}
