// Package temporal runs a script as a Temporal workflow, so that it outlives the process that began it.
//
// Each host call is an activity, and approval is a signal. The workflow holds only the run's journal:
// script code runs in local activities, which replay it. docs/temporal.md has the guarantees and limits.
package temporal

import (
	"context"
	"encoding/json"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/autolang/autolang"
)

// The names that a client uses.
const (
	// Workflow takes a [Request], and returns an [autolang.Result] as JSON.
	Workflow = "autolang.v1.Run"
	// PendingQuery returns a list of [autolang.PendingCall]: those that need approval, and those being made.
	PendingQuery = "pending"
	// ApprovalSignal takes an [Approval].
	ApprovalSignal = "approval"
)

// These names are in stored histories, so a change to what they take or return needs a new version.
const (
	stepActivity = "autolang.v1.Step"
	callActivity = "autolang.v1.Call"
	recordQuery  = "record"
)

// Request is the input of [Workflow].
type Request struct {
	Script string `json:"script"`
	// Data is for the worker's compile function, such as a tenant or the script's inputs.
	Data json.RawMessage `json:"data,omitempty"`
}

// Approval answers the pending call that has the given key. The first answer counts, and one
// for a call that is not waiting for approval is dropped.
type Approval struct {
	Key string `json:"key"`
	Yes bool   `json:"yes"`
}

// Register adds [Workflow] and its activities to a worker.
//
// compile chooses a request's libraries, policy, limits and inputs. It is called for every step and host call,
// from many goroutines, and must give the same declarations and inputs each time, on every worker.
// An [*autolang.CompileError] fails the workflow at once, and any other error is retried.
func Register(w worker.Registry, compile func(context.Context, Request) (*autolang.Program, error)) {
	a := activities{compile}
	w.RegisterWorkflowWithOptions(runScript, workflow.RegisterOptions{Name: Workflow})
	w.RegisterActivityWithOptions(a.step, activity.RegisterOptions{Name: stepActivity})
	w.RegisterActivityWithOptions(a.call, activity.RegisterOptions{Name: callActivity})
}
