package door

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/autolang/autolang/internal/builtin"
	"github.com/autolang/autolang/internal/bytecode"
	"github.com/autolang/autolang/internal/convert"
	"github.com/autolang/autolang/internal/run"
	"github.com/autolang/autolang/internal/value"
)

// Call is the record of one host call.
type Call struct {
	Host     *bytecode.Host
	At       run.Place
	Args     string // a short text of them
	Answered bool
	Err      error
}

// maxRecorded bounds the list of calls when the limit on making them is raised.
const maxRecorded = 1000

const callCost = 4

func (d *door) Call(r *builtin.Run, fn *bytecode.Host, args []value.Value, at run.Place) value.Value {
	if r.StrandID != 0 || d.Waits != nil {
		return d.waitingCall(r, fn, args, at)
	}
	if d.Watch != nil {
		return d.watchedCall(r, fn, args, at)
	}
	r.Work(callCost)
	index := int(d.callCount.Load())
	if index >= d.MaxCalls {
		panic(d.tooManyCalls())
	}
	if fn.Direct != nil {
		d.enter(r, fn, args, at, index)
		answer, err := fn.Direct(d.ctx, args)
		d.leave(r, index, err)
		return directAnswer(r, answer)
	}
	call := fn.Invoke.Prepare(r, args)
	d.enter(r, fn, args, at, index)
	d.leave(r, index, call.Do(d.ctx))
	return call.Finish(r)
}

func (d *door) tooManyCalls() *run.Failure {
	return &run.Failure{Kind: run.Stopped, Cause: ErrCallLimit, Message: fmt.Sprintf("the script passed its limit of %d host calls", d.MaxCalls)}
}

func directAnswer(r *builtin.Run, answer value.Value) value.Value {
	if answer.Kind() == value.String {
		return convert.Text(r, answer.Str())
	}
	return answer
}

// enter counts and records a call. Nothing may come between it and the host's code.
func (d *door) enter(r *builtin.Run, fn *bytecode.Host, args []value.Value, at run.Place, index int) {
	if index < maxRecorded {
		call := Call{Host: fn, At: at, Args: previewArgs(r, args)}
		d.stopIfDone()
		d.record(call)
	} else {
		d.stopIfClosed()
	}
	d.callCount.Add(1)
	d.inHost = fn.Name
}

// leave records how a call ended, and throws the host's error.
func (d *door) leave(r *builtin.Run, index int, err error) {
	if d.inHost = ""; index < maxRecorded {
		d.answered(index, err)
	}
	if err != nil {
		d.stopIfDone()
		run.ThrowFor(r, "HostException", err.Error(), err)
	}
	d.stopIfClosed()
}

func (d *door) answered(index int, err error) {
	d.mu.Lock()
	if index < len(d.outcome.Calls) {
		d.outcome.Calls[index].Answered, d.outcome.Calls[index].Err, d.waiting = true, err, run.Place{}
	}
	d.mu.Unlock()
}

func (d *door) record(call Call) {
	d.mu.Lock()
	d.outcome.Calls, d.waiting = append(d.outcome.Calls, call), call.At
	d.mu.Unlock()
}

// previewLength is about the most bytes that the record of a call keeps of its arguments.
const previewLength = 120

func previewArgs(r *builtin.Run, args []value.Value) string {
	r.Work(5 + 4*len(args))
	var room [64]byte
	return string(previewAll(room[:0], args))
}

func previewAll(b []byte, values []value.Value) []byte {
	for i, v := range values {
		if i > 0 {
			b = append(b, ", "...)
		}
		if len(b) > previewLength {
			return append(b, "…"...)
		}
		b = preview(b, v)
	}
	return b
}

// preview adds a short text of v. It runs no script code.
func preview(b []byte, v value.Value) []byte {
	switch v.Kind() {
	case value.Unset:
		return append(b, '_')
	case value.Int:
		return strconv.AppendInt(b, v.Int(), 10)
	case value.Float:
		return builtin.AppendFloat(b, v.Float())
	case value.Bool:
		return strconv.AppendBool(b, v.Bool())
	case value.Char:
		return strconv.AppendQuoteRune(b, v.Char())
	case value.String:
		if text := cut(v.Str(), previewLength/2); len(text) < len(v.Str()) {
			return strconv.AppendQuote(b, text+"…")
		}
		return strconv.AppendQuote(b, v.Str())
	case value.List:
		return append(previewAll(append(b, '['), v.List().Items), ']')
	case value.Object:
		if v.Class().Shape == value.Enum {
			return append(b, v.Field(value.EnumName).Str()...)
		}
		return append(append(b, cut(v.TypeName(), previewLength)...), "(…)"...)
	}
	return append(b, v.TypeName()...)
}

// cut returns at most n bytes of s, ending on a character boundary.
func cut[Text string | []byte](s Text, n int) Text {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}
