//go:build integration

package temporal_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/policy"
	"github.com/autolang/autolang/policy/policyfile"
	"github.com/autolang/autolang/temporal"
)

// workerVariable, when set, makes the test binary a worker. It holds a workerConfig.
const workerVariable = "AUTOLANG_TEST_WORKER"

// patience bounds a wait that normally takes a few seconds.
const patience = 90 * time.Second

type workerConfig struct {
	Address, Queue, Name, Folder string
	// HangOn is the order whose payment never returns.
	HangOn string
}

func TestMain(m *testing.M) {
	if config := os.Getenv(workerVariable); config != "" {
		if err := serve(config); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func quietLogger() log.Logger { return log.NewStructuredLogger(slog.New(slog.DiscardHandler)) }

func askAboutRefunds() (*policy.Policy, error) {
	return policyfile.Parse("policy", []byte(`{version: 1, rules: [{allow: "bank/*"}, {ask: bank/refund}]}`))
}

// serve is a worker until standard input closes, so that it cannot outlive the test.
func serve(configJSON string) error {
	var config workerConfig
	if err := json.Unmarshal([]byte(configJSON), &config); err != nil {
		return err
	}
	rules, err := askAboutRefunds()
	if err != nil {
		return err
	}
	c, err := client.Dial(client.Options{HostPort: config.Address, Logger: quietLogger()})
	if err != nil {
		return err
	}
	defer c.Close()
	libs := []*bindings.Library{config.bank()}
	w := worker.New(c, config.Queue, worker.Options{MaxHeartbeatThrottleInterval: time.Second})
	temporal.Register(w, func(ctx context.Context, r temporal.Request) (*autolang.Program, error) {
		var limits autolang.Limits
		if r.Data != nil {
			if err := json.Unmarshal(r.Data, &limits); err != nil {
				return nil, err
			}
		}
		return autolang.Compile(r.Script, libs, autolang.WithPolicy(rules), autolang.WithLimits(limits))
	})
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// attempt is one entry into a native.
type attempt struct{ Worker, Order, Key string }

// bank returns a library that logs each attempt to a file named after its workflow.
func (c workerConfig) bank() *bindings.Library {
	pay := func(ctx context.Context, order string) (string, error) {
		if err := c.log(ctx, order); err != nil {
			return "", err
		}
		switch order {
		case c.HangOn, "slow":
			<-ctx.Done()
			return "", ctx.Err()
		case "declined":
			return "", errors.New("the card was declined")
		case "panic":
			panic("the bank is broken")
		}
		return order + " by " + c.Name, nil
	}
	statement := func(ctx context.Context, size int) (string, error) {
		return strings.Repeat("x", size), c.log(ctx, "statement")
	}
	return bindings.MustLibrary("bank", `
		@native("pay") fun pay(order: String): String
		@native("refund") fun refund(order: String): String
		@native("statement") fun statement(size: Int): String`,
		bindings.Natives{"pay": pay, "refund": pay, "statement": statement}, bindings.AutoImport())
}

func (c workerConfig) log(ctx context.Context, order string) error {
	name := filepath.Join(c.Folder, activity.GetInfo(ctx).WorkflowExecution.RunID)
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(attempt{c.Name, order, autolang.IdempotencyKey(ctx)}), file.Close())
}

// cluster is a development server, and the folder that its workers log to.
type cluster struct {
	client.Client
	address, folder string
}

func startCluster(t *testing.T) cluster {
	t.Helper()
	path, err := exec.LookPath("temporal")
	require.NoError(t, err, "this test needs Temporal's command, which is temporalio-cli on conda-forge")
	// This runs `temporal server start-dev --headless` on a free loopback port.
	server, err := testsuite.StartDevServer(t.Context(), testsuite.DevServerOptions{
		ExistingPath: path, LogLevel: "never", Stdout: io.Discard, ClientOptions: &client.Options{Logger: quietLogger()},
	})
	require.NoError(t, err)
	t.Cleanup(func() { _ = server.Stop() }) // the exit status of an interrupted server says nothing
	return cluster{server.Client(), server.FrontendHostPort(), t.TempDir()}
}

// startWorker starts a process, and returns what kills it with no chance to clean up.
func (c cluster) startWorker(t *testing.T, config workerConfig) (kill func()) {
	t.Helper()
	config.Address, config.Folder = c.address, c.folder
	configJSON, err := json.Marshal(config)
	require.NoError(t, err)
	self, err := os.Executable()
	require.NoError(t, err)
	process := exec.Command(self)
	process.Env, process.Stderr = append(os.Environ(), workerVariable+"="+string(configJSON)), os.Stderr
	_, err = process.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	kill = sync.OnceFunc(func() {
		assert.NoError(t, process.Process.Kill())
		assert.Error(t, process.Wait(), "the worker had already stopped")
	})
	t.Cleanup(kill)
	return kill
}

// scriptRun is one workflow.
type scriptRun struct {
	cluster
	t   *testing.T
	ctx context.Context
	run client.WorkflowRun
}

func (c cluster) start(t *testing.T, queue string, request temporal.Request) scriptRun {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	run, err := c.ExecuteWorkflow(ctx, client.StartWorkflowOptions{TaskQueue: queue}, temporal.Workflow, request)
	require.NoError(t, err)
	return scriptRun{c, t, ctx, run}
}

func (s scriptRun) result() (result autolang.Result) {
	s.t.Helper()
	require.NoError(s.t, s.run.Get(s.ctx, &result))
	return result
}

func (s scriptRun) failure() (failure *sdk.ApplicationError) {
	s.t.Helper()
	require.ErrorAs(s.t, s.run.Get(s.ctx, nil), &failure)
	return failure
}

// awaitPending returns the pending calls once there are that many, all with the given need.
func (s scriptRun) awaitPending(count int, need autolang.Need) (calls []autolang.PendingCall) {
	s.t.Helper()
	require.EventuallyWithT(s.t, func(t *assert.CollectT) {
		calls = nil
		reply, err := s.QueryWorkflow(s.ctx, s.run.GetID(), "", temporal.PendingQuery)
		require.NoError(t, err)
		require.NoError(t, reply.Get(&calls))
		require.Len(t, calls, count)
		for _, call := range calls {
			require.Equal(t, need, call.Need)
		}
	}, patience, 100*time.Millisecond)
	return calls
}

func (s scriptRun) answer(key string, yes bool) {
	s.t.Helper()
	require.NoError(s.t, s.SignalWorkflow(s.ctx, s.run.GetID(), "", temporal.ApprovalSignal, temporal.Approval{Key: key, Yes: yes}))
}

func (s scriptRun) attempts() (all []attempt) {
	data, _ := os.ReadFile(filepath.Join(s.folder, s.run.GetRunID())) // there is no file before the first call
	for line := range bytes.Lines(data) {
		var a attempt
		if json.Unmarshal(line, &a) == nil { // the last line may be half written
			all = append(all, a)
		}
	}
	return all
}

func (s scriptRun) awaitAttempts(count int) {
	s.t.Helper()
	require.Eventually(s.t, func() bool { return len(s.attempts()) >= count }, patience, 20*time.Millisecond)
}

func (s scriptRun) orders() (orders []string) {
	for _, a := range s.attempts() {
		orders = append(orders, a.Order)
	}
	return orders
}

func (s scriptRun) saveHistory(path string) {
	var all history.History
	for events := s.GetWorkflowHistory(s.ctx, s.run.GetID(), "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		require.NoError(s.t, err)
		all.Events = append(all.Events, event)
	}
	data, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(&all)
	require.NoError(s.t, err)
	host, err := os.Hostname()
	require.NoError(s.t, err)
	data = []byte(strings.NewReplacer("@"+host, "@host", `"`+host+":", `"host:`).Replace(string(data)))
	require.NoError(s.t, os.WriteFile(path, append(data, '\n'), 0o600))
}
