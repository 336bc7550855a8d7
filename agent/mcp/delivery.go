package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/bindings"
)

// delivery is what a transport saw of one call, from which follows whether the server may have acted on it.
// noteSent may be called on nil.
type delivery struct {
	mu         sync.Mutex
	sent       bool
	status     int // of HTTP, if that is an error
	hadSession bool
	retryAfter time.Duration
	structured json.RawMessage // set by takeStructured
}

type keyOfDelivery struct{}

func (d *delivery) addTo(ctx context.Context) context.Context {
	return context.WithValue(ctx, keyOfDelivery{}, d)
}

func deliveryOf(ctx context.Context) *delivery {
	d, _ := ctx.Value(keyOfDelivery{}).(*delivery)
	return d
}

func (d *delivery) noteSent(sent bool) {
	if d != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.sent = sent
	}
}

func (d *delivery) noteStatus(status int, hadSession bool, retryAfter time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.status, d.hadSession, d.retryAfter = status, hadSession, retryAfter
}

// restore gives a result back its structured content, if that was taken.
func (d *delivery) restore(result *sdk.CallToolResult) *sdk.CallToolResult {
	d.mu.Lock()
	defer d.mu.Unlock()
	if result != nil && d.structured != nil {
		result.StructuredContent = d.structured
	}
	return result
}

// needsNewSession reports whether the server cannot have acted on the call, and a new connection might get it through.
// A server that has forgotten a session must answer 404, and many answer 400.
func (d *delivery) needsNewSession() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return !d.sent || d.hadSession && (d.status == http.StatusNotFound || d.status == http.StatusBadRequest)
}

// explain returns the error of a call that got no answer from its tool.
func (d *delivery) explain(err error) error {
	d.mu.Lock()
	wasRefused := !d.sent || d.status >= 400 && d.status < 500 // a 5xx may come from a proxy, after the tool has run
	d.mu.Unlock()
	if wasRefused {
		return d.withStatus(fmt.Errorf("it was not called: %w", withoutURL(err)))
	}
	return d.withStatus(unknownOutcome(err))
}

func (d *delivery) withStatus(err error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return bindings.WithStatus(err, d.status, d.retryAfter)
}

func unknownOutcome(err error) error {
	return fmt.Errorf("%w: %w", withoutURL(err), bindings.ErrUnknownOutcome)
}

// isServersAnswer reports whether err is a JSON-RPC error that the server sent.
func isServersAnswer(err error) bool {
	const rejectedByTransport = -32005 // the SDK's own
	var answer *jsonrpc.Error
	return errors.As(err, &answer) && answer.Code != rejectedByTransport && !errors.Is(err, sdk.ErrConnectionClosed)
}
