package e2e_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
	stdhttp "github.com/autolang/autolang/std/http"
)

// releasedRun is a script of testdata/journal/released, with what the first release recorded, printed and sent for it.
type releasedRun struct {
	program *autolang.Program
	journal []byte
	output  string
	calls   []string
}

var releasedRuns = []string{"go", "schema", "mcp", "computed", "corrected", "results", "approval"}

func loadReleasedRun(t *testing.T, host *services, name string, opts ...autolang.Option) releasedRun {
	path := "testdata/journal/released/" + name
	if name == "approval" {
		opts = append(opts, underRules(t, policy.Rule{Allow: "**"}, policy.Rule{Ask: "bank/transfer"}))
	}
	program, err := autolang.Compile(readText(t, path+".atl"), host.libs, opts...)
	require.NoError(t, err)
	calls := strings.Split(strings.TrimSuffix(readText(t, path+".calls"), "\n"), "\n")
	return releasedRun{program, []byte(readText(t, path+".jsonl")), readText(t, path+".out"), calls}
}

// finish runs a program to its end. It says yes to every question, and makes again each call that is in doubt.
func (r releasedRun) finish(t *testing.T, opts ...autolang.Option) *autolang.Result {
	for {
		result, err := r.program.Run(t.Context(), opts...)
		pending := new(autolang.PendingError)
		if !errors.As(err, &pending) {
			require.NoError(t, err)
			return result
		}
		opts = []autolang.Option{autolang.WithResume(pending.Journal)}
		for _, call := range pending.Calls {
			if call.Need == autolang.InDoubt {
				opts = append(opts, autolang.WithRetry(call.Key, true))
			} else {
				opts = append(opts, autolang.WithApproval(call.Key, true))
			}
		}
	}
}

func TestReleasedJournalsReplay(t *testing.T) {
	host := newServices(t)
	for _, name := range releasedRuns {
		run := loadReleasedRun(t, host, name)
		assert.Equal(t, run.output, run.finish(t, autolang.WithReplay(run.journal)).Output, name)
		assert.Empty(t, host.takeReceived(), name)
	}
}

func TestReleasedJournalsReplayInAGuest(t *testing.T) {
	host, isolated := newServices(t), inGuests(t)
	for _, name := range releasedRuns {
		run := loadReleasedRun(t, host, name, isolated)
		assert.Equal(t, run.output, run.finish(t, autolang.WithReplay(run.journal)).Output, name)
	}
}

// answersOfTheHost counts the answers among some entries, apart from those of our own libraries.
func answersOfTheHost(t *testing.T, entries [][]byte) (count int) {
	functions := map[int]string{}
	for _, line := range entries {
		var entry struct {
			Kind, Function string
			Call           int
		}
		require.NoError(t, json.Unmarshal(line, &entry))
		if entry.Kind == "call" {
			functions[entry.Call] = entry.Function
		}
		if entry.Kind == "answer" && !strings.HasPrefix(functions[entry.Call], "std/") {
			count++
		}
	}
	return count
}

func TestReleasedJournalsResumeFromEveryEntry(t *testing.T) {
	host := newServices(t)
	for _, name := range releasedRuns {
		run := loadReleasedRun(t, host, name)
		entries := entriesOf(run.journal)
		for n := 1; n <= len(entries); n++ {
			t.Run(fmt.Sprint(name, "/", n), func(t *testing.T) {
				host.takeReceived()
				journal := bytes.Join(entries[:n], nil)
				assert.Equal(t, run.output, run.finish(t, autolang.WithResume(journal)).Output)
				received := host.takeReceived()
				assert.Len(t, received, len(run.calls)-answersOfTheHost(t, entries[:n]))
				assert.Subset(t, run.calls, received, "each call is sent as the first release sent it")
			})
		}
	}
}

func TestTheHostGetsWhatTheFirstReleaseSent(t *testing.T) {
	host := newServices(t)
	for _, name := range slices.DeleteFunc(slices.Clone(releasedRuns), func(name string) bool { return name == "corrected" || name == "results" }) {
		run := loadReleasedRun(t, host, name)
		assert.Equal(t, run.output, run.finish(t).Output, name)
		assert.ElementsMatch(t, run.calls, host.takeReceived(), name)
	}
}

func TestARequestThatWaitedInTheFirstReleaseIsSentAsItWasWritten(t *testing.T) {
	const path = "testdata/journal/released/http"
	lib, err := stdhttp.Library(stdhttp.Config{Endpoints: []stdhttp.Endpoint{{URL: "http://127.0.0.1:18431/v1"}}})
	require.NoError(t, err)
	var sent []string
	// The journal has the port, so a hook stands in for a server.
	server := autolang.WithHook(func(_ context.Context, call autolang.HostCall, _ func(context.Context) (any, error)) (any, error) {
		sent = append(sent, string(call.Args()))
		return map[string]any{"status": 200, "body": "", "headers": map[string]string{}}, nil
	})
	program, err := autolang.Compile(readText(t, path+".atl"), []*bindings.Library{lib}, server, underRules(t, policy.Rule{Ask: "**"}))
	require.NoError(t, err)
	releasedRun{program: program}.finish(t, autolang.WithResume([]byte(readText(t, path+".jsonl"))))
	assert.Equal(t, []string{
		`{"body":"$.total: expected Int, found null","headers":{},"url":"http://127.0.0.1:18431/v1/%61?sign=%2f%7e|"}`,
		`{"body":"new","headers":{},"url":"http://127.0.0.1:18431/v1/a"}`,
	}, sent)
}
