package door

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/policy"
)

// auditor is what the records of one run share.
type auditor struct {
	audits   []policy.Audit
	script   string
	id, hash string // made at the first attempt
	attempts int
}

// attempt is the record of one call, as far as it has got. Its methods do nothing on nil, which is a run with no audit.
type attempt struct {
	policy.Record
	door   *door
	inHost *string   // of the goroutine that has the attempt
	began  time.Time // zero until the host's function is entered
	done   bool
}

func (a *auditor) attempt(d *door, g *guarded, at run.Place) *attempt {
	if a.attempts++; a.hash == "" {
		a.id, a.hash = cmp.Or(a.id, newRunID()), digest([]byte(a.script))
	}
	return &attempt{door: d, inHost: &d.inHost, Record: policy.Record{
		Run: a.id, Call: a.attempts, Script: a.hash, File: at.Source().Name, Line: at.Source().Line(at.Offset), Function: g.Name,
	}}
}

func newRunID() string { return fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()) }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// describe encodes and hashes the arguments.
func (g *guarded) describe(r *builtin.Run, args []any) (_ json.RawMessage, hash string) {
	const recordCost = 200
	named := make(map[string]any, len(args))
	for i, arg := range args {
		named[g.Params[i]] = arg
	}
	size := encodedSize(named)
	r.Pay(builtin.Cost{Ops: recordCost + size>>2, Bytes: 2 * size}) // the encoder's buffer, and its result
	encoded, err := json.Marshal(named)
	if err != nil {
		panic(auditFailure(err))
	}
	return encoded, digest(encoded)
}

// encodedSize is about the most bytes that the JSON of a view has. A view can repeat one long string many times.
func encodedSize(v any) int64 {
	const scalarSize, escapeSize = 24, 5
	size := int64(scalarSize)
	switch v := v.(type) {
	case string:
		size += int64(len(v))
		for i := range len(v) {
			if c := v[i]; c < ' ' || c == '<' || c == '>' || c == '&' || c == '"' || c == '\\' {
				size += escapeSize
			}
		}
	case []byte:
		size += 2 * int64(len(v))
	case json.RawMessage:
		size += int64(len(v))
	case []any:
		for _, item := range v {
			size += encodedSize(item)
		}
	case map[string]any:
		for key, item := range v {
			size += encodedSize(key) + encodedSize(item)
		}
	}
	return size
}

func (a *attempt) start() {
	if a != nil {
		a.mustWrite(policy.Started)
	}
}

func (a *attempt) entered() {
	if a != nil {
		a.began = time.Now()
	}
}

func (a *attempt) finish(err error) {
	if a.Duration = time.Since(a.began); err == nil {
		a.conclude(policy.Succeeded)
		return
	}
	a.Error = run.Clip(err.Error())
	a.conclude(policy.Failed)
}

func (a *attempt) conclude(outcome policy.Outcome) {
	if a != nil {
		a.done = true
		a.mustWrite(outcome)
	}
}

// abandon writes the last record of a call that a panic has cut short.
func (a *attempt) abandon() {
	if a.done {
		return
	}
	outcome := policy.NotMade
	if !a.began.IsZero() {
		outcome, a.Duration = policy.Failed, time.Since(a.began)
	}
	_ = a.write(outcome) // the failure under way is the one to report, and the next call needs its own record
}

func (a *attempt) mustWrite(outcome policy.Outcome) {
	if err := a.write(outcome); err != nil {
		panic(auditFailure(err))
	}
}

// write gives the record to every audit, even if one fails, and returns the first error.
func (a *attempt) write(outcome policy.Outcome) (first error) {
	d := a.door
	if d.air != nil {
		d.air.writing.Lock()
		defer d.air.writing.Unlock()
	}
	outer := *a.inHost
	*a.inHost, a.Outcome, a.Time = "the audit", outcome, time.Now().UTC()
	ctx := context.WithoutCancel(d.ctx) // a call that timed out still needs its record
	for _, audit := range d.Watch.audits {
		record := a.Record
		if !audit.Values {
			record.Args, record.Error = nil, ""
		}
		if err := audit.Write(ctx, record); first == nil {
			first = err
		}
	}
	*a.inHost = outer
	return first
}

func auditFailure(err error) *run.Failure {
	return &run.Failure{Kind: run.Stopped, Cause: err, Message: run.Clip("the audit record could not be written: " + err.Error())}
}
