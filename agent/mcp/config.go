package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/autolang/autolang/internal/configfile"
)

// serverConfig is one server of a configuration. Other hosts add keys of their own, so unknown ones are ignored.
type serverConfig struct {
	Type          string
	Disabled      bool
	Enabled       *bool
	DisabledTools []string

	Command, Cwd scalar
	Args         []scalar
	Env          map[string]*scalar // nil unsets a variable

	URL, ServerURL scalar
	Headers        map[string]scalar
}

type scalar = configfile.Scalar

func parseConfig(config []byte) (map[string]*serverConfig, error) {
	var file struct {
		MCPServers, Servers map[string]serverConfig
		MCP                 struct{ Servers map[string]serverConfig } // in VS Code's settings
	}
	if err := configfile.Decode(config, &file); err != nil {
		return nil, err
	}
	listed := file.MCPServers
	for _, other := range []map[string]serverConfig{file.Servers, file.MCP.Servers} {
		if listed == nil {
			listed = other
		}
	}
	if listed == nil {
		return nil, errors.New(`the configuration has no "mcpServers" or "servers" object`)
	}
	entries := map[string]*serverConfig{}
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		e := listed[name]
		if e.Disabled || e.Enabled != nil && !*e.Enabled {
			continue
		}
		e.URL = cmp.Or(e.URL, e.ServerURL)
		if (e.Command == "") == (e.URL == "") {
			return nil, fmt.Errorf(`server %q must have either "command" or "url"`, name)
		}
		if err := e.expand(); err != nil {
			return nil, fmt.Errorf("server %q: %w", name, err)
		}
		entries[name] = &e
	}
	return entries, nil
}

// expand replaces the variables. One that is unset stays as it is in an argument, where it may be meant for a shell.
func (e *serverConfig) expand() (err error) {
	err = configfile.Expand(&e.Command, &e.Cwd, &e.URL)
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		if e.Env[name] != nil {
			err = errors.Join(err, configfile.Expand(e.Env[name]))
		}
	}
	err = errors.Join(err, configfile.ExpandValues(e.Headers))
	for i, arg := range e.Args {
		e.Args[i], _ = configfile.Expanded(arg, func(name string) (string, bool) {
			if own := e.Env[name]; own != nil {
				return string(*own), true
			}
			return configfile.LookUp(name)
		})
	}
	return err
}
