package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autolang/autolang/agent/mcp"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/internal/configfile"
	"github.com/autolang/autolang/openapi"
)

// configuredLibraries returns the libraries of the file of --config, which is in folder.
func configuredLibraries(c *console, config []byte, folder string) (libs []*bindings.Library, err error) {
	var file struct {
		OpenAPI                  map[string]json.RawMessage
		MCPServers, Servers, MCP any
	}
	if err := configfile.Decode(config, &file); err != nil {
		return nil, err
	}
	hasServers := file.MCPServers != nil || file.Servers != nil || file.MCP != nil
	if !hasServers && file.OpenAPI == nil {
		return nil, errors.New(`the configuration has no "mcpServers", "servers" or "openapi" object`)
	}
	for _, name := range slices.Sorted(maps.Keys(file.OpenAPI)) {
		lib, err := configuredAPI(name, file.OpenAPI[name], folder)
		if err != nil {
			return nil, fmt.Errorf("the API %q: %w", name, err)
		}
		if lib != nil {
			libs = append(libs, lib)
		}
	}
	if !hasServers {
		return libs, nil
	}
	servers, err := mcp.Start(c.ctx, config, c.log())
	if err != nil {
		return nil, err
	}
	c.opened = append(c.opened, servers)
	return append(libs, servers.Libraries...), nil
}

// apiConfig is an entry under "openapi". No other host reads one, so an unknown key is a mistake.
type apiConfig struct {
	Spec, URL             configfile.Scalar
	Headers, PlainHeaders map[string]configfile.Scalar
	Private               []netip.Prefix
	MaxBody               int64
	Disabled              bool
}

// configuredAPI returns nil for an entry that is disabled.
func configuredAPI(name string, entry json.RawMessage, folder string) (*bindings.Library, error) {
	var api apiConfig
	decoder := json.NewDecoder(bytes.NewReader(entry))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&api); err != nil {
		return nil, fmt.Errorf(`it must be like {"spec": "FILE", "url": "https://...", "headers": {...}}: %w`, err)
	}
	if api.Disabled {
		return nil, nil
	}
	if err := errors.Join(configfile.Expand(&api.Spec, &api.URL), configfile.ExpandValues(api.Headers), configfile.ExpandValues(api.PlainHeaders)); err != nil {
		return nil, err
	}
	if api.Spec == "" || strings.Contains(string(api.Spec), "://") {
		return nil, errors.New(`"spec" must be the file of an OpenAPI document; none is fetched`)
	}
	config := openapi.Config{
		URL: string(api.URL), Credentials: asStrings(api.Headers), Headers: asStrings(api.PlainHeaders), Private: api.Private, MaxBody: api.MaxBody,
	}
	if base, err := url.Parse(config.URL); err == nil && strings.EqualFold(base.Hostname(), "localhost") {
		config.Private = append(config.Private, netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"))
	}
	return readFile(specPath(string(api.Spec), folder), func(document []byte) (*bindings.Library, error) {
		return openapi.Library(name, document, config)
	})
}

// specPath looks beside the configuration first, because an MCP host may start the command in any folder.
func specPath(spec, folder string) string {
	beside := filepath.Join(folder, spec)
	if _, err := os.Stat(beside); filepath.IsAbs(spec) || errors.Is(err, fs.ErrNotExist) {
		return spec
	}
	return beside
}

func asStrings(texts map[string]configfile.Scalar) map[string]string {
	plain := make(map[string]string, len(texts))
	for key, text := range texts {
		plain[key] = string(text)
	}
	return plain
}
