package bindings_test

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
)

// feed counts what its iterators do.
type feed struct{ first, opened, yielded, released int }

func (f *feed) Numbers(_ context.Context, failAt int) iter.Seq2[*Paging, error] {
	f.opened++
	return func(yield func(*Paging, error) bool) {
		defer func() { f.released++ }()
		reused := new(Paging)
		for reused.Page = f.first; reused.Page != failAt; reused.Page++ {
			if f.yielded++; !yield(reused, nil) {
				return
			}
		}
		yield(nil, bindings.WithStatus(errors.New("no such page"), 404, 0))
	}
}

func (*feed) Letters() iter.Seq[string]       { return slices.Values([]string{"a", "b"}) }
func (*feed) Pairs() iter.Seq2[string, int]   { return maps.All(map[string]int{"a": 1}) }
func (*feed) None() (iter.Seq[*int], error)   { return nil, nil }
func (*feed) Refused() (iter.Seq[int], error) { return nil, errors.New("refused") }
func (*feed) Panics() iter.Seq[int]           { return func(func(int) bool) { panic("broken") } }
func (*feed) Exits() iter.Seq[int]            { return func(func(int) bool) { runtime.Goexit() } }
func (*feed) Mark(context.Context, int)       {}

func (*feed) Waits(ctx context.Context) iter.Seq[int] { return func(func(int) bool) { <-ctx.Done() } }

func (*feed) NeverStops() iter.Seq[int] {
	return func(yield func(int) bool) {
		for {
			yield(1)
		}
	}
}

func TestAnIteratorIsASequence(t *testing.T) {
	assert.Equal(t, "a\nb\na 1\n[]\n1", prints(t, fromClient(t, new(feed)), `
		var letters = api.letters()
		letters = letters.filter { true }
		for (letter in letters) println(letter)
		for ((key, value) in api.pairs()) println("$key $value")
		println(api.none().toList())
		println(api.neverStops().first())`))
}

func TestASequenceIsReadNoFurtherThanTheScriptGoes(t *testing.T) {
	source := new(feed)
	assert.Equal(t, "[0, 1, 2]", prints(t, fromClient(t, source), `
		api.numbers(-1)
		println(api.numbers(-1).take(3).toList().map { it.page })`))
	assert.Equal(t, feed{opened: 2, yielded: 3, released: 1}, *source)
}

func TestASequenceIsOneCall(t *testing.T) {
	var records []policy.Outcome
	audit := policy.Audit{Write: func(_ context.Context, r policy.Record) error { records = append(records, r.Outcome); return nil }}
	rules, err := policy.New(policy.Rule{Allow: "api/numbers", MaxCalls: 1, Where: policy.Where{"arg1": policy.Less(0)}})
	require.NoError(t, err)
	lib := fromClient(t, new(feed))
	program, err := autolang.Compile(`@import("api") api.numbers(-1).take(50).count()`, []*bindings.Library{lib}, autolang.WithPolicy(rules))
	require.NoError(t, err)
	result, err := program.Run(t.Context(), autolang.WithAudit(audit), autolang.WithLimits(autolang.Limits{Calls: 1}))
	require.NoError(t, err)
	assert.EqualValues(t, 50, result.Value)
	assert.Len(t, result.Calls, 1)
	assert.Equal(t, []policy.Outcome{policy.Started, policy.Succeeded}, records)
	assert.Equal(t, []policy.Function{{Name: "api/numbers", Params: []string{"arg1"}}}, program.Functions())

	_, err = run(lib, `api.numbers(5)`, autolang.WithPolicy(rules))
	assert.ErrorAs(t, err, new(*autolang.CompileError))
}

func TestAnEndlessSequenceMeetsTheRunsLimits(t *testing.T) {
	for _, each := range []struct {
		script string
		limits autolang.Limits
		want   error
	}{
		{`api.numbers(-1).count()`, autolang.Limits{Ops: 100_000}, autolang.ErrOpLimit},
		{`api.numbers(-1).toList()`, autolang.Limits{Memory: 1 << 18}, autolang.ErrMemoryLimit},
		{`api.waits().toList()`, autolang.Limits{Timeout: 20 * time.Millisecond}, autolang.ErrTimeout},
	} {
		source := new(feed)
		_, err := run(fromClient(t, source), each.script, autolang.WithLimits(each.limits))
		assert.ErrorIs(t, err, each.want)
		assert.Equal(t, source.opened, source.released)
	}
}

