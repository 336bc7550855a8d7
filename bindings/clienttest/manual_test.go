//go:build integration

package clienttest

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/agent"
	"github.com/autolang/autolang/bindings"
)

// The Go examples in docs/clients.md are copied from this file, which a test in package agent checks.

func manual(t *testing.T) string {
	text, err := os.ReadFile("../../docs/clients.md")
	require.NoError(t, err)
	return string(text)
}

// generatedNames runs the manual's go:generate line, and returns the option that it writes.
func generatedNames(t *testing.T) bindings.Option {
	command := strings.Fields(regexp.MustCompile(`//go:generate (.*)`).FindStringSubmatch(manual(t))[1])
	file := filepath.Join(t.TempDir(), "names.go")
	out, err := exec.Command(command[0], append([]string{command[1], command[2], "-o", file}, command[3:]...)...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	return bindings.Names(strings.Split(string(text), "`")[1])
}

func TestIntegrationTheManualsFirstExample(t *testing.T) {
	client, server := newGitHub(t)
	lib, err := bindings.FromClient("github", client,
		bindings.Only("Issues", "Repositories.Get*"),
		bindings.Except("*.Delete*"),
		bindings.ReadOnly("*.Get*", "*.List*"))
	script := `@import("github")
		for (issue in github.issues.listByRepoIter("acme", "app").filter { it.title == "Typo" }.take(2)) {
			github.issues.update("acme", "app", issue.number!!, UpdateIssueRequest(state = "closed"))
		}`
	require.NoError(t, err)
	_, err = autolang.Run(script, []*bindings.Library{lib})
	require.NoError(t, err)
	assert.Equal(t, []string{
		"GET /repos/acme/app/issues", `PATCH /repos/acme/app/issues/2 {"state":"closed"}`,
		"GET /repos/acme/app/issues?page=2", `PATCH /repos/acme/app/issues/4 {"state":"closed"}`,
	}, server.take())
}

func TestIntegrationTheManualsGeneratedNames(t *testing.T) {
	client, _ := newGitHub(t)
	githubNames := generatedNames(t)
	lib, err := bindings.FromClient("github", client, bindings.Only("Issues"), githubNames)
	script := `@import("github")
		github.issues.get(owner = "acme", repo = "app", number = 7).title`
	require.NoError(t, err)
	result, err := autolang.Run(script, []*bindings.Library{lib})
	require.NoError(t, err)
	assert.Equal(t, "Crash", result.Value)

	whole := bind(t, "github", client, githubNames)
	compileAll(t, whole)
	tool, err := agent.New([]*bindings.Library{whole})
	require.NoError(t, err)
	described := tool.Call(t.Context(), `{"describe": "issues.update"}`).Text
	assert.Contains(t, described, "/** Update an issue.")
	assert.Contains(t, described, "fun update(owner: String, repo: String, number: Int, body: UpdateIssueRequest): Issue?")
}

func TestIntegrationTheManualsLeftOutMembers(t *testing.T) {
	client, server := newGitHub(t)
	lib, err := bindings.FromClient("github", client, bindings.Only("Teams"), bindings.Expose("UpdateTeamRequest.RemoveParentTeam"))
	require.NoError(t, err)
	_, err = autolang.Run(`@import("github") github.teams.updateTeamBySlug("acme", "web", UpdateTeamRequest(removeParentTeam = true))`, []*bindings.Library{lib})
	require.NoError(t, err)
	assert.Contains(t, server.take()[0], `"parent_team_id":null`)

	for _, each := range bind(t, "github", client).LeftOut() {
		if each.Name == "Repositories.DownloadContents" {
			assert.Contains(t, manual(t), each.Name+": "+each.Reason)
			return
		}
	}
	t.Error("the manual's example is not left out")
}

func TestIntegrationTheManualsConversion(t *testing.T) {
	client, server := newGitHub(t)
	lib, err := bindings.FromClient("github", client, bindings.Only("Repositories.Upload*"),
		bindings.Convert(nil, func(text string) (io.Reader, error) { return strings.NewReader(text), nil }))
	require.NoError(t, err)
	_, err = autolang.Run(`@import("github")
		val release = RepositoryRelease(upload_url = "`+server.URL+`/assets")
		github.repositories.uploadReleaseAssetFromRelease(release, UploadOptions(name = "a.txt"), "hello", 5)`, []*bindings.Library{lib})
	require.NoError(t, err)
	assert.Equal(t, []string{"POST /assets?name=a.txt hello"}, server.take())
}
