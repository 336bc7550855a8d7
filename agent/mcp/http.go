package mcp

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/internal/httpgate"
)

// maxBody is the most bytes of an answer that comes as plain JSON.
const maxBody = 64 << 20

func httpTransport(e *serverConfig, listens bool) (sdk.Transport, error) {
	endpoint, err := url.Parse(string(e.URL))
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: &roundTripper{endpoint, e.Headers}}
	return &sdk.StreamableClientTransport{Endpoint: string(e.URL), HTTPClient: client, DisableStandaloneSSE: !listens, MaxEventSize: maxMessage}, nil
}

// roundTripper stands between the SDK and a server. It keeps one failed request from ending the session.
type roundTripper struct {
	origin  *url.URL
	headers map[string]scalar
}

func (t *roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == t.origin.Scheme && request.URL.Host == t.origin.Host { // a redirect must not carry a credential away
		request = request.Clone(request.Context())
		for name, value := range t.headers {
			request.Header.Set(name, string(value))
		}
	}
	d := deliveryOf(request.Context())
	switch {
	case request.Method == http.MethodGet && request.Header.Get("Last-Event-ID") == "":
		return listen(request), nil
	case request.Method == http.MethodPost && d != nil:
		return deliver(request, d)
	}
	return send(request)
}

func send(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil && !isStream(response) {
		response.Body = http.MaxBytesReader(nil, response.Body, maxBody)
	}
	return response, err
}

func isStream(response *http.Response) bool {
	return strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
}

// deliver sends a call, and notes how far that got.
func deliver(request *http.Request, d *delivery) (*http.Response, error) {
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { d.noteSent(true) }}
	response, err := send(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	if err != nil {
		return nil, err
	}
	d.noteSent(true) // a replaced http.DefaultTransport may not call the trace
	if response.StatusCode < http.StatusBadRequest {
		response.Body = newAnswerBody(response, d)
		return response, nil
	}
	d.noteStatus(response.StatusCode, request.Header.Get("Mcp-Session-Id") != "", httpgate.RetryAfter(response.Header))
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status is enough without it
	_ = response.Body.Close()
	if _, err := jsonrpc.DecodeMessage(body); err == nil && !d.needsNewSession() {
		response.Body = io.NopCloser(bytes.NewReader(body))
		return response, nil
	}
	return nil, fmt.Errorf("HTTP status %d %s", response.StatusCode, http.StatusText(response.StatusCode))
}

// listen answers the SDK's request for the notification stream at once, and copies the server's stream into the body,
// reconnecting as needed. The SDK would wait for a server that holds back its headers, and end the session if the stream failed.
func listen(request *http.Request) *http.Response {
	reader, writer := io.Pipe()
	go func() {
		defer func() { _ = writer.Close() }()
		for pause := time.Second; ; pause = min(2*pause, time.Minute) {
			var again <-chan time.Time
			if relay(request, writer) {
				again = time.After(pause)
			}
			select {
			case <-again:
			case <-request.Context().Done():
				return
			}
		}
	}()
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"text/event-stream"}}, Body: reader, Request: request}
}

// relay copies one stream of events, and reports whether another is worth asking for.
func relay(request *http.Request, to io.Writer) bool {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return true
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK || !isStream(response) {
		return response.StatusCode >= http.StatusInternalServerError && response.StatusCode != http.StatusNotImplemented
	}
	_, _ = io.Copy(to, response.Body) // the caller reconnects, whatever ended it
	return true
}
