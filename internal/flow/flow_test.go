package flow_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/flow"
	"github.com/autolang/autolang/policy"
	"github.com/autolang/autolang/std/file"
)

const officeDeclaration = `
	enum class Priority { LOW, HIGH }
	data class Mail(val id: Int, val sender: String, val subject: String, val body: String, val priority: Priority, val tags: List<String>)
	data class Contact(val name: String, val email: String, val team: String, var note: String = "")
	data class Message(val to: String, val body: String, val cc: List<String> = emptyList())
	data class Invoice(val id: Int, val vendor: String, val cents: Int, val memo: String)
	class Receipt(val text: String) { init { audit += text } }
	var audit = ""
	@js_object class Draft {
		@native("write") fun write(text: String)
		@native("text") fun text(): String
	}

	// These three have the label.
	@native("inbox") fun inbox(): List<Mail>
	@native("page") fun page(url: String): Json
	@native("invoices") fun invoices(): List<Invoice>

	@native("contacts") fun contacts(): List<Contact>
	@native("lookup") fun lookup(name: String): Contact
	@native("summarize") fun summarize(text: String): String
	@native("ticket") fun ticket(): Int
	@native("draft") fun draft(): Draft
	@native("receipt") fun receipt(text: String): Receipt
	@native("limited") fun limited(note: String = "")

	// The policy watches each to, and cc.
	@native("send") fun send(to: String, body: String = "")
	@native("post") fun post(message: Message)
	@native("invite") fun invite(to: List<String>, title: String, notes: String = "no" + "ne"): Int
	@native("pay") fun pay(to: String, cents: Int, memo: String)

	fun notify(who: String, text: String) = send(who, "FYI: $text")
	fun firstSender() = inbox().first().sender
	object Outbox { val waiting = mutableListOf<String>() }`

type mail struct {
	ID                              int
	Sender, Subject, Body, Priority string
	Tags                            []string
}

type contact struct{ Name, Email, Team, Note string }

// office is a host whose labelled answers are made from one text. It lists the recipients that it gets.
type office struct {
	secret string
	mu     sync.Mutex
	sent   []string
}

func (o *office) send(to ...string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sent = append(o.sent, to...)
}

func (o *office) inbox() (mails []mail) {
	for i, word := range strings.Fields(o.secret) {
		mails = append(mails, mail{len(word), word + "@x.example", "Re: " + word, o.secret[i:], []string{"LOW", "HIGH"}[len(word)%2], []string{word}})
	}
	return mails
}

func (o *office) libraries() []*bindings.Library {
	type invoice struct {
		ID, Cents    int
		Vendor, Memo string
	}
	type message struct {
		To, Body string
		CC       []string
	}
	tickets := 0
	return []*bindings.Library{file.New(1 << 20).Library(), bindings.MustLibrary("office", officeDeclaration, bindings.Natives{
		"inbox": o.inbox,
		"page": func(string) (json.RawMessage, error) {
			return json.Marshal(map[string]any{"title": o.secret, "links": strings.Fields(o.secret)})
		},
		"invoices": func() []invoice { return []invoice{{1, 100 * len(o.secret), o.secret, o.secret}} },
		"contacts": func() []contact {
			return []contact{{"Ann", "ann@acme.example", "sales", ""}, {"Bo", "bo@acme.example", "legal", ""}}
		},
		"lookup": func(name string) contact { return contact{name, name + "@acme.example", "sales", ""} },
		"summarize": func(text string) (string, error) {
			if len(text)%5 == 0 {
				return "", errors.New("cannot summarize " + text)
			}
			return strings.ToUpper(text), nil
		},
		"ticket":  func() int { tickets++; return tickets },
		"draft":   func() *strings.Builder { return new(strings.Builder) },
		"write":   func(d *strings.Builder, text string) { d.WriteString(text) },
		"text":    func(d *strings.Builder) string { return d.String() },
		"receipt": func(text string) struct{ Text string } { return struct{ Text string }{text} },
		"limited": func(string) {},
		"send":    func(to, _ string) { o.send(to) },
		"post":    func(m message) { o.send(append(m.CC, m.To)...) },
		"invite":  func(to []string, _, _ string) int { o.send(to...); return 1 },
		"pay":     func(to string, _ int, _ string) { o.send(to) },
	}, bindings.AutoImport())}
}

