package e2e_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/agent/mcp"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/std/csv"
)

// services is a host with one library of each kind: derived from Go, declared, from JSON Schema and from MCP.
// The journals in testdata/journal/released were recorded against these declarations, so add a new library
// in place of changing one.
type services struct {
	libs []*bindings.Library

	mu       sync.Mutex
	received []string
}

func newServices(t *testing.T) *services {
	t.Helper()
	s := new(services)
	s.libs = []*bindings.Library{s.tracker(t), s.post(), s.bank(t), s.notes(t), s.shelf(t, "front"), s.shelf(t, "back"), csv.Library()}
	return s
}

// receive notes a call, with its arguments as JSON.
func (s *services) receive(function string, args ...any) {
	text, err := json.Marshal(args)
	if err != nil {
		text = fmt.Append(nil, args...)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received = append(s.received, function+" "+string(text))
}

// takeReceived returns the calls since it was last called.
func (s *services) takeReceived() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	received := slices.Clone(s.received)
	s.received = nil
	return received
}

type Ticket struct {
	ID       uint16              `json:"id"`
	Title    string              `json:"title"`
	Weight   float32             `json:"weight"`
	Opened   time.Time           `json:"opened"`
	Estimate time.Duration       `json:"estimate"`
	From     netip.Addr          `json:"from"`
	Scan     []byte              `json:"scan"`
	Raw      json.RawMessage     `json:"raw"`
	Meta     any                 `json:"meta"`
	Votes    map[int]bool        `json:"votes"`
	Links    map[string][]string `json:"links"`
	Parent   *Ticket             `json:"parent"`
}

type TicketChange struct {
	Title  *string           `json:"title,omitempty"`
	Labels []string          `json:"labels,omitzero"`
	Fields map[string]string `json:"fields,omitzero"`
}

func (s *services) tracker(t *testing.T) *bindings.Library {
	ticket := Ticket{
		ID: 7, Title: "<é\u2028&>", Weight: 0.1, Opened: time.Date(2026, 3, 1, 12, 0, 0, 5, time.UTC), Estimate: 90 * time.Minute,
		From: netip.MustParseAddr("192.0.2.1"), Scan: []byte{0, 255}, Raw: json.RawMessage(`{"b":9007199254740993,"a":1.10,"c":1e400}`),
		Meta: map[string]any{"k": []any{1, 2.5, nil}}, Votes: map[int]bool{10: true, -1: false}, Links: map[string][]string{"up": {"x"}},
	}
	lib, err := bindings.FromFuncs("tracker", bindings.Natives{
		"get":    func(id uint16) Ticket { s.receive("get", id); return ticket },
		"save":   func(t Ticket) { s.receive("save", t) },
		"update": func(id int, change TicketChange) { s.receive("update", id, change) },
		"add":    func(a, b int) int { s.receive("add", a, b); return a + b },
		"label":  func(text string, weight float64) string { s.receive("label", text, weight); return text + "\xff" },
		"tag":    func(tags ...string) int { s.receive("tag", tags); return len(tags) },
		"log":    func(data any) { s.receive("log", data) },
		"close":  func(id int) error { s.receive("close", id); return fmt.Errorf("ticket %d is locked", id) },
		"count":  func() uint64 { s.receive("count"); return 1 << 63 },
	})
	require.NoError(t, err)
	return lib
}

type Book struct{ Title string }

// shelf makes libraries that have one Go type in common.
func (s *services) shelf(t *testing.T, name string) *bindings.Library {
	lib, err := bindings.FromFuncs(name, bindings.Natives{"first": func() Book { s.receive("first", name); return Book{"Emma"} }})
	require.NoError(t, err)
	return lib
}

func (s *services) post() *bindings.Library {
	type address struct{ City, Country string }
	return bindings.MustLibrary("post", `
		enum class Speed { SLOW, FAST }
		open class Address(val city: String, open val country: String = "NL")
		@native("ship") fun ship(to: Address, speed: Speed = Speed.SLOW, note: String? = __ABSENT__): Address
		@native("weigh") fun weigh(grams: Iterable<Int>, scale: Double): Double
		@native("sort") fun sort(bins: Map<Speed, Set<Char>>, day: LocalDate)
		@native("lost") fun lost(): Address`, bindings.Natives{
		"ship": func(to address, speed string, note *string) address { s.receive("ship", to, speed, note); return to },
		"weigh": func(grams []uint8, scale float32) float32 {
			s.receive("weigh", fmt.Sprintf("%d", grams), fmt.Sprint(scale))
			return scale
		},
		"sort": func(bins map[string][]rune, day time.Time) { s.receive("sort", bins, day) },
		"lost": func() *address { s.receive("lost"); return nil },
	})
}

func (s *services) bank(t *testing.T) *bindings.Library {
	answering := func(name, answer string) func(context.Context, json.RawMessage) (json.RawMessage, error) {
		return func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			if s.receive(name, string(arguments)); answer == "" {
				return nil, errors.New("the bank is closed")
			}
			return json.RawMessage(answer), nil
		}
	}
	const receipt = `{"properties": {"id": {"type": "integer"}, "fee": {"type": "number"}}, "required": ["id"], "additionalProperties": true}`
	lib, err := bindings.FromTools("bank", []bindings.Tool{
		{Name: "transfer", OutputSchema: []byte(receipt), Call: answering("transfer", `{"id": 1, "fee": 2, "via": {"z": 1.50, "a": null}}`), InputSchema: []byte(`{
			"properties": {
				"amount-cents": {"type": "integer"}, "rate": {"type": "number"}, "currency": {"enum": ["EUR", "USD"]}, "memo": {"type": ["string", "null"]},
				"to": {"properties": {"iban": {"type": "string"}, "bank-code": {"type": "string"}}, "required": ["iban"], "additionalProperties": {"type": "string"}},
				"splits": {"type": "array", "items": {"type": "number"}}, "limits": {"type": "object", "additionalProperties": {"type": "integer"}}, "meta": {}
			}, "required": ["amount-cents"], "additionalProperties": true}`)},
		{Name: "query", InputSchema: []byte(`{"type": "object"}`), Call: answering("query", `[{"n": 1}, "two"]`)},
		{Name: "statement", OutputSchema: []byte(receipt), Call: answering("statement", `{"id": `)},
		{Name: "withdraw", Call: answering("withdraw", "")},
	})
	require.NoError(t, err)
	return lib
}

func (s *services) notes(t *testing.T) *bindings.Library {
	type note struct {
		Text string   `json:"text"`
		Tags []string `json:"tags,omitempty"`
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "notes"}, nil)
	const schema = `{"type": "object", "properties": {"text": {"type": "string"}, "tags": {"type": "array", "items": {"type": "string"}}}, "required": ["text"]}`
	sdk.AddTool(server, &sdk.Tool{Name: "write", InputSchema: json.RawMessage(schema), OutputSchema: json.RawMessage(schema)},
		func(_ context.Context, _ *sdk.CallToolRequest, in note) (*sdk.CallToolResult, note, error) {
			if s.receive("write", in); in.Text == "" {
				return nil, in, errors.New("a note needs text")
			}
			return nil, in, nil
		})
	server.AddTool(&sdk.Tool{Name: "list-all", InputSchema: json.RawMessage(`{"type": "object", "properties": {}}`)},
		func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			s.receive("list-all")
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: `{"ids": [9007199254740993]}`}, &sdk.TextContent{Text: "more"}}}, nil
		})
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), serverEnd, nil)
	require.NoError(t, err)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	lib, err := mcp.Library(t.Context(), "notes", session)
	require.NoError(t, err)
	return lib
}
