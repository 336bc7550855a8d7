package autolang

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/autolang/autolang/internal/runner"
)

// Result is what a run did, as far as it got.
type Result struct {
	// Output is what the script printed, unless [WithOutput] took it.
	Output string `json:"output"`
	// Value is the script's top-level return, or else its last expression: nil, bool, int64,
	// float64, string, []any or map[string]any.
	Value any `json:"value"`
	// Truncated says that Output was cut at its limit.
	Truncated bool `json:"truncated"`
	// Calls lists the host calls that were made, in order, up to the first 1,000.
	Calls []Call `json:"calls"`
	Usage Usage  `json:"usage"`
	// Labels has those of the policy's labels whose data the output, the value or the error may show.
	Labels []string `json:"labels,omitempty"`
}

// Call is one call of a host function.
type Call struct {
	Library  string `json:"library"`
	Function string `json:"function"`
	// Args is a short text of the arguments, for people and models to read.
	Args string `json:"args"`
	Line int    `json:"line"`
	// Error is empty if the call succeeded. If its outcome is unknown, it says that the call may or may not have taken effect.
	Error string `json:"error,omitempty"`
	// Unknown says that no answer came, so the call must not be taken to have failed.
	Unknown bool `json:"unknown,omitempty"`
}

// String returns the call as an error message lists it.
func (c Call) String() string {
	text := fmt.Sprintf("%s(%s) at line %d", c.Function, c.Args, c.Line)
	switch {
	case c.Error == "":
		return text
	case c.Unknown:
		return text + ": " + c.Error
	}
	return text + ", which failed: " + c.Error
}

// Usage is how much of its [Limits] a run used.
type Usage struct {
	Ops int64 `json:"ops"`
	// Memory is the most bytes that the run was measured to hold. A run that never comes
	// near its limit is not measured, and reports all that it allocated.
	Memory   int64         `json:"memory"`
	Calls    int           `json:"calls"`
	Output   int64         `json:"output"`
	Duration time.Duration `json:"durationNanos"`
}

// Decode fills the Go value that target points to from Value, by the rules of encoding/json.
func (r *Result) Decode(target any) error {
	data, err := json.Marshal(r.Value)
	if err == nil {
		err = json.Unmarshal(data, target)
	}
	if err != nil {
		return fmt.Errorf("autolang: decoding the script's value: %w", err)
	}
	return nil
}

func newResult(o *runner.Outcome, took time.Duration) *Result {
	r := &Result{
		Output: o.Output, Value: o.Value, Truncated: o.Truncated, Calls: make([]Call, len(o.Calls)),
		Usage: Usage{Ops: o.Usage.Ops, Memory: o.Usage.Memory, Calls: o.CallCount, Output: o.Printed, Duration: took},
	}
	for i, call := range o.Calls {
		r.Calls[i] = Call{Library: call.Function.Library, Function: call.Function.Name, Args: call.Args, Line: call.Line, Error: call.Error, Unknown: call.Unknown}
	}
	return r
}
