package bindings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

func assertSends(t *testing.T, lib *bindings.Library, calls map[string]string) {
	t.Helper()
	for script, sent := range calls {
		assert.Equal(t, sent, prints(t, lib, "println(run { "+script+" })"), script)
	}
}

func TestAWholeNumberKeepsItsDigits(t *testing.T) {
	lib := taking(t, `{"properties": {"id": {"type": "number"}, "ids": {"items": {"type": "number"}}, "any": {},
		"line": {"properties": {"ref": {"type": "number"}}}}}`)
	assertSends(t, lib, map[string]string{
		"api.f(id = 1815883588174806057)":                                   `{"id":1815883588174806057}`,
		"api.f(id = Long.MAX_VALUE, ids = listOf(-9007199254740993, 1.5))":  `{"id":9223372036854775807,"ids":[-9007199254740993,1.5]}`,
		`val n = "1815883588174806057".toLong(); api.f(id = n)`:             `{"id":1815883588174806057}`,
		`api.f(ids = listOf(1815883588174806057).map { it.toDouble() })`:    `{"ids":[1815883588174806057]}`,
		`api.f(id = Json.parse("1815883588174806057").asDouble())`:          `{"id":1815883588174806057}`,
		"api.f(line = Line(ref = 1815883588174806057).copy())":              `{"line":{"ref":1815883588174806057}}`,
		"api.f(any = Line(ref = 1815883588174806057))":                      `{"any":{"ref":1815883588174806057}}`,
		"api.f(id = 1815883588174806057.toDouble() * 1)":                    `{"id":1815883588174806000}`,
		"Line(ref = 9007199254740993) == Line(ref = 9007199254740992.0)":    "true",
		"setOf(9007199254740993.toDouble(), 9007199254740992.0).toString()": "[9.007199254740992E15]",
	})
}

func TestAWrittenNullIsSentWhereTheSchemaAllowsIt(t *testing.T) {
	lib := taking(t, `{"properties": {"any": {}, "patch": {"properties": {
		"due": {"type": ["string", "null"]}, "cost": {"type": "number", "nullable": true}, "title": {"type": "string"}}}}}`)
	assertSends(t, lib, map[string]string{
		"api.f(patch = Patch(due = null, title = null))":                `{"patch":{"due":null}}`,
		"api.f(patch = Patch(null))":                                    `{"patch":{"cost":null}}`,
		"val none: String? = null; api.f(patch = Patch(due = none))":    `{"patch":{}}`,
		`api.f(patch = Patch(due = null).copy(title = "t"))`:            `{"patch":{"due":null,"title":"t"}}`,
		`api.f(patch = Patch(due = null).copy(due = "d", cost = null))`: `{"patch":{"cost":null,"due":"d"}}`,
		"api.f(any = listOf(Patch(due = null)))":                        `{"any":[{"due":null}]}`,
		"listOf(Patch(due = null) == Patch(), Patch(due = null).due)":   "[true, null]",
	})
}

const notifySchema = `{"properties": {"text": {"type": "string"}}, "required": ["text"], "additionalProperties": true,
	"oneOf": [{"properties": {"email": {"type": "string"}}, "required": ["email"]}, {"$ref": "#/$defs/Phone"}],
	"allOf": [{"if": {}, "then": {"properties": {"at": {"type": "integer"}}}, "else": {"properties": {"at": {"type": "number"}}}}],
	"$defs": {"Phone": {"properties": {"phone-number": {"type": "string"}}, "required": ["phone-number"]}}}`

