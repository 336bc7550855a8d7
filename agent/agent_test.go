package agent_test

import (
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

// A default of … means that the argument is not sent unless you give it. There, null is sent as null.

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

func TestTheSizeOfAReplyIsAnOption(t *testing.T) {
	tool := newTool(t, payments())
	tool.Description = "Ours. " + tool.Description
	larger := tool.WithMaxReply(25_000).InSession()
	assert.Regexp(t, `^Ours. Runs .* cut at 25,000 characters`, larger.Description)
	assert.Len(t, larger.Call(t.Context(), script(`"x".repeat(30000)`)).Text, 25_000)
	assert.Len(t, tool.Call(t.Context(), script(`"x".repeat(30000)`)).Text, 10_000)
}

func TestAnImageInTheValueIsKeptOutOfTheText(t *testing.T) {
	reply := newTool(t, payments()).Call(t.Context(), script(`val shot = mapOf("type" to "image", "mimeType" to "image/png", "data" to "QUJD")
		listOf(mapOf("page" to shot), shot + ("data" to "not Base64"))`))
	assert.Equal(t, `value: [{"page":"[image 1: image/png, 3 bytes]"},{"data":"not Base64","mimeType":"image/png","type":"image"}]`, reply.Text)
	assert.Equal(t, []agent.Image{{MIMEType: "image/png", Data: []byte("ABC")}}, reply.Images())
}
