package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/autolang/autolang/internal/lazy"
	"github.com/autolang/autolang/internal/schema"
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

// scalar is text that may be written as a number or a Boolean.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if strings.IndexByte(`"n{[`, data[0]) >= 0 {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

func parseConfig(config []byte) (map[string]*serverConfig, error) {
	var file struct {
		MCPServers, Servers map[string]serverConfig
		MCP                 struct{ Servers map[string]serverConfig } // in VS Code's settings
	}
	// The line end lets a comment be last.
	standard, err := hujson.Standardize(slices.Concat(bytes.TrimPrefix(config, []byte("\uFEFF")), []byte("\n")))
	if err == nil {
		err = schema.Unmarshal(standard, &file)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the configuration, which must be JSON in UTF-8: %w", err)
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
	expandAll := func(texts ...*scalar) {
		for _, text := range texts {
			var unset []string
			*text, unset = expanded(*text, lookUp)
			for _, name := range unset {
				err = errors.Join(err, fmt.Errorf("the variable %s is not set", name))
			}
		}
	}
	expandAll(&e.Command, &e.Cwd, &e.URL)
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		if e.Env[name] != nil {
			expandAll(e.Env[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		header := e.Headers[name]
		expandAll(&header)
		e.Headers[name] = header
	}
	for i, arg := range e.Args {
		e.Args[i], _ = expanded(arg, func(name string) (string, bool) {
			if own := e.Env[name]; own != nil {
				return string(*own), true
			}
			return lookUp(name)
		})
	}
	return err
}

var variable = lazy.Regexp(`\$\{(?:env:)?([A-Za-z_]\w*|input:[\w.-]+|/)(:-[^}]*)?\}`)

// expanded replaces ${NAME}, ${env:NAME} and ${NAME:-default}, and lists the names that have no value.
func expanded(text scalar, valueOf func(name string) (string, bool)) (_ scalar, unset []string) {
	return scalar(variable().ReplaceAllStringFunc(string(text), func(written string) string {
		parts := variable().FindStringSubmatch(written)
		value, isSet := valueOf(parts[1])
		if fallback, hasFallback := strings.CutPrefix(parts[2], ":-"); hasFallback {
			return cmp.Or(value, fallback)
		}
		if !isSet {
			unset = append(unset, parts[1])
			return written
		}
		return value
	})), unset
}

// lookUp returns a variable of the environment, or else one that editors define. Their workspace is the current folder.
func lookUp(name string) (string, bool) {
	if value, isSet := os.LookupEnv(name); isSet {
		return value, true
	}
	switch name {
	case "userHome":
		home, err := os.UserHomeDir()
		return home, err == nil
	case "workspaceFolder":
		folder, err := os.Getwd()
		return folder, err == nil
	case "workspaceFolderBasename":
		folder, err := os.Getwd()
		return filepath.Base(folder), err == nil
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	}
	return "", false
}