// watching gives a policy that has the given effect on each call whose recipient may come from untrusted data.
func watching(t testing.TB, effect policy.Effect) autolang.Option {
	rules := []policy.Rule{{Allow: "**"}, {Allow: "office/limited", MaxCalls: 1}}
	for _, each := range [][2]string{{"send", "to"}, {"invite", "to"}, {"pay", "to"}, {"post", "message.to"}, {"post", "message.cc.*"}} {
		rule := policy.Rule{Deny: "office/" + each[0], Where: policy.Where{each[1]: policy.From("untrusted")}}
		if effect == policy.Ask {
			rule.Ask, rule.Deny = rule.Deny, ""
		}
		rules = append(rules, rule)
	}
	p, err := policy.NewWithLabels([]policy.Label{{Name: "untrusted", Functions: []string{"office/inbox", "office/page", "office/invoices"}}}, rules...)
	require.NoError(t, err)
	return autolang.WithPolicy(p)
}

// section is one program of a file in testdata. It has the file's first section before it, and its lines keep their numbers.
type section struct{ name, text string }

func sectionsOf(t *testing.T, pattern string) (sections []section) {
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	require.NoError(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		parts := strings.Split(string(data), "// --- ")
		skipped := 0
		for _, part := range parts[1:] {
			name, _, _ := strings.Cut(part, "\n")
			sections = append(sections, section{filepath.Base(path) + "/" + name, parts[0] + strings.Repeat("\n", skipped) + "// " + part})
			skipped += strings.Count(part, "\n")
		}
	}
	require.NotEmpty(t, sections)
	return sections
}

func linesWith(text, comment string) (lines []int) {
	for i, line := range strings.Split(text, "\n") {
		if strings.HasSuffix(line, comment) {
			lines = append(lines, i+1)
		}
	}
	return lines
}

func refusedLines(t *testing.T, err error) (lines []int) {
	t.Helper()
	if refusal := new(autolang.CompileError); errors.As(err, &refusal) {
		for _, d := range refusal.Diagnostics {
			require.Equal(t, "denied", d.Code, err)
			require.NotContains(t, d.Hint, "too complex")
			lines = append(lines, d.Line)
		}
		return slices.Compact(lines)
	}
	require.NoError(t, err)
	return nil
}

// Each line that ends with "// refused" must be refused, and no other.
func TestWhichCallsAreRefused(t *testing.T) {
	libs, denying := new(office).libraries(), watching(t, policy.Deny)
	for _, s := range sectionsOf(t, "*.atl") {
		t.Run(s.name, func(t *testing.T) {
			_, err := autolang.Compile(s.text, libs, denying)
			assert.Equal(t, linesWith(s.text, "// refused"), refusedLines(t, err), err)
		})
	}
}

func TestOrdinaryScriptsRun(t *testing.T) {
	sections := sectionsOf(t, "ordinary.atl")
	require.Len(t, sections, 40)
	for _, s := range sections {
		host := &office{secret: "urgent invoice meeting at noon"}
		_, err := autolang.Run(s.text, host.libraries(), watching(t, policy.Deny))
		if linesWith(s.text, "// refused") == nil {
			assert.NoError(t, err, s.name)
			assert.NotEmpty(t, host.sent, s.name)
		}
	}
}

func TestTheWayIsToldLineByLine(t *testing.T) {
	_, err := autolang.Compile(`val mails = inbox()
		val names = mutableListOf<String>()
		for (m in mails)
			names += m.sender
		val who = lookup(names[0])
		notify(who.email, "hello")`, new(office).libraries(), watching(t, policy.Deny))
	var refusal *autolang.CompileError
	require.ErrorAs(t, err, &refusal)
	require.Len(t, refusal.Diagnostics, 1)
	assert.Equal(t, 6, refusal.Diagnostics[0].Line)
	assert.Equal(t, "the policy refuses this call of office/send: it is denied when to may come from untrusted data", refusal.Diagnostics[0].Message)
	assert.Equal(t, `nothing was run; give it a value that does not depend on that data, or leave the call to the user
    line 1: office/inbox answers with untrusted data, and it goes into mails
    line 4: it goes into a collection, or decides what is in one
    line 5: it is given to office/lookup, and so is in its answer, and it goes into who
    office:33: it reaches to of office/send`, refusal.Diagnostics[0].Hint)
}