func TestPropertiesOfABranchComeLast(t *testing.T) {
	lib := taking(t, notifySchema)
	assert.Contains(t, declaration(t, lib), "extra: Map<String, Any?> = emptyMap(), at: Double? = null, email: String? = null, phone_number: String? = null)")
	assert.Contains(t, declaration(t, lib), "(needs email, or phone-number)")
	assertSends(t, lib, map[string]string{
		`api.f("hi", phone_number = "1", at = 2)`:         `{"at":2,"phone-number":"1","text":"hi"}`,
		`api.f("hi", mapOf("email" to "a"))`:              `{"email":"a","text":"hi"}`,
		`api.f("hi", mapOf("email" to "a"), email = "a")`: `{"email":"a","text":"hi"}`,
	})
	fails(t, lib, `api.f("hi", mapOf("email" to "a"), email = "b")`, `"email" is also given as email, with another value`, 0)
	assertSends(t, taking(t, `{"anyOf": [{"properties": {"a": {"type": "integer"}}}, {"properties": {"b": {"properties": {"c": {}}}}}]}`), map[string]string{
		`api.f(mapOf("a" to 1))`: `{"a":1}`,
		`api.f(b = B(c = 1))`:    `{"b":{"c":1}}`,
	})
	assert.Equal(t, "[a, a]", prints(t, answering(t, notifySchema, `{"text": "", "email": "a"}`), `println(api.f().let { listOf(it.email, it.extra["email"]?.asString()) })`))
}

func TestARuleHoldsHoweverABranchsPropertyIsGiven(t *testing.T) {
	libs := []*bindings.Library{taking(t, notifySchema)}
	for _, path := range []string{"email", "extra.email"} {
		rules, err := policy.New(policy.Rule{Allow: "**", Where: policy.Where{path: policy.Any(policy.Absent(), policy.Suffix("@ours"))}})
		require.NoError(t, err)
		for args, allowed := range map[string]bool{
			`email = "a@ours"`: true, `extra = mapOf("email" to "a@ours")`: true,
			`email = "a@theirs"`: false, `extra = mapOf("email" to "a@theirs")`: false, `extra = mapOf("EMAIL" to "a@theirs")`: false,
		} {
			_, err := autolang.Run(`@import("api") api.f("hi", `+args+`)`, libs, autolang.WithPolicy(rules))
			assert.Equal(t, allowed, err == nil, "%s: %s: %v", path, args, err)
		}
	}
}

const paymentSchema = `{"properties": {"method": {"oneOf": [{"$ref": "#/$defs/Card"}, {"$ref": "#/$defs/Month"}, {"type": "string", "format": "uri"},
	{"properties": {"kind": {"const": "cash"}, "note": {"type": "string"}}, "required": ["kind"]}]}},
	"$defs": {"Card": {"description": "A debit card.", "properties": {"last-four": {"type": "string"}}}, "Month": {"properties": {"n": {"type": "integer"}}}}}`

func TestEachAlternativeOfAUnionIsAClass(t *testing.T) {
	lib := taking(t, paymentSchema)
	assert.Contains(t, declaration(t, lib), `(one of Card | FMonth | String (format "uri") | CashMethod)`)
	assert.Contains(t, declaration(t, lib), "A debit card.")
	assert.NotContains(t, declaration(t, lib), "$ref")
	assertSends(t, lib, map[string]string{
		`api.f(Card(last_four = "4242"))`:      `{"method":{"last-four":"4242"}}`,
		`api.f(CashMethod())`:                  `{"method":{"kind":"cash"}}`,
		`api.f(mapOf("n" to Month.MAY.value))`: `{"method":{"n":5}}`,
	})

	other := bindings.MustLibrary("other", "class Card(val n: Int)", nil)
	result, err := autolang.Run(`@import("other") @import("api") val card: Card = Card(1); card.n`, []*bindings.Library{lib, other})
	require.NoError(t, err, "an alternative gives way to a class that scripts could already name")
	assert.EqualValues(t, 1, result.Value)
}

func TestDocsSurviveANullableUnion(t *testing.T) {
	declared := declaration(t, taking(t, `{"properties": {
		"day": {"anyOf": [{"type": "string", "description": "The first day.", "format": "date", "pattern": "^2"}, {"type": "null"}], "default": null},
		"ids": {"oneOf": [{"type": "null"}, {"type": "array", "maxItems": 9, "items": {"type": "integer", "exclusiveMinimum": 0}}]}}}`))
	assert.Contains(t, declared, `/** The first day. (format "date") (pattern "^2") */ day: String?`)
	assert.Contains(t, declared, `/** (maxItems 9) (each exclusiveMinimum 0) */ ids: List<Int>?`)
}
