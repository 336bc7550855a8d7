package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
)

type ticket struct {
	ID       int    `json:"id"`
	Subject  string `json:"subject"`
	Customer string `json:"customer"`
	Team     string `json:"team"`
	Status   string `json:"status"`
	Opened   string `json:"opened"`
	Minutes  int    `json:"minutes"`
}

const ticketTools = `[
	{"name": "list_ticket_ids", "description": "Lists the id of every ticket.", "input_schema": {"type": "object", "properties": {}},
	 "output_schema": {"type": "array", "items": {"type": "integer"}}},
	{"name": "get_ticket", "description": "Returns one ticket.",
	 "input_schema": {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]},
	 "output_schema": {"type": "object", "required": ["id", "subject", "customer", "team", "status", "opened", "minutes"], "properties": {
		"id": {"type": "integer"}, "subject": {"type": "string"}, "customer": {"type": "string"}, "team": {"type": "string"},
		"status": {"type": "string"}, "opened": {"type": "string"}, "minutes": {"type": "integer"}}}}]`

const tickets = 1000

func helpdesk(_ context.Context, name string, arguments json.RawMessage) (json.RawMessage, error) {
	if name == "list_ticket_ids" {
		ids := make([]int, tickets)
		for i := range ids {
			ids[i] = i
		}
		return json.Marshal(ids)
	}
	var t ticket
	if err := json.Unmarshal(arguments, &t); err != nil {
		return nil, err
	}
	i := t.ID
	return json.Marshal(ticket{
		i, fmt.Sprintf("Order %d has not arrived", 50_000+i), fmt.Sprint("customer-", i*7%230), []string{"billing", "shipping", "returns"}[i%3],
		[]string{"open", "closed"}[i%2], fmt.Sprintf("2026-03-%02dT09:00:00Z", 1+i%28), 5 + i*37%90,
	})
}

// traffic is the bytes that reach a model, each counted once, though a chat API is sent its history at every turn.
type traffic struct{ definitions, replies int }

// compareTraffic sums the minutes of the open tickets for each team, in both ways.
func compareTraffic(t testing.TB) (byScript, byCalls traffic) {
	call := func(name, arguments string, into any) {
		answer, err := helpdesk(t.Context(), name, []byte(arguments))
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(answer, into))
		byCalls.replies += len(answer)
	}
	var ids []int
	call("list_ticket_ids", "{}", &ids)
	minutes := map[string]int{}
	for _, id := range ids {
		var each ticket
		call("get_ticket", fmt.Sprintf(`{"id": %d}`, id), &each)
		if each.Status == "open" {
			minutes[each.Team] += each.Minutes
		}
	}
	want, err := json.Marshal(minutes)
	require.NoError(t, err)

	tools, err := bindings.ParseTools([]byte(ticketTools), helpdesk)
	require.NoError(t, err)
	lib, err := bindings.FromTools("desk", tools)
	require.NoError(t, err)
	tool := newTool(t, lib, autolang.WithLimits(autolang.Limits{Calls: 1 + tickets}))
	reply := tool.Call(t.Context(), script(`@import("desk")
		desk.list_ticket_ids().map { desk.get_ticket(id = it) }.filter { it.status == "open" }
			.groupBy { it.team }.mapValues { (_, open) -> open.sumOf { it.minutes } }`))
	require.Equal(t, "value: "+string(want), reply.Text)

	schema, err := json.Marshal(tool.Schema)
	require.NoError(t, err)
	for _, each := range tools {
		byCalls.definitions += len(each.Name) + len(each.Description) + len(each.InputSchema)
	}
	return traffic{len(tool.Name) + len(tool.Description) + len(schema), len(reply.Text)}, byCalls
}

func percentFewer(byScript, byCalls int) float64 {
	return 100 * (1 - float64(byScript)/float64(byCalls))
}

func TestAScriptSendsTheModelFarFewerBytes(t *testing.T) {
	byScript, byCalls := compareTraffic(t)
	assert.Greater(t, percentFewer(byScript.replies, byCalls.replies), 99.0)
}

func BenchmarkBytesToModel(b *testing.B) {
	var byScript, byCalls traffic
	for b.Loop() {
		byScript, byCalls = compareTraffic(b)
	}
	b.ReportMetric(float64(byScript.replies), "script-reply-B")
	b.ReportMetric(float64(byScript.definitions), "script-definition-B")
	b.ReportMetric(float64(byCalls.replies), "calls-reply-B")
	b.ReportMetric(float64(byCalls.definitions), "calls-definition-B")
	b.ReportMetric(percentFewer(byScript.replies, byCalls.replies), "%fewer-in-replies")
	b.ReportMetric(percentFewer(byScript.replies+byScript.definitions, byCalls.replies+byCalls.definitions), "%fewer-in-all")
}