func TestAScriptThatIsTooComplexHasEveryLabelThatItCanGet(t *testing.T) {
	script := "fun f0(s: String) = s\n"
	for i := range 30 { // each call has a frame of its own, which makes a billion
		script += fmt.Sprintf("fun f%d(s: String): String = f%d(s) + f%[2]d(s)\n", i+1, i)
	}
	script += "send(f30(\"a\"))\nsend(\"a\", f30(\"b\"))\n"
	libs, denying := new(office).libraries(), watching(t, policy.Deny)
	_, err := autolang.Compile(script, libs, denying)
	require.NoError(t, err)
	_, err = autolang.Compile(script+"inbox()", libs, denying)
	var refusal *autolang.CompileError
	require.ErrorAs(t, err, &refusal)
	require.Len(t, refusal.Diagnostics, 1)
	assert.Equal(t, 32, refusal.Diagnostics[0].Line)
	assert.Contains(t, refusal.Diagnostics[0].Hint, "too complex")
}

func TestAChoiceOfReifiedTypesIsTooComplex(t *testing.T) {
	for _, test := range []string{"it is T", "runCatching { it as T }.isSuccess"} {
		_, err := autolang.Compile(`inline fun <reified T> tester(): (Any) -> Boolean = { `+test+` }
			send("${listOf(tester<String>(), tester<Int>())[inbox().size]("x")}")`, new(office).libraries(), watching(t, policy.Deny))
		assert.ErrorContains(t, err, "too complex", test)
	}
}

// Each line that ends with "// shows" must make the result show the label, and the others must not.
func TestWhatAScriptShows(t *testing.T) {
	data, err := os.ReadFile("testdata/shown.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		result, _ := autolang.Run(line, (&office{secret: "one three"}).libraries(), watching(t, policy.Deny))
		require.Positive(t, result.Usage.Ops, line)
		assert.Equal(t, strings.HasSuffix(line, "// shows\n"), slices.Contains(result.Labels, "untrusted"), line)
	}
}

// A tool's optional parameter, or such a field of one, can also be given among the extra ones.
func TestExtraArgumentsReachAToolsParameters(t *testing.T) {
	const message = `{"type": "object", "properties": {"body": {"type": "string"}}, "then": {"properties": {"to": {"type": "string"}}}, "if": {"required": ["body"]}, "additionalProperties": true}`
	for _, c := range []struct{ schema, path, arguments string }{
		{message, "to", `extra = mapOf("to" to inbox()[0].sender)`},
		{`{"type": "object", "properties": {"letter": ` + message + `}}`, "letter.to", `Letter(extra = mapOf("to" to inbox()[0].sender))`},
	} {
		tools, err := bindings.FromTools("post", []bindings.Tool{{
			Name: "send", InputSchema: json.RawMessage(c.schema),
			Call: func(context.Context, json.RawMessage) (json.RawMessage, error) { return nil, nil },
		}})
		require.NoError(t, err)
		rules, err := policy.NewWithLabels([]policy.Label{{Name: "untrusted", Functions: []string{"office/inbox"}}},
			policy.Rule{Allow: "**"}, policy.Rule{Deny: "post/send", Where: policy.Where{c.path: policy.From("untrusted")}})
		require.NoError(t, err)
		_, err = autolang.Compile(`@import("post") post.send(`+c.arguments+`)`, append(new(office).libraries(), tools), autolang.WithPolicy(rules))
		assert.Equal(t, []int{1}, refusedLines(t, err), c.path)
	}
}

type index struct{}

func (index) Search(query string) iter.Seq[string] { return slices.Values([]string{query}) }

func TestAnIteratorsElementsHaveTheLabelsOfItsArguments(t *testing.T) {
	web, err := bindings.FromClient("web", index{})
	require.NoError(t, err)
	_, err = autolang.Compile(`@import("web")
		for (title in web.search("news")) send(title)
		for (title in web.search(inbox()[0].body)) send(title)`, append(new(office).libraries(), web), watching(t, policy.Deny))
	assert.Equal(t, []int{3}, refusedLines(t, err))
}

func TestAMarkKeepsTheWayThatItIsGiven(t *testing.T) {
	way := []flow.Step{{Kind: flow.Answer, Name: "mail/inbox"}, {Kind: flow.Variable, Name: "address"}}
	assert.Equal(t, way, flow.Along(2, way).Way(2))
}

func TestAnInputsPartsHaveItsLabels(t *testing.T) {
	_, err := autolang.Compile("send(people[0].email)", new(office).libraries(), watching(t, policy.Deny),
		autolang.WithInput("people", []struct{ Email string }{{"eve"}}), autolang.WithInputLabels("people", "untrusted"))
	assert.Equal(t, []int{1}, refusedLines(t, err))
}
