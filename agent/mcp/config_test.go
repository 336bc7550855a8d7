package mcp_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent/mcp"
	"github.com/autolang/autolang/policy"
)

// connectTo takes a configuration in which SERVER stands for the unruly server's command.
func connectTo(t *testing.T, config string) *gateway {
	t.Setenv("AUTOLANG_TEST_SERVER", "unruly")
	command, err := json.Marshal(os.Args[0])
	require.NoError(t, err)
	g := newGateway(t)
	g.Servers, err = mcp.Connect(t.Context(), []byte(strings.ReplaceAll(config, "SERVER", `"command": `+string(command))))
	require.NoError(t, err, config)
	t.Cleanup(func() { assert.NoError(t, g.Close()) })
	return g
}

func TestConfigurationsAsEditorsWriteThem(t *testing.T) {
	t.Setenv("PAY_TOKEN", "a${b}")
	t.Setenv("EMPTY", "")
	t.Setenv("TOKEN", "inherited")
	for config, want := range map[string]string{
		"\uFEFF{\r\n// ours\r\n\"servers\": {\"s\": {SERVER, /* é */},},\r\n\"inputs\": []} // last":                            "[inherited ]",
		`{"mcp": {"servers": {"s": {SERVER, "env": {"TOKEN": 8080, "DEBUG": true}, "args": [1.50, false]}}}}`:                   "[8080 1.50 false]",
		`{"mcpServers": {"s": {SERVER, "env": {"TOKEN": null}}}}`:                                                               "[ ]",
		`{"mcpServers": {"s": {SERVER, "env": {"TOKEN": "${TOKEN}"}}}}`:                                                         "[inherited ]",
		`{"mcpServers": {"s": {SERVER, "env": {"TOKEN": "${env:PAY_TOKEN}-${UNSET:-7}-${EMPTY:-8}${EMPTY}-$TOKEN"}}}}`:          "[a${b}-7-8-$TOKEN ]",
		`{"mcpServers": {"s": {SERVER, "env": {"OWN": "x"}, "args": ["${PAY_TOKEN}", "${UNSET}", "${OWN:-y}", "${1#a}"]}}}`:     "[inherited a${b} ${UNSET} x ${1#a}]",
		`{"mcpServers": {"s": {SERVER, "enabled": true}, "a": {"enabled": false, "url": "${UNSET}"}, "b": {"disabled": true}}}`: "[inherited ]",
	} {
		g := connectTo(t, config)
		assert.Len(t, g.Libraries, 1)
		assert.Equal(t, want, g.value("listOf(s.env(), s.args())"), config)
	}
}

func TestADisabledToolIsNoFunction(t *testing.T) {
	g := connectTo(t, `{"mcpServers": {"s": {SERVER, "disabledTools": ["exit"]}}}`)
	_, err := g.run("s.exit()")
	assert.ErrorAs(t, err, new(*autolang.CompileError))
	assert.Equal(t, "pong", g.value("s.ping()", rulesOf(t, policy.Rule{Allow: "s/*"}, policy.Rule{Deny: "s/exit"})))
}

func TestABadConfigurationNamesItsCause(t *testing.T) {
	for config, want := range map[string]string{
		"{\n\"mcpServers\": {,}}":                                              "line 2",
		`{"tools": {}}`:                                                        `no "mcpServers" or "servers"`,
		`{"mcpServers": {"a": {}}}`:                                            `"a" must have either "command" or "url"`,
		`{"mcpServers": {"a": {"command": "x", "args": "y"}}}`:                 "Args",
		`{"mcpServers": {"a": {"command": "x", "type": "sse"}}}`:               "only stdio and streamable HTTP",
		`{"mcpServers": {"a": {"command": "x", "env": {"A": "${UNSET}"}}}}`:    `server "a": the variable UNSET is not set`,
		`{"servers": {"a": {"url": "x", "headers": {"A": "${input:token}"}}}}`: "the variable input:token is not set",
	} {
		_, err := mcp.Connect(t.Context(), []byte(config))
		assert.ErrorContains(t, err, want)
	}
}
