//go:build integration

package openapi_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/bindings"
)

// published is a document of others, in a package of npm.
type published struct{ pkg, file string }

var (
	github     = published{"@octokit/openapi@24.0.0", "generated/api.github.com.json"}
	twilio     = published{"@twilio-alpha/mcp@0.7.0", "twilio-oai/spec/json/twilio_api_v2010.json"}
	twilioYAML = published{twilio.pkg, "twilio-oai/spec/yaml/twilio_api_v2010.yaml"}
)

// fetch returns the path of the document. It runs none of the package's code.
func (p published) fetch(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	run := func(name string, args ...string) string {
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir, cmd.Stderr = folder, &stderr
		output, err := cmd.Output()
		require.NoError(t, err, "%s %q: %s", name, args, &stderr)
		return strings.TrimSpace(string(output))
	}
	archive := run("npm", "pack", "--ignore-scripts", "--prefer-offline", "--loglevel=error", p.pkg)
	run("tar", "-xzf", archive, "package/"+p.file)
	return filepath.Join(folder, "package", p.file)
}

func (p published) read(t testing.TB) []byte {
	t.Helper()
	text, err := os.ReadFile(p.fetch(t))
	require.NoError(t, err)
	return text
}

func TestIntegrationWithGitHubsDocument(t *testing.T) {
	t.Parallel()
	text := github.read(t)
	a := serve(t, text)
	assert.Equal(t, []bindings.LeftOut{
		{Name: "repos/upload-release-asset", Reason: "it is served from https://uploads.github.com, and not from the base URL"},
	}, a.lib.LeftOut())
	assert.Equal(t, tally{
		functions: 1233, answers: 1013, values: 42048, bodies: 398,
		unwrapped: 6, quotedNumbers: 5, ofAnotherType: 13, undeclared: 195, otherBodies: 13,
	}, tryExamples(t, a, text))

	a.answer(200, `[{"number": 7, "user": {"login": "ann"}}]`)
	const list = `api.issues_list_for_repo(owner = "acme", repo = "app", labels = "bug,p 1", per_page = 5).map { "${it.number} ${it.user?.login}" }`
	assert.Equal(t, "[7 ann]", a.value(list))
	for script, want := range map[string]string{
		list: "GET /repos/acme/app/issues?labels=bug%2Cp%201&per_page=5",
		`api.repos_get_content("acme", "app", path = "docs/a b.md")`:           "GET /repos/acme/app/contents/docs%2Fa%20b.md",
		`api.git_get_ref("acme", "app", ref = "heads/main")`:                   "GET /repos/acme/app/git/ref/heads%2Fmain",
		`api.repos_compare_commits("acme", "app", base = "v1", head = "main")`: "GET /repos/acme/app/compare/v1...main",
	} {
		assert.Equal(t, want, a.sends(script).line)
	}
	a.refuses(`api.repos_compare_commits_with_basehead("acme", "app", "v1...main")`, "belongs to the operation repos_compare_commits")
	a.refuses(`api.repos_get("acme", "..")`, ". or .. segment")
	a.refuses(`api.repos_get("acme", "app/keys")`, "belongs to the operation repos_list_deploy_keys")
}

func TestIntegrationWithTwiliosDocument(t *testing.T) {
	t.Parallel()
	text := twilio.read(t)
	a := serve(t, twilioYAML.read(t))
	assert.Empty(t, a.lib.LeftOut())
	assert.True(t, a.declaration() == serve(t, text).declaration(), "the YAML and the JSON give different declarations")
	assert.Equal(t, tally{functions: 197, answers: 285, values: 4191, quotedNumbers: 17, undeclared: 37}, tryExamples(t, a, text))

	sent := a.sends(`api.CreateMessage(AccountSid = "AC1", To = "+1555", Body = "a & é", MediaUrl = listOf("x", "y"))`)
	assert.Equal(t, "POST /2010-04-01/Accounts/AC1/Messages.json", sent.line)
	assert.Equal(t, "To=%2B1555&Body=a%20%26%20%C3%A9&MediaUrl=x&MediaUrl=y", sent.body)
}
