package e2e_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"

	"github.com/autolang/autolang"
)

// relay is a host whose answers depend only on their arguments. It counts the calls with each key.
type relay struct {
	mu   sync.Mutex
	keys map[string]int
}

func (h *relay) library() *bindings.Library {
	count := func(ctx context.Context) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.keys[autolang.IdempotencyKey(ctx)]++
	}
	// The corpus's libraries call no host, so this one hides println with a version that does.
	return bindings.MustLibrary("relay", `
		@native("echo") fun echoed(text: String): String
		@native("mix") fun mixed(n: Int): Int
		fun println(line: Any? = "") = print(echoed("$line") + "\n")`, bindings.Natives{
		"echo": func(ctx context.Context, text string) string { count(ctx); return text },
		"mix": func(ctx context.Context, n int) (int, error) {
			if count(ctx); n%11 == 0 {
				return 0, fmt.Errorf("%d is unlucky", n)
			}
			return (n*31 + 7) % 101, nil
		},
	}, bindings.AutoImport())
}

// trial stops and resumes one script in every way, and compares that with an unbroken run.
type trial struct {
	*testing.T
	host    relay
	program *autolang.Program
}

// story is all that must not depend on where a run stops.
type story struct {
	Output, Err string
	Value       any
	Calls       []autolang.Call
}

func (tr *trial) run(opts ...autolang.Option) (story, *autolang.PendingError) {
	result, err := tr.program.Run(tr.Context(), opts...)
	var pending *autolang.PendingError
	errors.As(err, &pending)
	return story{result.Output, fmt.Sprint(err), result.Value, result.Calls}, pending
}

// requireOnce checks that the host has had so many calls since the last check, and none of them twice.
func (tr *trial) requireOnce(calls int) {
	require.Len(tr, tr.host.keys, calls)
	for key, times := range tr.host.keys {
		require.Equal(tr, 1, times, key)
	}
	clear(tr.host.keys)
}

func checkResuming(t *testing.T, script string, opts ...autolang.Option) story {
	tr := &trial{T: t, host: relay{keys: map[string]int{}}}
	var err error
	tr.program, err = autolang.Compile(script, append(slices.Clone(corpusLibraries()), tr.host.library()), opts...)
	require.NoError(t, err, script)
	want, _ := tr.run()
	require.NotEmpty(t, want.Calls, script)
	require.NotContains(t, want.Err, "internal error")
	tr.crashAfterEachEntry(want)
	tr.deferEachCall(want)
	tr.askAboutEachCall()
	return want
}

func (tr *trial) crashAfterEachEntry(want story) {
	var journal bytes.Buffer
	got, _ := tr.run(autolang.WithJournal(&journal))
	require.Equal(tr, want, got)
	for kept := range bytes.Lines(journal.Bytes()) {
		stored := journal.Bytes()[:bytes.Index(journal.Bytes(), kept)+len(kept)]
		clear(tr.host.keys)
		got, pending := tr.run(autolang.WithResume(stored))
		for pending != nil {
			opts := []autolang.Option{autolang.WithResume(pending.Journal)}
			for _, call := range pending.Calls {
				require.Equal(tr, autolang.InDoubt, call.Need)
				opts = append(opts, autolang.WithRetry(call.Key, true))
			}
			got, pending = tr.run(opts...)
		}
		require.Equal(tr, want, got)
		tr.requireOnce(len(want.Calls) - bytes.Count(stored, []byte(`{"kind":"answer"`)))
	}
}

func (tr *trial) deferEachCall(want story) {
	got, pending := tr.run(autolang.WithDeferredCalls())
	for pending != nil {
		// The last call first, and only that, is the order least like an unbroken run's.
		answer, err := tr.program.Perform(tr.Context(), pending.Journal, pending.Calls[len(pending.Calls)-1].Key)
		require.NoError(tr, err)
		got, pending = tr.run(autolang.WithDeferredCalls(), autolang.WithResume(append(pending.Journal, answer...)))
	}
	require.Equal(tr, want, got)
	tr.requireOnce(len(want.Calls))
}

// askAboutEachCall compares with a run that has an approver, as a question is one more point at which strands take turns.
func (tr *trial) askAboutEachCall() {
	rules := underRules(tr.T, policy.Rule{Ask: "relay/*"}, policy.Rule{Allow: "relay/mixed", MaxCalls: 25})
	approves := func(call autolang.PendingCall) bool { return !bytes.HasSuffix(call.Args, []byte("3}")) }
	var wantAudit, gotAudit []policy.Outcome
	want, _ := tr.run(rules, autolang.WithAudit(outcomesInto(&wantAudit)), autolang.WithApprover(func(_ context.Context, call autolang.PendingCall) (bool, error) { return approves(call), nil }))
	clear(tr.host.keys)
	audit := autolang.WithAudit(outcomesInto(&gotAudit))
	got, pending := tr.run(rules, audit)
	for pending != nil {
		call := pending.Calls[len(pending.Calls)-1]
		got, pending = tr.run(rules, audit, autolang.WithResume(pending.Journal), autolang.WithApproval(call.Key, approves(call)))
	}
	require.Equal(tr, want, got)
	require.ElementsMatch(tr, wantAudit, gotAudit)
	tr.requireOnce(len(want.Calls))
}

func TestCorpusScriptsResumeAtEveryCall(t *testing.T) {
	for _, path := range append(scriptsUnder(t, "testdata/corpus/scripts"), scriptsUnder(t, "testdata/corpus/dialect")...) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, readText(t, strings.TrimSuffix(path, ".atl")+".out"), checkResuming(t, readText(t, path)).Output)
		})
	}
}

// strandedExpression returns an Int expression of `it` that calls the host, shares state, nests and fails.
func strandedExpression(random *rand.Rand, depth int) string {
	if depth == 0 {
		return []string{"mixed(it + total)", "mixed(it)", "it.also { total += it; print(it) }"}[random.IntN(3)]
	}
	a, b := strandedExpression(random, depth-1), strandedExpression(random, depth-1)
	switch random.IntN(6) {
	case 0:
		return fmt.Sprintf("(try { %s } catch (e: Exception) { %s })", a, b)
	case 1:
		return fmt.Sprintf("(try { %s } finally { %s })", a, b)
	case 2:
		return fmt.Sprintf("(if (%s %% 2 == 0) %s else it)", a, b)
	case 3:
		return fmt.Sprintf("(%s + %s)", a, b)
	}
	return fmt.Sprintf("listOf(it + 1, %s).parallelMap { %s }.sum()", a, b)
}

func TestStrandsResumeAtEveryCall(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			script := fmt.Sprintf("var total = mixed(%d)\n(8..11).parallelMap { %s } + mixed(total)", 1+seed%10, strandedExpression(random, 1+random.IntN(3)))
			t.Log(script)
			checkResuming(t, script, autolang.WithLimits(autolang.Limits{Parallel: 1 + random.IntN(6)}))
		})
	}
}
