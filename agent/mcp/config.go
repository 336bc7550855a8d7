package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/schema"
)

// Servers is a set of connected MCP servers.
type Servers struct {
	// Libraries has one library for each server, in the order of their names.
	Libraries []*bindings.Library

	sessions []*sdk.ClientSession
}

const (
	// startTimeout leaves time for a command that first downloads its server.
	startTimeout = time.Minute
	// stopTimeout is how long a process has to exit at each step: input closed, then SIGTERM.
	stopTimeout = 2 * time.Second
)

// Connect starts or dials each server of a configuration, {"mcpServers": {"name": {...}}}, and lists its tools.
// A server has "command", "args", "env" and "cwd", or "url" and "headers". The context bounds only the
// connecting, as does a limit of one minute. If one server fails, the others are closed.
func Connect(ctx context.Context, config []byte) (*Servers, error) {
	configured, err := parseConfig(config)
	if err != nil {
		return nil, fmt.Errorf("mcp: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	names := slices.Sorted(maps.Keys(configured))
	s := &Servers{Libraries: make([]*bindings.Library, len(names)), sessions: make([]*sdk.ClientSession, len(names))}
	failures := make([]error, len(names))
	var connecting sync.WaitGroup
	for i, name := range names {
		connecting.Go(func() {
			s.sessions[i], failures[i] = configured[name].connect(ctx, name)
			if failures[i] == nil {
				s.Libraries[i], failures[i] = Library(ctx, name, s.sessions[i])
			}
		})
	}
	connecting.Wait()
	if err := errors.Join(failures...); err != nil {
		_ = s.Close() // what failed first says more
		return nil, err
	}
	return s, nil
}

// Close ends each session, and stops the processes that [Connect] started.
func (s *Servers) Close() error {
	failures := make([]error, len(s.sessions))
	var closing sync.WaitGroup
	for i, session := range s.sessions {
		if session != nil {
			closing.Go(func() { failures[i] = session.Close() })
		}
	}
	closing.Wait()
	return errors.Join(failures...)
}

// server is one entry of mcpServers. Other hosts add keys of their own, so unknown ones are ignored.
type server struct {
	Type     string
	Disabled bool

	Command, Cwd string
	Args         []string
	Env          map[string]string

	URL     string
	Headers map[string]string
}

func parseConfig(config []byte) (map[string]server, error) {
	var file struct{ MCPServers map[string]server }
	if err := schema.Unmarshal(config, &file); err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	if file.MCPServers == nil {
		return nil, errors.New(`the configuration has no "mcpServers" object`)
	}
	maps.DeleteFunc(file.MCPServers, func(_ string, s server) bool { return s.Disabled })
	for _, name := range slices.Sorted(maps.Keys(file.MCPServers)) {
		switch s := file.MCPServers[name]; {
		case (s.Command == "") == (s.URL == ""):
			return nil, fmt.Errorf(`server %q must have either "command" or "url"`, name)
		case s.Type == "sse":
			return nil, fmt.Errorf(`server %q has the type "sse", but only stdio and streamable HTTP are supported`, name)
		}
	}
	return file.MCPServers, nil
}

func (s server) connect(ctx context.Context, name string) (session *sdk.ClientSession, err error) {
	var log stderrTail
	transport, err := s.transport(&log)
	if err == nil {
		session, err = sdk.NewClient(implementation(), nil).Connect(ctx, transport, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("mcp: connecting to %q: %w%s", name, err, log.suffix())
	}
	return session, nil
}

func (s server) transport(log *stderrTail) (sdk.Transport, error) {
	if s.URL != "" {
		endpoint, err := url.Parse(s.URL)
		if err != nil {
			return nil, err
		}
		client := &http.Client{Transport: withHeaders{endpoint, s.Headers}}
		return &sdk.StreamableClientTransport{Endpoint: s.URL, HTTPClient: client, DisableStandaloneSSE: true}, nil
	}
	cmd := exec.Command(s.Command, s.Args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay, cmd.Env = s.Cwd, log, stopTimeout, os.Environ()
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return &sdk.CommandTransport{Command: cmd, TerminateDuration: stopTimeout}, nil
}

// withHeaders adds headers to requests for one origin, so that a redirect cannot carry a credential away.
type withHeaders struct {
	origin  *url.URL
	headers map[string]string
}

func (w withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == w.origin.Scheme && request.URL.Host == w.origin.Host {
		request = request.Clone(request.Context())
		for name, value := range w.headers {
			request.Header.Set(name, value)
		}
	}
	return http.DefaultTransport.RoundTrip(request)
}

// stderrTail keeps the end of a server's standard error, which says why it did not start.
type stderrTail struct {
	mu   sync.Mutex
	text []byte
}

func (t *stderrTail) Write(p []byte) (int, error) {
	const kept = 1000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(len(t.text)-kept, 0):]
	return len(p), nil
}

// suffix returns what to add to an error message, which is nothing if the server wrote nothing.
func (t *stderrTail) suffix() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if text := strings.TrimSpace(strings.ToValidUTF8(string(t.text), "")); text != "" {
		return "; it wrote:\n" + text
	}
	return ""
}