func TestASequenceCanFail(t *testing.T) {
	lib := fromClient(t, new(feed))
	assert.Equal(t, "0\n1\nno such page 404", prints(t, lib, `
		try { api.numbers(2).forEach { println(it.page) } } catch (e: HostException) { println("${e.message} ${e.status}") }`))
	for script, message := range map[string]string{
		`api.refused()`:                               "refused",
		`runCatching { api.panics().toList() }`:       "the iterator from api.panics panicked",
		`api.exits().toList()`:                        "ended the goroutine",
		`val s = api.letters(); s.count(); s.count()`: "can be read only once",
		`val i = api.numbers(0).iterator(); runCatching { i.next() }; i.hasNext()`: "has failed",
		`val i = api.letters().iterator(); listOf(1, 2).parallelMap { i.next() }`:  "being read already",
	} {
		fails(t, lib, script, message, 1)
	}
}

func TestSequencesCanBeReadSideBySide(t *testing.T) {
	assert.Equal(t, "[ab, ab, ab]\n[(a, a), (b, b)]", prints(t, fromClient(t, new(feed)), `
		println((1..3).parallelMap { api.letters().joinToString("") })
		println(api.letters().zip(api.letters()).toList())`))
}

func TestASequenceEndsWithItsScript(t *testing.T) {
	session := autolang.NewSession([]*bindings.Library{fromClient(t, new(feed), bindings.AutoImport())})
	_, err := session.Run(t.Context(), `val kept = api.letters()`)
	require.NoError(t, err)
	_, err = session.Run(t.Context(), `api.numbers(-1); kept.toList()`)
	assert.ErrorContains(t, err, "ended with the script that called it")
}

const marksThree = `api.numbers(-1).take(3).map { api.mark(it.page); it.page }.joinToString()`

func TestASequenceIsReplayed(t *testing.T) {
	var journal bytes.Buffer
	source := new(feed)
	lib := fromClient(t, source)
	_, err := run(lib, marksThree, autolang.WithJournal(&journal))
	require.NoError(t, err)
	result, err := run(lib, marksThree, autolang.WithReplay(journal.Bytes()))
	require.NoError(t, err)
	assert.Equal(t, "0, 1, 2", result.Value)
	assert.Equal(t, feed{opened: 1, yielded: 3, released: 1}, *source)
}

func TestResumingInTheMiddleOfASequence(t *testing.T) {
	under := func(rules ...policy.Rule) autolang.Option {
		p, err := policy.New(append(rules, policy.Rule{Allow: "api/*"}, policy.Rule{Ask: "api/mark", Where: policy.Where{"arg1": policy.Equal(1)}})...)
		require.NoError(t, err)
		return autolang.WithPolicy(p)
	}
	resume := func(later *feed, laterPolicy autolang.Option, opts ...bindings.Option) (*autolang.Result, error) {
		script := strings.Replace(marksThree, "-1", `-"a".repeat(1).length`, 1) // so that no policy can refuse it before it runs
		_, err := run(fromClient(t, new(feed), opts...), script, under())
		var pending *autolang.PendingError
		require.ErrorAs(t, err, &pending)
		return run(fromClient(t, later, opts...), script, laterPolicy, autolang.WithResume(pending.Journal), autolang.WithApproval(pending.Calls[0].Key, true))
	}
	readOnly := bindings.ReadOnly("Numbers")
	result, err := resume(new(feed), under(), readOnly)
	require.NoError(t, err)
	assert.Equal(t, "0, 1, 2", result.Value)

	_, err = resume(&feed{first: 1}, under(), readOnly)
	assert.ErrorContains(t, err, "the sequence from api.numbers has changed")

	untouched := new(feed)
	_, err = resume(untouched, under())
	assert.ErrorContains(t, err, "is not read-only")
	_, err = resume(untouched, under(policy.Rule{Deny: "api/numbers", Where: policy.Where{"arg1": policy.Less(0)}}), readOnly)
	assert.ErrorContains(t, err, "no longer allowed")
	assert.Zero(t, *untouched)
}

func TestASequenceIsReadByDeferredCalls(t *testing.T) {
	lib := fromClient(t, new(feed), bindings.ReadOnly("Letters"))
	program, err := autolang.Compile(`@import("api") api.letters().joinToString()`, []*bindings.Library{lib})
	require.NoError(t, err)
	result, err := program.Run(t.Context(), autolang.WithDeferredCalls())
	for pending := new(autolang.PendingError); errors.As(err, &pending); {
		answer, performErr := program.Perform(t.Context(), pending.Journal, pending.Calls[0].Key)
		require.NoError(t, performErr)
		result, err = program.Run(t.Context(), autolang.WithDeferredCalls(), autolang.WithResume(slices.Concat(pending.Journal, answer)))
	}
	require.NoError(t, err)
	assert.Equal(t, "a, b", result.Value)
}
