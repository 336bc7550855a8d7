package mcp

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const toolsChanged = "notifications/tools/list_changed"

// connection is one session with a server.
type connection struct {
	session *sdk.ClientSession
	process *process // nil over HTTP
	stderr  stderrTail
}

// startError is a failure to connect. What the server wrote may hold a secret, so it is not in the text.
type startError struct {
	error
	stderr string
}

func (e *startError) Unwrap() error { return e.error }

// dialer says how to connect to a server.
type dialer struct {
	config *serverConfig
	log    *slog.Logger
	// listens keeps a request open over HTTP, for notifications that the tools have changed.
	listens        bool
	onToolsChanged func()
	claimsRoots    bool // as the first release did
}

// dial starts a server's process or connects to its URL.
func (d dialer) dial(lifetime context.Context) (_ *connection, err error) {
	e := d.config
	ctx, cancel := context.WithTimeout(lifetime, startTimeout)
	defer cancel()
	c := new(connection)
	var transport sdk.Transport
	switch {
	case e.Type == "sse":
		return nil, errors.New(`it has the type "sse", but only stdio and streamable HTTP are supported`)
	case e.URL != "":
		transport, err = httpTransport(e, d.listens)
	default:
		c.process, err = startProcess(e, &c.stderr)
		transport = &stdio{process: c.process, log: d.log, onToolsChanged: d.onToolsChanged}
	}
	if err != nil {
		return nil, withoutURL(err)
	}
	if c.process != nil { // the SDK waits for a server that does not answer, even as it gives up
		defer context.AfterFunc(ctx, func() { _ = c.process.stop() })()
	}
	if c.session, err = d.newClient(d.listens || c.process != nil).Connect(ctx, transport, nil); err == nil {
		return c, nil
	}
	if c.process != nil {
		if exit := c.process.stop(); exit != nil {
			err = errors.New("its process ended with " + exit.Error())
		}
	}
	failure := &startError{error: withoutURL(err)}
	if text := c.stderr.String(); text != "" {
		failure.stderr = "; it wrote:\n" + text
	}
	return nil, failure
}

func (d dialer) newClient(subscribes bool) *sdk.Client {
	options := new(sdk.ClientOptions)
	if !d.claimsRoots { // which the SDK does by default
		options.Capabilities = new(sdk.ClientCapabilities)
	}
	if subscribes {
		options.ToolListChangedHandler = func(context.Context, *sdk.ToolListChangedRequest) {}
	}
	client := sdk.NewClient(implementation(), options)
	client.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if method == toolsChanged {
				defer d.onToolsChanged() // after the SDK has dropped its own copy of the list
			}
			return next(ctx, method, request)
		}
	})
	return client
}

// close returns in good time, whatever the server does.
func (c *connection) close() error {
	const timeout = 1500 * time.Millisecond
	closed := make(chan error, 1)
	go func() { closed <- c.session.Close() }()
	if c.process != nil {
		return c.process.stop()
	}
	select {
	case err := <-closed:
		return withoutURL(err)
	case <-time.After(timeout):
		return errors.New("the server did not answer the end of its session")
	}
}

// withoutURL returns the cause of a failed request, as a URL may hold a secret.
func withoutURL(err error) error {
	if request := (*url.Error)(nil); errors.As(err, &request) {
		return request.Err
	}
	return err
}
