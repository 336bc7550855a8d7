package temporal

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"

	"github.com/autolang/autolang"
)

// maxPayload leaves room under Temporal's default limit of 2 MiB.
const maxPayload = 1536 << 10

type activities struct {
	compile func(context.Context, Request) (*autolang.Program, error)
}

type stepInput struct {
	Record    []byte
	Approvals []Approval
}

// stepOutput has a result if the script has ended, and otherwise what it waits for.
type stepOutput struct {
	Entries []byte                 `json:"entries,omitempty"`
	Pending []autolang.PendingCall `json:"pending,omitempty"`
	Result  json.RawMessage        `json:"result,omitempty"`
}

// step replays the journal and goes on to the next wait. It calls no native, so it is safe to repeat.
func (a activities) step(ctx context.Context, in stepInput) (out stepOutput, err error) {
	program, journal, err := a.open(ctx, in.Record)
	if err != nil {
		return out, err
	}
	var entries bytes.Buffer
	opts := []autolang.Option{autolang.WithDeferredCalls(), autolang.WithJournal(&entries)}
	if len(journal) > 0 {
		opts = append(opts, autolang.WithResume(journal))
	}
	for _, approval := range in.Approvals {
		opts = append(opts, autolang.WithApproval(approval.Key, approval.Yes))
	}
	result, err := program.Run(ctx, opts...)
	var waiting *autolang.PendingError
	if errors.As(err, &waiting) {
		out = stepOutput{Entries: entries.Bytes(), Pending: waiting.Calls}
		_, err = encode("the pending calls", out)
		return out, failure(ctx, err)
	}
	encoded, unfit := encode("the result", result)
	if err != nil && unfit == nil {
		return out, failure(ctx, err, encoded)
	}
	return stepOutput{Result: encoded}, failure(ctx, cmp.Or(err, unfit))
}

// callInput leaves out the record, since a copy for each call would make the history grow quadratically.
type callInput struct {
	Key        string `json:"key"`
	RecordSize int    `json:"recordSize"`
}

// call makes one host call, and returns the journal's entry for its answer.
func (a activities) call(ctx context.Context, in callInput) ([]byte, error) {
	beating, stop := context.WithCancel(ctx)
	defer stop()
	go heartbeat(beating)
	record, err := fetchRecord(ctx, in.RecordSize)
	if err != nil {
		return nil, err
	}
	program, journal, err := a.open(ctx, record)
	if err != nil {
		return nil, err
	}
	entry, err := program.Perform(ctx, journal, in.Key)
	if err == nil {
		err = checkSize("call "+in.Key+" was made, but its answer", entry)
	}
	return entry, failure(ctx, err)
}

func heartbeat(ctx context.Context) {
	ticker := time.NewTicker(heartbeatTimeout / 10)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			activity.RecordHeartbeat(ctx)
		case <-ctx.Done():
			return
		}
	}
}

// fetchRecord asks the activity's workflow for the first size bytes of its record.
func fetchRecord(ctx context.Context, size int) ([]byte, error) {
	client, owner := activity.GetClient(ctx), activity.GetInfo(ctx).WorkflowExecution
	var record []byte
	for len(record) < size {
		var page []byte
		reply, err := client.QueryWorkflow(ctx, owner.ID, owner.RunID, recordQuery, len(record), size)
		if err == nil {
			err = reply.Get(&page)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the workflow's journal: %w", err)
		}
		record = append(record, page...)
	}
	return record, nil
}

// open returns a record's program and journal.
func (a activities) open(ctx context.Context, record []byte) (*autolang.Program, []byte, error) {
	line, journal, _ := bytes.Cut(record, []byte("\n"))
	var request Request
	if err := json.Unmarshal(line, &request); err != nil {
		return nil, nil, failure(ctx, err)
	}
	program, err := a.compile(ctx, request)
	if errors.As(err, new(*autolang.CompileError)) {
		err = failure(ctx, err)
	}
	return program, journal, err
}

func encode(what string, payload any) (json.RawMessage, error) {
	data, err := json.Marshal(payload)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be stored: %w", what, err)
	}
	return data, checkSize(what, data)
}

// checkSize refuses what the server would, so that the failure names its cause and is not retried.
func checkSize(what string, data []byte) error {
	if len(data) > maxPayload {
		return fmt.Errorf("%s cannot be stored: it takes %d bytes, and the limit is %d", what, len(data), maxPayload)
	}
	return nil
}

// failure marks err as final, unless the attempt was interrupted and another may do better.
func failure(ctx context.Context, err error, details ...any) error {
	kind := "RuntimeError"
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, new(*autolang.CompileError)):
		kind = "CompileError"
	}
	return sdk.NewNonRetryableApplicationError(err.Error(), kind, nil, details...)
}
