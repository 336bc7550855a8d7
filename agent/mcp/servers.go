package mcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/build"
)

// Servers is a set of MCP servers. Each is started or dialled again if its connection is lost.
type Servers struct {
	// Libraries has one library for each server, in the order of their names.
	// A script is compiled against the tools that the server has at that time.
	Libraries []*bindings.Library

	links []*link
}

// Connect starts or dials each server of a configuration, {"mcpServers": {"name": {...}}}, and lists its tools.
// A server has "command", "args", "env" and "cwd", or "url" and "headers". The context bounds only the
// connecting, as does a limit of one minute. If one server fails, the others are closed.
func Connect(ctx context.Context, config []byte) (*Servers, error) {
	s, err := newServers(config, slog.Default(), false)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(s.each(func(l *link) error { return l.start(ctx) })...); err != nil {
		_ = s.Close() // the error from connecting is the one to report
		return nil, err
	}
	return s, nil
}

// Start is [Connect] for a host that must go on without some of its servers. One that is down, or takes over ten
// seconds, gets a warning in the log, and is tried again as scripts are compiled. Only a bad configuration is an error.
// Over HTTP it also keeps a request open to hear of new tools.
func Start(ctx context.Context, config []byte, log *slog.Logger) (*Servers, error) {
	const timeout = 10 * time.Second
	if log == nil {
		log = slog.Default()
	}
	s, err := newServers(config, log, true)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for i, err := range s.each(func(l *link) error { return l.start(ctx) }) {
		if err != nil {
			s.links[i].log.Warn("the server is not available, and will be tried again", "error", err)
		}
	}
	return s, nil
}

func newServers(config []byte, log *slog.Logger, listens bool) (*Servers, error) {
	entries, err := parseConfig(config)
	if err != nil {
		return nil, fmt.Errorf("mcp: %w", err)
	}
	s := new(Servers)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		l := newLink(name, entries[name], log.With("server", name), listens)
		s.links = append(s.links, l)
		s.Libraries = append(s.Libraries, (*bindings.Library)(build.NewLibrary(build.Definition{Name: name, Current: l.library})))
	}
	return s, nil
}

// Close ends each session, and stops the processes that were started. It returns within two seconds.
func (s *Servers) Close() error { return errors.Join(s.each((*link).close)...) }

// each does something to all the servers at once.
func (s *Servers) each(do func(*link) error) []error {
	failures := make([]error, len(s.links))
	var working sync.WaitGroup
	for i, l := range s.links {
		working.Go(func() { failures[i] = do(l) })
	}
	working.Wait()
	return failures
}
