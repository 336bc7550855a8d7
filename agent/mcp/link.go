package mcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
)

const (
	// startTimeout leaves time for a command that first downloads its server.
	startTimeout = time.Minute
	// listTimeout is how long a script waits for a list of tools that has changed, before it makes do with the old one.
	listTimeout = 5 * time.Second

	// The pause between attempts to connect doubles from firstPause to longestPause.
	// A call waits for the next attempt if that is within shortPause, and otherwise fails at once.
	firstPause, shortPause, longestPause = 100 * time.Millisecond, 500 * time.Millisecond, 5 * time.Second
)

var errClosed = errors.New("the connection has been closed")

// link keeps one server of a configuration connected, and its library up to date.
type link struct {
	name    string
	config  *serverConfig
	log     *slog.Logger
	listens bool
	ctx     context.Context // ends at close
	cancel  context.CancelFunc
	stale   atomic.Bool // the server's tools may have changed since they were listed

	mu         sync.Mutex
	connection *connection   // or nil
	updating   chan struct{} // set while update runs, and closed at its end
	failures   int           // since a call was last answered
	retryAt    time.Time
	failure    error // of the latest update

	// Only update writes these.
	listed         listing
	first, current *build.Library
}

func newLink(name string, e *serverConfig, log *slog.Logger, listens bool) *link {
	l := &link{name: name, config: e, log: log, listens: listens}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

// start makes the first connection. Its error is for the host, so it has what the server wrote to standard error.
func (l *link) start(ctx context.Context) error {
	_, err := l.connected(ctx)
	if failed := (*startError)(nil); errors.As(err, &failed) {
		return fmt.Errorf("mcp: connecting to %q: %w%s", l.name, err, failed.stderr)
	}
	if err != nil {
		return fmt.Errorf("mcp: connecting to %q: %w", l.name, err)
	}
	return nil
}

// connected returns a connection, which it makes if there is none.
func (l *link) connected(ctx context.Context) (*connection, error) {
	l.mu.Lock()
	c, pause, failure := l.connection, time.Until(l.retryAt), l.failure
	if c != nil || l.updating == nil && pause > shortPause {
		l.mu.Unlock()
		if c != nil {
			return c, nil
		}
		return nil, bindings.WithStatus(failure, 0, pause.Round(time.Millisecond))
	}
	done := l.beginUpdate()
	l.mu.Unlock()
	select {
	case <-done:
	case <-ctx.Done():
		return nil, fmt.Errorf("the server has not answered yet: %w", ctx.Err())
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.connection == nil {
		return nil, l.failure
	}
	return l.connection, nil
}

// library returns the server's tools, or a library that says why it has none. It is a build.Definition's Current.
func (l *link) library(ctx context.Context) *build.Library {
	l.mu.Lock()
	current, relists := l.current, l.connection != nil && (l.updating != nil || l.stale.Load())
	var done <-chan struct{}
	if relists {
		done = l.beginUpdate()
	}
	l.mu.Unlock()
	if relists {
		select {
		case <-done:
		case <-ctx.Done():
		}
	} else if current == nil {
		if _, err := l.connected(ctx); err != nil {
			return build.Unavailable(l.name, fmt.Errorf("its MCP server is not available: %w", err))
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current
}

// beginUpdate starts update, unless it is running. The lock must be held.
func (l *link) beginUpdate() <-chan struct{} {
	if l.updating == nil {
		l.updating = make(chan struct{})
		go l.update(l.connection, l.retryAt)
	}
	return l.updating
}

// update connects if c is nil, and lists the tools.
func (l *link) update(c *connection, notBefore time.Time) {
	var err error
	isNew := c == nil
	if isNew {
		c, err = l.connectAt(notBefore)
	} else if listErr := l.list(c, listTimeout); listErr != nil {
		l.log.Warn("the tools could not be listed again", "error", listErr)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err != nil:
		l.fail(err)
	case isNew && l.ctx.Err() != nil:
		l.fail(errClosed)
		_ = c.close()
	case isNew:
		l.connection = c
		go func() { l.drop(c, c.session.Wait()) }()
	}
	close(l.updating)
	l.updating = nil
}

func (l *link) connectAt(notBefore time.Time) (*connection, error) {
	select {
	case <-time.After(time.Until(notBefore)):
	case <-l.ctx.Done():
	}
	if l.ctx.Err() != nil {
		return nil, errClosed
	}
	c, err := dialer{config: l.config, log: l.log, listens: l.listens, onToolsChanged: func() { l.stale.Store(true) }}.dial(l.ctx)
	if err != nil {
		return nil, err
	}
	if err := l.list(c, startTimeout); err != nil {
		_ = c.close() // the listing's error is the one to report
		return nil, fmt.Errorf("listing its tools: %w", withoutURL(err))
	}
	return c, nil
}

// list makes a new library if the tools have changed. Otherwise the old one stays, so that a session's classes do too.
func (l *link) list(c *connection, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(l.ctx, timeout)
	defer cancel()
	l.stale.Store(false)
	listed, err := listingOf(ctx, c.session)
	if err != nil || l.current != nil && reflect.DeepEqual(listed, l.listed) {
		return err
	}
	enabled := listed
	enabled.tools = slices.DeleteFunc(slices.Clone(listed.tools), func(t *sdk.Tool) bool { return slices.Contains(l.config.DisabledTools, t.Name) })
	made, err := enabled.library(l.name, l.call)
	if err != nil {
		return err
	}
	current := (*build.Library)(made)
	l.addFormerListing(current, enabled)
	if l.first == nil && len(enabled.tools) < len(listed.tools) { // a policy may name a disabled tool
		if made, err = listed.library(l.name, l.call); err != nil {
			return err
		}
	}
	if l.first == nil {
		l.first = (*build.Library)(made)
	}
	if l.first != current {
		current = current.WithFirst(l.first)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.listed, l.current = listed, current
	return nil
}

// fail notes that the server is not connected, and when to try again. The lock must be held.
func (l *link) fail(cause error) {
	l.failure, l.retryAt = cause, time.Now()
	if l.failures > 0 {
		l.retryAt = l.retryAt.Add(min(firstPause<<min(l.failures-1, 10), longestPause))
	}
	l.failures++
}

// drop gives up a connection, so that the next call makes another. Calls that are under way on it may still finish.
func (l *link) drop(c *connection, cause error) {
	l.mu.Lock()
	isCurrent := l.connection == c
	if isCurrent {
		l.connection = nil
		l.fail(errors.Join(errors.New("the connection was lost"), withoutURL(cause)))
	}
	l.mu.Unlock()
	if isCurrent {
		l.log.Warn("the connection was lost, and will be made again", "error", withoutURL(cause), "stderr", c.stderr.String())
		go func() {
			defer context.AfterFunc(l.ctx, func() { _ = c.close() })()
			_ = c.session.Close() // it has failed already
		}()
	}
}

// call calls a tool. It retries once, on a new connection, only if the server cannot have acted on the request.
func (l *link) call(ctx context.Context, params *sdk.CallToolParams) (*sdk.CallToolResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.ctx, cancel)()
	for isLastTry := false; ; isLastTry = true {
		c, err := l.connected(ctx)
		if err != nil {
			return nil, fmt.Errorf("it was not called, as the server is not available: %w", err)
		}
		d := new(delivery)
		result, err := c.session.CallTool(d.addTo(ctx), params)
		if err == nil || isServersAnswer(err) {
			l.mu.Lock()
			l.failures = 0
			l.mu.Unlock()
			return d.restore(result), d.withStatus(err)
		}
		needsNewSession := d.needsNewSession() && ctx.Err() == nil
		if needsNewSession {
			l.drop(c, err)
		}
		if !needsNewSession || isLastTry {
			return nil, d.explain(err)
		}
	}
}

func (l *link) close() (err error) {
	const timeout = 1900 * time.Millisecond
	deadline := time.After(timeout)
	l.cancel()
	l.mu.Lock()
	c, updating := l.connection, l.updating
	l.connection = nil
	l.mu.Unlock()
	if c != nil {
		err = c.close()
	}
	if updating != nil { // it stops the process that it was starting
		select {
		case <-updating:
		case <-deadline:
		}
	}
	return err
}
