package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
)

func newTool(t testing.TB, lib *bindings.Library, opts ...autolang.Option) *agent.Tool {
	t.Helper()
	tool, err := agent.New([]*bindings.Library{lib}, opts...)
	require.NoError(t, err)
	return tool
}

func script(text string) string { return fmt.Sprintf(`{"script": %q}`, text) }

func payments() *bindings.Library {
	return bindings.MustLibrary("pay", `
		/** How money is counted. */
		enum class Currency { EUR, USD }
		private val key = "hidden"
		class Card(val last4: String, private val pin: Int = 0) { val masked: String get() = "****" + last4 }
		fun <T> List<T>.second(): T { return this[1] }
		class Bank {
			/** Gives money back. */
			@native("refund")
			static fun refund(amount: Int, currency: Currency = Currency.EUR, note: String? = __ABSENT__)
		}`,
		bindings.Natives{"refund": func(amount int, _ string, _ *string) error {
			if amount > 100 {
				return errors.New("too much")
			}
			return nil
		}})
}

func TestTheDescriptionHasSignaturesAndDocsOnly(t *testing.T) {
	primer, declarations, _ := strings.Cut(newTool(t, payments(), autolang.WithInput("today", "Monday")).Description, "\n// Inputs")
	assert.Less(t, len(primer), 1500, "500 tokens, at a cautious three bytes each")
	assert.Equal(t, `, which need no import
val today: String

@import("pay")
/** How money is counted. */
enum class Currency {
  EUR, USD
}
class Card(val last4: String, pin: Int = 0) {
  val masked: String
}
fun <T> List<T>.second(): T
class Bank {
  /** Gives money back. */
  static fun refund(amount: Int, currency: Currency = Currency.EUR, note: String? = …)
}
`, declarations)
}

func TestNewReportsTheHostsMistakes(t *testing.T) {
	_, err := agent.New([]*bindings.Library{bindings.MustLibrary("a", `@import("b")`, nil)})
	assert.ErrorContains(t, err, `"a" imports "b", which is not granted`)
	_, err = agent.New([]*bindings.Library{nil})
	assert.ErrorContains(t, err, "is nil")
}

func TestReplies(t *testing.T) {
	tool := newTool(t, payments(), autolang.WithLimits(autolang.Limits{Calls: 2}))
	for _, c := range []struct {
		arguments string
		failed    bool
		want      []string
	}{
		{script(`println("a"); mapOf("k" to "<b>")`), false, []string{"a\nvalue: {\"k\":\"<b>\"}"}},
		{script(`Json.parse("[1, 2.5]")`), false, []string{"value: [1,2.5]"}},
		{script(`@import("pay") Bank.refund(1)`), false, []string{"printed and returned nothing", "host calls made: 1"}},
		{script(`val n: Int = "a"`), true, []string{"nothing ran", "script:1:14"}},
		{script(`@import("pay") println("so far"); Bank.refund(5); Bank.refund(500)`), true, []string{"so far\n", "too much", "Bank.refund(5, EUR, _) at line 1"}},
		{script(`@import("pay") repeat(3) { Bank.refund(5) }`), true, []string{"limit of 2 host calls"}},
		{`{"code": "1"}`, true, []string{`no "script"`}},
		{`println(1)`, true, []string{"must be a JSON object"}},
		{`{"script": "1", "search": "x"}`, true, []string{"nothing was run"}},
	} {
		reply := tool.Call(t.Context(), c.arguments)
		assert.Equal(t, c.failed, reply.Err != nil, c.arguments)
		for _, want := range c.want {
			assert.Contains(t, reply.Text, want)
		}
	}
	assert.ErrorIs(t, tool.Call(t.Context(), script("while (true) {}"), autolang.WithLimits(autolang.Limits{Ops: 1000})).Err, autolang.ErrOpLimit)
}

func TestALongReplyIsCutAndKeepsItsEnding(t *testing.T) {
	tool := newTool(t, payments())
	for ending, want := range map[string]string{
		``:                              "é\n[truncated: there were 30000 characters]",
		`42`:                            "characters]\nvalue: 42",
		`"x".repeat(30000)`:             "x\n[truncated: there were 30009 characters]",
		`Bank.refund(5); error("late")`: "Bank.refund(5, EUR, _) at line 1",
	} {
		text := tool.Call(t.Context(), script(`@import("pay") println("é".repeat(30000)); `+ending)).Text
		assert.Equal(t, 10_000, utf8.RuneCountInString(text))
		assert.True(t, strings.HasSuffix(text, want), text[len(text)-100:])
	}
}

func TestManyToolsAreLookedUp(t *testing.T) {
	tools := make([]bindings.Tool, 500)
	for i := range tools {
		tools[i] = bindings.Tool{
			Name: fmt.Sprint("get_report_", i), Description: "Returns a report.",
			OutputSchema: fmt.Appendf(nil, `{"properties": {"rows": {"items": {"properties": {"cell%d": {"type": "integer"}}}}}}`, i),
			Call: func(context.Context, json.RawMessage) (json.RawMessage, error) {
				return []byte(`{"rows": [{"cell321": 7}]}`), nil
			},
		}
	}
	tools[321].Description = "Returns the report of overdue invoices."
	lib, err := bindings.FromTools("erp", tools)
	require.NoError(t, err)
	tool := newTool(t, lib)
	assert.Less(t, len(tool.Description), 2000)
	assert.Contains(t, tool.Description, `"erp": 500 functions`)
	assert.Contains(t, tool.Schema["properties"], "search")

	found := tool.Call(t.Context(), `{"search": "Invoice reports"}`).Text
	assert.True(t, strings.HasPrefix(found, "erp.get_report_321: Returns the report of overdue invoices.\n"), found)
	assert.Contains(t, tool.Call(t.Context(), `{"search": "zebra"}`).Text, "No function matches")
	assert.Equal(t, `Nothing is named "nope"; try "search".

@import("erp")
data class GetReport321ResultRow(val cell321: Int? = null)
data class GetReport321Result(val rows: List<GetReport321ResultRow>? = null)
object erp {
  /** Returns the report of overdue invoices. */
  fun get_report_321(): GetReport321Result
}`, tool.Call(t.Context(), `{"describe": ["erp.get_report_321", "nope"]}`).Text)
	assert.Equal(t, "value: 7", tool.Call(t.Context(), script(`@import("erp") erp.get_report_321().rows!![0].cell321`)).Text)
}

func TestTheModelSeesOutputThatIsAlsoStreamed(t *testing.T) {
	tool, err := agent.New(nil)
	require.NoError(t, err)
	for _, tool := range []*agent.Tool{tool, tool.InSession()} {
		var streamed strings.Builder
		reply := tool.Call(t.Context(), `{"script": "println(42)"}`, autolang.WithOutput(&streamed))
		assert.Equal(t, "42\n", streamed.String())
		assert.Contains(t, reply.Text, "42")
	}
}
