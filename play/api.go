package play

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/internal/jsontext"
)

// maxRequest holds a script at the default limit on source, even if JSON escapes every byte.
const maxRequest = 2 << 20

type request struct {
	Script string `json:"script"`
	// Run is the page's name for a run, by which it can stop it.
	Run string `json:"run"`
}

type checkResponse struct {
	Diagnostics []autolang.Diagnostic `json:"diagnostics"`
	Bytecode    string                `json:"bytecode"`
}

type runResponse struct {
	*autolang.Result
	// Value is JSON as text, because a browser would round a large integer.
	Value   string `json:"value"`
	Outcome string `json:"outcome"`
	Error   string `json:"error"`
}

func (p *Playground) serveAPI(w http.ResponseWriter, r *http.Request, action string) {
	var req request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&req); errors.As(err, new(*http.MaxBytesError)) {
		http.Error(w, fmt.Sprintf("the script passes the playground's limit of %d MiB", maxRequest>>20), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, "the request is not a JSON object: "+err.Error(), http.StatusBadRequest)
		return
	}
	switch action {
	case "setup":
		reply(w, p.setup)
	case "check":
		p.check(w, req.Script)
	case "run":
		p.run(r.Context(), w, req)
	case "stop":
		reply(w, p.runs.stop(req.Run))
	default:
		http.NotFound(w, r)
	}
}

func reply(w http.ResponseWriter, answer any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // it fails only if the page has gone
}

func (p *Playground) check(w http.ResponseWriter, script string) {
	var refused *autolang.CompileError
	switch program, err := autolang.Compile(script, p.libs, p.opts...); {
	case errors.As(err, &refused):
		reply(w, checkResponse{Diagnostics: refused.Diagnostics})
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		reply(w, checkResponse{Diagnostics: []autolang.Diagnostic{}, Bytecode: program.Disassemble()})
	}
}

func (p *Playground) run(ctx context.Context, w http.ResponseWriter, req request) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := p.runs.start(req.Run, cancel); err != nil {
		http.Error(w, err.Error(), http.StatusTooManyRequests)
		return
	}
	result, err := autolang.RunContext(ctx, req.Script, p.libs, p.opts...)
	p.runs.end(req.Run)
	answer := runResponse{Result: result, Value: valueText(result.Value), Outcome: outcome(err)}
	if err != nil {
		answer.Error = err.Error()
	}
	reply(w, answer)
}

func valueText(value any) string {
	if value == nil {
		return ""
	}
	const mostShown = 4 << 20
	start, characters := jsontext.Start(value, "  ", mostShown)
	if characters > utf8.RuneCountInString(start) {
		return fmt.Sprintf("%s\n[truncated: there were %d characters]", start, characters)
	}
	return start
}

func outcome(err error) string {
	var failure *autolang.RuntimeError
	switch {
	case err == nil:
		return "Finished"
	case errors.Is(err, autolang.ErrDenied):
		return "Refused by the policy"
	case errors.As(err, new(*autolang.CompileError)):
		return "Did not compile"
	case errors.Is(err, context.Canceled):
		return "Stopped"
	case errors.As(err, &failure) && failure.Exception != "":
		return "Threw " + failure.Exception
	}
	for _, limit := range []error{autolang.ErrOpLimit, autolang.ErrMemoryLimit, autolang.ErrDepthLimit, autolang.ErrCallLimit, autolang.ErrTimeout} {
		if errors.Is(err, limit) {
			return "Hit a limit"
		}
	}
	return "Failed"
}
